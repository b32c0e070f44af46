#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A full drive with the least spare keeps every byte, bare and under file systems,
# while GC and reclaim compete.
#
# Subject: model

. "$(dirname "$0")/lib.sh"

readonly CAPACITY=$((128 * M))

# Flash writes by cause, which are the other counters that end in _write_bytes.
writes_by_cause()
{
	awk '/_write_bytes / && !/^(host|nand)_/ { sum += $2 } END { printf "%.0f\n", sum }' \
		"$debug/stats"
}

test_five_random_overwrites_verify()
{
	local pass

	# Asking for too little spare gets the least that the FTL can work with.
	load capacity=$CAPACITY spare_percent=1 disturb_scale=4000 timing=off "${SMALL_FLASH[@]}"
	within "whole percent of spare" "$(cut -d. -f1 "$sys/effective_spare_percent")" 0 14
	run_fio --rw=write --bs=1M --iodepth=4

	for pass in {1..5}; do
		((pass < 5)) || put "$sys/timing" on
		# Each pass has its own order and contents.  A second job rereads a
		# few blocks meanwhile, which keeps reclaim going.
		run_fio --rw=randwrite --bs=16k --iodepth=32 --iodepth_batch=16 --randseed="$pass" \
			--verify=pattern --verify_pattern="0x0${pass}a5%o" --verify_interval=4k \
			--exitall \
			--name=reread --filename="$dev" --direct=1 --rw=read --bs=64k --size=256k \
			--rate=8m --time_based --runtime=1000
		equal "bytes verified in pass $pass" "$(result read.io_bytes)" $CAPACITY
		invariants_hold
	done

	put "$sys/timing" off
	equal host_write_bytes "$(counter host_write_bytes)" $((6 * CAPACITY))
	counted gc_write_bytes reclaim_write_bytes reclaimed_blocks read_retries
	equal uncorrectable_reads "$(counter uncorrectable_reads)" 0
	equal nand_write_bytes "$(counter nand_write_bytes)" "$(writes_by_cause)"
	echo "spare $(<"$sys/effective_spare_percent")%," \
		"GC moved $(($(counter gc_write_bytes) / M)) MiB," \
		"reclaim $(($(counter reclaim_write_bytes) / M)) MiB"
}

# The smallest XFS is 300 MB.  Scattered writes over the prefill use up the
# spare, so that GC has data to move when the file system starts to write.
load_tight_drive()
{
	load capacity=320M prefill=100 spare_percent=7 disturb_scale=4000 "${SMALL_FLASH[@]}"
	within "whole percent of spare" "$(cut -d. -f1 "$sys/effective_spare_percent")" 0 14
	put "$sys/timing" off
	run_fio --rw=randwrite --bs=64k --io_size=48M --iodepth=8 --zero_buffers
	put "$sys/timing" on
	put "$sys/reset_stats" 1
}

# exercise TYPE
exercise()
{
	local i

	mount_drive -t "$1"
	mkdir mnt/files
	for i in {1..8}; do
		random_file mnt/files/"$i" $((i * i * 20011))
	done
	md5sum mnt/files/* >sums

	fio_on mnt/churn --rw=randwrite --bs=16k --size=24M --iodepth=16 \
		--verify=crc32c --end_fsync=1
	fio_on mnt/churn --rw=read --bs=1M --size=24M --loops=6 --iodepth=4
	md5sum mnt/churn >>sums
	fstrim mnt
	umount mnt
	counted gc_write_bytes read_retries reclaim_write_bytes host_discard_bytes

	# A new mount has nothing cached.
	mount_drive -t "$1"
	md5sum --check --quiet sums
	umount mnt
	equal uncorrectable_reads "$(counter uncorrectable_reads)" 0
	invariants_hold
}

test_ext4_keeps_every_byte()
{
	load_tight_drive
	mkfs.ext4 -q -b 4096 -E nodiscard "$dev"
	exercise ext4
	quietly e2fsck -fn "$dev"
}

test_xfs_keeps_every_byte()
{
	load_tight_drive
	mkfs.xfs -q -K "$dev"
	exercise xfs
	quietly xfs_repair -n "$dev"
}

need mkfs.ext4 e2fsck mkfs.xfs xfs_repair fstrim
run_tests
