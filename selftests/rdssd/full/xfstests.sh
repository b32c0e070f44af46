#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Tests of xfstests' quick group that check data, from the built copy in $RDSSD_SUITE.
# They run on ext4, on two drives that collect and reclaim meanwhile.
#
# Kernels: 6.12

# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

readonly GENERIC=(029 114 130 214 263 392)
# Full drives with the least spare, which scattered writes use up, so that GC has data to move.
# The tests soon overwrite what they read, so reclaim has to come after a few reads of a block.
readonly DRIVE=(capacity=256M prefill=100 spare_percent=1 write_buffer=256K reclaim_threshold=6
		"${SMALL_FLASH[@]}")

export FSTYP=ext4 MKFS_OPTIONS="-b 4096 -E nodiscard" RESULT_BASE=${RDSSD_OUT:-$PWD}/xfstests
export TEST_DEV=/dev/rdssd0 TEST_DIR=/tmp/test SCRATCH_DEV=/dev/rdssd1 SCRATCH_MNT=/tmp/scratch

# Its status is 0 for a test that it did not run, too.
xfstests_pass_through_gc_and_reclaim()
{
	local id

	load "${DRIVE[@]}"
	add_drive id=1 "${DRIVE[@]}"
	mkdir -p $TEST_DIR $SCRATCH_MNT
	for id in 0 1; do
		use $id
		run_fio --rw=randwrite --bs=64k --io_size=24M --iodepth=8 --zero_buffers
		# shellcheck disable=SC2086
		mkfs.ext4 -q $MKFS_OPTIONS "$dev"
		put "$sys/reset_stats" 1
	done
	env --chdir="$RDSSD_SUITE" ./check "${GENERIC[@]/#/generic/}" | tee report
	grep -qx "Passed all ${#GENERIC[@]} tests" report
	equal "what was not run" "$(sed -n 's/^Not run: //p' report)" ""

	for id in 0 1; do
		use $id
		grep -E '^(host|gc|reclaim)_write_bytes' "$debug/stats" | xargs echo "$dev"
		counted gc_write_bytes reclaim_write_bytes
		invariants_hold
	done
}

need "${RDSSD_SUITE-}/ltp/fsx" mkfs.ext4 xfs_io
run_tests xfstests_pass_through_gc_and_reclaim
