#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Requests and drives at the edges of what is allowed, and CPUs that go away.
#
# Kernels: debug rt

. "$(dirname "$0")/../lib.sh"

readonly T=$((K * G)) CPU=/sys/devices/system/cpu/cpu1/online

unplug_repeatedly()
{
	while [[ ! -e stop ]]; do
		put $CPU 0
		put $CPU 1
		echo >>unplugged
	done
}

# requests_survive_cpu_hotplug FIO-OPTION...
requests_survive_cpu_hotplug()
{
	load capacity=16M disturb_scale=4000 poll_queues=1 "${SMALL_FLASH[@]}"
	: >unplugged
	unplug_repeatedly &
	until (($(wc -l <unplugged) >= 10)); do
		kill -0 $!
		run_fio --rw=randwrite --bs=16k --size=4M --offset_increment=4M --numjobs=2 \
			--iodepth=16 --verify=crc32c --time_based --runtime=10 \
			--verify_backlog=128 --group_reporting "$@"
		within "bytes verified" "$(result read.io_bytes)" 1
	done
	touch stop
	wait $!
	invariants_hold
}

test_the_largest_request_passes_through_the_smallest_buffer()
{
	load capacity=16M write_buffer=4K page_size=4K planes=1 channels=2 pages_per_block=48
	equal "the largest request" "$(</sys/block/rdssd0/queue/max_hw_sectors_kb)" 1024
	start_trace request
	run_fio --rw=write --bs=1M --size=6M --iodepth=6 --verify=crc32c
	stop_trace
	equal "writes of 1 MiB" "$(count_traced request "f[\"op\"] == \"write\" && f[\"length\"] == $M")" 6
	# The block layer cuts these where a physical block ends.
	run_fio --rw=write --bs=1M --offset=512 --size=2M --sync=dsync --verify=crc32c
	invariants_hold
}

test_unaligned_buffers_keep_data()
{
	local skew

	load capacity=16M timing=off
	for skew in 512 1536 3584; do
		run_fio --rw=randwrite --bsrange=512-256k --blockalign=512 --size=4M --iodepth=8 \
			--iomem_align=$skew --verify=crc32c --randseed=$skew
	done
	fails_with "Invalid argument" run_fio --rw=write --bs=4k --size=4k --iomem_align=8
	invariants_hold
}

test_the_last_sector_is_the_last()
{
	local size=$((16 * M + 4 * K))

	load capacity=$size "${SMALL_FLASH[@]}"
	random_file sector 512
	write_at $((size - 512)) sector
	holds $((size - 512)) sector
	equal "bytes past the end" "$(read_at $size 512 | wc -c)" 0
	fails_with "No space left" write_at $size sector
	discard $((size - 512)) 512
	read_at $((size - 512)) 512 | cmp -n 512 - /dev/zero
	invariants_hold
}

# Large blocks of one wordline to 64 pages keep the arrays of a huge drive small.
readonly HUGE_FLASH=(page_size=32K pages_per_block=16384 bits_per_cell=4 sub_blocks=16 timing=off)

# reaches_its_end CAPACITY: an address that wrapped would map a unit near the start.
reaches_its_end()
{
	add_drive id=1 capacity="$1" store=none "${HUGE_FLASH[@]}"
	use 1
	equal size "$(blockdev --getsize64 "$dev")" "$1"
	write_at $(($1 - 8 * K)) data conv=fsync
	put "$sys/reset_stats" 1
	read_at 0 $((8 * K)) >zeroes
	equal "unmapped bytes at the start" "$(counter unmapped_read_bytes)" $((8 * K))

	put "$sys/reset_stats" 1
	read_at $(($1 - 8 * K)) $((8 * K)) >zeroes
	equal "unmapped bytes at the end" "$(counter unmapped_read_bytes)" 0
	counted nand_page_reads
	discard $(($1 - 4 * K)) $((4 * K))
	read_at $(($1 - 8 * K)) $((8 * K)) >zeroes
	equal "unmapped bytes after a discard" "$(counter unmapped_read_bytes)" $((4 * K))
	remove_drive 1
}

# 2^31 and 2^32 sectors, and 2^31 map entries.
test_capacities_either_side_of_each_power_of_two()
{
	local boundary

	load capacity=1M
	random_file data $((8 * K))
	for boundary in $T $((2 * T)) $((8 * T)); do
		reaches_its_end $((boundary - 4 * K))
		reaches_its_end $((boundary + 4 * K))
	done
}

test_data_is_stored_beyond_32_bits_of_sectors()
{
	load capacity=$((2 * T + M)) "${HUGE_FLASH[@]}"
	random_file data $M
	write_at $((2 * T - M / 2)) data
	holds $((2 * T - M / 2)) data
	read_at 0 $M | cmp -n $M - /dev/zero
}

# 1,023 stripes of 16 GiB are the most that 32 bits address, and 1% of them is spare.
test_the_largest_drive_works_and_a_larger_is_refused()
{
	local flash=("${HUGE_FLASH[@]}" spare_percent=1 store=none prefill=100)
	local units=$(((1023 * 16 * G * 100 / 4096 + 99) / 101))
	local largest=$((units * 4096))

	load capacity=$largest "${flash[@]}"
	equal total_stripes "$(<"$sys/total_stripes")" 1023
	random_file data $M
	write_at $((largest - M)) data conv=fsync
	read_at $((largest - 2 * M)) $((2 * M)) >zeroes
	equal unmapped_read_bytes "$(counter unmapped_read_bytes)" 0

	# With no room to allocate anything, the refusal still names the limit.
	put $CONTROL/ram_limit "$(<$CONTROL/ram_used)"
	refused "Invalid argument" "capacity: .*32-bit map entries" \
		add_drive capacity=$((largest + 4 * K)) "${flash[@]}"
	refused "Invalid argument" "capacity: bad value.*16T" add_drive capacity=17T store=none
}

run_tests requests_survive_cpu_hotplug{," --ioengine=io_uring --hipri"}
