#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# rdssd-neighbour in the simulator, on small stripes and hastened.

. "$(dirname "$0")/sim_lib.sh"

neighbour()
{
	"$top/build/asan/rdssd-neighbour" --window 20 --windows 16 --stretch 4 --chunks 1 \
		--search 64M "$@" >out 2>err
}

# kept LEAST MOST OPTION...
kept()
{
	neighbour "${@:3}" || fail "status $?: $(<err)"
	awk '$1 == "victim_kept_percent" { print $2 }' out >out.json
	within . "$1" "$2"
}

ends()
{
	ends_with neighbour "$@"
}

test_isolation_cures_a_burst()
{
	local burst=(--profile ssd-d --set pages_per_block=384 --prepare-scale 16000
		     --run-scale 16000 burst)

	echo notes >log
	ends 1 "log exists and is not" "${burst[@]}" --log log
	kept 0 50 "${burst[@]}" --log log --force
	same "$(wc -l <log)" 16
	kept 90 200 "${burst[@]}" --set isolation=cgroup --log log
}

test_isolation_cures_a_weak_spot()
{
	local weak=(--profile ssd-l --set patrol_reads=0 --prepare-scale 100000 weak)

	kept 0 80 "${weak[@]}"
	kept 90 200 "${weak[@]}" --set isolation=cgroup
}

test_a_drive_that_never_drops_gives_no_foothold()
{
	ends 3 "no drop" --set prefill=0 --prepare-scale 1000000 burst
	ends 3 "no region stayed slow" --set prefill=0 --prepare-scale 1000000 weak
}

test_bad_input_is_refused()
{
	ends 2 "burst, weak or combined" flood
	ends 2 "from 1 to 30" --chunks 31 burst
	ends 2 "more than the run's 16" --stretch 17 burst
	ends 2 "use capacity=native" --set capacity=1G burst
	ends 2 "not for --device" --device image --profile ssd-d burst
	: >image
	ends 1 "refusing image: not a block device" --device image burst
}

run_tests
