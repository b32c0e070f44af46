#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Drives come and go, and together stay within ram_limit.
#
# Guest: --memory 512M

. "$(dirname "$0")/lib.sh"

readonly NO_MEMORY="Cannot allocate memory" NO_SPACE="No space left on device"

test_drives_are_independent()
{
	load capacity=64M
	add_drive id=7 capacity=32M logical_block_size=4096
	add_drive capacity=48M time_scale=2
	equal drives "$(cd /sys/block && echo rdssd*)" "rdssd0 rdssd1 rdssd7"
	equal "rdssd7's size" "$(blockdev --getsize64 /dev/rdssd7)" $((32 * M))
	equal "rdssd0's time_scale" "$(<"$sys/time_scale")" 1
	grep -qx generic $CONTROL/profiles

	random_file first $M
	random_file second $((2 * M))
	write_at 0 first
	use 7
	write_at 0 second
	equal "rdssd7's writes" "$(counter host_write_bytes)" $((2 * M))
	use 0
	holds 0 first
	equal "rdssd0's writes" "$(counter host_write_bytes)" $M

	remove_drive 0
	[[ ! -e $dev && ! -e $sys && ! -e $debug ]]
	use 7
	holds 0 second

	remove_drive 1
	remove_drive 7
	equal ram_used "$(<$CONTROL/ram_used)" 0
	equal ram_promised "$(<$CONTROL/ram_promised)" 0
}

test_the_seed_follows_the_drives_number()
{
	load capacity=32M
	add_drive capacity=32M
	add_drive id=7 capacity=32M
	add_drive id=8 capacity=32M seed=1
	equal seeds "$(cat /sys/block/rdssd{0,1,7,8}/rdssd/seed | xargs)" "1 2 8 1"
}

test_an_open_drive_cannot_be_removed()
{
	load capacity=64M
	random_file data $M
	write_at 0 data

	exec 3<"$dev"
	refused "busy" "rdssd0: it is open" remove_drive 0
	fails_with "in use" rmmod rdssd
	exec 3<&-

	holds 0 data
	remove_drive 0
	[[ ! -e $dev ]]
}

test_a_drive_can_go_in_the_middle_of_reclaim()
{
	load capacity=1G prefill=100 store=none time_scale=100 reclaim_errors=0 \
		reclaim_threshold=10000
	put "$sys/disturb" "0 1G 5"
	read_at 0 $M >/dev/null
	grep -q ' busy ' "$debug/blocks"

	exec 3<"$debug/stats"
	remove_drive 0
	fails_with "Input/output error" cat <&3
	exec 3<&-
	equal ram_used "$(<$CONTROL/ram_used)" 0
}

# The read would take over ten minutes.
test_timing_off_releases_a_save_that_waits_for_a_request()
{
	local reader saver status=0

	load capacity=64M prefill=100 sense_ns=1000000 "${SMALL_FLASH[@]}"
	put "$sys/time_scale" 10000
	read_at 0 $((8 * M)) >data &
	reader=$!
	eventually is_reading
	cat <"$debug/state" >state &
	saver=$!
	eventually grep -q "disk sleep" /proc/$saver/status

	timeout 30 tee "$sys/timing" <<<off >/dev/null || status=$?
	((!status)) || { kill $saver && put "$sys/timing" off; }
	wait $reader
	equal "the status of the write to timing" $status 0
	wait $saver
	cmp -n $((8 * M)) data /dev/zero
	within "the size of the state" "$(stat -c %s state)" 1
}

test_the_default_capacity_is_what_ram_allows()
{
	load ram_limit=96M
	within size "$(blockdev --getsize64 "$dev")" $((48 * M)) $((96 * M))
	run_fio --rw=write --bs=1M --iodepth=4
	[[ $(new_log) != *"may fail"* ]]

	refused "$NO_MEMORY" "ram_limit.*no room" add_drive id=1
	add_drive id=1 capacity=1G
	logged "rdssd1: .*ram_limit.*may fail"
	add_drive id=2 store=none
	equal "size without a store" "$(blockdev --getsize64 /dev/rdssd2)" $((8 * G))
}

test_a_shortage_of_memory_is_enomem()
{
	refused "$NO_MEMORY" "out of memory.*ram_limit" \
		insmod "$RDSSD_KO" ram_limit=1M capacity=1T store=none
	[[ ! -e /sys/module/rdssd && ! -e $CONTROL && ! -e /dev/rdssd0 ]]

	load ram_limit=64M capacity=16M
	refused "$NO_MEMORY" "out of memory" add_drive capacity=8T store=none
	equal drives "$(echo /sys/block/rdssd*)" /sys/block/rdssd0
}

test_a_write_past_ram_limit_is_enospc()
{
	local stored

	load ram_limit=24M capacity=256M
	random_file data $((32 * M))
	refused "$NO_SPACE" "rdssd0: .*ram_limit" write_at 0 data
	within ram_used "$(<$CONTROL/ram_used)" $((22 * M)) $((24 * M))
	stored=$(counter host_write_bytes)
	within "bytes stored" "$stored" $((8 * M)) $((24 * M))
	read_at 0 "$stored" | cmp -n "$stored" - data

	refused "Invalid argument" "ram_limit is '2M'" put $CONTROL/ram_limit 2M
	refused "Invalid argument" "ram_limit is '4000T'" put $CONTROL/ram_limit 4000T
	equal ram_limit "$(<$CONTROL/ram_limit)" $((24 * M))

	# Overwrites and discards still work, and a discard makes room.
	random_file more $((2 * M))
	write_at 0 more
	holds 0 more
	discard 0 $((4 * M))
	write_at $((128 * M)) more
	holds $((128 * M)) more

	put $CONTROL/ram_limit 64M
	write_at 0 data
	holds 0 data
}

# Scattered writes need a table each, and here no data at all.
test_map_tables_count_against_ram_limit()
{
	local limit

	load capacity=64G prefill=100 store=none timing=off
	limit=$(($(<$CONTROL/ram_used) + 2 * M))
	put $CONTROL/ram_limit $limit
	fails_with "$NO_SPACE" run_fio --rw=randwrite --bs=4k --iodepth=16 --number_ios=20000 \
		--norandommap
	logged "rdssd0: .*ram_limit"
	within ram_used "$(<$CONTROL/ram_used)" $limit $((limit + 4 * M))

	# What was admitted drains, and a discard gets the tables that it needs.
	sync "$dev"
	discard $((G + 4 * K)) $G
	counted host_discard_bytes
	invariants_hold
}

# Each of these discards cuts into the range of another table.
test_scattered_discards_stop_at_an_overdraft()
{
	local empty limit

	load capacity=32G prefill=100 timing=off
	empty=$(<$CONTROL/ram_used)
	random_file data $((4 * M))
	write_at $((31 * G)) data
	limit=$((empty + 6 * M))
	put $CONTROL/ram_limit $limit
	mark_log
	run_fio --ioengine=psync --rw=trim:$((4 * M - 4 * K)) --bs=4k --size=30G --io_size=30M
	logged "rdssd0: the maps have outgrown ram_limit"
	within ram_used "$(<$CONTROL/ram_used)" $((limit + 16 * M)) $((limit + 20 * M))

	# The data still goes.
	discard $((31 * G)) $((4 * K))
	dd if=/dev/zero of=data bs=4k count=1 conv=notrunc status=none
	holds $((31 * G)) data

	# Whole ranges give their tables back.  The pool keeps 1 MiB of them, and
	# a few may stay where the block layer cut the discard.
	discard 0 $((32 * G))
	eventually uses_at_most $((empty + 2 * M))
	write_at 0 data
	invariants_hold
}

uses_at_most()
{
	(($(<$CONTROL/ram_used) <= $1))
}

need blkdiscard
run_tests
