#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# File systems keep every byte through GC, retries and reclaim.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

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

ext4_keeps_every_byte()
{
	load_tight_drive
	mkfs.ext4 -q -b 4096 -E nodiscard "$dev"
	exercise ext4
	e2fsck -fn "$dev" &>report || fail "$(<report)"
}

xfs_keeps_every_byte()
{
	load_tight_drive
	mkfs.xfs -q -K "$dev"
	exercise xfs
	xfs_repair -n "$dev" &>report || fail "$(<report)"
}

need mkfs.ext4 e2fsck mkfs.xfs xfs_repair fstrim
run_tests ext4_keeps_every_byte xfs_keeps_every_byte
