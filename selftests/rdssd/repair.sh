#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# rdssdctl repair, on a member of an md RAID5 array.  full/repair_cases.sh has more.
#
# Subject: tools

# shellcheck source=selftests/rdssd/md_lib.sh
. "$(dirname "$0")/md_lib.sh"

a_failed_die_is_repaired()
{
	local lost

	filled_array --bitmap=internal
	ctl fault "$dev" --die 3
	query repair --dry-run "$dev"
	still_offered "repair keys" <<<"${!got[*]}"
	lost=${got[lost_bytes]}
	within "the loss" "$lost" $((5 * M / 10)) $((5 * M / 6))
	answered written_bytes=0 still_lost_bytes="$lost"

	put "$sys/reset_stats" 1
	query repair "$dev"
	answered written_bytes="$lost" still_lost_bytes=0
	within "what the drive was sent" "$(counter host_write_bytes)" "$lost" $((lost + 32 * K))
	member_is_whole
	parity_matches
	invariants_hold
	array_rests_on_the_repair
}

run_tests a_failed_die_is_repaired
