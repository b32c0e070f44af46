#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# --save-state and --load-state.  selftests/model/{saved,resume}_test.c test the states themselves.

. "$(dirname "$0")/sim_lib.sh"

readonly VERSION_1=$top/selftests/host/released/version1.rdssd

# Unlike sim, this gives no setting.
bare()
{
	"$RDSSD_SIM" "$@"
}

report()
{
	bare --output-format=json "$@" >out.json 2>err || fail "status $?: $(<err)"
}

test_two_halves_end_as_the_whole_run()
{
	local drive=(--profile ssd-e --set capacity=4G prefill=100) name whole

	job rw=read bs=1m iodepth=32 size=1g time_based '[a]' runtime=600
	report "${drive[@]}" job.fio
	mv out.json whole.json
	job rw=read bs=1m iodepth=32 size=1g time_based '[a]' runtime=300
	report "${drive[@]}" job.fio --save-state half
	report --load-state half job.fio
	is .simulation.settings.profile '"ssd-e"'
	for name in host_read_bytes nand_page_reads reclaim_write_bytes; do
		whole=$(jq ".rdssd.$name" whole.json)
		within ".rdssd.$name / $whole" 0.99 1.01
	done
}

test_saving_a_loaded_state_gives_the_same_file()
{
	job '[a]' rw=randrw size=16m
	run job.fio --save-state first
	report --load-state - --save-state second <first
	cmp first second
	same "$(echo first* second*)" "first second"
}

test_settings_change_if_they_can()
{
	run --save-state state
	report --load-state state --profile generic --set temperature=60 store=none
	is '.simulation.settings | [.temperature, .store, .capacity]' '["60","none","1073741824"]'
	ends_with bare 2 "planes is fixed when the drive is created, and the saved one has 4" \
		--load-state state --set planes=2
	ends_with bare 2 "profile is fixed" --load-state state --profile ssd-l --list-settings
	ends_with bare 2 "more than slc_buffer" --load-state state --set slc_keep=1G
}

test_a_version_1_file_still_opens()
{
	report --load-state "$VERSION_1" --save-state state
	says "leaves out of state"
	is '.rdssd | [.host_writes, .erased_blocks, .read_retries]' '[503,32,2067]'
	is '.simulation.settings | [.profile, .reclaim_policy, .lifetime_used]' \
		'["ssd-l","adaptive","30"]'
	job '[a]' rw=read size=1m
	report --load-state state --set protection=off job.fio
	within .rdssd.read_retries 2100 9999
	job '[a]' rw=read offset=2m size=4k
	ends_with bare 3 "an uncorrectable read" --load-state state job.fio
}

# reclaiming.txt has the counters that the release found in it.  rdssd/ctl.sh checks the data.
test_a_released_drive_has_its_counters_and_ends_its_reclaim()
{
	local saved=$top/selftests/host/released/reclaiming

	report --load-state "$saved.rdssd"
	jq -r '.rdssd | to_entries[] | select(.value > 0) | "\(.key) \(.value)"' out.json |
		diff "$saved.txt" -
	job '[a]' rw=read offset=8m size=4k startdelay=1
	report --load-state "$saved.rdssd" --set time_scale=1 job.fio
	is '.rdssd | [.reclaim_write_bytes, .nand_write_bytes, .reclaimed_blocks, .erased_blocks]' \
		'[3145728,9437184,8,8]'
}

test_a_bad_file_is_named_with_its_fault()
{
	local cause

	: >"it is empty"
	echo '[job]' >"not a saved drive"
	head -c 5000 "$VERSION_1" >"the state is cut off"
	{ head -c 5000 "$VERSION_1"; tail -c +5002 "$VERSION_1"; } >"its checksum is wrong"
	for cause in *; do
		mv "$cause" bad
		ends_with bare 2 "$cause" --load-state bad --save-state new
		says "bad: "
		ends_with "${RDSSD_SIM%/*}/rdssdctl" 2 "$cause" create --state bad
	done
	head -c -1 "$VERSION_1" >bad
	ends_with bare 2 "the saved data is cut off" --load-state bad
	cat "$VERSION_1" "$VERSION_1" >bad
	ends_with bare 2 "it goes on after its end" --load-state bad
	ends_with bare 2 "cannot read .: Is a directory" --load-state .
	same "$(echo new*)" 'new*'
}

# limited ARGUMENT...: with a disk that is full after 4 KiB.
limited()
(
	trap '' XFSZ
	ulimit -f 4
	sim "$@"
)

test_a_failed_save_leaves_the_old_file()
{
	run --set seed=5 --save-state state
	cp state old
	ends_with limited 1 "cannot write state: File too large" --save-state state
	cmp state old
	same "$(find . -type f | sort | xargs)" "./err ./old ./out ./out.json ./state"
	refuses 2 "cannot write no/state" --save-state no/state
	refuses 2 "only to a regular file" --save-state /dev/null
	refuses 2 "would overwrite" --load-state state --save-state state
}

test_saved_data_is_replaced_only_by_force()
{
	install -m 640 "$VERSION_1" state
	refuses 2 "state holds a drive's data" --save-state state
	cmp state "$VERSION_1"
	ends_with "${RDSSD_SIM%/*}/rdssdctl" 2 "store=none would leave out" create --state state \
		store=none
	run --force --save-state state
	run --save-state state
	same "$(stat -c %a state)" 640
	! cmp -s state "$VERSION_1" || fail "it was not replaced"
}

# A page that is read before it is written costs a fault, but no memory.  In user-mode Linux it
# costs one of the host's 65,530 mappings.  The sanitizers' malloc() would hide those pages.
test_a_large_drive_reads_no_unwritten_page_in_user_mode_linux()
{
	local flag

	for flag in --save-state=big "--load-state=big --save-state=again"; do
		# shellcheck disable=SC2086
		RDSSD_USER_MODE=1 python3 -c 'import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_minflt - used.ru_maxrss // 4)' "$top/build/rdssd-sim" --set capacity=4T \
			--output=/dev/null $flag >out.json
		within . -1e9 10000
	done
}

test_user_mode_linux_says_when_the_host_has_no_mapping_left()
{
	printf '%s\r\n' '[ 1.0] booted' '[ 2.0] UML ran out of memory on the host side! This can' |
		bash -c '. "$0/lib.sh" && . "$0/guest/um.sh" && um_explain' "$top/scripts" 2>err
	says "raise vm.max_map_count there from $(</proc/sys/vm/max_map_count)"
	same "$(wc -l <err)" 1
}

run_tests
