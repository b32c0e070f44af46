# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# An md RAID5 array of rdssd0 to rdssd2, for the tests and the benchmark of repair.

# shellcheck source=selftests/rdssd/ctl_lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/ctl_lib.sh"

# The number is one that a machine is unlikely to use.
readonly ARRAY=/dev/md101 MD=/sys/block/md101/md MEMBERS=(/dev/rdssd{0,1,2})

need mdadm
[[ ! -e $MD ]] || skip_all "$ARRAY exists, and may hold data"

# An array holds its drives, and they the module.
stop_array()
{
	[[ -d $MD/dev-rdssd0 || -d $MD/dev-rdssd1 || -d $MD/dev-rdssd2 ]] || return 0
	settle
	mdadm --quiet --stop $ARRAY
}

unload()
{
	stop_array
	settle
	rmmod rdssd
}

# create_members SETTING...
create_members()
{
	local id

	for id in 0 1 2; do
		create id=$id "$@"
		guard
	done
}

# create_array [MDADM-OPTION...]: new drives read as zeroes, so their parity is right.
create_array()
{
	mdadm --quiet --create $ARRAY --run --level=5 --raid-devices=3 --chunk=64K --assume-clean \
		"$@" "${MEMBERS[@]}"
}

fill_array()
{
	dd if="$1" of=$ARRAY bs=2M oflag=direct conv=fsync status=none
}

array_holds()
{
	dd if=$ARRAY bs=2M count="$(stat -c %s "$1")" iflag=direct,count_bytes status=none |
		cmp - "$1"
}

array_is_idle()
{
	[[ $(<$MD/sync_action) == idle && $(<$MD/degraded) == 0 ]]
}

parity_matches()
{
	put $MD/sync_action check
	eventually array_is_idle
	equal "md's last action" "$(<$MD/last_sync_action)" check
	equal "md's mismatches" "$(<$MD/mismatch_cnt)" 0
}

# md would heal a unit that it failed to read, and so hide a repair that missed it.
member_is_whole()
{
	local member=$MD/dev-${dev#/dev/}

	equal "what $dev has lost" "$(<"$debug/lost")" ""
	equal "its state" "$(<"$member/state")" in_sync
	equal "its bad blocks" "$(<"$member/bad_blocks")" ""
	equal "the read errors that md has corrected" "$(<"$member/errors")" 0
}

# filled_array MDADM-OPTION...: a small one, which holds the file "data"; $dev is rdssd1.
filled_array()
{
	create_members capacity=6M spare_percent=300 channels=4 dies_per_channel=2 planes=2 \
		pages_per_block=4 timing=off
	create_array "$@"
	random_file data $(($(<"$MD/../size") * 512))
	fill_array data
	use 1
}

# Without rdssd0, the array starts only if the repaired drive has its metadata, and reads
# right only if it has its data and its parity.
array_rests_on_the_repair()
{
	stop_array
	mdadm --quiet --assemble --run $ARRAY "${MEMBERS[@]:1}"
	array_holds data
}
