#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# When "make validate" and "make bench" pass, on made-up results.

# shellcheck source=selftests/host/sim_lib.sh
. "$(dirname "$0")/sim_lib.sh"

# A copy of the validation, with one study: its figure is $OFF percent off, and drive b misses.
made_up_study()
{
	mkdir -p scripts Documentation
	cp -r "$top"/scripts/{rdssd,validate} scripts
	rm scripts/validate/study_*
	echo '{"toy": {"a": [1]}}' >scripts/validate/long-runs.json
	cat >scripts/validate/study_toy.py <<-'EOF'
		import os
		ORDER, OFF = 1, int(os.environ["OFF"])
		def run(lab, report):
		    report.verdict("table", "It is close", "", not OFF, {"a min": OFF})
		    report.each(14, "All decline", {"a": ("", True), "b": ("", False)})
		def run_long(lab, report):
		    return {"a": [2]}
		def judge_long(record, report):
		    report.verdict(2, "It lasts", record["a"], True)
	EOF
}

# validate OFF KNOWN-MISSES [OPTION...]
validate()
{
	echo "$2" >scripts/validate/known-misses.txt
	OFF=$1 scripts/validate/validate.py "${@:3}" >&2
}

test_validate_passes_with_just_the_known_misses()
{
	local known=$'toy | close | a min 12% | Untuned.\ntoy | decline | b\n\t| No cause to.'

	made_up_study
	ends_with validate 0 "MISS 14: All decline" 11 "$known" --publish
	says "0 of 1 fitted and 0 of 1 predicted"
	grep -q "Found: .1" Documentation/validation.rst
	ends_with validate 0 "1 passed" 11 "$known" --long --publish
	same "$(grep -o 'No cause\|Found: \[.\]' Documentation/validation.rst | xargs)" \
		"No cause Found: [2]"
	same "$(<scripts/validate/long-runs.json)" '{"toy": {"a": [2]}}'

	ends_with validate 1 "worse than listed: It is close: a min" 13 "$known"
	ends_with validate 1 "now holds: It is close: a min" 0 "$known"
	ends_with validate 1 "new miss: All decline: b" 0 $'toy | decline | a | Why.\ntoy | gone | a | Why.'
	says "in no verdict: gone"
	ends_with validate 2 "and a cause" 0 "toy | decline | b"
	mkdir report
	echo mine >report/notes
	ends_with validate 2 "report/notes is no part of a report" 11 "$known" --out .
	same "$(<report/notes)" mine
}

# bench ROW RATIO...: a round for each.
bench()
{
	printf "$1 ours %s\\n$1 peer 1\\n" "${@:2}" >samples
	"$top/scripts/dev/bench/table.py" "$top/scripts/dev/bench/rows" known samples >&2
}

test_bench_fails_only_on_what_noise_cannot_explain()
{
	cp "$top/scripts/dev/bench/known-misses.txt" known
	ends_with bench 0 '1.45x (1.33 to 1.58)  >= 1.3 met' timed 1.4 1.45 1.5
	ends_with bench 0 unsure timed 1.1 1.2 1.5
	ends_with bench 0 unsure timed 0.5
	ends_with bench 1 "timed: new miss" timed 1.1 1.15 1.2
	ends_with bench 0 MISSED lock-alone 600 610 620
	ends_with bench 1 "module-depth: new miss" module-depth 1.1 1.6 2.1
	ends_with bench 1 "idle: new miss" idle 1
}

test_bench_passes_with_just_the_known_misses()
{
	echo 'timed | >= 1 | Slow.' >known
	ends_with bench 0 "timed: known miss: Slow." timed 1.1 1.15 1.2
	says MISSED
	ends_with bench 0 "known miss" timed 1.2 1.4 1.5
	ends_with bench 1 "now holds" timed 1.4 1.45 1.5
	ends_with bench 1 "worse than listed" timed 0.8 0.82 0.84
	echo 'timid | >= 1 | Slow.' >known
	ends_with bench 1 "timid: a known miss needs a row" timed 1.4
}

run_tests
