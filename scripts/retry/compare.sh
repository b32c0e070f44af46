#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: compare.sh [OPTION...] [JOB.fio | --trace FILE]...
#
# Compare the read retry schemes, with and without voltage reuse, across wear
# and age.  Prints a table, and writes it, every run's figures and a plot.
# With no job or trace it runs six mixes of scripts/retry/workloads/mix.fio.
#
#   --wear 'N...'    program/erase cycles; default '0 1000 2000'
#   --age 'N...'     days since the data was written; default '30 180 365'
#   --profile NAME   default retry-study
#   --set KEY=VALUE  another setting of the drive; may be repeated
#   --wrap           fold a trace's addresses into the drive
#   --output DIR     default build/retry
#
# Of a job file, the last reporting group is measured; earlier ones prepare.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"

readonly IOPS=2000
here=$top/scripts/retry
sim=${RDSSD_SIM:-$top/build/rdssd-sim}
ctl=$(realpath -m "${RDSSDCTL:-$top/build/rdssdctl}")
wear='0 1000 2000' age='30 180 365' profile=retry-study output=$top/build/retry
set=() trace=() wrap=''

# measure SETTING...: print the mean and P99 response time of ${input[@]} in microseconds.
measure()
{
	# Without group_reporting a group has several entries, whose tails have no sum.
	"$sim" --exact --output-format=json --profile "$profile" \
		--set "prefill=100 ${set[*]} $*" "${input[@]}" |
		jq -r '.jobs[-1].groupid as $last
			| [.jobs[] | select(.groupid == $last).response_ns]
			| [(map(.mean * .N) | add) / (map(.N) | add),
			   (map(.percentile["99.000000"]) | max)]
			| map(. / 1000) | @tsv'
}

# sweep NAME ARGUMENT...: print a row for each run of the simulator on that input.
sweep()
{
	local input=("${@:2}") cycles days run times

	say "running $1 ($((++number)) of $count)"
	for cycles in $wear; do
		for days in $age; do
			for run in {off,on},{regular,pr2,ar2,pnar2,none}; do
				times=$(measure "pe_cycles=$cycles" "retention_days=$days" \
					"voltage_reuse=${run%,*}" "retry_scheme=${run#*,}")
				printf '%s\t' "$1" "$cycles" "$days" "${run%,*}" "${run#*,}"
				echo "$times"
			done
		done
	done
}

run_all()
{
	local file read cold number=0 count=$((${#operands[@]} + ${#trace[@]}))

	printf '%s\t' workload pe_cycles retention_days voltage_reuse retry_scheme mean_us
	echo p99_us
	for file in "${operands[@]}"; do
		sweep "${file##*/}" "$file"
	done
	for file in "${trace[@]}"; do
		sweep "${file##*/}" ${wrap:+--wrap} --trace "$file"
	done
	((!count)) || return 0
	for read in 30 70 98; do
		for cold in 30 90; do
			count=6 COLD_IOPS=$((IOPS * read * cold / 10000)) \
			HOT_IOPS=$((IOPS * read * (100 - cold) / 10000)) \
			WRITE_IOPS=$((IOPS * (100 - read) / 100)) \
				sweep "read$read-cold$cold.fio" "$here/workloads/mix.fio"
		done
	done
}

read_options 'wear= age= profile= output= set+= trace+= wrap' "$@"
for file in "${operands[@]}" "${trace[@]}"; do
	[[ -f $file ]] || usage_error "$file is not a regular file; each workload is read many times"
done
need json jq
need plot gnuplot
[[ -x $sim && -x $ctl ]] || die "$sim or $ctl is missing; run make tools"

mkdir -p "$output"
rm -f "$output"/{runs.tsv,means.tsv,table.txt,retry.png}
# Each run would repeat the simulator's warnings.
declare -A said
run_all 2>&1 >"$output/runs.tsv" | while IFS= read -r line; do
	[[ ${said[.$line]-} ]] || echo "$line" >&2
	said[.$line]=1
done
cd "$output"
awk -v means=means.tsv -v plot=retry.grid -f "$here/table.awk" runs.tsv | tee table.txt
"$ctl" plot --grid 2 retry.grid >/dev/null
rm retry.grid
say "wrote runs.tsv, means.tsv, table.txt and retry.png in $output"
