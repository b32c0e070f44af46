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
readonly COLUMN_NAMES=(pe_cycles retention_days voltage_reuse retry_scheme mean_us p99_us)
here=$top/scripts/retry
sweeper=${RDSSD_SWEEP:-$top/build/rdssd-sweep}
ctl=$(realpath -m "${RDSSDCTL:-$top/build/rdssdctl}")
wear='0 1000 2000' age='30 180 365' profile=retry-study output=$top/build/retry
set=() trace=() wrap=''

# sweep NAME ARGUMENT...: print a row for each run of the simulator on that input.
sweep()
{
	local results=$scratch/$((++number)) row

	say "running $1 ($number of $count)"
	"$sweeper" --exact --profiles="$profile" --set="prefill=100 ${set[*]}" \
		--vary="pe_cycles=$wear" --vary="retention_days=$age" --vary voltage_reuse=off,on \
		--vary retry_scheme=regular,pr2,ar2,pnar2,none --last-group --no-plots \
		--output "$results" "${@:2}" >/dev/null
	awk -v names="${COLUMN_NAMES[*]}" -f "$top/scripts/sweep/columns.awk" "$results/runs.csv" |
		while IFS= read -r row; do
			printf '%s\t%s\n' "$1" "$row"
		done
}

run_all()
{
	local file read cold number=0 count=$((${#operands[@]} + ${#trace[@]}))

	echo workload "${COLUMN_NAMES[@]}" | tr ' ' '\t'
	for file in "${operands[@]}"; do
		sweep "${file##*/}" "$(realpath -s -- "$file")"
	done
	for file in "${trace[@]}"; do
		sweep "${file##*/}" ${wrap:+--wrap} --trace="$file"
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
need plot gnuplot
[[ -x $sweeper && -x $ctl ]] || die "$sweeper or $ctl is missing; run make tools"

mkdir -p "$output"
rm -f "$output"/{runs.tsv,means.tsv,table.txt,retry.png}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
run_all >"$output/runs.tsv"
cd "$output"
awk -v means=means.tsv -v plot=retry.grid -f "$here/table.awk" runs.tsv | tee table.txt
"$ctl" plot --grid 2 retry.grid >/dev/null
rm retry.grid
say "wrote runs.tsv, means.tsv, table.txt and retry.png in $output"
