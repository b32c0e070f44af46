#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# rdssdctl repair under load, of md's metadata, and where it cannot succeed.
#
# Kernels: 6.1 6.12

. "$(dirname "$0")/../md_lib.sh"

test_two_dies_are_repaired_among_writes()
{
	local die

	filled_array --bitmap=internal
	for die in 0 6; do
		random_file data "$(stat -c %s data)"
		ctl fault "$dev" --die $die
		fill_array data &
		ctl repair "$dev" >/dev/null
		wait $!
		equal "what is lost" "$(<"$debug/lost")" ""
	done
	parity_matches
	array_rests_on_the_repair
}

# metadata_is_restored VERSION: 1.2 lies at the start of the drive, and 1.0 at its end.
metadata_is_restored()
{
	filled_array --metadata="$1" --bitmap=internal
	ctl fault "$dev" --corrupt --length 6M
	query repair "$dev"
	within metadata_bytes "${got[metadata_bytes]}" $((8 * K))
	member_is_whole
	mdadm --examine-bitmap "$dev" | grep -c "Magic : 6d746962" >/dev/null
	array_rests_on_the_repair
}

test_what_parity_cannot_give_stays_lost()
{
	filled_array
	ctl fault 1 --corrupt --offset 3M --length 64K
	ctl fault 2 --corrupt --offset $((3 * M + 8 * K)) --length 4K
	exits 1 "4K of rdssd1 is still lost, as I/O to rdssd2 failed" ctl repair 1
	equal "what is lost" "$(<"$debug/lost")" "$((3 * M + 8 * K)) $((4 * K))"
	equal "the array" "$(<$MD/suspend_hi) $(<$MD/degraded)" "0 0"

	put $MD/dev-rdssd2/state faulty
	exits 1 "is degraded" ctl repair 1
	exits 1 "not in sync" ctl repair 2
	stop_array
	exits 2 "member of an md array" ctl repair 1
}

run_tests "metadata_is_restored "{1.2,1.0}
