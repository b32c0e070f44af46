#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Threads share a drive through the module's pacer.  bench-lock fails if a read
# ends early, and hangs if one is forgotten.  How long anything takes is not tested.

. "$(dirname "$0")/sim_lib.sh"

# share THREADS IN-FLIGHT READS [SETTINGS]
share()
{
	timeout 100 "$top/build/asan/bench-lock" "$@" >out 2>err || fail "status $?: $(<err)"
	grep -q "each of $3 reads" out
}

test_a_heavy_load_loses_no_read()
{
	share 2 256 40000
}

# The inbox opens and closes all the time, and few other reads could rescue one left in it.
test_a_light_load_loses_no_read()
{
	share 2 2 2000 "sense_setup_ns=0 sense_ns=1000"
}

test_threads_share_a_drive_without_timing()
{
	share 2 2 20000 timing=off
}

run_tests
