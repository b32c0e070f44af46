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
	same "$(head -n 1 stats.csv)" "time_s,$(sim --list-counters | cut -f1 | paste -sd,)"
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

test_exit_statuses()
{
	job '[a]' size=4k
	sim --help >help
	grep -q '^Examples' help
	refuses 2 'give a fio job file'
	refuses 2 'unknown option --fast' --fast job.fio
	refuses 2 '--output needs a value' job.fio --output
	refuses 2 nosuch --profile nosuch job.fio
	refuses 2 'use normal or json' --output-format=terse job.fio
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
