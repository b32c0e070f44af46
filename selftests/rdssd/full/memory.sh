#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Allocations fail, and memory runs short.  Allocations that the kernel makes for
# the module fail too, down to $RDSSD_FAULT_DEPTH calls below it; by default 32.
#
# Kernels: debug
# Guest: --memory 640M --cpus 1

# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

readonly FAIL_EACH=$PWD/build/full/fail_each
readonly KMEMLEAK=/sys/kernel/debug/kmemleak
readonly INJECTORS=(/sys/kernel/debug/{failslab,fail_page_alloc})
readonly SMALL_DRIVE="capacity=4M prefill=50 queue_depth=4 poll_queues=1 map_cache=4K"
# Where x86-64 puts modules.
readonly MODULES_START=0xffffffffa0000000 MODULES_END=0xffffffffff000000
readonly DEPTH=${RDSSD_FAULT_DEPTH:-32}
readonly MANY=1000000

# inject KEY VALUE...
inject()
{
	local injector

	while (($#)); do
		for injector in "${INJECTORS[@]}"; do
			[[ ! -e $injector/$1 ]] || put "$injector/$1" "$2"
		done
		shift 2
	done
}

# extent_of FUNCTION: its address and that of the next.
extent_of()
{
	grep -m1 -A1 " [Tt] $1$" /proc/kallsyms | awk '{ printf "0x%s ", $1 } END { print "" }'
}

# arm DEPTH: any allocation may fail, if the module is among so many callers.  The
# exception is vzalloc(), which only the kernel's search for partitions calls,
# and which dumps the stack when it fails.
arm()
{
	local start end

	read -r start end < <(extent_of vzalloc_noprof)
	inject probability 0 verbose 0 ignore-gfp-wait N ignore-gfp-highmem N min-order 0 \
		require-start $MODULES_START require-end $MODULES_END stacktrace-depth "$1" \
		reject-start "${start:?}" reject-end "${end:?}"
	put /sys/kernel/rcu_expedited 1
}

each_allocation_of_load_may_fail()
{
	arm "$DEPTH"
	"$FAIL_EACH" load "$RDSSD_KO" "$SMALL_DRIVE ${SMALL_FLASH[*]}"
}

each_allocation_of_add_may_fail()
{
	load capacity=4M
	remove_drive 0
	arm "$DEPTH"
	"$FAIL_EACH" add "$SMALL_DRIVE ${SMALL_FLASH[*]} power_fault=on"
}

each_allocation_of_a_write_may_fail()
{
	load capacity=64M power_fault=on "${SMALL_FLASH[@]}"
	arm "$DEPTH"
	"$FAIL_EACH" write
	invariants_hold
	remove_drive 0
	equal ram_used "$(<$CONTROL/ram_used)" 0
}

# write_back_files COMMAND...: files reach the drive intact while COMMAND's trouble lasts.
write_back_files()
{
	mkfs.ext4 -q -b 4096 "$dev"
	mount_drive -t ext4
	random_file data $((6 * M))
	"$@"
	cp data mnt/first
	cp data mnt/second
	umount mnt

	inject probability 0
	mount_drive -t ext4
	cmp data mnt/first
	cmp data mnt/second
	invariants_hold
}

injected()
{
	echo $((MANY - $(<"/sys/kernel/debug/$1/times")))
}

fail_some_and_scatter()
{
	arm 8
	inject times $MANY probability 2
	# The store asks for many pages at a time, and so seldom.
	put /sys/kernel/debug/fail_page_alloc/probability 15
	# Each of these needs a table of the map.
	dev=/dev/rdssd1 run_fio --rw=randwrite --bs=4k --number_ios=1500 --norandommap
}

writeback_outlasts_failing_allocations()
{
	load capacity=64M "${SMALL_FLASH[@]}"
	add_drive id=1 capacity=64G prefill=100 store=none timing=off
	write_back_files fail_some_and_scatter
	within "failed page allocations" "$(injected fail_page_alloc)" 10
	within "failed slab allocations" "$(injected failslab)" 5
}

pages_reclaimed()
{
	awk '/^pgsteal_(kswapd|direct) / { n += $2 } END { print n }' /proc/vmstat
}

# Leaves 48 MiB, and dirties several times that.
squeeze()
{
	local spare_kib

	spare_kib=$(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo)
	mount -o remount,size=100% /dev/shm
	fallocate --length $((spare_kib - 48 * K))K /dev/shm/ballast
	dd if=/dev/zero of=/dev/rdssd1 bs=1M count=200 conv=fsync status=none &
}

writeback_makes_progress_under_memory_pressure()
{
	local before

	load capacity=64M "${SMALL_FLASH[@]}"
	add_drive id=1 capacity=1G store=none
	before=$(pages_reclaimed)
	write_back_files squeeze
	wait $!
	rm /dev/shm/ballast
	within "pages reclaimed" $(($(pages_reclaimed) - before)) $((100 * M / 4096))
	use 1
	equal host_write_bytes "$(counter host_write_bytes)" $((200 * M))
}

# On 6.12, blk-mq leaks a hardware queue if it cannot register a CPU under a poll queue.  That
# is excused: what blk-mq allocated to make or name one, with no call of ours in between.
# Frames of an unloaded module have no name.
only_hardware_queues_have_leaked()
{
	put $KMEMLEAK scan
	sleep 5
	put $KMEMLEAK scan
	awk '/^unreferenced object/	{ judged = 0; objects++ }
	     /\[rdssd\]|0xffffffff[a-f]/ && !judged	{ judged = 1 }
	     /blk_mq_(alloc_and_init|register)_hctx/ && !judged	{ judged = 1; excused++ }
	     END { print objects + 0, "leaked,", excused + 0, "by blk-mq"; exit objects != excused }' \
		$KMEMLEAK || fail "$(<$KMEMLEAK)"
	cp $KMEMLEAK "${RDSSD_OUT:-.}/excused-leaks"
	put $KMEMLEAK clear
}

need "$FAIL_EACH" mkfs.ext4 fallocate
[[ -e ${INJECTORS[0]}/require-start ]] || skip_all "needs fault injection with a stack filter"
run_tests each_allocation_of_load_may_fail \
	each_allocation_of_add_may_fail \
	each_allocation_of_a_write_may_fail \
	writeback_outlasts_failing_allocations \
	writeback_makes_progress_under_memory_pressure \
	only_hardware_queues_have_leaked
