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

in_python()
{
	PYTHONPATH=$top/scripts:$top/scripts/validate /usr/bin/python3 - 2>err || fail "$(tail err)"
}

# fit_fails STATUS TEXT ARG...
fit_fails()
{
	ends_with fit "$@"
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

test_other_fits_match_them_too_and_differ()
{
	in_python <<-'END'
		from measured import named, protocol, short_seconds
		from rdssd.lab import simulate
		from study_fits import apart, fitted_drives
		from timeline import figures
		drives = fitted_drives()
		assert {f"{name} fit={fit}" for name in named("egjlm") for fit in (2, 3)} <= set(drives)
		for name, drive in drives.items():
		    got = figures(simulate(protocol(f"profile={name}", seconds=short_seconds(drive))).reads)
		    assert not drive.misses(got), (name, drive.misses(got), got)
		    assert apart(drive.name)[1], (name, apart(drive.name))
	END
	! "$RDSSD_SIM" --profile ssd-a --set fit=2 --list-settings 2>err || fail "it took fit=2"
	says "ssd-a has no fit 2"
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

# The drive of the most similar shape is slower or faster, and its flash is what limits it.
test_a_flat_log_is_fitted_at_any_speed()
{
	local kib

	for kib in 500000 3000000 12000000; do
		seq -f "%g, $kib, 0, 0, 0" 1000 1000 300000 >flat_bw.1.log
		fit --log flat_bw.1.log || fail "$(<err)"
		says "measured $(printf %7d $((kib * 1024 / 1000000)))"
	done
}

test_a_log_of_more_than_reads_is_refused()
{
	seq -f '%g, 3000000, 0, 0, 0' 1000 1000 300000 | sed 'p; s/, 0, /, 1, /' >mixed_bw.1.log
	fit_fails 2 'mixed_bw.1.log has writes too' --log mixed_bw.1.log
	sed 's/, 1, /, 2, /' mixed_bw.1.log >trims_bw.1.log
	fit_fails 2 'has trims too' --log trims_bw.1.log
	: >empty_bw.1.log
	fit_fails 2 'empty_bw.1.log is empty' --log empty_bw.1.log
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

# measured FIGURE ARG...: what a fit of one run takes to have been measured.
measured()
{
	fit --runs 1 --start ssd-g "${@:2}" || says MISS
	sed -n "s/^ *$1:.*measured *\([0-9]*\).*/\1/p" err
}

test_logs_as_users_have_them()
{
	cp "$top"/selftests/host/logs/* .
	head -n 4 epoch_bw.log >reads_bw.log
	fit_fails 2 'reads_bw.log: 4 s of reads; a fit needs 120 s' --log reads_bw.log
	fit_fails 2 "div0.csv:60: column 1 is '#DIV/0!'" --log div0.csv
	# Its start is cut off, and its times are not whole seconds.
	seq -f '%g;409600;0' 60400 1000 200000 >cut.csv
	same "$(measured min --log cut.csv)" 419

	"$RDSSD_SIM" --set prefill=90 pair.fio >out
	cat pair_bw.[12].log >pair_bw.log
	same "$(measured peak --log pair_bw.log)" 419
	fit_fails 2 'pair_iops.1.log is not a bandwidth log' --log pair_iops.1.log
	sed 's/, 0, /, 1, /' pair_bw.1.log >writes.log
	fit_fails 2 'writes.log has no reads' --log writes.log
}

test_tables_as_users_have_them()
{
	local table=(--table table.csv --drive mine) edit

	cp "$top/selftests/host/logs/thousands.csv" table.csv
	fit_fails 2 "table.csv:2: p1_mbps is '1.600': thousands, or a fraction?" "${table[@]}"
	sed 's/1\./1/g' table.csv >clean.csv
	sed '1s/_mbps/ MBPS/g; s/1400/1400,2/; s/;/\t/g; 1iMy drives' clean.csv >table.csv
	same "$(measured min "${table[@]}")" 1400

	for edit in "s/1400/nan/|min_mbps is 'nan'" 's/3050/3.05/|min_mbps is 1400, which is above' \
		    's/;/,/g; s/1400/1,400/|10 columns' '2p|a second row for mine' \
		    's/./&\x00/g|not UTF-8'; do
		sed "${edit%|*}" clean.csv >table.csv
		fit_fails 2 "${edit#*|}" "${table[@]}"
	done
}

test_a_damaged_table_is_read_or_refused()
{
	in_python <<-'END'
		import math, pathlib, random
		from measured import HERE, Failure, read_drives
		random.seed(1)
		path, refused = pathlib.Path("table.csv"), 0
		for _ in range(2000):
		    data = bytearray(b"".join((HERE / "drives.csv").read_bytes().splitlines(True)[2:6]))
		    for at in random.choices(range(len(data) - 9), k=3):
		        data[at:at + random.randrange(3)] = random.choices(b'",;\t\r\n#.-e>09 \xff', k=1)
		    path.write_bytes(data)
		    try:
		        for drive in read_drives(path).values():
		            assert all(math.isfinite(t.high) and t.low <= t.high
		                       for t in drive.targets.values())
		    except Failure as failure:
		        assert str(failure).startswith("table.csv:")
		        refused += 1
		assert 100 < refused < 1900, refused
	END
}

test_a_kept_run_is_made_once()
{
	printf '%s\n' '#!/bin/sh' "echo >>$PWD/started" "exec $RDSSD_SIM \"\$@\"" >sim=1
	chmod +x sim=1
	RDSSD_SIM=./sim=1 in_python <<-'END'
		from pathlib import Path
		from measured import protocol
		from rdssd.lab import Lab
		runs = {key: protocol("profile=ssd-l", seconds=3 + key // 2) for key in range(3)}
		for _ in range(2):
		    results = Lab(2, Path("kept")).results(runs)
		    assert [len(result.reads) for result in results.values()] == [3, 3, 4]
	END
	same "$(wc -l <started)" 2
}

test_settings_as_people_type_them()
{
	printf '\xef\xbb\xbf# mine\r\nProfile = "ssd-l"\r\nprefill='"'90'"' # full\r\n' >my.conf
	same "$("$RDSSD_SIM" --settings my.conf --list-settings)" \
		"$("$RDSSD_SIM" --profile ssd-l --set prefill=90 --list-settings)"
	: >my.conf
	"$RDSSD_SIM" --settings my.conf --list-settings >out 2>err
	says "my.conf has no setting"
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
