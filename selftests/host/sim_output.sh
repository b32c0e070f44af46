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

# Options that change which keys and fields a report has.
SHAPES=(rw=rw unified_rw_reporting=1 unified_rw_reporting=both continue_on_error=all
	ignore_error=61 'description=my job' lat_percentiles=1 percentile_list=90:50 fsync=4
	rw=trim numjobs=2)

# Reads and writes of a file, in an order that is the same in fio.
shaped_job()
{
	job ioengine=psync direct=0 size=1m '[a]' readwrite=rw rwmixread=0 blocksize=8k "$@"
	head -c 1M /dev/zero >drive.img
	[[ $1 != rw=trim ]] || echo ioengine=null >>job.fio
}

test_json_has_fios_keys()
{
	local paths='[del(.rdssd, .basis, .simulation, .jobs[].response_ns) | paths | map(tostring) |
		select(.[-2] != "bins") | join(".")]'
	# What is about fio's process, its queue and the host; and a group that it omits if mixed.
	local host='^(time|disk_util|jobs...(eta|elapsed|job_start|ctx|m..f|iodepth_|latency_(depth|target|percentile|window)))'
	local facts='[."global options", (.jobs[] | ."job options", .desc, .total_err, .first_error,
		(.read, .write, .trim, .mixed | .io_bytes, .io_kbytes, .total_ios, .clat_ns.N))]'
	local shape

	for shape in "${SHAPES[@]}"; do
		shaped_job "$shape"
		run --output-format=json+ job.fio
		fio --output-format=json+ job.fio >fio.json
		[[ $shape != unified_rw_reporting=1 ]] || { jq 'del(.jobs[].sync)' out.json >o; mv o out.json; }
		is "$paths - $(jq -c "$paths" fio.json)" '[]'
		is "$(jq -c "$paths" fio.json) - $paths | map(select(test(\"$host\") | not))" '[]'
		same "$(jq -cS "$facts" out.json)" "$(jq -cS "$facts" fio.json)"
	done
	is '.rdssd | .host_read_bytes + .host_write_bytes' 2097152
	is '.jobs[0].write.clat_ns | [.min, .percentile[], .max] | . == sort' true
}

test_json_has_fios_units()
{
	local options=(--name=a --ioengine=null --iodepth=4 --size=1m --latency_target=10ms
		--latency_window=2s --latency_percentile=90)
	local facts='.jobs[0] | [.latency_target, .latency_window, .latency_percentile + 0, ."job options"]'

	run "${options[@]}"
	is .jobs[0].latency_target 10000000
	same "$(jq -cS "$facts" out.json)" "$(fio --output-format=json "${options[@]}" | jq -cS "$facts")"

	job runtime=3 time_based '[a]' rate=1m '[b]' rate=3m '[c]' new_group rate=1m
	run job.fio
	is '[.jobs[].read.bw_agg | round]' '[25,75,100]'
	is '.jobs[0].read | [.runtime, .bw, .bw_bytes, .bw_min, .bw_max, .iops_min, (.iops, .bw_mean | round)]' \
		'[3000,1024,1048576,1024,1024,256,256,1024]'
}

# A slow drive puts its reads in the range of each unit in turn.
test_latency_ranges()
{
	local scale key field

	job '[a]' size=4k
	run job.fio
	within .jobs[0].read.clat_ns.max 21e3 49e3
	while read -r scale key field; do
		run --set time_scale="$scale" job.fio
		is '.jobs[0] | [paths(. == 100) | join(".") | select(startswith("latency_"))]' "[\"$key\"]"
		same "$(sim --set time_scale="$scale" --minimal job.fio | cut -d ';' -f "$field")" 100.00%
	done <<-END
		1 latency_us.50 104
		1000 latency_ms.50 114
	END
}

# A terse report less its version, with each whole number as 0 and each decimal as 9.
form()
{
	cut -d ';' -f 3- | sed -E 's/([;=])[0-9]+/\10/g; :a; s/(\.9*)[0-8]/\19/; ta'
}

# Each field has the form of fio's, and the same value unless it depends on time.
test_terse_has_fios_fields()
{
	local shape counts=()

	for shape in "${SHAPES[@]}"; do
		shaped_job "$shape" disk_util=0
		sim --minimal job.fio >ours 2>err
		fio --minimal job.fio >fios
		diff <(form <ours) <(form <fios)
		same "$(cut -d ';' -f 1,3-6 ours)" "$(cut -d ';' -f 1,3-6 fios)"
		same "$(grep -o '[0-9.]*%=' ours)" "$(grep -o '[0-9.]*%=' fios)"
		counts+=("$(awk -F ';' 'NR == 1 { print NF }' ours)")
	done
	same "${counts[*]::6}" '121 80 162 123 123 122'
}

test_terse_and_json_agree()
{
	local fields='.jobs[0] | .read, .write, .mixed | .io_kbytes, .bw, .iops, .runtime,
		(.slat_ns, .clat_ns | .min, .max, .mean, .stddev | . / 1000),
		(.clat_ns.percentile[] | . / 1000), 0, 0, 0,
		(.lat_ns | .min, .max, .mean, .stddev | . / 1000),
		.bw_min, .bw_max, .bw_agg, .bw_mean, .bw_dev | floor'

	job '[a]' rw=randrw rate_iops=300,100 runtime=3 unified_rw_reporting=both
	run job.fio
	sim --minimal job.fio 2>err | cut -d ';' -f 6-128 | tr ';' '\n' | sed 's/.*=//; s/\..*//' |
		diff - <(jq "$fields" out.json)
}

test_fios_tools_read_the_json()
{
	local tool

	tool=$("$top/scripts/guest/fetch.sh" programs)/usr/bin/fio_jsonplus_clat2csv
	# The last of these reads waits for longer than fio's last bin.
	job '[a]' rw=randread bs=1m iodepth=256 numjobs=1 io_size=256m
	run --output-format=json+ --set time_scale=1000 job.fio
	within .jobs[0].read.clat_ns.max 18e9 1e12
	timeout 60 /usr/bin/python3 "$tool" out.json bins.csv >log
	same "$(tail -n 1 bins_job0.csv | cut -d , -f 1,6)" '17112760320, 256'
	# What fio-plot looks up.
	is '[."fio version", ."global options".ioengine, (.jobs[0] |
		(."job options" | .rw, .bs, .iodepth, .numjobs), .usr_cpu + .sys_cpu,
		(.latency_ns, .latency_us, .latency_ms | length))]' \
		'["rdssd-sim","libaio","randread","1m","256","1",0,10,10,12]'
}

test_fios_flags_are_known()
{
	local flag

	fio --help | grep -o '^  --[a-z-]*' >flags
	(($(wc -l <flags) > 30)) || fail "fio lists too few flags"
	while read -r flag; do
		sim "$flag" >out 2>err || true
		! grep 'unknown option\|ambiguous' err || fail "$flag is not known"
	done <flags
	refuses 2 '--stats-log has the bytes of all jobs' --name=a --bandwidth-log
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
	"$top/scripts/dev/reference/generate.py" jobs "$RDSSD_SIM" |
		diff "$top/Documentation/jobs.rst" - ||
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

test_an_output_replaces_only_its_own_kind()
{
	local writers=("--output=file job.fio" "--stats-log=file job.fio" "--save-state=file job.fio"
		       "--trace=$top/selftests/host/traces/umass.spc --wrap --to-iolog=file")
	local old new words

	job '[a]' size=64k
	cp job.fio kind.job
	for new in "${!writers[@]}"; do
		read -ra words <<<"${writers[new]}"
		cp job.fio file
		run --force "${words[@]}"
		run "${words[@]}"
		mv file "kind.$new"
	done
	for new in "${!writers[@]}"; do
		read -ra words <<<"${writers[new]}"
		for old in kind.[^"$new"]*; do
			cp "$old" file
			refuses 2 "file exists and is not" "${words[@]}"
			cmp "$old" file
		done
	done
	refuses 2 "job.fio exists and is not a saved drive" --save-state job.fio
	refuses 2 "name the same file" --output new --stats-log new job.fio
}

test_a_run_never_writes_over_a_file_that_it_uses()
{
	job '[a]' size=64k write_iolog=a.iolog
	run job.fio
	cp a.iolog before
	job '[a]' read_iolog=a.iolog write_iolog=a.iolog
	refuses 1 'cannot write a.iolog: this run already' job.fio
	cmp before a.iolog
	job '[a]' size=64k write_iolog=log
	refuses 1 'cannot write log: this run already' --output log job.fio
	job '[a]' size=64k
	refuses 1 'cannot write ./new: this run already' --output new --stats-log ./new job.fio
}

test_every_report_can_be_written_again()
{
	local flag

	job '[a]' size=64k
	for flag in --output-format={normal,json,json+,terse} --help \
		--list-{profiles,settings,counters,job-options} --minimal; do
		sim --output report "$flag" job.fio 2>err || fail "before $flag: $(<err)"
	done
}

test_a_refused_log_leaves_every_output_as_it_was()
{
	local name

	job '[a]' size=64k write_bw_log=a write_lat_log=a write_iolog=a.iolog
	run --output report job.fio
	run --output report job.fio
	for name in a_clat.1.log a.iolog; do
		cp job.fio $name
		cksum a[._]* report >before
		refuses 1 "$name exists and is not" --output report job.fio
		cksum a[._]* report | cmp - before
		rm $name
	done
}

test_failed_read_ends_the_job()
{
	job '[a]' size=8m loops=50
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
