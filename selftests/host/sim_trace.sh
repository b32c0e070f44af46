#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The simulator replays and converts block traces.

. "$(dirname "$0")/sim_lib.sh"

# The same three requests in every format.
write_traces()
{
	cat >msr <<-END
		128166372000000000,web,0,Read,4096,8192,100
		128166372000010000,web,0,Write,1048576,4096,100
		128166372015000000,web,0,Read,2097152,65536,100
	END
	printf '%s\n' '5000 0 8 16 1' '1005000 0 2048 8 0' '1500005000 1 4096 128 1' >mqsim
	printf '%s\n' '0.5 0 8 16 1' '1.5 0 2048 8 2' '1500.500 0 4096 128 3' >disksim
	cat >blkparse <<-END
		Input file sda.blktrace.0 added
		  8,0    0   1   0.000000000  697  Q   R 8 + 16 [cat]
		  8,0    0   2   0.000001000  697  D   R 8 + 16 [cat]
		  8,0    0   0   0.000002000    0  m   N bfq697 insert_request
		  8,0    0   3   0.000003000  697  Q   R 36 (12 00 00 00 24 00 ..) [smartd]
		  8,0    1   1   0.001000000  698  Q  WS 2048 + 8 [jbd2]
		  8,0    0   4   0.002000000    0  C   R 8 + 16 [0]
		  8,0    0   5   1.500000000  697  Q  RA 4096 + 128 [cat]
		CPU0 (sda):
		 Reads Queued:   2,  72KiB  Writes Queued:  0,  0KiB
	END
	printf '%s\n' 'fio version 3 iolog' '1 /dev/rdssd0 add' '1 /dev/rdssd0 open' \
		'1 /dev/rdssd0 read 4096 8192' '1001 /dev/rdssd0 write 1048576 4096' \
		'1500001 /dev/rdssd0 read 2097152 65536' '1500001 /dev/rdssd0 close' >iolog3
	printf '%s\n' 'fio version 2 iolog' 'f add' 'f open' 'f read 4096 8192' 'f wait 1000 0' \
		'f write 1048576 4096' 'f wait 99 0' 'f wait 1499000 0' 'f read 2097152 65536' >iolog2
}

reads_as_the_three()
{
	sim --trace - --to-iolog - | diff iolog3 -
}

test_every_format_gives_the_same_requests()
{
	local format

	write_traces
	for format in msr mqsim disksim blkparse iolog2 iolog3; do
		reads_as_the_three <$format
	done
	sed 's/ Q / D /; 3d' blkparse | reads_as_the_three
}

test_headers_case_and_line_ends_change_nothing()
{
	local format

	write_traces
	for format in msr mqsim blkparse; do
		{ printf '\xef\xbb\xbfMy trace\n\n'; cat $format; echo; } | sed 's/$/\r/' |
			tr '[:lower:]' '[:upper:]' | reads_as_the_three
	done
	{ echo 'Size;Offset;Type;Timestamp'; awk -F, -v OFS=';' '{ print $6, $5, $4, $1 }' msr; } |
		reads_as_the_three
}

test_replay_keeps_the_times()
{
	write_traces
	run --trace msr
	is '.jobs[0] | [.read.io_bytes, .write.io_bytes, .response_ns.N]' '[73728,4096,3]'
	within '.simulation.time_ns - 1.5e9' 10e3 1e6
	sim --trace msr >report
	grep -q 'response time (us): mean .*P99 ' report
}

test_waiting_for_a_slot_counts_as_response_time()
{
	seq -f '0 0 %.0f 8 1' 0 4096 400000 >burst
	run --trace burst --trace-depth 1
	is '.jobs[0].response_ns.max == .simulation.time_ns' true
	within '.jobs[0].response_ns | .mean / .max' 0.45 0.55
	mv out.json serial.json
	run --trace burst
	within ".simulation.time_ns / $(jq .simulation.time_ns serial.json)" 0 0.99
}

test_flushes_and_discards()
{
	printf '8,0 0 1 0.%s 1 Q %s [a]\n' 1 'DS 0 + 2048' 2 FWS 3 'FWFS 8 + 8' >trace
	run --trace trace
	is '.rdssd | [.host_discard_bytes, .host_flushes, .host_write_bytes]' '[1048576,1,4096]'
}

test_wrap()
{
	printf '%s\n' '0 0 0 8 1' '0 0 2097160 8 1' '0 0 2097148 8 1' >trace
	refuses 2 'trace:2: offset 1073745920' --trace trace
	says --wrap
	same "$(sim --trace trace --wrap --to-iolog - | awk '/read/ { print $4 }' | xargs)" \
		'0 4096 1073737728'
}

test_time_that_goes_back_warns()
{
	printf '%s 0 0 8 1\n' 1000 9000 500 >trace
	run --trace trace
	says 'trace:3: time goes back; 1 such'
}

test_repeat()
{
	printf '%s\n' '0 0 2048 8 1' '2000000000 0 4096 8 1' '3000000000 0 6144 8 1' >trace
	run --trace trace --repeat 3
	is '.jobs[0].read | [.total_ios, .io_bytes]' '[9,36864]'
	within '.simulation.time_ns - 12e9' 10e3 1e6
	run --trace - --repeat-for 1m < <(cat trace)
	is '[.jobs[0].read.total_ios, .simulation.time_ns]' '[40,60000000000]'
	run --trace trace --repeat-for 1m --repeat 2
	is .jobs[0].read.total_ios 6
	same "$(sim --trace trace --repeat-for 7 --to-iolog - | awk '/read/ { print $1 }' | xargs)" \
		'1 2000001 3000001 4500001 6500001'
	refuses 2 '--repeat=0: use' --trace trace --repeat 0
	refuses 2 "--repeat-for=1y: unknown unit" --trace trace --repeat-for 1y
}

test_a_trace_that_takes_no_time_repeats_as_fast_as_it_is_served()
{
	echo '0 0 0 8 1' >trace
	run --trace trace --trace-depth 1 --repeat-for 100ms
	within '.jobs[0].response_ns | .N * .mean' 99e6 101e6
	refuses 2 'takes no time' --trace trace --repeat-for 1s --to-iolog -
}

# bad FORMAT LINE TEXT
bad()
{
	{ cat "$1"; echo "$2"; } >trace
	refuses 2 "trace:$(wc -l <trace): $3" --trace trace
	same "$(<out)" ''
}

test_malformed_lines_are_reported_by_number()
{
	write_traces
	bad msr 1,web,0,Erase,0,512,1 "the type 'Erase'"
	bad msr 1,web,0,Read,,512,1 "the offset ''"
	bad msr '#VALUE!,web,0,Read,0,512,1' "the timestamp '#VALUE!'"
	bad msr 1,web,0,Read 'the line has no offset'
	bad mqsim '1 0 8 16' '4 fields'
	bad mqsim '1 0 -8 16 1' "the sector '-8'"
	bad mqsim '1 0 99999999999999999999 16 1' "the sector '99999999999999999999' is too large"
	bad blkparse '8,0 0 6 1.6 697 Q R 4096 +' 'expected SECTOR + SECTORS'
	bad iolog3 '1 f erase 0 512' "unknown action 'erase'"
	echo '1 2 3' >trace
	refuses 2 'trace:1: not a line of any known trace' --trace trace
	refuses 2 'no requests found' --trace /dev/null
	gzip <msr >trace
	refuses 2 'not a text file' --trace trace
}

test_fio_accepts_the_iolog()
{
	printf '8,0 0 1 0.00%s 1 Q %s [a]\n' 1 'R 0 + 16' 2 'W 64 + 8' 3 FN 4 'R 8 + 8' >trace
	sim --trace trace --to-iolog iolog --device "$PWD/none"
	"$("$top/scripts/guest/fetch.sh" programs)/usr/bin/fio" --name=replay --ioengine=null \
		--read_iolog=iolog --output-format=json >out.json
	is '.jobs[0] | [.error, .read.io_bytes, .write.io_bytes, .sync.total_ios]' \
		'[0,12288,4096,1]'
}

# peak_kib REQUESTS: they arrive faster than any drive serves them.
peak_kib()
{
	seq -f '%.0f 0 0 8 1' "$1" | python3 -c '
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)' \
		"$RDSSD_SIM" --set capacity=1G prefill=100 --trace -
}

test_memory_does_not_grow_with_the_trace()
{
	local short long

	short=$(peak_kib 2000)
	long=$(peak_kib 200000)
	((long < short + 1024)) || fail "$short KiB grew to $long KiB"
}

run_tests
