#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Settings and actions take good values, and refuse bad ones without a trace.

. "$(dirname "$0")/lib.sh"

# Every file of the drive that says how it is set.
all_settings()
{
	find "$sys" -type f -perm /444 ! -name ram_used -exec grep -H . {} + | sort
}

test_a_bad_parameter_fails_the_load()
{
	refused Invalid "prefill.*101" insmod "$RDSSD_KO" prefill=101
	refused Invalid "profile.*nonesuch" insmod "$RDSSD_KO" profile=nonesuch
	refused Invalid "ram_limit.*lots" insmod "$RDSSD_KO" ram_limit=lots
	# Each of these is a good value; together they are impossible.
	refused Invalid "slc_keep.*slc_buffer" insmod "$RDSSD_KO" slc_buffer=1G slc_keep=2G
	[[ ! -e /sys/module/rdssd && ! -e $CONTROL && ! -e /dev/rdssd0 ]]
	[[ ! -e /sys/kernel/debug/rdssd ]]
}

test_every_setting_is_a_parameter_and_a_file()
{
	local name words=()

	load capacity=96MiB prefill=10 seed=7 store=NONE
	equal capacity "$(blockdev --getsize64 "$dev")" $((96 * M))
	equal store "$(<"$sys/store")" none
	all_settings >before

	# What the files say, given back as parameters, makes the same drive.
	for name in $(modinfo -F parm "$RDSSD_KO" | cut -d: -f1); do
		[[ $name == ram_limit ]] || words+=("$name=$(<"$sys/$name")")
	done
	within settings ${#words[@]} 50
	unload
	load "${words[@]}"
	all_settings | diff before -

	remove_drive 0
	add_drive "${words[@]}"
	all_settings | diff before -
}

test_a_bad_add_adds_nothing()
{
	local used

	load capacity=64M
	used=$(<$CONTROL/ram_used)
	refused "$INVALID" "colour" add_drive id=1 capacity=64M colour=red
	refused "$INVALID" "capacity.*12Q" add_drive id=1 capacity=12Q
	refused "$INVALID" "capacity" add_drive id=1 capacity=99999999999999999999T
	refused "$INVALID" "logical_block_size" add_drive capacity=64M logical_block_size=1000
	refused "$INVALID" "prefill" add_drive capacity=64M prefill
	refused "$INVALID" "id is '-1'" add_drive id=-1
	refused "File exists" "rdssd0 exists" add_drive id=0 capacity=64M
	refused "$INVALID" "id is 'all'" remove_drive all
	refused "No such device" "rdssd5" remove_drive 5
	equal drives "$(echo /sys/block/rdssd*)" /sys/block/rdssd0
	equal ram_used "$(<$CONTROL/ram_used)" "$used"
}

test_a_bad_write_changes_nothing()
{
	load capacity=64M
	all_settings >before
	refused "$INVALID" "time_scale.*0" put "$sys/time_scale" 0
	refused "$INVALID" "time_scale.*-3" put "$sys/time_scale" -3
	refused "$INVALID" "timing.*maybe" put "$sys/timing" maybe
	refused "$INVALID" "disturb_scale" put "$sys/disturb_scale" ""
	refused "$INVALID" "reset_stats.*no" put "$sys/reset_stats" no
	refused "$INVALID" "slc_keep.*slc_buffer" put "$sys/slc_keep" 1G
	fails_with "Permission denied" put "$sys/capacity" 128M
	all_settings | diff before -
}

test_live_settings_change_under_load()
{
	local job changes=0 word

	load capacity=64M
	put "$sys/timing" " OFF "
	equal timing "$(<"$sys/timing")" off

	run_fio --rw=randwrite --bs=8k --size=16M --loops=2 --iodepth=16 --verify=crc32c &
	job=$!
	while kill -0 $job 2>/dev/null; do
		for word in timing=on time_scale=5 disturb_scale=9 timing=off time_scale=1; do
			put "$sys/${word%=*}" "${word#*=}"
			changes=$((changes + 1))
		done
		sleep 0.01
	done
	wait $job
	within changes $changes 10
	equal disturb_scale "$(<"$sys/disturb_scale")" 9
	invariants_hold
}

test_disturb_ages_a_range_at_once()
{
	local before

	load capacity=64M prefill=100
	before=$(block_reads)
	refused "$INVALID" "OFFSET LENGTH PASSES" put "$sys/disturb" "0 1M"
	refused "$INVALID" "OFFSET LENGTH PASSES" put "$sys/disturb" "0 1M 1 1"
	refused "$INVALID" "offset is '64M'" put "$sys/disturb" "64M 4K 1"
	refused "$INVALID" "length is '2M'" put "$sys/disturb" "63M 2M 1"
	refused "$INVALID" "length is '100'" put "$sys/disturb" "0 100 1"
	refused "$INVALID" "passes is '0'" put "$sys/disturb" "0 1M 0"
	equal "reads after refusals" "$(block_reads)" "$before"

	put "$sys/disturb" "16M 32MiB 10"
	equal "reads added" $(($(block_reads) - before)) $((10 * 32 * M / (16 * K)))
}

test_a_signal_ends_a_long_disturb()
{
	local status=0

	load capacity=1T prefill=100 store=none
	echo "0 1T 1" | timeout 0.3 dd of="$sys/disturb" status=none || status=$?
	equal "exit status" $status 124
}

test_only_an_unprotected_drive_loses_data()
{
	load capacity=64M protection=off
	# Several wordlines of each block, as none disturbs itself.
	random_file data $((16 * M))
	write_at 0 data conv=fsync
	put "$sys/disturb" "0 16M 100000"
	fails_with "No data available" dd if="$dev" of=/dev/null bs=1M count=1 iflag=direct
	counted uncorrectable_reads

	put "$sys/protection" on
	put "$sys/reset_stats" 1
	holds 0 data
	equal uncorrectable_reads "$(counter uncorrectable_reads)" 0
}

need modinfo
run_tests
