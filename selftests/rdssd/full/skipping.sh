#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Skipping against --exact at length: a thousand generated jobs, hard cases, and whole cycles.
#
# Kernels: host

. "$(dirname "$0")/../../host/skip_lib.sh"

test_a_thousand_generated_jobs()
{
	"$top/selftests/host/skip_jobs.py" --jobs 2 1000
}

# The first line of each has the drive.
test_jobs_that_are_hard_to_skip()
{
	local file least_skipped=0 ops='.jobs[] | (.read, .write, .trim) | select(.io_bytes > 0)'

	for file in "$top"/selftests/host/jobs/skipping/*.fio; do
		echo "${file##*/}"
		both "$(sed '1!d; s/# --profile /profile=/; s/--set //' "$file")" "$file"
		near 3 "$ops | .bw_bytes"
		near 10 "$ops"' | .lat_ns.mean, .clat_ns.percentile["99.000000"]' \
			'.rdssd.nand_write_bytes + 1'
	done
}

# ten_seconds PROFILE SECONDS: each mean of 10 s is within 5% of those that --exact has within 1% of
# that time.
ten_seconds()
{
	local mode

	for mode in exact skip; do
		DEVICE=/dev/rdssd0 RANGE=1G RUNTIME=$2 "$RDSSD_SIM" --$mode --profile "$1" \
			--set prefill=90 "$top/scripts/validate/jobs/sequential.fio" >out
		mv bandwidth_bw.1.log $mode.log
	done
	awk -F , -v end="$2" '
		{ rate[FILENAME == "skip.log", $1 / 1000] = $2 }
		function mean(which, from,  sum, s) {
			for (s = 1; s <= 10; s++)
				sum += rate[which, from + s]
			return sum / 10
		}
		END {
			for (t = 0; t + 10 <= end; t += 10) {
				low = high = mean(0, t)
				for (at = int(0.99 * t); at <= 1.01 * t + 1 && at + 10 <= end; at++) {
					low = mean(0, at) < low ? mean(0, at) : low
					high = mean(0, at) > high ? mean(0, at) : high
				}
				off = mean(1, t) > high ? mean(1, t) / high - 1 : 1 - mean(1, t) / low
				if (off > worst) {
					worst = off
					when = t
				}
			}
			printf "the worst mean is %.1f%% off, at %d s\n", 100 * worst, when
			exit worst > 0.05
		}' exact.log skip.log
}

run_tests 'ten_seconds ssd-a 4200' 'ten_seconds ssd-c 4200' 'ten_seconds ssd-e 400' \
	'ten_seconds ssd-l 4200'
