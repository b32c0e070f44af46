#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: demo.sh [KERNEL]
#
# Boot a guest, reread a file on an rdssd drive, and watch the drive slow down
# and recover.  The recording and its plot are left in build/demo/.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"

# The recording in five columns of rates, for a plot of one's own.
print_samples()
{
	echo "# second read_mbps retries reclaim_mbps reclaimed_blocks"
	awk -F, 'function rate(name) { return ($at[name] - last[at[name]]) / ($1 - last[1]) }
		 NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
		 NR > 2 && $1 - last[1] > 0.5 {
			printf "%.0f %d %d %d %d\n", $1, rate("host_read_bytes") / 1e6,
			       rate("read_retries"), rate("reclaim_write_bytes") / 1e6,
			       $at["reclaimed_blocks"]
		 }
		 { split($0, last) }' "$out/demo.csv"
}

read_options '' "$@"
(($# <= 1)) || usage_error "expected at most one argument"
need plot gnuplot

out=$top/build/demo
rm -rf "$out"

echo "Building rdssdctl and the module, and booting a guest."
MAKEFLAGS='' make -s -C "$top" -j"$(nproc)" build/rdssdctl >/dev/null
"$top/scripts/guest/run.sh" ${1:+--kernel "$1"} --out "$out" scripts/demo/in-guest.sh

print_samples >"$out/samples"
"$top/build/rdssdctl" plot --title "Rereading one file on ext4 on /dev/rdssd0, with no writes" \
	"$out/demo.csv" >/dev/null
echo "The plot is ${out#"$PWD"/}/demo.png."
