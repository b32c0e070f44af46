#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: compare.sh
#
# Run every reclaim policy on three loads, and write the manual's comparison of them:
# Documentation/policy-comparison.rst and images/policies.png.  The sweeps stay under
# build/policies/, and go on from there while the simulator and the loads are the same.

set -euo pipefail
. "$(dirname "$0")/../../lib.sh"

declare -rA REAL_S=([sequential]=10000 [zipf]=3000 [trace]=3000)
declare -rA SCALED_S=([sequential]=10 [zipf]=10 [trace]=60)
readonly SEEDS=3 SCALED='disturb_scale=20 page_type_percent=100'
here=$top/scripts/sweep/policies sim=$top/build/rdssd-sim
sequential=$top/scripts/validate/jobs/sequential.fio
export RANGE=1G LC_ALL=C

# The policies under which the simulator can skip ahead, and so run for hours.
skipping_policies()
{
	local policy

	for policy in $("$sim" --list-settings | awk -F '\t' '$1 == "reclaim_policy" { print $4 }' |
			tr -d ,); do
		RUNTIME=3 "$sim" --set prefill=90 "reclaim_policy=$policy" --output-format=json \
			"$sequential" 2>/dev/null | jq -r --arg name "$policy" \
			'select(.simulation.skipped_ns > 0) | $name'
	done
}

# sweep NAME SECONDS ARGUMENT...: print its summary, for table.awk.
sweep()
{
	local load

	case ${1#*-} in
	sequential)	load=("$sequential") ;;
	zipf)		load=("$here/zipf.fio") ;;
	trace)		load=(--trace files.csv --repeat-for "$2") ;;
	esac
	say "running $1"
	RUNTIME=$2 "$top/build/rdssd-sweep" --set prefill=90 --seeds $SEEDS --output "$1" \
		"${@:3}" "${load[@]}" >/dev/null
	awk -v names='profile reclaim_policy figure mean high diff_low diff_high' \
		-f "$here/../columns.awk" "$1/summary.csv" | sed "s/^/${1#*-}\t$2\t/"
}

sweep_all()
{
	local load policies

	policies=$(skipping_policies | xargs)
	for load in sequential zipf trace; do
		sweep "real-$load" "${REAL_S[$load]}" --profiles ssd-e,ssd-l \
			--vary "reclaim_policy=$policies"
		sweep "scaled-$load" "${SCALED_S[$load]}" --profiles generic --exact \
			--vary reclaim_policy=all --set "$SCALED" --stats-interval 100ms
	done
}

read_options '' "$@"
need json jq
work=$top/build/policies/$(cat "$sim" "$sequential" "$here"/{zipf.fio,trace.awk} | md5sum | cut -c-8)
mkdir -p "$work"
cd "$work"
awk -f "$here/trace.awk" >files.csv
sweep_all >figures.tsv
awk -v seeds=$SEEDS -v scaled="$SCALED" -f "$here/table.awk" figures.tsv >comparison.rst
cp comparison.rst "$top/Documentation/policy-comparison.rst"
cp real-sequential/bandwidth.png "$top/Documentation/images/policies.png"
say "wrote Documentation/policy-comparison.rst; the sweeps are in $work"
