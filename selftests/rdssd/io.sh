#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Every kind of request does to the data what it should.

. "$(dirname "$0")/lib.sh"

queue()
{
	echo "$(<"/sys/block/rdssd0/queue/$1")"
}

# blank FILE OFFSET BYTES: do to a file what a discard does to the drive.
blank()
{
	dd if=/dev/zero of="$1" seek="$2" count="$3" bs=1M oflag=seek_bytes iflag=count_bytes \
		conv=notrunc status=none
}

test_a_bare_load_gives_an_empty_ssd()
{
	local queues

	load
	queues=(/sys/block/rdssd0/mq/*)
	within "hardware queues" ${#queues[@]} "$(nproc)"
	equal profile "$(<"$sys/profile")" generic
	equal rotational "$(queue rotational)" 0
	equal write_cache "$(queue write_cache)" "write back"
	equal fua "$(queue fua)" 1
	[[ $(queue scheduler) == *'[none]'* ]]

	within size "$(blockdev --getsize64 "$dev")" $((16 * M)) $((8 * G))
	within ram_promised "$(<$CONTROL/ram_promised)" 1 "$(<$CONTROL/ram_limit)"
	read_at 0 $((4 * M)) | cmp -n $((4 * M)) - /dev/zero
}

# data_is_kept_in_blocks_of BYTES
data_is_kept_in_blocks_of()
{
	load capacity=64M logical_block_size="$1"
	equal logical_block_size "$(queue logical_block_size)" "$1"

	# The buffers are aligned as badly as the kernel allows.
	run_fio --rw=randwrite --bsrange="$1"-128k --blockalign="$1" --size=16M --iodepth=16 \
		--iomem_align=512 --iodepth_batch=8 --verify=crc32c
	within "bytes verified" "$(result read.io_bytes)" $((4 * M))

	random_file last "$1"
	write_at $((64 * M - $1)) last
	holds $((64 * M - $1)) last
	random_file half $(($1 / 2))
	fails_with "Invalid argument" write_at $(($1 / 2)) half
	invariants_hold
}

test_partitions_map_to_their_ranges()
{
	load capacity=64M
	guard
	printf '%s\n' label:gpt start=2048,size=8M start=32768,size=8M | sfdisk --quiet "$dev"
	settle

	random_file data $M
	dev=/dev/rdssd0p2 write_at 0 data
	holds $((16 * M)) data
	dev=/dev/rdssd0p1 read_at 0 $M | cmp -n $M - /dev/zero

	exec 3</dev/rdssd0p1
	fails_with "busy" remove_drive 0
	exec 3<&-
}

# clear_range FREED COMMAND...: its range starts and ends within a page.  FREED is 1 or 0.
clear_range()
{
	local start=$((M + 512)) length=$((2 * M + K)) before

	load capacity=64M
	random_file data $((4 * M))
	write_at 0 data
	before=$(<"$sys/ram_used")

	"${@:2}" $start $length
	"${@:2}" 512 $K
	blank data $start $length
	blank data 512 $K
	holds 0 data
	within "RAM freed" $((before - $(<"$sys/ram_used"))) $(($1 * 2 * M - M)) $(($1 * 2 * M + M))

	put "$sys/reset_stats" 1
	read_at $((2 * M)) $M >/dev/null
	equal unmapped_read_bytes "$(counter unmapped_read_bytes)" $(($1 * M))
	invariants_hold
}

test_discard_frees_its_range_and_no_more()
{
	clear_range 1 discard
	discard 0 $((64 * M))
	equal host_discard_bytes "$(counter host_discard_bytes)" $((64 * M))
}

# zero MODE OFFSET BYTES: of the two, only --punch-hole lets the drive unmap.
zero()
{
	guard
	fallocate "$1" --offset "$2" --length "$3" "$dev"
}

test_write_zeroes_that_may_not_unmap_is_a_write()
{
	clear_range 0 zero --zero-range
	zero --zero-range $((32 * M)) $((8 * M))
	equal user_write_bytes "$(counter user_write_bytes)" $((8 * M))
}

test_write_zeroes_clears_its_range_and_no_more()
{
	clear_range 1 zero --punch-hole
	within write_zeroes_max_bytes "$(queue write_zeroes_max_bytes)" $M
}

test_zeroes_and_prefill_take_no_ram()
{
	local before

	load capacity=64M prefill=50
	before=$(<"$sys/ram_used")
	read_at 0 $((4 * M)) | cmp -n $((4 * M)) - /dev/zero
	counted nand_page_reads
	write_at 0 /dev/zero count=32
	within "RAM taken" $(($(<"$sys/ram_used") - before)) 0 $M
}

# One copy spans the pages that lie side by side in RAM, and must end at each that does not.
test_large_requests_cross_holes_and_moved_pages()
{
	local page

	load capacity=64M
	random_file data $((4 * M))
	blank data $((20 * K)) $((8 * K))
	write_at 0 data
	for page in 1 100 101 255 256 700; do
		discard $((page * 4 * K)) $((4 * K))
		blank data $((page * 4 * K)) $((4 * K))
	done
	holds 0 data

	random_file data $((4 * M))
	write_at 512 data
	holds 512 data
	remove_drive 0
	equal "ram_used without drives" "$(<$CONTROL/ram_used)" 0
}

test_store_none_keeps_nothing()
{
	load capacity=64M store=none
	random_file data $M
	write_at 0 data
	equal host_write_bytes "$(counter host_write_bytes)" $M
	head -c $M "$dev" | cmp -n $M - /dev/zero
}

test_flush_and_fua_wait_for_the_flash()
{
	local programmed

	load capacity=64M
	programmed="f[\"latency_ns\"] >= $(<"$sys/program_ns")"
	random_file data $((4 * K))
	start_trace request
	write_at 0 data conv=fsync
	write_at $M data oflag=dsync
	stop_trace

	equal "writes that only reached the buffer" \
		"$(count_traced request "f[\"op\"] == \"write\" && !f[\"fua\"] && !($programmed)")" 1
	equal "flushes that waited for a program" \
		"$(count_traced request "f[\"op\"] == \"flush\" && $programmed")" 1
	equal "FUA writes that did" "$(count_traced request "f[\"fua\"] && $programmed")" 1
	equal user_write_bytes "$(counter user_write_bytes)" $((8 * K))
}

test_a_protected_buffer_is_no_write_cache()
{
	load capacity=64M buffer_protected=on
	equal write_cache "$(queue write_cache)" "write through"
	equal fua "$(queue fua)" 0
	random_file data $((4 * K))
	start_trace request
	write_at 0 data conv=fsync
	write_at $M data oflag=dsync
	stop_trace
	equal "plain writes" "$(count_traced request 'f["op"] == "write" && !f["fua"]')" 2
	equal flushes "$(count_traced request 'f["op"] == "flush"')" 0
}

# A discard frees pages while other requests copy them; its neighbours must not suffer.
test_discards_race_reads_and_writes()
{
	load capacity=64M timing=off
	run_fio --rw=randwrite --bs=16k --offset=1M --size=8M --loops=3 --iodepth=8 \
		--verify=crc32c \
		--name=rw --filename="$dev" --ioengine=libaio --direct=1 --rw=randrw --bs=64k \
		--size=1M --iodepth=8 --time_based --runtime=1 \
		--name=trim --filename="$dev" --rw=randtrim --bs=128k --size=1M --time_based \
		--runtime=1
	counted host_discard_bytes
	invariants_hold
	remove_drive 0
	equal "ram_used without drives" "$(<$CONTROL/ram_used)" 0
}

test_polled_requests_keep_data()
{
	load capacity=64M poll_queues=1
	equal io_poll "$(queue io_poll)" 1
	run_fio --ioengine=io_uring --hipri --rw=randwrite --bs=4k --size=4M --iodepth=8 \
		--verify=crc32c
	equal "bytes verified" "$(result read.io_bytes)" $((4 * M))
	run_fio --ioengine=io_uring --hipri --rw=write --bs=4k --size=64k --sync=dsync \
		--verify=crc32c
}

test_a_stopped_poller_holds_up_nobody()
{
	local poller status=0

	load capacity=64M poll_queues=2 time_scale=1000
	guard
	fio --name=poller --thread --filename="$dev" --direct=1 --ioengine=io_uring --hipri \
		--rw=randwrite --bs=4k --size=1M --iodepth=32 --verify=crc32c \
		--verify_state_save=0 --output=report &
	poller=$!
	eventually is_writing
	kill -STOP $poller
	put "$sys/time_scale" 1
	put /sys/block/rdssd0/queue/scheduler mq-deadline &
	timeout 10 tail --pid=$! --sleep-interval=0.1 -f /dev/null || status=$?
	kill -CONT $poller
	wait $poller
	equal "the status of the wait for a new scheduler" $status 0
	[[ $(queue scheduler) == *'[mq-deadline]'* ]]
}

guard_on()
{
	dev=$1 guard
}

test_the_tests_refuse_other_and_mounted_devices()
{
	refuses_other_devices guard_on
	load capacity=64M
	guard
	mkfs.ext4 -q "$dev"
	mount_drive -t ext4
	fails_with "is mounted" guard
}

need fallocate sfdisk blkdiscard mkfs.ext4 losetup
run_tests "data_is_kept_in_blocks_of "{512,4096}
