#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A mounted ext4 is saved with its data in one guest, and checked in another with
# another kernel.  With an argument, this runs that step in a guest.

top=$(realpath "$(dirname "$0")/../..")
. "$top/selftests/rdssd/ctl_lib.sh"

save()
{
	create profile=ssd-l capacity=64M "${SMALL_FLASH[@]}" timing=off
	quietly mkfs.ext4 "$dev"
	mount_drive
	for name in a b c; do
		random_file mnt/$name $((M + RANDOM))
	done
	(cd mnt && cksum a b c) >"$RDSSD_OUT/sums"
	ctl age --reads 500
	# The files are not yet synced, and others come and go.
	while [[ ! -e saved ]]; do
		cp mnt/a mnt/busy
		sync mnt/busy
		rm mnt/busy
	done &
	eventually test -e mnt/busy
	ctl save --data "$RDSSD_OUT/ext4.rdssd"
	touch saved
	wait $!
	counter host_write_bytes >"$RDSSD_OUT/written"
}

check()
{
	create --state "$RDSSD_OUT/ext4.rdssd"
	within "the bytes written" "$(counter host_write_bytes)" $((3 * M)) \
		"$(<"$RDSSD_OUT/written")"
	within "the reads of a block" "$(range_field 0 64M most_reads)" 500
	quietly e2fsck -f -n "$dev"
	[[ $(<report) != *journal\ recovery* ]] || fail "it was not clean: $(<report)"
	mount_drive -o ro
	(cd mnt && cksum a b c) | cmp - "$RDSSD_OUT/sums"
	invariants_hold
}

# in_guest KERNEL STEP
in_guest()
{
	quietly "$top/scripts/guest/run.sh" --kernel "$1" --memory 512M --out "$work" "$script" "$2"
}

test_ext4_is_whole_after_a_reboot()
{
	in_guest 6.12 save
	within "the file's size" "$(stat -c %s ext4.rdssd)" $((3 * M)) $((8 * M))
	in_guest 6.1 check
}

if (($#)); then
	scratch=$(mktemp -d)
	work=$scratch
	run_test "$1"
else
	# The host has no drive.
	check_machine() { :; }
	set_up() { :; }
	clean_up() { :; }
	run_tests
fi
