#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# rdssdctl repair, on a member of an md RAID5 array.  full/repair_cases.sh has more.
#
# Subject: tools

. "$(dirname "$0")/md_lib.sh"

test_a_failed_die_is_repaired()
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

test_sigkill_lets_the_array_go_on()
{
	filled_array
	ctl fault "$dev" --corrupt --offset 3M --length 2M
	ctl set "$dev" timing=on time_scale=10000
	"$RDSSDCTL" repair "$dev" &
	eventually grep -qvx 0 $MD/suspend_hi
	kill -KILL $!
	ctl set "$dev" timing=off
	eventually grep -qx 0 $MD/suspend_hi
	eventually array_is_idle
	ctl repair "$dev" >/dev/null
	member_is_whole
	array_holds data
}

# refused_with OFFSET BYTE MESSAGE: while a peer has that byte there.
refused_with()
{
	use 0
	read_at 4096 8192 >metadata
	cp metadata changed
	printf %b "$2" | dd of=changed bs=1 seek=$(($1 - 4096)) conv=notrunc status=none
	write_at 4096 changed
	exits 2 "$3" ctl repair 1
	write_at 4096 metadata
}

test_unknown_metadata_is_refused()
{
	create_members capacity=6M timing=off "${SMALL_FLASH[@]}"
	create_array --bitmap=internal
	ctl fault 1 --corrupt --offset 8K --length 4K
	refused_with 8196 '\x06' "bitmap of version 6"
	refused_with 8192 x "bitmap with magic number 0x6d746978"
	refused_with 4106 '\x10' "feature bits 0x100000"
	refused_with 4172 '\x09' "layout 9"
	use 1
	equal "what is lost" "$(<"$debug/lost")" "8192 4096"
}

run_tests
