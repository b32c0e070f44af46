#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: report.sh [OPTION...] JOB.fio
#
# Simulate a job on each drive, and print what the drive sustains beside its rating.
#
#   --profiles 'NAME...'  default: every drive that has a rating
#   --set KEY=VALUE       a setting for all of them; may be repeated.  They start
#                         with prefill=90
#   --from S              leave the first S seconds out of bandwidth and IOPS
#   --csv                 separate the columns with commas
#
# Bandwidths are MB/s, read and written by all jobs, over one-second samples.
# "last" is the mean of the last tenth, and "of_rated" is the mean against the rated
# sequential read.  Latencies are of the whole run, and of the job that fares worst.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"

readonly COLUMN_NAMES=profile,rated,peak,mean,last,p1,of_rated,rated_kiops,kiops,p99_ms,p99.99_ms
sweep=${RDSSD_SWEEP:-$top/build/rdssd-sweep}
profiles='' from=0 csv='' set=(prefill=90)
export LC_ALL=C

# columns 'NAME...' FILE.csv
columns()
{
	awk -v names="$1" -f "$top/scripts/sweep/columns.awk" "$2"
}

# Lines of profile, MB/s and kIOPS.
ratings()
{
	columns 'profile rated_seq_mbps rated_rand_kiops' "$top/scripts/validate/drives.csv"
}

# row PROFILE
row()
{
	local status peak figures rated kiops

	read -r _ status peak figures <<<"$(awk -v name="${1,,}" '$1 == name' "$scratch/figures")"
	[[ $status == ok ]] || die "the simulation of $1 failed"
	[[ $peak != - ]] ||
		die "on $1 the job runs for no whole second after $from s; give it a runtime"
	read -r _ rated kiops <<<"$(ratings | awk -v name="${1,,}" '$1 == name')"

	awk -v name="$1" -v rated="${rated:--}" -v kiops="${kiops:--}" '{
		printf "%s,%s,%.0f,%.0f,%.0f,%.0f,%s,%s,%.1f,%.2f,%.2f\n", name, rated, $1, $2, $3,
		       $4, rated + 0 ? sprintf("%.0f%%", 100 * $2 / rated) : "-", kiops, $5,
		       $6 / 1e3, $7 / 1e3
	}' <<<"$peak $figures"
}

show()
{
	local cells

	if [[ $csv ]]; then
		echo "$1"
	else
		IFS=, read -ra cells <<<"$1"
		printf '%-11s %5s %5s %5s %5s %5s %8s %11s %7s %8s %9s\n' "${cells[@]}"
	fi
}

read_options 'profiles= set+= from= csv' "$@"
[[ $from =~ ^[0-9]+$ ]] || usage_error "--from is '$from'; it must be a number of seconds"
((${#operands[@]} == 1)) || usage_error "name one job file"
[[ -f ${operands[0]} ]] || usage_error "${operands[0]} is not a regular file"
[[ -x $sweep ]] || die "$sweep is missing; run make tools"
read -ra names <<<"${profiles:-$(ratings | cut -f1 | xargs)}"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# After a failed run there are still the rows of the others.
"$sweep" --profiles="${names[*]}" --set="${set[*]}" --from "$from" --no-plots \
	--output "$scratch" "$(realpath -- "${operands[0]}")" >/dev/null ||
	[[ -e $scratch/runs.csv ]] || exit 2
columns 'profile status peak_mbps mean_mbps last_mbps p1_mbps mean_kiops p99_us p99.99_us' \
	"$scratch/runs.csv" >"$scratch/figures"
show $COLUMN_NAMES
for name in "${names[@]}"; do
	line=$(row "$name")
	show "$line"
done
