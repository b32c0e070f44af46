#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The report for provisioning.

. "$(dirname "$0")/sim_lib.sh"

report()
{
	"$top/scripts/provision/report.sh" --set capacity=1G --csv "$@" >out 2>err
}

# cell PROFILE COLUMN
cell()
{
	awk -F, -v profile="$1" -v name="$2" 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
					     $1 == profile { print $at[name] }' out
}

# Nine seconds at 131 MB/s, then one at 26 MB/s.
two_rates()
{
	job bs=128k size=500m time_based '[fast]' rate_iops=1000 runtime=9 \
		'[slow]' stonewall rate_iops=200 runtime=1100ms
}

test_figures_are_those_of_the_job()
{
	two_rates
	report --profiles 'ssd-e generic' job.fio
	same "$(cell ssd-e rated) $(cell ssd-e rated_kiops)" "7300 450"
	same "$(cell generic rated) $(cell generic of_rated)" "- -"
	same "$(cell ssd-e peak) $(cell ssd-e mean) $(cell ssd-e last) $(cell ssd-e p1)" \
		"131 121 26 26"
	same "$(cell ssd-e of_rated) $(cell ssd-e kiops)" "2% 0.9"
	run --profile ssd-e job.fio
	within "[.jobs[].response_ns.percentile.\"99.000000\"] | max / 1e6 - $(cell ssd-e p99_ms)" \
		-0.006 0.006

	report --profiles ssd-e --from 9 job.fio
	same "$(cell ssd-e peak)" 26
}

test_bad_input_is_refused()
{
	job '[brief]' size=1m
	! report --profiles ssd-z job.fio || fail "it took ssd-z"
	says ssd-z
	! report --profiles generic job.fio || fail "it judged a job of under a second"
	says "give it a runtime"
	! report --from soon job.fio || fail "it took --from soon"
	says "number of seconds"
	! report none.fio || fail "it took a missing file"
	says "not a regular file"
}

run_tests
