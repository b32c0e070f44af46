#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Each fault that a user can inject happens, and is recovered from.
#
# Subject: model

. "$(dirname "$0")/lib.sh"

readonly MEDIUM="No data available" EIO="Input/output error"

unreadable()
{
	fails_with "$MEDIUM" dd if="$dev" of=/dev/null bs=512 skip=$(($1 / 512)) count=1 iflag=direct
}

# slice FILE OFFSET BYTES
slice()
{
	dd if="$1" bs=1M skip="$2" count="$3" iflag=skip_bytes,count_bytes status=none
}

test_a_corrupt_range_fails_until_it_is_rewritten()
{
	load capacity=64M
	random_file data $((8 * M))
	write_at 0 data
	equal lost "$(<"$debug/lost")" ""
	put "$sys/corrupt" "3M 2M"
	put "$sys/corrupt" "65532K 4K"
	equal lost "$(xargs <"$debug/lost")" "$((3 * M)) $((2 * M)) $((65532 * K)) 4096"
	unreadable $((3 * M))
	unreadable $((5 * M - 512))
	read_at 0 $((3 * M)) | cmp -n $((3 * M)) - data
	counted uncorrectable_reads

	# The rest of its unit is still unknown.
	slice data $((3 * M)) 512 >sector
	write_at $((3 * M)) sector
	unreadable $((3 * M))

	slice data $((3 * M)) $((2 * M)) >again
	write_at $((3 * M)) again
	discard $((65532 * K)) $((4 * K))
	equal lost "$(<"$debug/lost")" ""
	holds 0 data
	invariants_hold
}

test_reads_fail_at_their_rate()
{
	load capacity=64M timing=off
	random_file data $((4 * M))
	write_at 0 data conv=fsync
	put "$sys/read_faults" 200000
	run_fio --rw=read --bs=4k --size=4M --continue_on_error=read --ignore_error=61 2>/dev/null
	# Four standard deviations either side of 205.
	within "failed reads of 1024" "$(counter uncorrectable_reads)" 154 256
	put "$sys/read_faults" 1000000
	unreadable 0

	put "$sys/read_faults" 0
	holds 0 data
}

# bad_blocks_end_in_a_readable_drive OPERATION PER-MILLION
bad_blocks_end_in_a_readable_drive()
{
	local pass

	load capacity=24M spare_percent=100 timing=off write_buffer=1M "$1_faults=$2" \
		"${SMALL_FLASH[@]}"
	random_file data $((8 * M))
	write_at 0 data
	random_file other $((8 * M))
	for ((pass = 0; pass < 40; pass++)); do
		write_at $((8 * M)) data 2>error || break
	done
	[[ $(<error) == *"$EIO"* ]] || fail "writes never failed"
	within "passes before that" $pass 1
	counted "$1_failures"
	within retired_blocks "$(health retired_blocks)" 2
	equal read_only "$(health read_only)" 1
	# It may come from an interrupt, so it names no process.
	grep -q "rdssd0: .*read-only$" <<<"$(new_log)" || fail "the log has: $(new_log)"

	fails_with "$EIO" write_at 0 other
	fails_with "$EIO" discard 0 $M
	holds 0 data
	holds $((8 * M)) data
	invariants_hold
}

test_a_failed_die_loses_what_is_listed()
{
	local extents=()

	load capacity=24M spare_percent=150 timing=off "${SMALL_FLASH[@]}"
	random_file data $((24 * M))
	write_at 0 data conv=fsync
	put "$sys/fail_die" 2
	equal failed_dies "$(health failed_dies)" 1
	equal "die 2" "$(awk '$1 == 2 { print $3 }' "$debug/dies")" failed
	refused "File exists" "die 2 has failed" put "$sys/fail_die" 2

	# A row is 32 KiB on each of the four dies.
	seq -f "%.0f $((32 * K))" $((64 * K)) $((128 * K)) $((24 * M)) | diff - "$debug/lost"
	unreadable $((64 * K))
	read_at 0 $((64 * K)) | cmp -n $((64 * K)) - data

	mapfile -t extents <"$debug/lost"
	guard
	printf 'pwrite -q -S 0x5a -b 32k %s\n' "${extents[@]}" >commands
	xfs_io -d "$dev" <commands >/dev/null
	xfs_io data <commands >/dev/null
	equal lost "$(<"$debug/lost")" ""
	holds 0 data
	invariants_hold
}

test_impossible_faults_are_refused()
{
	load capacity=64M spare_percent=1 prefill=100 "${SMALL_FLASH[@]}"
	refused "No space left" "refused.*spare_percent" put "$sys/fail_die" 0
	refused "Invalid argument" "die is '4'.* 0 to 3" put "$sys/fail_die" 4
	refused "Invalid argument" "corrupt: offset is '64M'" put "$sys/corrupt" "64M 4K"
	refused "Invalid argument" "power.*dim" put "$sys/power" dim
	refused "not permitted" "power_fault=on" put "$sys/power" off
	equal lost "$(<"$debug/lost")" ""
	equal powered "$(health powered)" 1
}

# Less than a die programs at once stays in the buffer until it is flushed.
test_a_power_cut_loses_only_the_buffer()
{
	load capacity=64M power_fault=on
	random_file expected $M
	random_file new $((4 * K))
	head -c $K new >part
	write_at 0 expected conv=fsync
	write_at $((4 * K)) new oflag=dsync
	dd if=new of=expected bs=4K seek=1 conv=notrunc status=none

	write_at $((16 * K)) new
	write_at $((17 * K)) part
	write_at $((31 * K + 512)) part
	write_at $((2 * M)) new
	write_at $((64 * K)) new
	discard $((65 * K)) $K
	discard $((128 * K)) $((8 * K))
	dd if=/dev/zero of=expected bs=1K seek=65 count=1 conv=notrunc status=none
	dd if=/dev/zero of=expected bs=1K seek=128 count=8 conv=notrunc status=none
	holds $((2 * M)) new

	put "$sys/power" off
	equal powered "$(health powered)" 0
	fails_with "$EIO" read_at 0 512
	fails_with "$EIO" write_at 0 new
	fails_with "$EIO" discard 0 $M
	put "$sys/power" on

	holds 0 expected
	read_at $((2 * M)) $((4 * K)) | cmp -n $((4 * K)) - /dev/zero
	equal power_cuts "$(health power_cuts)" 1
	invariants_hold
}

test_a_power_cut_fails_and_undoes_a_write_under_way()
{
	local job

	load capacity=64M power_fault=on program_ns=20000000
	random_file old $((4 * K))
	random_file new $((4 * K))
	write_at 0 old conv=fsync
	put "$sys/time_scale" 10000
	put "$sys/reset_stats" 1
	fails_with "$EIO" write_at 0 new oflag=dsync &
	job=$!
	eventually grep -q program "$debug/dies"
	cut_power
	put "$sys/timing" off
	wait $job
	holds 0 old
}

cut_power()
{
	put "$sys/power" off
	put "$sys/power" on
}

test_a_power_cut_brings_back_nothing_that_was_lost()
{
	local job

	load capacity=24M spare_percent=150 power_fault=on "${SMALL_FLASH[@]}"
	random_file old $((128 * K))
	random_file new $((4 * K))
	write_at 0 old conv=fsync

	# Die 2 holds 64K to 96K, and the buffer is bound for die 1 once die 0 has two more pages.
	put "$sys/corrupt" "0 16K"
	write_at 0 new oflag=dsync
	write_at 0 new oflag=dsync
	write_at $((4 * K)) new
	write_at $((8 * K)) new
	discard $((8 * K)) $((4 * K))
	write_at $((64 * K)) new
	put "$sys/fail_die" 2
	write_at $((68 * K)) new
	cut_power
	equal lost "$(xargs <"$debug/lost")" "4096 4096 12288 4096 65536 32768"
	unreadable $((64 * K))
	holds 0 new

	# Nor does a write that reaches the buffer only after the cut.
	put "$sys/time_scale" 10000
	random_file new $M
	fails_with "$EIO" write_at 0 new &
	job=$!
	eventually is_writing
	cut_power
	put "$sys/timing" off
	wait $job
	equal lost "$(xargs <"$debug/lost")" "4096 4096 12288 4096 65536 32768"
	invariants_hold
}

test_the_undo_log_is_bounded()
{
	local before charged taken

	load capacity=64M power_fault=on write_buffer=1M timing=off
	# KASAN's red zones double what the slab allocator takes for each saved unit.
	charged=$(($(<$CONTROL/ram_used) * $(</sys/kernel/slab/kmalloc-4k/slab_size) / (4 * K) / K))
	random_file data $((32 * M))
	write_at 0 data conv=fsync
	put "$sys/corrupt" "0 4K"
	before=$(memory_kib SUnreclaim)
	head -c 4K data >unit
	write_at $M unit
	run_fio --rw=write --bs=512 --size=4k --io_size=2M
	within "KiB taken by writes to a lost unit" \
		$(($(memory_kib SUnreclaim) - before)) -99999 $charged

	# All of these wait for the buffer at once, and none fails.
	put "$sys/time_scale" 10000
	put "$sys/timing" on
	run_fio --rw=write --bs=1M --size=32M --iodepth=32 --verify=crc32c &
	eventually is_writing
	sleep 1
	taken=$(($(memory_kib SUnreclaim) - before))
	put "$sys/time_scale" 1
	wait $!
	within "KiB taken by waiting writes" $taken -99999 $charged
}

# Make, rename and sync files until the drive fails, and list those that were synced.
churn()
{
	local i

	for ((i = 0; ; i++)); do
		mkdir "mnt/$1.$i" && cp data "mnt/$1.$i/new" &&
			mv "mnt/$1.$i"/{new,file} && sync "mnt/$1.$i"{/file,} || return 0
		echo "mnt/$1.$i/file" >>synced
	done 2>/dev/null
}

has_lines()
{
	(($(wc -l <"$2") >= $1))
}

test_ext4_survives_power_cuts()
{
	local cut file

	load capacity=64M power_fault=on time_scale=20
	guard
	mkfs.ext4 -q -b 4096 "$dev"
	random_file data $((100 * K))
	: >synced
	for cut in 1 2; do
		mount_drive -t ext4 -o discard
		churn $cut &
		dd if=/dev/urandom of=mnt/stream bs=12K oflag=direct count=1500 2>/dev/null &
		eventually has_lines $(($(wc -l <synced) + 2)) synced
		put "$sys/power" off
		wait
		umount mnt
		put "$sys/power" on

		dumpe2fs -h "$dev" 2>/dev/null | grep needs_recovery >/dev/null
		mount_drive -t ext4
		while read -r file; do
			cmp data "$file"
		done <synced
		umount mnt
		quietly e2fsck -fn "$dev"
	done
	invariants_hold
}

need blkdiscard xfs_io mkfs.ext4 dumpe2fs e2fsck
run_tests "bad_blocks_end_in_a_readable_drive "{"program 30000","erase 300000"}
