#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The job files in jobs/, as people write them, give the results that fio 3.33 gave.

. "$(dirname "$0")/sim_lib.sh"

samples=$top/selftests/host/jobs

# sample NAME ARG...
sample()
{
	run "${@:2}" "$samples/$1.fio"
}

empty=(--set prefill=0)
readonly amounts='[.jobs[] | .read, .write | .total_ios, .io_bytes]'

# requests KIND: the offset and length of each in the file "log".
requests()
{
	awk -v kind="$1" '$3 == kind { print $4, $5 }' log
}

test_verify()
{
	sample verify "${empty[@]}" --write_iolog=log
	is "$amounts" '[512,8388608,512,8388608]'
	same "$(awk 'NF == 5 { print $3 }' log | uniq | xargs)" 'write read'
	same "$(requests read)" "$(requests write)"
	sed 's/^verify=.*/verify=0/' "$samples/verify.fio" | run -
	is .jobs[0].read.total_ios 0
}

test_files()
{
	sample files "${empty[@]}" --write_iolog=log
	is "$amounts + [.jobs[0].sync.total_ios]" '[0,0,96,6291456,1]'
	same "$(awk 'NF == 5 { print $3 }' log | uniq | xargs)" 'write sync'
	# For overwrite, fio writes the file first.
	is .rdssd.host_write_bytes $((2 * 6291456))
}

test_ramp()
{
	sample ramp
	within '.simulation.time_ns / 1e9' 5 5.001
	is .simulation.start_ns 2000000000
	within .jobs[0].read.runtime 3000 3001
	within .jobs[0].read.total_ios 600 601
}

test_steadystate()
{
	sample steadystate
	within .jobs[0].read.total_ios 570 601
	is .jobs[0].steadystate.attained 1
}

test_reports()
{
	sample reports
	is "$amounts" '[256,2097152,0,0,256,2097152,0,0]'
	is '.jobs[0].read.clat_ns.percentile | keys' '["50.000000","97.500000","99.900000"]'
	same "$(grep -c '' probe_* | xargs)" 'probe_clat.log:512 probe_lat.log:512 probe_slat.log:512'
}

test_include()
{
	sample include
	is "$amounts" '[128,4194304,0,0]'
}

test_bssplit()
{
	sample bssplit --write_iolog=log
	within '.jobs[0].read.io_bytes / 1048576' 160 160.125
	same "$(requests read | awk '{ n[$2]++; odd += $1 % 4096 } END {
		printf "%.1f %.1f %.1f %d", n[4096] / NR, n[16384] / NR, n[131072] / NR, odd }')" \
		'0.7 0.2 0.1 0'
}

test_patterns()
{
	sample patterns --write_iolog=log --section=every-fourth
	same "$(requests read)" "$(seq -f '%.0f 4096' 0 16384 4177920)"
	sample patterns --write_iolog=log --section=trim-then-write
	same "$(awk 'NF == 5 { print $3, $4 }' log)" \
		"$(seq 0 4096 4190208 | sed 's/.*/trim &\nwrite &/')"
	sample patterns --write_iolog=log --section=last-slice-open
	same "$(requests read | awk '{ n[($1 >= 0.1 * 2^22 - 4096) + ($1 >= 0.4 * 2^22 - 4096)]++ } END {
		printf "%d %.1f %.1f %.1f", NR, n[0] / NR, n[1] / NR, n[2] / NR }')" '10240 0.7 0.2 0.1'
	within "$(requests read | sort -n | tail -n 1 | cut -d' ' -f1)" 4150000 4190208
	sample patterns
	is '[.jobs[] | .read.total_ios + .trim.total_ios]' '[256,1024,10240]'
}

test_flow()
{
	sample flow
	is .jobs[1].write.total_ios 1024
	within .jobs[0].read.total_ios 3069 3073
	within '.jobs[0].job_runtime - .jobs[1].job_runtime' 0 1
}

test_thinktime()
{
	sample thinktime
	is .jobs[0].read.total_ios 351
}

test_skew()
{
	local case

	for case in zipf:0.8=1020 zipf:1.2=864 normal:20=605 pareto:0.9=269; do
		SKEW=${case%=*} sample skew "${empty[@]}"
		within "1024 - .rdssd.unmapped_read_bytes / 4096 - ${case#*=}" -25 25
	done
}

test_lfsr()
{
	sample lfsr "${empty[@]}"
	is '[.jobs[0].write.total_ios, .rdssd.unmapped_read_bytes]' '[1024,0]'
}

test_engine_typo()
{
	refuses 2 'ioengine=psynk: fio has no such engine' "$samples/engine-typo.fio"
}

test_fdatasync()
{
	sample fdatasync "${empty[@]}"
	is '.rdssd | [.host_writes, .host_flushes]' '[256,31]'
	# The command line gives defaults, which the file overrides.
	sample fdatasync --size=4m --loops=2
	is .jobs[0].write.total_ios 512
	run --name=a --rw=read --size=4m
	is "$amounts" '[1024,4194304,0,0]'
}

test_two_files()
{
	sample two-files "${empty[@]}"
	is .rdssd.unmapped_read_bytes 4194304
}

test_deep_trim()
{
	sample deep-trim --profile 980pro-1t --set capacity=16G
	within .jobs[1].read.iops 15800 16800
	says 'job trimmer runs at depth 1'
}

# Of 1,700 bytes each, 415 lie across two pages.  fio does not flush after the last.
test_odd_sized_appends()
{
	sample odd-sized-appends "${empty[@]}"
	is "$amounts" '[0,0,1000,1700000]'
	is '.rdssd | [.host_writes, .host_write_bytes / 4096, .host_flushes]' '[1000,1415,999]'
}

test_plug_in_engines()
{
	sample spdk-options
	is "$amounts" '[1024,4194304,0,0]'
	says 'spdk_mem is taken for an option of the plug-in engine'
	sample plugin-engine
	is "$amounts" '[0,0,4096,67108864]'
	job '[a]' size=4k own_option=1 ioengine=external:/opt/engine
	run job.fio
	is "$amounts" '[1,4096,0,0]'
}

run_tests
