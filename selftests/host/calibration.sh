#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The short form of "make validate", and the tool that fits profiles.

RDSSD_SIM=$(realpath "$(dirname "$0")/../../build/rdssd-sim")
# shellcheck source=selftests/host/sim_lib.sh
. "$(dirname "$0")/sim_lib.sh"

fit()
{
	"$top/scripts/validate/fit.py" "$@" >fitted.conf 2>err
}

# fit_fails STATUS TEXT ARG...
fit_fails()
{
	local status=0

	fit "${@:3}" || status=$?
	same $status "$1"
	says "$2"
}

# A fit of one run changes nothing, and only judges.  A known miss must keep within its bound.
test_profiles_match_their_measurements()
{
	local drive figure got measured bound known=$top/scripts/validate/known-misses.txt

	for drive in ssd-{a..o}; do
		fit --drive "$drive" --start "$drive" --runs 1 || says MISS
		while read -r figure got _ measured _; do
			bound=$(sed -n "s/.*$drive $figure \([0-9]*\)%.*/\1/p;T;q" "$known")
			((100 * (got > measured ? got - measured : measured - got) <= bound * measured)) ||
				fail "$drive: $(<err)"
		done < <(sed -n 's/[:,]//g; /MISS/p' err)
	done
}

test_a_small_drive_behaves_so_on_written_data()
{
	local drive average

	job bs=1m iodepth=32 size=1g '[write]' rw=write '[read]' stonewall startdelay=1800 \
		time_based runtime=30000
	for drive in ssd-{e,k,l,m,n,o}; do
		"$RDSSD_SIM" --profile "$drive" --set capacity=8G --output-format=json job.fio \
			>out.json 2>err
		average=$(awk -F, -v drive="$drive" '/^profile/ { while ($(++at) != "avg_mbps"); }
			$1 == drive { print $at }' "$top/scripts/validate/drives.csv")
		within ".jobs[1].read.bw_bytes / 1e6 / $average" 0.8 1.2
	done
}

test_a_wrong_profile_is_a_miss_and_the_fit_mends_it()
{
	local wrong=(--drive ssd-d --set reclaim_threshold=15000000 --free reclaim_threshold)

	fit_fails 1 MISS "${wrong[@]}" --runs 1
	fit "${wrong[@]}" --runs 20 || fail "$(<err)"
}

test_a_log_becomes_a_profile()
{
	local job=$top/scripts/validate/jobs/sequential.fio average

	export DEVICE=none RANGE=1G RUNTIME=1200
	"$RDSSD_SIM" --profile ssd-g --set prefill=90 link_mbps=5000 patrol_reads=900000 \
		--output-format=json "$job" >out.json
	average=$(jq '.jobs[0].read.bw_bytes' out.json)
	sed 's/$/\r/' bandwidth_bw.1.log >mine.log
	fit --log mine.log --runs 40 || fail "$(<err)"

	"$RDSSD_SIM" --settings fitted.conf --set prefill=90 --output-format=json "$job" >out.json
	within ".jobs[0].read.bw_bytes / $average" 0.97 1.03
}

# A small drive's data sheet, from the whole job file as fio would run it, but with no pauses.
test_a_data_sheet_becomes_a_profile()
{
	local drive=(native_capacity=32G pages_per_block=48 link_mbps=5000 program_ns=900000
		     read_firmware_ns=1500 write_delay_ns=20000 spare_percent=40)

	sed '/^exec_postrun/d; s/^loops=.*/io_size=20g/' \
		"$top/scripts/validate/jobs/datasheet.fio" >sheet.fio
	DEVICE=none "$RDSSD_SIM" --set "${drive[*]}" --output-format=json sheet.fio >out.json 2>err
	{ echo 'fio: a note'; sed 's/$/\r/' out.json; } >sheet.json
	fit --fio-json sheet.json --set pages_per_block=48 --runs 25 || fail "$(<err)"
	grep -q 'link_mbps=\(4[6-9]\|5[0-4]\).. ' fitted.conf || fail "$(<fitted.conf)"

	jq 'del(.jobs[1])' out.json >sheet.json
	fit_fails 2 'write_us is missing' --fio-json sheet.json
}

test_a_table_from_a_spreadsheet_is_read()
{
	{
		echo 'My drives;;'
		grep -v '^#' "$top/scripts/validate/drives.csv" | sed 's/,/;/g; s/^ssd-d/mine/; s/$/\r/'
	} >table.csv
	fit --table table.csv --drive mine --runs 1 || fail "$(<err)"
	same "$(cut -d ' ' -f 1 fitted.conf)" profile=ssd-d
}

test_bad_input_is_named()
{
	printf '1000, 5000, 0, 0\n2000, fast, 0, 0\n' >bad.log
	fit_fails 2 bad.log:2 --log bad.log
	printf '1000, 5000, 0, 0\n2000, 5000, 0, 0\n' >short.log
	fit_fails 2 'a fit needs 120 s' --log short.log
	fit_fails 2 'no drive ssd-z' --drive ssd-z
	printf 'profile,peak_mbps\nmine,5000\n' >table.csv
	fit_fails 2 "no column 'avg_mbps'" --table table.csv --drive mine
}

run_tests
