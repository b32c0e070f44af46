#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Skipping ahead agrees with --exact: within 1% for simple jobs, and 3% for the others.

. "$(dirname "$0")/skip_lib.sh"

reader()
{
	job time_based '[reader]' offset=200g "$@"
}

test_sequential_through_reclaims()
{
	reader rw=read bs=1m iodepth=32 size=1g runtime=105
	agrees profile=generic .rdssd.reclaimed_blocks '.jobs[0].read.lat_ns.mean'
}

test_sequential_through_patrols_and_decline()
{
	reader rw=read bs=1m iodepth=32 size=1g runtime=150
	agrees 'profile=ssd-l disturb_scale=50 patrol_senses=20' .rdssd.patrols
	near 2 .rdssd.read_retries
}

test_no_patrol_is_lost_to_the_gap_between_them()
{
	reader rw=read bs=1m iodepth=32 size=1g runtime=65
	agrees 'profile=ssd-j link_mbps=3000 patrol_reads=25000 patrol_gap_reads=900000' .rdssd.patrols
}

# ssd-m patrols only after 100 ms without a write. Writes at random times leave a few such pauses.
test_a_skip_neither_makes_nor_hides_pauses_between_writes()
{
	local drive='profile=ssd-m disturb_scale=1000 patrol_senses=1 patrol_final_senses=0'
	local writer=('[writer]' rw=write offset=10g size=100g)
	local reader=('[reader]' rw=randread iodepth=4 size=1g rate_iops=100)

	job time_based runtime=10000 bs=128k "${reader[@]}" "${writer[@]}" rate_iops=12
	both "$drive" job.fio
	same "$(jq .rdssd.patrols out.json exact.json | xargs)" '0 0'
	job time_based runtime=10000 bs=128k "${writer[@]}" rate_iops=20 rate_process=poisson \
		"${reader[@]}"
	both "$drive" job.fio
	near 50 .rdssd.patrols
}

test_sequential_through_migration()
{
	reader rw=read bs=1m iodepth=32 size=256m runtime=150
	agrees 'profile=ssd-c disturb_scale=10' .rdssd.promote_write_bytes
}

test_sequential_over_many_stripes()
{
	reader rw=read bs=1m iodepth=32 size=5g runtime=120
	agrees 'profile=ssd-g disturb_scale=40 patrol_senses=20 voltage_cache=4G' .rdssd.patrols
}

test_random_through_reclaims()
{
	reader rw=randread bs=4k iodepth=64 numjobs=2 group_reporting size=1g runtime=70
	agrees 'profile=ssd-e disturb_scale=5' .rdssd.reclaimed_blocks '.jobs[0].read.lat_ns.mean'
}

test_reader_beside_a_writer()
{
	reader rw=read bs=1m iodepth=32 size=1g runtime=40 \
		'[writer]' rw=write bs=1m iodepth=1 offset=10g size=100g runtime=40 rate=200m
	agrees profile=ssd-l '.jobs[1].write.io_bytes' .rdssd.nand_write_bytes
}

# Many short skips leave the write buffer full, and reads are slower while it drains.
test_deep_readers_beside_a_writer_with_a_rate()
{
	job time_based runtime=70 bs=16k '[reader]' rw=randread iodepth=100 size=1g \
		'[writer]' rw=write iodepth=32 offset=1g size=14g rate=550m
	both 'profile=ssd-m capacity=16G prefill=10' job.fio
	near 3 '.jobs[0].read.io_bytes' '.jobs[1].write.io_bytes'
}

test_a_policy_that_reclaims_much_of_the_time()
{
	reader rw=read bs=1m iodepth=32 size=1g runtime=400
	sampled 'profile=ssd-h reclaim_policy=proactive' .rdssd.reclaimed_blocks
	within '.simulation | .skipped_ns / .time_ns' 0.75 1
}

test_deep_queues()
{
	reader rw=randread bs=4k iodepth=128 numjobs=4 size=10g runtime=22
	sampled profile=generic
}

test_a_hundred_jobs()
{
	reader rw=randread bs=4k iodepth=1 numjobs=100 size=10g runtime=10
	sampled profile=generic
}

test_zipf_through_reclaims()
{
	reader rw=randread bs=4k iodepth=32 size=4g random_distribution=zipf:1.1 runtime=150
	sampled profile=generic .rdssd.nand_page_reads
	is '.simulation.unsupported | index("read_retries") != null' true
}

# Each is larger than a row of pages.
test_large_skewed_reads_disturb_in_full()
{
	reader rw=randread bs=1m iodepth=32 size=4g random_distribution=zoned:80/20:20/80 runtime=45
	sampled profile=generic
	near 5 .rdssd.read_retries
}

test_pareto_through_patrols()
{
	reader rw=randread bs=4k iodepth=16 size=1g random_distribution=pareto:0.9 runtime=70
	sampled 'profile=ssd-j disturb_scale=20' .rdssd.patrol_page_reads
}

test_poisson_through_reclaims()
{
	reader rw=randread bs=4k iodepth=32 size=1g rate_iops=40000 rate_process=poisson \
		io_submit_mode=offload runtime=200
	sampled 'profile=ssd-e disturb_scale=4' .rdssd.{reclaimed_blocks,read_retries}
}

test_a_rate_holds_with_mixed_sizes()
{
	local pace

	for pace in 'rw=read bsrange=4k-1m rate=100m' 'rw=randwrite bssplit=4k/90:256k/10 rate=40m' \
		    'rw=randread bssplit=4k/60:16k/30:128k/10 rate=10m' \
		    'rw=randread bssplit=4k/50:64k/50 rate_iops=4000'; do
		# shellcheck disable=SC2086
		reader $pace norandommap size=1g iodepth=8 runtime=300
		sampled profile=ssd-l
	done
}

test_a_rate_with_pauses_holds_too()
{
	reader rw=randread size=1g random_distribution=zipf:1.1 rate_iops=5000 thinktime=1s \
		thinktime_blocks=1000 rate_ignore_thinktime=1 runtime=300
	"$RDSSD_SIM" --skip --set prefill=90 --output-format=json job.fio >out.json
	within '.jobs[0].read.iops / (1000 / 1.2)' 0.99 1.01
}

test_a_window_has_whole_pauses()
{
	job time_based runtime=100 size=3584m '[busy]' rw=randread bs=128k \
		'[thinker]' rw=read bs=64k offset=3g thinktime=20ms thinktime_blocks=500
	both 'profile=ssd-g capacity=16G' job.fio
	near 1 '.jobs[].read.bw_bytes'
}

# Only a few wordlines of each stripe retry.
test_a_reader_in_order_finds_slow_places_no_more_often()
{
	job time_based runtime=30 '[reader]' rw=read bs=4k iodepth=32 size=1g
	both 'profile=ssd-e reclaim_policy=baseline disturb_scale=3 lifetime_used=80' job.fio
	near 10 .rdssd.read_retries
}

# The trims make up most of the work, so the reader takes long to get through what was read ahead.
test_a_window_waits_for_the_slowest_job_to_get_over_a_skip()
{
	job time_based runtime=5 '[reader]' rw=read bs=128k size=64m \
		'[trims]' rw=randtrim bs=8k rate=800m numjobs=4 offset=90g size=1g
	both profile=ssd-i job.fio
	near 1 '.jobs[0].read.bw_bytes' .rdssd.nand_page_reads
}

test_skewed_reads_of_a_small_range_reclaim_in_time()
{
	job time_based runtime=69 '[reader]' rw=randread bs=16k iodepth=4 size=256m \
		random_distribution=normal:10
	sampled 'profile=generic prefill=100 seed=44 disturb_scale=3 lifetime_used=80'
}

# Many of its reads find their data in the write buffer.
test_a_skewed_mix()
{
	reader rw=randrw rwmixread=95 bs=4k iodepth=16 size=4g random_distribution=zipf:1.1 runtime=25
	sampled profile=generic .rdssd.nand_{page_reads,write_bytes}
}

test_reads_of_what_the_run_wrote()
{
	job size=1g bs=4k iodepth=32 '[writer]' rw=randwrite \
		'[reader]' stonewall rw=randread time_based runtime=30
	sampled 'capacity=8G prefill=0' .rdssd.nand_{page_reads,write_bytes}
}

test_a_repeated_trace_keeps_its_totals()
{
	local workload=(--trace trace.csv --repeat 600)

	awk 'BEGIN {
		print "Timestamp,Hostname,DiskNumber,Type,Offset,Size"
		for (i = 0; i < 3000; i++)
			printf "%d,a,0,%s,%d,%d\n", i * 300 - i % 7 * 40, i % 10 ? "Read" : "Write",
			       i * i % 9973 * 8192, 4096 * (1 + i % 3)
	}' >trace.csv
	sampled 'profile=ssd-l capacity=16G' .rdssd.nand_page_reads
	near 0 .rdssd.host_{reads,writes,read_bytes,write_bytes}
}

# With sanitizers and assertions. Loading a state checks the FTL's invariants.
test_a_skip_leaves_a_sound_drive()
{
	local policy asan=$top/build/asan/rdssd-sim

	job time_based runtime=25 bs=4k iodepth=4 '[mix]' rw=randrw rwmixread=90 fsync=5 \
		random_distribution=zipf:1.1 '[trim]' rw=randtrim rate_iops=3000
	for policy in baseline progressive wordline cocktail; do
		"$asan" --skip --set capacity=512M pages_per_block=24 prefill=100 spare_percent=60 \
			slc_buffer=24M reclaim_policy=$policy disturb_scale=5 \
			--output-format=json --save-state state job.fio >out.json
		within '.simulation | .skipped_ns / .time_ns' 0.1 1
		within '.rdssd | .gc_write_bytes + .fold_write_bytes' 1 1e12
		"$asan" --load-state state >/dev/null
	done
}

test_the_stats_log_spreads_a_skip_over_its_rows()
{
	reader rw=read bs=1m iodepth=32 size=1g runtime=40
	"$RDSSD_SIM" --set prefill=90 --exact --stats-log exact.csv --stats-interval 500ms job.fio >out
	"$RDSSD_SIM" --set prefill=90 --skip --stats-log out.csv --stats-interval 500ms job.fio >out
	grep -q 'by skipping' out
	same "$(head -n 81 out.csv | cut -d , -f 1)" "$(head -n 81 exact.csv | cut -d , -f 1)"
	paste -d , out.csv exact.csv | head -n 81 | awk -F , '
		NR == 1 { for (i = 1; i <= NF / 2; i++) at[$i] = i; next }
		function off(name) { return ($at[name] / $(at[name] + NF / 2) - 1) ^ 2 }
		off("host_read_bytes") > 0.01 ^ 2 || off("read_p99_ns") > 0.1 ^ 2 { print; bad = 1 }
		END { exit bad }'
}

# changes COLUMN FILE: how far it moves from one line to the next, on average.
changes()
{
	awk -F , -v at="$1" 'NR > 1 { sum += sqrt(($at - last) ^ 2) } { last = $at }
			     END { print sum / (NR - 1) }' "$2"
}

test_skipped_seconds_scatter_as_exact_ones_do()
{
	local mode

	reader rw=randread bs=4k size=1g runtime=300 log_avg_msec=1000 write_{bw,lat}_log=log
	for mode in exact skip; do
		"$RDSSD_SIM" --$mode --set profile=ssd-l prefill=90 --stats-log stats.csv job.fio >err
		echo "[$(changes 2 log_bw.1.log), $(changes 2 log_lat.1.log)]" >$mode.json
	done
	says 'by skipping'
	mv skip.json out.json
	near 50 '.[]'
	# Both logs tell of the same seconds, but for rounding.
	awk -F , 'NR == FNR { kib[FNR + 1] = $2; next }
		  FNR in kib { bad += (($2 - reads) * 4 - kib[FNR]) ^ 2 > 8 ^ 2; reads = $2; rows++ }
		  END { exit bad || rows != 300 }' log_bw.1.log stats.csv
}

test_a_p99_on_an_edge_is_not_trusted()
{
	reader rw=randread bssplit=4k/99:1m/1 norandommap size=1g runtime=30
	"$RDSSD_SIM" --skip --set prefill=90 --output-format=json job.fio >out.json
	within '.simulation | .skipped_ns / .time_ns' 0 0.5
}

# goes_round SETTINGS SECONDS LONG FILTER...: a run of LONG seconds, which would take hours without
# laps, has the rates of an exact run of SECONDS, and leaves a sound drive.
goes_round()
{
	local run=("$RDSSD_SIM" --set "$1" --output-format=json job.fio)
	# shellcheck disable=SC2016
	local rates='.simulation.time_ns as $ns | .rdssd |= map_values(. / $ns)'

	RUNTIME=$2 "${run[@]}" --exact | jq "$rates" >exact.json
	RUNTIME=$3 timeout 100 "${run[@]}" --save-state state | jq "$rates" >out.json
	near 3 '.jobs[] | (.read, .write) | select(.io_bytes > 0) | .bw_bytes, .lat_ns.mean'
	near 10 "${@:4}"
	"$top/build/asan/rdssd-sim" --load-state state >out
}

test_whole_cycles_of_reclaim_are_skipped()
{
	# shellcheck disable=SC2016
	reader rw=read bs=1m iodepth=32 size=1g 'runtime=${RUNTIME}'
	# Each drop is in the log, and as deep.
	goes_round 'profile=ssd-e prefill=90 disturb_scale=10 wear_gap=0 wear_errors=0' 400 5d \
		.rdssd.{reclaimed,erased}_blocks '.jobs[0].read | .bw_min, .bw_dev'
}

test_a_steady_writer_only_wears_the_drive()
{
	# shellcheck disable=SC2016
	job time_based 'runtime=${RUNTIME}' bs=8k '[log]' rw=write fdatasync=1 size=32m \
		'[data]' rw=randrw rwmixread=70 norandommap iodepth=2 offset=64m size=64m
	goes_round 'capacity=1G pages_per_block=96 prefill=100 wear_gap=0 wear_errors=0' 100 1d \
		.rdssd.{erased_blocks,nand_write_bytes,padding_write_bytes}
}

test_a_short_run_is_exact_and_a_long_one_is_not()
{
	reader rw=read bs=1m iodepth=32 size=1g
	"$RDSSD_SIM" --set prefill=90 --runtime=10 job.fio >out
	"$RDSSD_SIM" --set prefill=90 --runtime=10 --exact job.fio | cmp - out
	"$RDSSD_SIM" --set prefill=90 --runtime=2000 --output-format=json job.fio >out.json
	within '.simulation | .skipped_ns / .time_ns' 0.9 1
	ends_with "$RDSSD_SIM" 2 'not both' --exact --skip job.fio
}

test_a_report_says_how_sure_it_is()
{
	reader rw=randread bs=4k iodepth=8 size=1g runtime=20
	both profile=generic job.fio
	jq -es '.[0].jobs[0].read.interval as $i | .[1].jobs[0].read |
		[$i.bw_bytes + [.bw_bytes], $i.mean + [.lat_ns.mean],
		 $i.p99 + [.clat_ns.percentile["99.000000"]]] |
		all(.[0] < .[2] and .[2] < .[1] and .[1] < 1.2 * .[0])' out.json exact.json >out
	same "$(jq -r '.jobs[0].read.unsupported[]' out.json)" \
	     "$(printf '%s\n' 99.{50,90,95,99}0000 max stddev bw_{min,max,dev} iops_{min,max,stddev})"
	same "$(jq '.jobs[0].read | has("interval") or has("unsupported")' exact.json)" false
	"$RDSSD_SIM" --skip --set prefill=90 job.fio >err
	says '95% intervals: '
	grep -qE 'min [0-9.]+\?, P1 [0-9.]+\?, max [0-9.]+\?$' err
	grep -qE 'P99 [0-9.]+, P99.9 [0-9.]+\?, .* max [0-9.]+\?$' err
}

test_a_job_after_a_skip_has_intervals_and_its_whole_tail()
{
	job rw=randread bs=4k iodepth=8 size=1g '[long]' time_based runtime=20 \
		'[short]' stonewall io_size=1m
	"$RDSSD_SIM" --skip --set prefill=90 --output-format=json job.fio >out.json 2>err
	within '.jobs[1].read | .interval.mean[1] / .lat_ns.mean' 1.01 1.2
	is '.jobs[1].read.unsupported | index("max")' null
}

# The reader goes from a file that is written to one that is not, while its probes cover both.
test_a_change_that_no_forecast_sees_fails_an_audit()
{
	job time_based runtime=40 '[files]' rw=read bs=16k iodepth=16 nrfiles=2 filesize=16g \
		filename=a:b file_service_type=sequential
	least_skipped=0.1 both 'capacity=32G prefill=50' --job-files=existing job.fio
	within .simulation.failed_audits 1 20
	near 3 '.jobs[0].read.bw_bytes'
}

test_what_the_generator_does_not_make_is_not_skipped()
{
	local option options

	options=$(sed -n '/ covered\[\]/,/NULL/s/^\t"\(.*\)".*/\1/p' \
		  "$top/scripts/sim/jobs/options.c")
	for option in $options; do
		grep -qE "(\"|\\\\n)$option(=|\"|\\\\n)" "$top/selftests/host/skip_jobs.py" ||
			fail "skip_jobs.py makes no job with $option"
	done
	same "$option" exitall
	reader rw=randread bs=4k size=1g runtime=20 bs_unaligned=1
	"$RDSSD_SIM" --skip --set prefill=90 --output-format=json job.fio >out.json 2>err
	is .simulation.skipped_ns 0
	says 'with bs_unaligned, every request'
}

test_generated_jobs()
{
	"$top/selftests/host/skip_jobs.py" 10
}

run_tests
