#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A hostile reader in one cgroup harms a reader in another, unless isolation is on.
# To be brief, this judges the worst 80 ms of one pattern.  "make neighbour" judges
# the worst three seconds of each.
#
# Subject: tools

. "$(dirname "$0")/neighbour_lib.sh"

# Stripes an eighth as large take an eighth as long to reclaim.
test_isolation_cures_a_burst()
{
	isolation_cures "profile=ssd-d pages_per_block=384" burst --window 10 --windows 16 \
		--stretch 8 --benign 8 --prepare-scale 32000 --run-scale 24000
}

test_only_an_unmounted_rdssd_is_worn()
{
	refuses_other_devices "$NEIGHBOUR" burst --device
	load capacity=16M "${SMALL_FLASH[@]}"
	fails_with "use capacity=native" "$NEIGHBOUR" --device "$dev" burst
	guard
	mkfs.ext4 -q "$dev"
	mount_drive -t ext4
	fails_with "it is mounted" "$NEIGHBOUR" --device "$dev" burst
}

test_an_interrupt_restores_the_scale()
{
	local job

	load "${DRIVE[@]}" time_scale=100 disturb_scale=7
	"$NEIGHBOUR" --device "$dev" burst &
	job=$!
	eventually grep -qx 1 "$sys/disturb_scale"
	kill $job
	! wait $job || fail "it ran to its end"
	equal disturb_scale "$(<"$sys/disturb_scale")" 7
	eventually unload 2>/dev/null
}

test_sigkill_restores_the_scale()
{
	load "${DRIVE[@]}" time_scale=100 disturb_scale=7
	"$NEIGHBOUR" --device "$dev" burst &
	eventually grep -qx 1 "$sys/disturb_scale"
	kill -KILL $!
	eventually grep -qx 7 "$sys/disturb_scale"
	eventually unload 2>/dev/null
}

need_exact_time
need "$NEIGHBOUR"
run_tests
