# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For holding the simulator's skipping against --exact.

# The exact runs are too long for the build with sanitizers.
RDSSD_SIM=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../build/rdssd-sim")
# shellcheck source=selftests/host/sim_lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/sim_lib.sh"

# both SETTINGS ARGUMENT...: run with --exact, and then mostly by skipping.
both()
{
	local run=("$RDSSD_SIM" --set prefill=90 "$1" --output-format=json "${@:2}")

	"${run[@]}" --exact >exact.json 2>err
	"${run[@]}" --skip >out.json 2>err
	within '.simulation | .skipped_ns / .time_ns' "${least_skipped:-0.4}" 1
}

# near PERCENT FILTER...: each number that a filter finds, in both reports.
near()
{
	local filter worst

	for filter in "${@:2}"; do
		worst=$(jq -s "map([$filter]) | transpose | map(.[0] / .[1] - 1 | fabs) | max * 100" \
			out.json exact.json)
		jq -en "$worst <= $1" >/dev/null || fail "$filter is $worst% off, not within $1%"
	done
}

# agrees SETTINGS FILTER...
agrees()
{
	both "$1" job.fio
	near 1 '.jobs[0].read.io_bytes' "${@:2}"
}

# sampled SETTINGS FILTER...
sampled()
{
	local ops='.jobs[] | (.read, .write) | select(.io_bytes > 0)'

	both "$1" "${workload[@]:-job.fio}"
	near 3 "$ops | .bw_bytes" "${@:2}"
	near 10 "$ops"' | .lat_ns.mean, .clat_ns.percentile["99.000000"]'
}
