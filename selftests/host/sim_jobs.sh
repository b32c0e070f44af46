#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The simulator gives job files the meaning that fio gives them.

. "$(dirname "$0")/sim_lib.sh"

test_amounts_and_groups_match_fio()
{
	local counts='[.jobs[] | [.jobname, .groupid,
		(.read, .write, .trim | .io_bytes, .total_ios), .sync.total_ios]]'

	job ioengine=null size=1m bs=64k \
		'[decimal]' size=1MiB bs=64KiB '[binary]' size=2MB bs=0x8000 \
		'[ragged]' size=100k '[loops]' loops=3 '[more]' io_size=3m loops=2 \
		'[less]' io_size=256k loops=3 '[between]' io_size=1536k loops=2 \
		'[share]' io_size=50% '[odd]' io_size=100k \
		'[Mi]' size=8Mi bs=512Ki '[Ki]' bs=4Ki '[si]' kb_base=1000 size=1Mi bs=64Ki \
		'[endless]' rw=randread size=8m io_size=24m loops=2 norandommap \
		'[verified]' rw=randwrite size=8m io_size=24m verify=null norandommap do_verify=0 \
		'[random]' rw=randread loops=2 name=renamed \
		'[pair]' rw=write bs=4k,128k fsync=2 new_group '[trim]' rw=randtrim \
		'[writes]' rw=rw rwmixwrite=100 \
		'[copies]' stonewall numjobs=3 group_reporting
	run job.fio
	is "$counts" "$(fio --thread --output-format=json job.fio | jq -c "$counts")"
}

test_spelling_changes_nothing()
{
	# The report also repeats the options as they were typed.
	local results='del(."global options", .jobs[]."job options")' plain

	job '[a]' rw=randread size=1m iodepth=4
	run job.fio
	plain=$(jq -c "$results" out.json)
	# shellcheck disable=SC2016
	printf '\xef\xbb\xbf; title\r\n [global] \r\nioengine = libaio\r\nDirect=1\r\n\r\n%s\r\n%s\r\n%b' \
		'filename=${UNSET}' '[a] # note' '\trw=randread ; note\r\nsize=${SIZE}m\r\niodepth=4' \
		>job.fio
	SIZE=1 run job.fio
	is "$results" "$plain"
	tail -c +4 job.fio | iconv -t UTF-16 | SIZE=1 run -
	is "$results" "$plain"
}

# unread LINE...: write as the lines say, then count the bytes of 8m that were missed.
unread()
{
	job size=8m '[write]' iodepth=8 "$@" '[read]' stonewall bs=1m
	run --set prefill=0 job.fio
}

test_random_map_covers_the_range_once()
{
	unread rw=randwrite size=6m
	is .rdssd.unmapped_read_bytes $((2 << 20))
	# Independent draws miss 1/e of the blocks.
	unread rw=randwrite norandommap
	within '.rdssd.unmapped_read_bytes / 8388608' 0.34 0.40
}

test_distributions_narrow_the_range()
{
	local missed='.rdssd.unmapped_read_bytes / 8388608'

	unread rw=randwrite random_distribution=zoned:0/75:100/25
	within "$missed" 0.75 0.77
	unread rw=randwrite random_distribution=zoned_abs:0/6m:100/2m
	within "$missed" 0.75 0.77
}

test_offsets_place_the_copies()
{
	unread rw=write bs=64k size=1m offset=5m offset_increment=2m numjobs=3
	is .rdssd.unmapped_read_bytes $((6 << 20))
	job bs=1m '[tail]' offset=99% '[part]' size=1% '[edge]' offset=49% size=1%
	run --set prefill=50 job.fio
	is '[.jobs[].read.total_ios]' '[10,10,10]'
	is .rdssd.unmapped_read_bytes $((10 << 20))
}

test_seed_decides_the_order()
{
	job '[a]' rw=randrw rwmixread=70 size=8m randseed=1
	run job.fio
	within '.jobs[0].read.total_ios / 2048' 0.66 0.74
	mv out.json first.json
	run job.fio
	cmp first.json out.json
	echo randseed=2 >>job.fio
	run job.fio
	! cmp -s first.json out.json
}

test_rates()
{
	job time_based runtime=2 iodepth=8 '[bytes]' rate=1m \
		'[pair]' rw=randrw rate_iops=300,50 \
		'[poisson]' rate_iops=1000 rate_process=poisson io_submit_mode=offload
	run job.fio
	is '[.jobs[:2][] | .read.total_ios, .write.total_ios]' '[512,0,600,100]'
	within '.jobs[2].read.total_ios' 1850 2150
	within '.jobs[2].read.iops_stddev' 0.1 150
}

test_thinktime_follows_completion()
{
	job '[a]' size=400k iodepth=8 thinktime=10ms thinktime_blocks=10 thinktime_blocks_type=issue
	run job.fio
	# Ten batches that take at least one read each, and a pause after each, even the last.
	within '(.simulation.time_ns - 100e6) / .jobs[0].read.clat_ns.min' 10 100
}

test_stonewall_and_startdelay()
{
	job time_based rate_iops=10 '[a]' runtime=2 '[b]' runtime=1 startdelay=2 \
		'[c]' stonewall startdelay=1 runtime=1 '[d]' runtime=500ms \
		'[e]' stonewall startdelay=1m runtime=1
	run job.fio
	is '[.simulation.time_ns / 1e9, .jobs[].read.total_ios]' '[61,20,10,10,5,10]'
	head -n -4 job.fio | run -
	is '.simulation.time_ns / 1e9' 4
}

test_depth()
{
	local depth='.jobs[0].read | .iops * .clat_ns.mean / 1e9'

	job '[a]' rw=randread iodepth=16 io_size=8m
	run job.fio
	within "$depth" 15.5 16
	mv out.json deep.json
	run --set queue_depth=4 job.fio
	within "$depth" 15.5 16
	within ".simulation.time_ns / $(jq .simulation.time_ns deep.json)" 1.5 4
	echo ioengine=psync >>job.fio
	run job.fio
	within "$depth" 0.999 1.001
	says 'job a runs at depth 1'
	echo io_submit_mode=offload >>job.fio
	run job.fio
	within "$depth" 15.5 16
}

# on_ssd_l OPTION...: run one job of the command line.
on_ssd_l()
{
	run --profile ssd-l --name=a --direct=1 "$@"
}

test_posixaio_serves_one_request_at_a_time()
{
	local iops

	on_ssd_l --rw=randread --io_size=4m
	iops=$(jq '.jobs[0].read.iops' out.json)
	on_ssd_l --rw=randread --io_size=4m --ioengine=posixaio --iodepth=32
	within ".jobs[0].read.iops / $iops" 0.99 1.01
	within '.jobs[0].read | .iops * .clat_ns.mean / 1e9' 31 32
}

test_batches_of_adjacent_requests_are_merged()
{
	local counts='[.jobs[0].read.total_ios, .rdssd.host_reads, .rdssd.host_read_bytes]'
	local batch=(--size=16m --iodepth=32 --iodepth_batch=32)

	on_ssd_l "${batch[@]}" --ioengine=vsync
	is "$counts" '[4096,128,16777216]'
	on_ssd_l "${batch[@]}" --ioengine=libaio --iodepth_batch_complete_max=32
	is "$counts" '[4096,128,16777216]'
	# It reaps one request at a time, so only its first batch is full.
	on_ssd_l "${batch[@]}" --ioengine=libaio
	is "$counts" '[4096,4065,16777216]'
}

test_io_size_with_loops_or_verification()
{
	on_ssd_l --rw=randread --size=8m --io_size=24m --loops=2 --norandommap
	is .jobs[0].read.io_bytes $((48 << 20))
	on_ssd_l --rw=randwrite --size=8m --io_size=24m --verify=crc32c --norandommap
	is .jobs[0].write.io_bytes $((24 << 20))
}

test_strided_zones_go_past_size()
{
	on_ssd_l --bs=64k --size=16m --zonemode=strided --zonesize=1m --zoneskip=1m --write_iolog=log
	same "$(awk 'NF == 5 { print $4 / 65536 }' log)" "$(seq 0 495 | awk '$1 % 32 < 16')"
}

# fio 3.42 would make 1,000 requests.
test_rate_iops_counts_the_least_size_as_in_fio_3_33()
{
	on_ssd_l --bssplit=4k/50:64k/50 --rate_iops=1000 --time_based --runtime=20
	within .jobs[0].read.iops 110 126
}

test_options_that_only_fios_source_names()
{
	job '[a]' size=4k flow_watermark=1024 data_placement=none deac=1 gpu_dev_id=0 \
		write_zone_remainder=0 chunck_size=1m single_instance=1 hdfs_use_direct=0 svcl=0
	run job.fio
	is .jobs[0].read.total_ios 1
}

test_time_scale_stretches_the_drive_only()
{
	job '[a]' rw=randread io_size=1m iodepth=4
	run job.fio
	mv out.json plain.json
	run --set time_scale=10 job.fio
	is '.simulation.time_ns / 10' "$(jq .simulation.time_ns plain.json)"
	job '[a]' rate_iops=100 runtime=1
	run --set time_scale=10 job.fio
	is '[.simulation.time_ns / 1e9, .jobs[0].read.total_ios]' '[1,100]'
}

# offsets LINE...: the 4k blocks at which one job's requests begin.
offsets()
{
	job '[a]' write_iolog=log "$@"
	run job.fio
	awk 'NF == 5 { print substr($3, 1, 1) $4 / 4096 }' log | xargs
}

test_patterns_that_are_not_compared_with_fio()
{
	same "$(offsets rw=randread size=24k random_distribution=sequence:2,0,1)" 'r2 r0 r1 r2 r0 r1'
	same "$(offsets rw=randread size=24k random_distribution=sequence:2,0,1 \
		random_sequence_stride=1)" 'r2 r0 r1 r5 r3 r4'
	# fio leaves the first of these flushes out of its iolog.
	same "$(offsets rw=write size=16k filename=a:b fsync_on_close=1 \
		file_service_type=sequential)" 'w0 w1 s0 w2 w3 s0 s0'
	same "$(offsets rw=trimwrite size=16k bs=4k,4k,8k)" 't0 w0 w1 t2 w2 w3'
	same "$(offsets rw=randread:2 rw_sequencer=identical size=16k | xargs -n 1 | uniq -c |
		awk '{ print $1 }' | xargs)" '2 2'
}

test_numbers_as_the_manual_writes_them()
{
	# shellcheck disable=SC2016
	job '[si]' size=64KiB bs=4KiB kb_base=1000 '[sum]' 'size=(2^10 * (3 + 1) * 5 - 8k)' \
		'[pages]' 'size=64*$pagesize' '[time]' time_based rate_iops=1000 'runtime=(20*1000)'
	run job.fio
	is '[.jobs[].read.total_ios]' "[16,3,$(($(getconf PAGESIZE) / 64)),20]"
}

test_a_flush_ends_a_job_that_runs_out_of_time()
{
	job rw=write time_based runtime=100ms rate_iops=100 '[a]' end_fsync=1 '[b]'
	run job.fio
	is '[.jobs[] | .write.total_ios, .sync.total_ios]' '[10,1,10,0]'
}

test_synchronous_writes_wait_for_flash()
{
	job rw=write size=40k '[buffered]' '[forced]' stonewall sync=dsync
	run --set buffer_protected=off job.fio
	within '.jobs[1].write.clat_ns.min / .jobs[0].write.clat_ns.max' 5 1e6
}

test_a_queue_that_drains_or_avoids_overlap()
{
	local depth='.jobs[0].read | .iops * .clat_ns.mean / 1e9'

	job '[a]' rw=randread iodepth=16 io_size=8m iodepth_low=4
	run job.fio
	within "$depth" 5 14
	job '[a]' rw=randwrite norandommap size=4k io_size=400k iodepth=16 serialize_overlap=1
	run job.fio
	within "${depth/read/write}" 0.999 1.001
	# The queue runs empty at the end of each pass.
	job '[a]' size=4k loops=100 iodepth=16
	run job.fio
	within "$depth" 0.999 1.001
}

test_thinktime_by_time_and_beside_a_rate()
{
	job time_based runtime=2 rate_iops=100 thinktime=500ms '[a]' thinktime_iotime=500ms \
		rate_ignore_thinktime=1 '[b]' thinktime_blocks=150
	run job.fio
	# Its first pause comes only after both times.
	within '.jobs[0].read.total_ios' 150 154
	# It catches up.
	is '.jobs[1].read.total_ios' 200
}

test_a_backlog_uses_up_the_rate_of_reads()
{
	job '[a]' rw=randrw time_based runtime=1 rate_iops=1000 verify=null verify_backlog=10
	run job.fio
	within '.jobs[0].read.total_ios' 990 1010
}

# Of as many draws as there are blocks, 63% are distinct.
test_blockalign_in_an_unused_direction_drops_the_map()
{
	job '[a]' rw=randwrite size=8m bs=4k,8k blockalign=8k verify=null
	run job.fio
	within '.jobs[0].read.total_ios' 600 700
}

test_jobs_wait_for_and_end_each_other()
{
	local counts='[.simulation.time_ns / 1e9, .jobs[].read.total_ios]'
	local jobs=(time_based rate_iops=10 '[a]' runtime=1 '[b]' runtime=5 '[c]' new_group runtime=3
		    '[d]' stonewall runtime=1)

	job time_based rate_iops=10 '[a]' runtime=1 '[b]' runtime=5 '[c]' wait_for=a runtime=6
	run job.fio
	is "$counts" '[7,10,50,60]'
	job exitall "${jobs[@]}"
	run job.fio
	is "$counts" '[4,10,10,30,10]'
	run --exit_what=stonewall job.fio
	is "$counts" '[2,10,10,10,10]'
	run --exit_what=all job.fio
	is "$counts" '[1,10,10,10,0]'
}

test_ramp_by_size()
{
	job '[a]' size=400k ramp_size=100k
	run job.fio
	is '[.jobs[0].read.total_ios, .rdssd.host_reads]' '[75,100]'
}

test_steady_state_of_a_group()
{
	job time_based runtime=20 group_reporting ss=iops:1 ss_dur=2 rate_iops=100 \
		'[a]' '[late]' startdelay=1500ms
	run job.fio
	is '[.simulation.time_ns / 1e9, .jobs[0].steadystate.data.iops_mean]' '[4,200]'
	job '[a]' time_based runtime=5 rate_iops=100 rate_process=poisson ss=bw_slope:0.001% ss_dur=3
	run job.fio
	is '[.simulation.time_ns >= 5e9, .jobs[0].steadystate.attained]' '[true,0]'
}

test_latency_target_finds_the_depth()
{
	local depth

	job '[a]' bs=128k iodepth=64 time_based runtime=10 latency_target=1ms latency_window=20ms \
		latency_percentile=90
	run job.fio
	within '.jobs[0].latency_depth' 2 63
	within '.jobs[0].read.runtime' 20 22
	depth=$(jq '.jobs[0].latency_depth' out.json)
	job bs=128k time_based runtime=20ms stonewall '[at]' "iodepth=$depth" \
		'[past]' "iodepth=$((depth + 2))"
	run job.fio
	is '[.jobs[].read.clat_ns.percentile["90.000000"] < 1.02e6]' '[true,false]'
}

test_a_job_that_misses_its_own_limit_fails()
{
	job '[a]' max_latency=1 '[b]' rate_iops=1 exitall_on_error
	refuses 3 'a: a read took' job.fio
	job '[a]' rate_iops=100 rate_iops_min=101
	refuses 3 'a: its reads fell to 100 IOPS' job.fio
	job runtime=20 '[a]' rate_iops=100 rate_iops_min=99 '[slow]' rate=1250 rate_min=1024
	run job.fio
	job '[a]' latency_target=1 latency_window=1ms
	refuses 3 'more than latency_target, at depth 1' job.fio
}

test_exitall_on_error_acts_on_its_own_jobs_error()
{
	local counts='[.jobs[].read.total_ios]' paced=(time_based runtime=1 rate_iops=10)

	job "${paced[@]}" '[a]' exitall_on_error '[b]' max_latency=1
	refuses 3 'b: a read took' --output-format=json --output=out.json job.fio
	is "$counts" '[10,1]'
	# It ends the job's group, as exit_what says.
	job "${paced[@]}" '[a]' '[b]' max_latency=1 exitall_on_error '[c]' new_group
	refuses 3 'b: a read took' --output-format=json --output=out.json job.fio
	is "$counts" '[1,1,10]'
}

test_verification_is_timed_apart_from_writing()
{
	local written

	job '[a]' rw=write bs=128k iodepth=8 size=64m
	run job.fio
	written=$(jq -c '.jobs[0].write | [.runtime, .bw_bytes]' out.json)
	run --verify=null job.fio
	is '.jobs[0].write | [.runtime, .bw_bytes]' "$written"
	within '.jobs[0] | .read.runtime + .write.runtime - .job_runtime' 0 2
	within '.jobs[0] | .read.io_bytes / .read.bw_bytes * 1000 - .read.runtime' -1 0
}

test_errors_can_be_ignored()
{
	local advised

	advised=$(grep -o 'ignore_error=\w*' "$top/Documentation/jobs.rst")
	quietly fio --parse-only --name=a --size=4k "--$advised"
	job '[a]' size=4k loops=100000 "$advised:EIO"
	run --set read_faults=1000 job.fio
	within '.jobs[0].total_err' 2 100000
	is '.jobs[0] | [.error, .first_error, .total_err + .read.total_ios]' '[0,61,100000]'
}

test_a_written_iolog_replays()
{
	local counts='[.jobs[0] | .read, .write | .io_bytes, .total_ios]' before

	job '[a]' rw=randrw size=1m bssplit=4k/:8k/ thinktime=10ms write_iolog=log
	run job.fio
	before=$(jq -c "$counts" out.json)
	mv out.json first.json
	job '[b]' read_iolog=log
	run job.fio
	is "$counts" "$before"
	run --replay_time_scale=200 --replay_skip=write job.fio
	within ".simulation.time_ns / $(jq .simulation.time_ns first.json)" 0.47 0.51
	is '.jobs[0].write.total_ios' 0
	echo '9999999 /dev/rdssd0 read x' >>log
	refuses 2 log: job.fio
}

# files OPTION...: run jobs of the command line on an empty drive.
files()
{
	run --set prefill=0 --direct=1 --bs=64k "$@"
}

test_new_files_are_laid_out_for_readers()
{
	local drive='.rdssd | [.host_write_bytes, .host_read_bytes, .unmapped_read_bytes] | map(. / 65536)'

	files --name=a --directory=/mnt --size=1m --numjobs=3
	is "$drive" '[48,48,0]'
	says 'laid out 3145728 bytes'
	files --name=a --nrfiles=5 --filesize=128k --job-files=existing
	is "$drive" '[0,10,10]'
	files --name=a --filename=x --size=1m --job-files=new
	is "$drive" '[16,16,0]'
	# The writer has made the file, so fio leaves it be.
	files --directory=/mnt/ --size=1m --name=w --filename=x --rw=write --io_size=256k \
		--name=r --filename=./x --stonewall
	is "$drive" '[4,16,12]'
	files --directory=. --size=1m --filename=x --name=w --rw=write --create_only=1 --overwrite=1 \
		--name=more --rw=write --file_append=1 --name=r --size=2m --stonewall
	is "$drive" '[32,32,0]'
	refuses 2 'a new file needs a size' --name=a --directory=.
	refuses 2 'files need 2147483648 bytes' --name=a --directory=. --size=1g --numjobs=2
}

test_devices_share_the_drive_with_a_warning()
{
	files --io_size=1m --name=a --filename=/dev/sda --rw=write --name=b --filename=/dev/sdb \
		--stonewall
	is .rdssd.unmapped_read_bytes $((1 << 20))
	says 'the jobs name 2 devices'
	files --size=1m --name=a --rw=write --name=b --stonewall
	is .rdssd.unmapped_read_bytes 0
	says '2 jobs name no file'
}

test_what_is_not_modelled_warns()
{
	job size=4k '[a]' ioscheduler=none '[b]' buffered=1 'exec_prerun=touch ran'
	run job.fio
	says 'job b is buffered'
	says 'exec_postrun are not run'
	same "$(wc -l <err)" 2
	[[ ! -e ran ]]
}

test_fios_command_line()
{
	local counts='[.jobs[] | [.jobname, .groupid, .read.total_ios]]'

	run -name a --size 64k --direct 1 --group_report --numjob=2 --eta=never \
		--name=global --size=8k --name=b --stonewall
	is "$counts" '[["a",0,32],["b",1,2]]'
	job size=64k '[a]' '[b]' '[c]' ioengine=none
	printf '[d]\nsize=16k\n' >more.fio
	run job.fio more.fio --bs=8k --section=b --section=d
	is "$counts" '[["b",0,8],["d",1,4]]'
	says 'do not reach the second job file'
	refuses 2 '--section=e: no job file has it' --section=e more.fio
	refuses 2 '--bs=1.5k: fio reads whole numbers' --name=a --bs=1.5k
	refuses 2 '--rw needs a value' --name=a --rw --bs=4k
	refuses 2 'ambiguous option --io' --name=a --io=1
	refuses 2 'begin one with --name' --size=4k
	refuses 2 'despite --readonly' --readonly --name=a --rw=rw
	refuses 2 'past the end' --parse-only --name=a --size=2g
	same "$(sim --parse-only --name=a --time_based --runtime=1d)" ''
}

test_jobs_run_on_a_saved_drive()
{
	files --name=a --rw=write --size=1m --save-state state
	job '[a]' size=2m
	"$RDSSD_SIM" --load-state state --output-format=json job.fio >out.json 2>err
	is '[.jobs[0].read.io_bytes, .rdssd.unmapped_read_bytes]' '[2097152,1048576]'
}

# Reports, ramps, sizes and files leave a long run free to skip, and its results as they are.
test_measuring_options_still_skip()
{
	local options=(--set capacity=1G prefill=100 --name=a --ioengine=libaio --direct=1 --nrfiles=2
		       --size=256m --job-files=existing --rw=randread --norandommap --bssplit=4k/:16k/
		       --ramp_time=1 --time_based --runtime=120 --write_lat_log=a --write_iops_log=a
		       --log_avg_msec=1000 --percentile_list=50)

	"$RDSSD_SIM" --skip "${options[@]}" --output-format=json >out.json
	within '.simulation | .skipped_ns / .time_ns' 0.5 1
	within '.jobs[0].read | .io_bytes / .total_ios / 10240' 0.97 1.03
	same "$(wc -l <a_clat.1.log)" 120
	within ".jobs[0].read.clat_ns.mean / $(sed -n 100p a_clat.1.log | cut -d, -f2)" 0.95 1.05
	within ".jobs[0].read.iops / $(sed -n 100p a_iops.1.log | cut -d, -f2)" 0.95 1.05
}

# bad TEXT LINE...: a section with these lines is refused.
bad()
{
	job '[a]' "${@:2}"
	refuses 2 "$1" job.fio
}

test_bad_jobs_are_refused_by_name_and_line()
{
	bad 'job.fio:7: verfy=md5: fio has no such option' size=1m verfy=md5
	bad 'zonemode=zbd: a plain block device has no zones' zonemode=zbd
	bad 'fdp=1: a plain block device has no data placement' fdp=0 fdp=1
	bad 'ioengine=cpuio: this engine neither reads nor writes' ioengine=cpuio
	bad 'data_placement=fdp: a plain block device has no data placement' data_placement=fdp
	bad 'exitall=0: fio turns exitall on whatever its value' exitall=0
	bad "flow_sleep=1ms: fio reads a unit here as a size's" flow_sleep=1ms
	bad "runtime=2min: fio takes 'min' for microseconds; use 'm'" runtime=2min
	bad "thinktime=1sec: fio takes 'sec' for microseconds; use 's'" thinktime=1sec
	bad 'ioengine=mmap: this engine' ioengine=mmap
	bad 'repeats a flush until one completes' ioengine=io_uring rw=write iodepth=2 fsync=1
	bad "posixaio's thread for each file" ioengine=posixaio iodepth=2 filename=a:b
	bad 'vsync needs iodepth_batch=0' ioengine=vsync iodepth=2
	bad 'fio drops zonemode=strided' zonemode=strided zonesize=1m filename=a:b
	bad 'trim_backlog=2: fio 3.33 aborts' rw=write verify=md5 trim_percentage=100 trim_backlog=2
	bad 'drops the flushes' rw=trimwrite fsync=1
	bad 'parts trims from their writes' rw=trimwrite zonemode=strided zonesize=1m
	bad 'first zone past size' filename=/dev/sda size=4m bsrange=4k-8k zonemode=strided zonesize=1m
	bad 'vsync takes a trim for a write' ioengine=vsync rw=trim
	bad 'how batches merge' rw=rw iodepth=8 iodepth_batch=8
	bad 'adds offset to a write twice' rw=randtrimwrite offset=1m
	bad 'thinktime is modelled only at iodepth=1' rw=trimwrite thinktime=1ms iodepth=2
	bad 'each trim makes fio send its batch' rw=trimwrite iodepth=8 iodepth_batch=8
	bad "merges a batch's random requests" rw=randread size=128k iodepth=8 iodepth_batch=8
	bad 'crashes at a flush' rw=write fsync=8 rate_iops=100 rate_process=poisson
	bad 'fio ends a pass by chance' rw=rw size=1m io_size=2m verify=null verify_backlog=8
	bad 'ends within a batch' size=280k loops=2 iodepth=8 iodepth_batch=8
	bad 'ends within a batch' iodepth=12 iodepth_batch=8
	bad 'the flushes of sync=1' rw=write sync=1 ioengine=posixaio
	bad 'would first read' filename=/dev/sda rw=write direct=0 bs=1700 size=17000 fsync=1
	bad "still fill fio's queue" rw=write fsync=16 iodepth=16 iodepth_low=4
	bad 'with holes in both directions' rw=rw:4k
	bad 'give one bs' rw=randwrite bs=4k,8k
	bad 'fio doubles number_ios' rw=trimwrite number_ios=5 loops=2
	bad 'happens to pass size' filename=/dev/sda rw=randread size=1m percentage_random=50
	bad 'bs is 1700 bytes' rw=write bs=1700 fdatasync=1
	bad 'bs is 1700 bytes' rw=write bs=1700 direct=0
	bad 'spdk_mem=512: fio has no such option' spdk_mem=512
	bad 'the shares add up to 110%' bssplit=4k/60:8k/50
	bad 'the skip after rw is 4 bytes' rw=read:4
	bad 'no earlier job has that name' wait_for=a
	bad 'latency_target needs a latency_window' latency_target=1ms
	bad 'the arithmetic gives no number' 'size=(1/0)'
	bad 'cannot have sections' 'include job.fio'
	bad 'job.fio:6: size=1.5g: fio reads whole numbers' size=1.5g
	bad 'job.fio:6: size=99999999p: the number is too large' size=99999999p
	bad "job.fio:6: runtime=1y: unknown unit 'y'" runtime=1y
	bad 'job.fio:6: iodepth=0: must be from 1' iodepth=0
	bad 'job.fio:6: rate_iops=10,000: commas separate directions' rate_iops=10,000
	bad 'job.fio:6: bs: needs a value' bs
	bad 'add up to 90%' random_distribution=zoned:90/10
	# shellcheck disable=SC2016
	bad 'the environment variable UNSET is not set' 'size=${UNSET}'
	bad 'job.fio:5: job a: bs is 4000 bytes' bs=4KiB
	bad 'job.fio:5: job a: offset 1073741824 is past the end' numjobs=2 offset_increment=1g
	bad 'time_based needs a runtime' time_based
	job '[a]' rw=trim time_based runtime=1
	refuses 2 'would never end' --set firmware_ns=0 job.fio
	job
	refuses 2 'job.fio: no job' job.fio
}

run_tests
