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
sim=$(realpath -m "${RDSSD_SIM:-$top/build/rdssd-sim}")
profiles='' from=0 csv='' set=(prefill=90)
export LC_ALL=C

# The start of an awk program for CSV with a heading: field("NAME") is that column.
# shellcheck disable=SC2016
readonly BY_NAME='
	function field(name) { return $column[name] }
	/^#/ { next }
	!named++ { for (i = 1; i <= NF; i++) column[$i] = i; next }'

# Lines of profile, MB/s and kIOPS.
ratings()
{
	awk -F, "$BY_NAME"'
		{ print field("profile"), field("rated_seq_mbps"), field("rated_rand_kiops") }' \
		"$top/scripts/validate/drives.csv"
}

# Lines of MB and thousands of requests, for each whole second.
seconds()
{
	awk -F, -v from="$from" "$BY_NAME"'
		{
			time = field("time_s")
			bytes = field("host_read_bytes") + field("host_write_bytes")
			requests = field("host_reads") + field("host_writes")
			if (time > from && time - last_time > 0.999)
				print (bytes - last_bytes) / 1e6, (requests - last_requests) / 1e3
			last_time = time; last_bytes = bytes; last_requests = requests
		}' stats.csv
}

# row PROFILE
row()
{
	local count rated kiops p1 latencies

	"$sim" --profile "$1" --set "${set[*]}" --stats-log stats.csv --output-format=json \
		--output report.json "$job" || die "the simulation of $1 failed"
	seconds >seconds.txt
	count=$(wc -l <seconds.txt)
	((count)) || die "on $1 the job runs for no whole second after $from s; give it a runtime"
	p1=$(sort -g seconds.txt | sed 's/ .*/ 1/' | awk -v percent=1 -f "$top/scripts/common/percentile.awk")
	latencies=$(jq -r '[.jobs[].response_ns.percentile // empty] |
			   "\(map(."99.000000") | max) \(map(."99.990000") | max)"' report.json)
	read -r _ rated kiops <<<"$(ratings | awk -v name="${1,,}" '$1 == name')"

	awk -v name="$1" -v rated="$rated" -v kiops="$kiops" -v p1="$p1" -v count="$count" \
	    -v latencies="$latencies" '
		{ sum += $1; requests += $2; if ($1 > peak) peak = $1 }
		NR > int(count * 0.9) { last += $1; last_count++ }
		END {
			split(latencies, ns, " ")
			printf "%s,%s,%.0f,%.0f,%.0f,%.0f,%s,%s,%.1f,%.2f,%.2f\n", name,
			       rated ? rated : "-", peak, sum / NR, last / last_count, p1,
			       rated ? sprintf("%.0f%%", 100 * sum / NR / rated) : "-",
			       kiops ? kiops : "-", requests / NR, ns[1] / 1e6, ns[2] / 1e6
		}' seconds.txt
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
need json jq
[[ -x $sim ]] || die "$sim is missing; run make tools"
job=$(realpath -- "${operands[0]}")
read -ra names <<<"${profiles:-$(ratings | cut -d ' ' -f 1 | xargs)}"

# The job's own logs land here too.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
for name in "${names[@]}"; do
	"$sim" --profile "$name" --set "${set[*]}" --list-settings >/dev/null || exit 2
done
show $COLUMN_NAMES
for name in "${names[@]}"; do
	line=$(row "$name")
	show "$line"
done
