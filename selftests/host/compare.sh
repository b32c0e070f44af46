#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# rdssd-compare, with a stand-in for its guests.  rdssd/full/compare.sh has real ones.
#
# shellcheck disable=SC2016

. "$(dirname "$0")/sim_lib.sh"
need parallel gnuplot

readonly HOSTILE='<b>"$(touch x)"</b>'
readonly OPTIONS=(--profiles 'ssd-g, SSD-L' --after '2d,1d' --runs 2 --metric 'ops=(\d+) ops' -o r)

compare()
{
	"$top/build/rdssd-compare" "$@" -- program "$HOSTILE" >out 2>err
}

# exits STATUS TEXT OPTION...
exits()
{
	ends_with compare "$@"
}

# A run takes 1 s and reads 100 MB, but ssd-l with disturbance takes 2 s once it is aged.
stand_in()
{
	compare "${OPTIONS[@]}" --commands
	same "$(wc -l <out)" 4
	cat >r/input/scripts/guest/compare.sh <<-'END'
		#!/bin/bash
		(($#)) || exit 0
		[[ ! -e ../../broken || $* != *ssd-g* ]] || { echo "measure.sh: <it broke>" >&2; exit 1; }
		for age in 0 86400 172800; do
			s=1
			[[ $age == 0 || $* != *ssd-l* || $* == *disturbance=* ]] || s=2
			for run in 1 2; do
				echo "10.000000 1$s.00000$run" >$age-$run.time
				printf '%s ops\n' 5 $((1000 / s + run)) >$age-$run.out
				echo '{"host_reads": 9, "host_read_bytes": 1e8, "host_write_bytes": 0,
				       "read_p99_ns": 90000}' >$age-$run.json
			done
			[[ ! -e ../../late ]] || s=$((3 - s))
			echo "{\"host_read_bytes\": $((8640000000000 / s)), \"host_write_bytes\": 0,
			       \"nand_write_bytes\": 1e9, \"touched_bytes\": 9, \"modelled_bytes\": 9,
			       \"basis\": {\"text\": \"reads fitted\"}, \"warnings\": []}" >$age.json
			{ echo time_s,host_read_bytes,host_write_bytes; seq -f '%g,0,0' 500; } >$age.csv
		done
	END
}

test_results_and_page_have_the_figures_and_the_users_text()
{
	stand_in
	compare "${OPTIONS[@]}"
	same "$(head -n 1 r/results.csv)" profile,age_s,figure,value,low,high,basis
	grep -qx 'ssd-l,172800,ops,501.5,495.147,507.853,reads fitted' r/results.csv
	grep -qx 'ssd-l (control),86400,sustained_mbps,100.0,,,reads fitted' r/results.csv
	grep -q '^ssd-l,172800,flash_write_gb,2.0,' r/results.csv
	same "$(jq length r/results.json)" $(($(wc -l <r/results.csv) - 1))
	grep -q 'ssd-g sustains 100 MB/s, ssd-l 50 MB/s; ssd-l ends 50% behind' out
	grep -q '<h1>Over 2d of this load, ssd-g' r/index.html
	grep -qF '&lt;b&gt;&quot;$(touch x)' r/index.html
	same "$(grep -o '<svg' r/index.html | wc -l) $(find . -name x)" "2 "
	! grep -E '<script|(src|href)="[^#]' r/index.html || fail "the page is not whole"
}

test_the_answer_names_a_drive_that_ends_faster_than_the_best_mean()
{
	stand_in
	touch r/late
	compare "${OPTIONS[@]}"
	grep -q 'ssd-l sustains 100 MB/s, ssd-g 50 MB/s; .*, and ssd-g ends fastest' out
}

test_checks_fail_when_they_are_broken()
{
	stand_in
	compare "${OPTIONS[@]}" --max-loss 60%
	exits 1 'ssd-l, 1d: it has lost 50.0%' "${OPTIONS[@]}" --max-loss 20%
	sed 's/^ssd-l,86400,ops,501.5/ssd-l,86400,ops,470/; s/,/;/g; s/$/\r/' r/results.csv >old.csv
	compare "${OPTIONS[@]}" --baseline old.csv --tolerance 7%
	exits 1 'ops is 501.5, and was 470' "${OPTIONS[@]}" --baseline old.csv
	exits 2 'not a results.csv' "${OPTIONS[@]}" --baseline r/index.html
}

test_a_failed_drive_has_no_figure_and_is_run_again()
{
	stand_in
	touch r/broken
	exits 1 'ssd-g has no figures: <it broke>' "${OPTIONS[@]}"
	! grep ^ssd-g r/results.csv || fail "it has figures"
	grep -q '&lt;it broke' r/index.html
	rm r/broken
	compare "${OPTIONS[@]}"
	says '2 of 4 runs are finished already'
	exits 2 'holds another comparison' "${OPTIONS[@]}" --seeds 2
}

test_bad_input_is_named()
{
	exits 2 'name a folder'
	exits 2 "profile" --profiles ssd-z -o r
	exits 2 "--after has '1y'" --after 1y -o r
	exits 2 'missing )' --metric 'ops=(' -o r
	exits 2 'must be a size' --memory lots -o r
	exits 2 'must be a percentage' --max-loss much -o r
	exits 2 'has no fit 2' --fits 2 -o r
	exits 2 'neither an empty folder' -o .
	[[ ! -e r ]]
}

run_tests
