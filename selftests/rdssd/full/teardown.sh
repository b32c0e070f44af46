#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The module and its drives go away with work under way.
#
# Kernels: debug
# Guest: --memory 640M --append rcupdate.rcu_expedited=1

. "$(dirname "$0")/../lib.sh"

readonly CYCLES=200
# Stripes of 128 KiB.
readonly TINY_DRIVE=(capacity=1M prefill=100 channels=2 dies_per_channel=1 planes=1
		     pages_per_block=4 queue_depth=4 write_buffer=1M)

busy_stripes()
{
	local stripe state
	local -A busy=()

	while read -r _ stripe _ _ state _; do
		[[ $state != busy ]] || busy[$stripe]=1
	done <<<"$(<"$debug/blocks")"
	echo ${#busy[@]}
}

test_unloading_abandons_gc_and_reclaim()
{
	local cycle caught=0

	for ((cycle = 0; caught < CYCLES; cycle++)); do
		within "cycles that caught no GC" $((cycle - caught)) 0 $((10 + caught / 2))
		load "${TINY_DRIVE[@]}" reclaim_errors=0 reclaim_threshold=1000 erase_ns=100000000 \
			timing=off seed=$cycle
		put "$sys/disturb" "0 1M 1000"
		xfs_io -d -c "pwrite -q -R -Z $cycle -b 16k 0 768k" -c "pread -q -b 1m 0 1m" "$dev"
		# Every other drive goes with its timer armed.
		((cycle % 2)) || put "$sys/time_scale" 10000
		((cycle % 2)) || put "$sys/timing" on
		# GC works on one stripe at a time, so a second is being reclaimed.
		(($(busy_stripes) < 2)) || caught=$((caught + 1))
		unload
	done
	echo "$cycle cycles, $caught of them with both under way"
}

# Leaves a drive whose dies are all taken for hours, and a reclaim that waits for them.
stall()
{
	load capacity=64M prefill=100 reclaim_share=100 erase_ns=100000000 program_ns=20000000 \
		"${SMALL_FLASH[@]}"
	put "$sys/disturb" "0 64M 1"
	put "$sys/time_scale" 10000
	put "$sys/reclaim" "0 64M" 2>reclaim.err &
	reclaimer=$!
	eventually grep -q ' busy ' "$debug/blocks"
}

the_reclaim_was_cut_short()
{
	! wait "$reclaimer" || fail "the reclaim ran to its end"
	grep -q "No such device" reclaim.err || fail "$(<reclaim.err)"
}

test_removal_does_not_wait_out_a_stall()
{
	stall
	remove_drive 0
	the_reclaim_was_cut_short
	equal ram_used "$(<$CONTROL/ram_used)" 0
}

test_unloading_does_not_wait_out_a_stall()
{
	stall
	unload
	the_reclaim_was_cut_short
}

test_timing_off_releases_a_stalled_reader()
{
	local reader

	stall
	read_at 0 $M >data &
	reader=$!
	eventually is_reading
	refused busy "it is open" remove_drive 0
	is_reading

	put "$sys/timing" off
	wait $reader
	cmp -n $M data /dev/zero
	wait "$reclaimer"
	remove_drive 0
}

need xfs_io
run_tests
