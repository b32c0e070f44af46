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
		'[random]' rw=randread loops=2 name=renamed \
		'[pair]' rw=write bs=4k,128k fsync=2 new_group '[trim]' rw=randtrim \
		'[writes]' rw=rw rwmixwrite=100 \
		'[copies]' stonewall numjobs=3 group_reporting
	run job.fio
	is "$counts" "$(fio --thread --output-format=json job.fio | jq -c "$counts")"
}

test_spelling_changes_nothing()
{
	job '[a]' rw=randread size=1m iodepth=4
	run job.fio
	mv out.json plain.json
	# shellcheck disable=SC2016
	printf '\xef\xbb\xbf; title\r\n [global] \r\nioengine = libaio\r\n\r\n%s\r\n%s\r\n%b' \
		'filename=${UNSET}' '[a] # note' '\trw=randread ; note\r\nsize=${SIZE}m\r\niodepth=4' \
		>job.fio
	SIZE=1 run job.fio
	cmp plain.json out.json
	tail -c +4 job.fio | iconv -t UTF-16 | SIZE=1 run -
	cmp plain.json out.json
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
	unread rw=randwrite random_distribution=zipf:1.2
	within "$missed" 0.78 0.86
	unread rw=randwrite random_distribution=pareto:0.9
	within "$missed" 0.82 0.88
	unread rw=randwrite random_distribution=normal
	within "$missed" 0.65 0.73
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
	job '[a]' size=400k iodepth=8 thinktime=10ms thinktime_blocks=10
	run job.fio
	# Nine pauses, and ten batches that take at least one read each.
	within '(.simulation.time_ns - 90e6) / .jobs[0].read.clat_ns.min' 10 100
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

# bad TEXT LINE...: a section with these lines is refused.
bad()
{
	job '[a]' "${@:2}"
	refuses 2 "$1" job.fio
}

test_bad_jobs_are_refused_by_name_and_line()
{
	bad 'job.fio:5: verify=md5: the simulator does not support' size=1m verify=md5
	bad 'job.fio:4: size=1.5g: fio reads whole numbers' size=1.5g
	bad 'job.fio:4: size=99999999p: the number is too large' size=99999999p
	bad "job.fio:4: runtime=1y: unknown unit 'y'" runtime=1y
	bad 'job.fio:4: iodepth=0: must be from 1' iodepth=0
	bad 'job.fio:4: rate_iops=10,000: commas separate directions' rate_iops=10,000
	bad 'job.fio:4: bs: needs a value' bs
	bad 'add up to 90%' random_distribution=zoned:90/10
	# shellcheck disable=SC2016
	bad 'the environment variable UNSET is not set' 'size=${UNSET}'
	bad 'job.fio:3: job a: bs is 4000 bytes' bs=4KiB
	bad 'job.fio:3: job a: offset 1073741824 is past the end' numjobs=2 offset_increment=1g
	bad 'time_based needs a runtime' time_based
	job '[a]' rw=trim time_based runtime=1
	refuses 2 'would never end' --set firmware_ns=0 job.fio
	job
	refuses 2 'job.fio: no job' job.fio
}

run_tests
