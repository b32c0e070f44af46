#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The server workloads: their FileBench text, and their fio equivalents in the simulator.

. "$(dirname "$0")/sim_lib.sh"

workloads=$top/scripts/workloads
export READ_FILE=read WRITE_FILE=write READ_BYTES=64m WRITE_OFFSET=64m WRITE_BYTES=128m RUNTIME=1

test_every_workload_sets_the_variables_that_it_uses()
{
	local name names

	names=$(awk '!/^#/ && rows++ { print $1 }' "$workloads/workloads.txt")
	[[ $names ]] || fail "the table is empty"
	for name in $names; do
		"$workloads/run.sh" --print "$name" >text
		same "$(grep -v '^set' text | grep -o '[$][a-z_]*' | sort -u | xargs)" \
		     "$(grep '^set' text | grep -o '[$][a-z_]*' | sort | xargs)"
	done
}

test_the_log_keeps_its_rate_beside_the_visitors()
{
	THREADS=10 WRITE_RATE=10m run --set prefill=0 time_scale=20 "$workloads/web.fio"
	is .rdssd.unmapped_read_bytes 0
	within '.jobs[1].read.bw_bytes / 1e6' 20 350
	within '.jobs[2].write.bw_bytes / 1048576' 9.8 10.2
}

# On this slow drive the log cannot keep its rate.
test_a_log_behind_its_rate_is_skipped_too()
{
	local exact drive=(--set capacity=8G prefill=0 time_scale=20 write_buffer=1M)

	export THREADS=10 WRITE_RATE=200m WRITE_BYTES=4g
	run "${drive[@]}" "$workloads/web.fio"
	exact=$(jq '.jobs[2].write.bw_bytes' out.json)
	within '.jobs[2].write.bw_bytes / 1048576' 1 150
	RUNTIME=100 "$RDSSD_SIM" --skip "${drive[@]}" --output-format=json "$workloads/web.fio" \
		>out.json
	within '.simulation | .skipped_ns / .time_ns' 0.8 1
	within ".jobs[2].write.bw_bytes / $exact" 0.95 1.05
}

test_the_uploader_pauses_beside_the_viewers()
{
	THREADS=4 PAUSE_US=100000 run --set time_scale=20 "$workloads/video.fio"
	within '.jobs[0].read.bw_bytes / 1e6' 200 350
	within '.jobs[1].write.total_ios' 8 11
}

test_bad_input_is_refused()
{
	! "$workloads/run.sh" --print mail 2>err || fail "it took an unknown workload"
	says "no workload 'mail'"
	! "$workloads/run.sh" --runtime 0 --print web-read 2>err || fail "it took --runtime 0"
	says "positive number"
}

run_tests
