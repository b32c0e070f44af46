#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The rows that race the module against null_blk, by the wall clock.

# shellcheck source=scripts/bench/drives.sh
. "$(dirname "$0")/drives.sh"

# against_null ROW UNIT FIO-OPTION...
against_null()
{
	local turn turns=(warm="$dev" warm="$NULL_DEV")

	for ((turn = 0; turn < ROUNDS * TURNS; turn++)); do
		turns+=(ours="$dev" peer="$NULL_DEV")
	done
	guard
	race "$@" -- "${turns[@]}"
}

# Large enough that the fastest machine does not reach GC.
add_large()
{
	add_rdssd capacity=native "$@"
	put "$sys/reset_stats" 1
}

read_the_flash()
{
	counted nand_page_reads
	equal unmapped_read_bytes "$(counter unmapped_read_bytes)" 0
}

row_read()
{
	add_large timing=off
	add_null
	against_null read IOPS --rw=randread --bs=4k
	read_the_flash
}

row_write()
{
	add_large timing=off
	add_null
	against_null write IOPS --rw=randwrite --bs=4k
	counted nand_write_bytes
	equal erased_blocks "$(counter erased_blocks)" 0
}

# Tiny blocks give a drive that fits in a guest as little spare as a real one.
row_write_steady()
{
	add_rdssd capacity=$RANGE pages_per_block=6 spare_percent=12 write_buffer=2M timing=off
	run_fio --rw=randwrite --bs=4k --iodepth=32 --iodepth_batch=32 --norandommap
	put "$sys/reset_stats" 1
	add_null
	against_null write-steady IOPS --rw=randwrite --bs=4k
	counted gc_write_bytes
	echo "write-steady: $((100 * $(counter nand_write_bytes) / $(counter host_write_bytes)))" \
		"bytes reached flash for every 100 written" >&2
}

row_timed()
{
	add_large
	add_null 60000
	against_null timed IOPS --rw=randread --bs=4k
	read_the_flash
}

row_sequential()
{
	add_large timing=off
	add_null
	against_null sequential MB/s --rw=read --bs=1M
	read_the_flash
}

measure_rows "$@"
