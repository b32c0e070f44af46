#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A full drive with the least spare keeps every byte while GC and reclaim compete.

# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

readonly CAPACITY=$((128 * M))

# Flash writes by cause, which are the other counters that end in _write_bytes.
writes_by_cause()
{
	awk '/_write_bytes / && !/^(host|nand)_/ { sum += $2 } END { printf "%.0f\n", sum }' \
		"$debug/stats"
}

five_random_overwrites_verify()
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

run_tests five_random_overwrites_verify
