#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The rows that race the module against null_blk, by the wall clock.  Those whose names
# start with "um-" need code to run at native speed: in user-mode Linux, or with --native.

# shellcheck source=scripts/dev/bench/drives.sh
. "$(dirname "$0")/drives.sh"

# A system call costs user-mode Linux more than a request does, so small ones go in batches.
# Page faults are dear too, so a turn first has time to touch its buffers.
prefix='' small=(--bs=4k) large=(--bs=1M)
if [[ $1 == um-* ]]; then
	prefix=um-
	small+=(--ramp_time=50ms --iodepth=64 --iodepth_batch=64 --iodepth_batch_complete_min=64)
	large+=(--ramp_time=300ms)
fi

# against_null ROW UNIT FIO-OPTION...
against_null()
{
	local turn turns=(warm="$dev" warm="$NULL_DEV")

	for ((turn = 0; turn < ROUNDS * TURNS; turn++)); do
		turns+=(ours="$dev" peer="$NULL_DEV")
		[[ $2 != ns ]] || turns+=(empty="$EMPTY_DEV")
	done
	guard
	race "$prefix$1" "${@:2}" -- "${turns[@]}"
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
	against_null read IOPS --rw=randread "${small[@]}"
	read_the_flash
}

row_write()
{
	add_large timing=off
	add_null
	against_null write IOPS --rw=randwrite "${small[@]}"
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
	against_null write-steady IOPS --rw=randwrite "${small[@]}"
	counted gc_write_bytes
	echo "write-steady: $((100 * $(counter nand_write_bytes) / $(counter host_write_bytes)))" \
		"bytes reached flash for every 100 written" >&2
}

row_timed()
{
	add_large
	add_null 60000
	against_null timed IOPS --rw=randread "${small[@]}"
	read_the_flash
}

row_sequential()
{
	add_large timing=off
	add_null
	against_null sequential MB/s --rw=read "${large[@]}"
	read_the_flash
}

# driver_time ROW FIO-OPTION...: what a request takes beyond one to a driver that does nothing.
driver_time()
{
	add_large timing=off
	add_null
	add_empty
	against_null "$1" ns "${small[@]}" "${@:2}" | awk '
		{ ns[$2] = $3 }
		$2 == "empty" { print $1, "ours", ns["ours"] - $3 "\n" $1, "peer", ns["peer"] - $3 }'
}

row_cpu_read()
{
	driver_time cpu-read --rw=randread
	read_the_flash
}

row_cpu_write()
{
	driver_time cpu-write --rw=randwrite
	equal erased_blocks "$(counter erased_blocks)" 0
}

# The CPU may idle here, so its time does not follow from the rate.
row_cpu_timed()
{
	local round ns

	add_large
	add_null 60000
	for ((round = 0; round < ROUNDS; round++)); do
		ns=$(cpu_per_read "$dev" "${small[@]}" --size=$RANGE)
		echo "um-cpu-timed ours $ns"
		ns=$(cpu_per_read $NULL_DEV "${small[@]}" --size=$RANGE)
		echo "um-cpu-timed peer $ns"
	done
	read_the_flash
}

measure_rows "${@#um-}"
