#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The simulator's command line, reports and logs.

. "$(dirname "$0")/sim_lib.sh"

test_logs_have_fios_names_and_columns()
{
	job rate=1m runtime=2 '[a]' numjobs=2 write_bw_log=x write_iops_log log_avg_msec=1000 \
		'[each]' rw=write size=8k write_iops_log
	run job.fio
	same "$(echo ./*.log)" \
		'./a_iops.1.log ./a_iops.2.log ./each_iops.3.log ./x_bw.1.log ./x_bw.2.log'
	same "$(<x_bw.2.log)" $'1000, 1024, 0, 0, 0\n2000, 1024, 0, 0, 0'
	same "$(<a_iops.1.log)" $'1000, 256, 0, 0, 0\n2000, 256, 0, 0, 0'
	same "$(<each_iops.3.log)" $'0, 1, 1, 4096, 0\n3, 1, 1, 4096, 0'
}

test_json_is_part_of_fios()
{
	local paths='[.jobs[0] | del(.response_ns) | paths(scalars) | join(".")]'

	job ioengine=null '[a]' rw=rw size=1m
	run job.fio
	is "$paths - $(fio --output-format=json job.fio | jq -c "$paths")" '[]'
	is '.rdssd | .host_read_bytes + .host_write_bytes' 1048576
	is '.jobs[0].read.clat_ns | [.min, .percentile[], .max] | . == sort' true
}

test_terse_has_fios_fields()
{
	job ioengine=null '[a]' rw=write size=1m percentile_list=90:50
	# shellcheck disable=SC2016
	local fields='{ print NF, $1, $3, $6, $47, substr($59, 1, 5), substr($60, 1, 5), $61 }'

	same "$(sim --minimal job.fio 2>err | awk -F ';' "$fields")" \
		"$(fio --minimal job.fio | awk -F ';' "$fields")"
}

test_unified_hidden_and_binned_reports()
{
	job size=400k '[a]' rw=rw unified_rw_reporting=both lat_percentiles=1 '[b]' stats=0
	run --output-format=json+ job.fio
	is '[.jobs[] | .jobname, .mixed.total_ios, ([.mixed.clat_ns.bins[]] | add)]' '["a",100,100]'
	is '.jobs[0].read | .lat_ns.percentile == .clat_ns.percentile' true
}

test_latency_logs()
{
	job time_based runtime=2 rate_iops=100 offset=1m write_lat_log=x '[each]' log_offset=1 \
		write_hist_log=x log_hist_msec=1000 log_hist_coarseness=6 \
		'[windows]' log_avg_msec=1000 log_window_value=both ioengine=psync
	run job.fio
	same "$(head -n 1 x_lat.1.log | cut -d, -f3-)" ' 0, 4096, 1048576, 0'
	is '.jobs[0].read.clat_ns.max' "$(cut -d' ' -f2 x_clat.1.log | tr -d , | sort -n | tail -n 1)"
	is '.jobs[1].read.clat_ns.max' "$(cut -d' ' -f3 x_clat.2.log | tr -d , | sort -n | tail -n 1)"
	within ".jobs[1].read.clat_ns.mean - $(awk '{ s += $2 } END { print s / NR }' x_lat.2.log)" -1 1
	same "$(<x_slat.2.log)" ''
	same "$(awk -F, '{ for (i = 4; i <= NF; i++) n += $i; print $1, NF, n }' x_clat_hist.1.log)" \
		'1000 32 101'
}

test_percentiles_match_the_requests()
{
	local median_ns

	job '[a]' rw=randread io_size=4000k iodepth=32 write_bw_log
	run job.fio
	median_ns=$(awk '{ printf "%d\n", 4e9 / $2 }' a_bw.1.log | sort -n | sed -n 500p)
	within ".jobs[0].read.clat_ns.percentile[\"50.000000\"] / $median_ns" 0.98 1.02
}

test_summary_and_stats_log()
{
	job '[reader]' bs=64k rate_iops=100 runtime=2500ms
	sim --output report --stats-log stats.csv job.fio >out
	same "$(<out)" ''
	grep -qF 'read: 250 requests, 100 IOPS, 16.38 MB, 6.6 MB/s' report
	same "$(cut -d, -f1,2 stats.csv | xargs)" \
		'time_s,host_reads 1.000000,100 2.000000,200 2.500000,250'
	same "$(head -n 1 stats.csv | sed -E 's/,(read|write)_(mean|p[0-9]+)_ns//g')" \
		"time_s,$(sim --list-counters | cut -f1 | paste -sd,)"
}

test_unwritten_data_warns()
{
	job size=1m '[written]' '[blank]' offset=512m io_size=2m
	run --set prefill=10 job.fio
	says 'blank mostly read unwritten data'
	says prefill
	same "$(wc -l <err)" 1
	run job.fio
	same "$(<err)" ''
}

test_slc_reads_and_the_minimum_spare_warn()
{
	job size=64m bs=1m '[writer]' rw=write '[reader]' stonewall startdelay=5
	run --profile ssd-l --set capacity=8G prefill=0 slc_keep=1G job.fio
	says 'most reads came from SLC'
	says 'replaces spare_percent=16'
	is .rdssd.slc_read_bytes $((64 << 20))
	run --profile ssd-l --set capacity=4G prefill=0 pages_per_block=24 job.fio
	same "$(<err)" ''
}

test_later_settings_win()
{
	printf '# mine\r\nseed = 7  # note\r\n\r\ntemperature=40 pe_cycles=5\r\n' >drive
	sim --set seed=1 --settings drive --set 'pe_cycles=9 time_scale=2' --list-settings >list
	same "$(awk -F '\t' 'NF != 7' list)" ''
	same "$(awk -F '\t' '$1 ~ /^(seed|temperature|pe_cycles|time_scale)$/ { print $1, $6 }' list |
		sort | xargs)" 'pe_cycles 9 seed 7 temperature 40 time_scale 2'
	echo colour=red >>drive
	refuses 2 drive:5: --settings drive --list-settings
	says colour
}

test_profile_and_native_capacity()
{
	job '[a]' size=4k
	"$RDSSD_SIM" --profile retry-study --output-format=json job.fio >out.json 2>err
	is '.simulation.settings | [.profile, .capacity == .native_capacity]' '["retry-study",true]'
	sim --list-profiles >list
	grep -qP '^retry-study\t.' list
}

test_the_manual_lists_the_job_options()
{
	"$top/scripts/reference/job-options.sh" "$RDSSD_SIM" | diff "$top/Documentation/jobs.rst" - ||
		fail "run 'make reference', and commit the result"
}

test_exit_statuses()
{
	job '[a]' size=4k
	sim --help >help
	grep -q '^Examples' help
	refuses 2 'give a fio job file'
	refuses 2 'unknown option --fast' --fast job.fio
	refuses 2 '--output needs a value' job.fio --output
	refuses 2 nosuch --profile nosuch job.fio
	refuses 2 'use normal, json' --output-format=json,csv job.fio
	refuses 2 'timing=off' --set timing=off job.fio
	refuses 2 'cannot read absent.fio' absent.fio
	refuses 2 'would overwrite job.fio' --output job.fio job.fio
	refuses 1 'cannot write /dev/full' --output /dev/full job.fio
	echo write_bw_log=absent/x >>job.fio
	refuses 1 'cannot write absent/x_bw.1.log' job.fio
}

test_failed_read_ends_the_job()
{
	job '[a]' size=4k loops=100000
	refuses 3 'an uncorrectable read' --output-format=json --output out.json \
		--set protection=off disturb_scale=100000 job.fio
	is '[.jobs[0].error, .rdssd.uncorrectable_reads]' '[61,1]'
}

test_progress_shows_on_a_terminal()
{
	job '[a]' time_based runtime=1d
	# The job would outlast the test, so end it once it has drawn.
	SHELL=/bin/sh script -qf screen </dev/null >/dev/null -c "
		'$RDSSD_SIM' --exact --set capacity=1G job.fio &
		timeout 60 sh -c 'until grep -q \"% d[o]ne\" screen; do sleep 0.05; done'
		kill \$!; wait"
	grep -q 's simulated, [0-9]* requests, [0-9]*% done' screen
}

run_tests
