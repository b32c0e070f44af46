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
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../lib.sh"

readonly IOPS=2000
here=$top/scripts/retry
sim=${RDSSD_SIM:-$top/build/rdssd-sim}
ctl=${RDSSDCTL:-$top/build/rdssdctl}
schemes='regular pr2 ar2 pnar2 none'
wear='0 1000 2000' age='30 180 365' profile=retry-study output=$top/build/retry
settings=() trace_options=() files=() kinds=() names=()

# add_workload job|trace|mix FILE [NAME]
add_workload()
{
	[[ -f $2 ]] || usage_error "$2 is not a regular file; each workload is read many times"
	kinds+=("$1")
	files+=("$2")
	names+=("${3:-${2##*/}}")
}

parse_options()
{
	while (($#)); do
		case $1 in
		--wear | --age | --profile | --output | --set | --trace)
			[[ ${2-} == *[![:space:]]* ]] || usage_error "$1 needs a value"
			case $1 in
			--set)		settings+=(--set "$2") ;;
			--trace)	add_workload trace "$2" ;;
			*)		printf -v "${1#--}" %s "$2" ;;
			esac
			shift
			;;
		--*=*)		set -- "$1" "${1%%=*}" "${1#*=}" "${@:2}" ;;
		--wrap)		trace_options+=("$1") ;;
		-h | --help)	usage; exit ;;
		-*)		usage_error "unknown option $1" ;;
		*)		add_workload job "$1" ;;
		esac
		shift
	done
}

# measure INDEX SETTING...: print the mean and P99 response time in microseconds.
measure()
{
	local input=("${files[$1]}") read cold

	if [[ ${kinds[$1]} == trace ]]; then
		input=("${trace_options[@]}" --trace "${files[$1]}")
	elif [[ ${kinds[$1]} == mix ]]; then
		read -r read cold <<<"${names[$1]//[!0-9]/ }"
		local -x COLD_IOPS=$((IOPS * read * cold / 10000))
		local -x HOT_IOPS=$((IOPS * read / 100 - COLD_IOPS)) WRITE_IOPS=$((IOPS * (100 - read) / 100))
	fi
	# Without group_reporting a group has several entries, whose tails have no sum.
	"$sim" --exact --output-format=json --profile "$profile" --set prefill=100 \
		"${settings[@]}" --set "${*:2}" "${input[@]}" |
		jq -r '.jobs[-1].groupid as $last
			| [.jobs[] | select(.groupid == $last).response_ns]
			| [(map(.mean * .N) | add) / (map(.N) | add),
			   (map(.percentile["99.000000"]) | max)]
			| map(. / 1000) | @tsv'
}

# sweep INDEX CYCLES DAYS: print a row for every scheme.
sweep()
{
	local reuse scheme times

	for reuse in off on; do
		for scheme in $schemes; do
			times=$(measure "$1" "pe_cycles=$2" "retention_days=$3" \
				"voltage_reuse=$reuse" "retry_scheme=$scheme")
			printf '%s\t' "${names[$1]}" "$2" "$3" "$reuse" "$scheme"
			echo "$times"
		done
	done
}

run_all()
{
	local index cycles days

	printf '%s\t' workload pe_cycles retention_days voltage_reuse retry_scheme mean_us
	echo p99_us
	for index in "${!files[@]}"; do
		say "running ${names[index]} ($((index + 1)) of ${#files[@]})"
		for cycles in $wear; do
			for days in $age; do
				sweep "$index" "$cycles" "$days"
			done
		done
	done
}

parse_options "$@"
need json jq
need plot gnuplot
[[ -x $sim && -x $ctl ]] || die "$sim or $ctl is missing; run make tools"
if ((!${#files[@]})); then
	for name in read{30,70,98}-cold{30,90}.fio; do
		add_workload mix "$here/workloads/mix.fio" "$name"
	done
fi

mkdir -p "$output"
rm -f "$output"/{runs.tsv,means.tsv,table.txt,retry.png}
# Each run would repeat the simulator's warnings.
declare -A said
run_all 2>&1 >"$output/runs.tsv" | while IFS= read -r line; do
	[[ ${said[.$line]-} ]] || echo "$line" >&2
	said[.$line]=1
done
ctl=$(realpath "$ctl")
cd "$output"
awk -v means=means.tsv -v plot=retry.grid -f "$here/table.awk" runs.tsv | tee table.txt
"$ctl" plot --grid 2 retry.grid >/dev/null
rm retry.grid
say "wrote runs.tsv, means.tsv, table.txt and retry.png in $output"
