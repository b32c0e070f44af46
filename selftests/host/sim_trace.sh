#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The simulator replays and converts block traces.

. "$(dirname "$0")/sim_lib.sh"

samples=$top/selftests/host/traces

# Each has the same eight requests.
EIGHT=(alibaba.csv tencent.csv umass.spc fiu.txt systor.csv k5.csv cloudphysics.csv
       completions.blkparse per-process.blkparse bytes.trace seconds.trace)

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
	printf '%s\n' 'fio version 2 iolog' 'f add' 'f open' 'f read 4096 8192' 'f wait 1 0' \
		'f write 1048576 4096' 'f wait 1500 0' 'f wait 99 0' 'f read 2097152 65536' >iolog2
}

reads_as_the_three()
{
	sim --trace - --to-iolog - 2>err | diff iolog3 - || fail "$(<err)"
}

# requests ARG...: microseconds, kind, offset and length, of a trace on standard input.
requests()
{
	sim --trace - --to-iolog iolog "$@" 2>err || fail "status $?: $(<err)"
	awk 'NF == 5 { print $1 - 1, $3, $4, $5 }' iolog
}

# gives 'REQUEST, ...' ARG...
gives()
{
	requests "${@:2}" >got
	same "$(paste -sd, got | sed 's/,/, /g')" "$1"
}

# reads_as SAMPLE ARG...
reads_as()
{
	requests <"$samples/$1" >expected
	requests "${@:2}" >got
	diff expected got || fail "$(<err)"
}

no_warning()
{
	! grep warning err || fail "there was a warning"
}

test_the_eight_in_every_format()
{
	local name

	for name in "${EIGHT[@]}"; do
		run --trace "$samples/$name"
		is '.jobs[0] | [.read, .write | .total_ios, .io_bytes]' '[5,208896,3,49152]'
		within '.simulation.time_ns - 3e9' 10e3 1e6
		says '8 requests in 3.000000 s: 5 reads of 208896 bytes, 3 writes of 49152 bytes'
		requests <"$samples/$name" >got
		[[ $name == *.trace ]] || no_warning
		same "$(head -n 1 got)" '0 read 1048576 4096'
		# Two of the formats have only whole seconds.
		awk '{ $1 = int($1 / 1e6) } 1' got >"$name"
		diff "${EIGHT[0]}" "$name"
	done
}

# What is printed of a format is enough to read the file without it.
test_the_printed_columns_read_the_same()
{
	local name

	for name in "${EIGHT[@]}"; do
		[[ $name != *.blkparse ]] || continue
		requests <"$samples/$name" >got
		reads_as "$name" --trace-columns "$(sed -n 's/.* format [a-z0-9]*: //p' err)" \
			<"$samples/$name"
		no_warning
	done
}

test_as_spreadsheets_save_them()
{
	local name

	for name in alibaba.csv tencent.csv umass.spc systor.csv k5.csv cloudphysics.csv; do
		{ printf '\xef\xbb\xbf2020 trace of one volume;;\n;;\n'; tr ,.a-z ';,A-Z' <"$samples/$name"; } |
			sed 's/$/;\r/' | reads_as $name
		tr , '\t' <"$samples/$name" | reads_as $name
		sed 's/[^,]*/"&"/g' "$samples/$name" | reads_as $name
	done
	sed -E 's/[0-9]+/&.0/g' "$samples/tencent.csv" | reads_as tencent.csv
	sed -E 's/^1([0-9]+)/1.\1E+09/' "$samples/tencent.csv" | reads_as tencent.csv
	printf '0,0,512,r,%s\n' 0 5e-05 1.50e+00 | gives '0 read 0 512, 50 read 0 512, 1500000 read 0 512'
	refuses 2 "as msr, the timestamp '1.28166E+17' may have lost digits" --trace - \
		<<<1.28166E+17,web,0,Read,0,512,1
	refuses 2 "the length '4.000' is not a whole" --trace - <<<'0;0;4.000;r;0'
}

test_headings()
{
	{ echo device_id,opcode,offset,length,timestamp; cat "$samples/alibaba.csv"; } >headed
	reads_as alibaba.csv <headed
	awk -F, -v OFS=, '{ print $5, "note", $4, $3, $2 }' headed | reads_as alibaba.csv
	sed 5r<(head -n 1 headed) headed | reads_as alibaba.csv
	sed '1c vol,rw,addr,size,time' headed | reads_as alibaba.csv
	sed '2,$ s/[0-9]*$//; /,,/d' "$samples/systor.csv" >short
	refuses 2 'as systor, the line has no length column' --trace short
	# One that contradicts a format rules it out, and one with units needs none.
	sed '1c vol,rw,size,addr,time' headed >swapped
	refuses 2 '--trace-columns device,op,length:UNIT,offset:UNIT,time:UNIT' --trace swapped
	printf '%s\n' 'Type,Response time,Sector,Size (KiB),Time (ms)' R,9,8,4,0 W,9,16,8,2 |
		gives '0 read 4096 4096, 2000 write 8192 8192'
	printf '%s\n' 'time_us dev lba bytes type' '0 0 8 512 1' '7 0 8 512 0' |
		gives '0 read 4096 512, 7 write 4096 512'
	no_warning
}

test_columns_of_ones_own()
{
	local columns='op:get/put/del, -, Offset:4k, length:sectors, time:10us' problem

	printf '%s\n' get,x,1,8,5,more PUT,x,2,1,6 del,x,0,16,8 >trace
	gives '0 read 4096 4096, 10 write 8192 512, 30 trim 0 8192' --trace-columns "$columns" <trace
	printf '%s\n' 'RA 0 512' 'WS 512 512' 'Flush 0 0' >trace
	run --trace trace --trace-columns op,offset:bytes,length:bytes
	is '.rdssd | [.host_reads, .host_writes, .host_flushes]' '[1,1,1]'
	while read -r columns problem; do
		refuses 2 "--trace-columns: $problem" --trace trace --trace-columns "$columns"
	done <<-END
		op,offset,length:bytes use offset:bytes
		time:100,op use time:s
		op,offset:bytes there is no length column
		op,op there are two op columns
		op:1 use op,
		op,ofset:bytes unknown column 'ofset'
	END
}

test_two_readings_are_named_with_the_flag_that_decides()
{
	sed 's/4242$/1/' "$samples/tencent.csv" >trace
	reads_as tencent.csv <trace
	says 'read as tencent, but fits mqsim too; --trace-format decides'
	requests --trace-format mqsim <trace >got
	says '3 reads of 1536 bytes'
	says '5 left out, having no length'
	printf '%s\n' '1000 0 8 1 1' '9000 0 16 1 0' | gives '0 read 4096 512, 8 write 8192 512'
	says 'read as mqsim, but fits tencent too'

	echo '1600000000 8 8 1 1' >trace
	refuses 2 'it fits both tencent and mqsim; --trace-format decides' --trace trace

	requests <"$samples/bytes.trace" >got
	says 'look like bytes, and are read so; for the other reading give --trace-columns time:ms,device,offset:sectors,'
	requests <"$samples/seconds.trace" >got
	says 'Unix time in another unit'
	requests --trace-format disksim <"$samples/seconds.trace" >got
	says 'in 0.003000 s'
	no_warning
}

test_units_change_only_if_they_cannot_be_right()
{
	printf '%s\n' '0 0 0 2048 1' '5000 0 2048 2048 1' |
		gives '0 read 0 1048576, 5 read 1048576 1048576'
	says "look like bytes, but keep the format's unit"
	printf '%s\n' '0 0 16 131072 1' | gives '0 read 8192 131072'
	printf '%s 0 0 8 1\n' 1500000000 1500300000 | gives '0 read 0 4096, 300 read 0 4096'
	no_warning
	printf '%s 0 0 8 1\n' 1500000000000 1500000000020 | gives '0 read 0 4096, 20000 read 0 4096'
	echo 1,R,0,512,0 | gives '0 read 0 512'
	says 'the times are not dates'
	printf '1,R,0,512,%s\n' 1600000000000 1600000002000 | gives '0 read 0 512, 2000000 read 0 512'
}

# cannot_tell FINDING COLUMNS FORMAT: the trace on standard input is refused, with both readings.
cannot_tell()
{
	refuses 2 "$1; give --trace-columns $2, or --trace-format $3 to read it as " --wrap --trace -
}

test_two_readings_that_are_both_likely_are_refused()
{
	local rest=device,offset:sectors,length:sectors,op:1/0
	local bytes=time:ms,device,offset:bytes,length:bytes,op:flags

	cannot_tell 'look like bytes' $bytes disksim <"$samples/small-bytes.trace"
	requests --wrap --trace-columns $bytes <"$samples/small-bytes.trace" >got
	says '5 reads of 40960 bytes, 3 writes of 24576 bytes'
	printf '%s 0 0 8 1\n' 1500000000000000 1500000000020000 |
		cannot_tell "another unit than the format's" time:us,$rest mqsim
	seq -f '%.0f 0 0 8 1' 0 250 2000 | cannot_tell 'over a million a second' time:UNIT,$rest mqsim
	seq -f '1,%.0f,R,0,512' 0 250 2000 |
		cannot_tell 'under one a minute' device,time:UNIT,op,offset:bytes,length:bytes k5
	seq -f '1,%.0f.5,R,8,8' 9 |
		cannot_tell 'look like sectors' device,time:s,op,offset:sectors,length:sectors k5
	{ seq -f '1,%.0f.5,R,0,512' 5; seq -f '1,%.0f.5,R,0,0' 5; } >trace
	refuses 2 'as k5, 5 of its first 10 requests have no length' --trace trace
}

test_a_volume_can_be_picked()
{
	write_traces
	gives '0 read 2097152 65536' --trace-device 1 <mqsim
	no_warning
	requests <mqsim >got
	says '--trace-device picks one of: 0 1'
	refuses 2 'no requests found for --trace-device 2; it has: 0 1' --trace mqsim --trace-device 2
	sed '2s/web/usr/' msr | gives '0 write 1048576 4096' --trace-device usr_0
	sed '2s/W 8 0/W 8 16/' "$samples/fiu.txt" | gives '0 write 209715200 8192' --trace-device 8:16
	sed '5s/rdssd0/sdb/' iolog3 | gives '0 write 1048576 4096' --trace-device /dev/sdb
	# Each device of a blkparse has its own kind of events.
	{ sed 's/^  8,16/253,0/' "$samples/per-process.blkparse"; cat "$samples/merged.blkparse"; } >both
	reads_as per-process.blkparse --trace-device 253,0 <both
	refuses 2 'its Q events, which were left out' --trace both
	reads_as merged.blkparse --trace-events D <both
	seq -f '%.0f,0.5,R,0,512' 40 | requests >got
	says '15 16 and more'
	refuses 2 'no device column' --trace "$samples/cloudphysics.csv" --trace-device 1
}

test_what_real_files_have()
{
	sed 's/loader/Pool 2 worker/' "$samples/fiu.txt" | reads_as fiu.txt
	sed 's/$/,Alpha,7/' "$samples/umass.spc" | reads_as umass.spc
	sed 's/,28,/,88,/; 4a 1,7000000,12,0,0' "$samples/cloudphysics.csv" | reads_as cloudphysics.csv
	says '1 left out, being of no known type'
	{ cat "$samples/umass.spc"; printf 0,2048; } | reads_as umass.spc
	says 'input:9: the file ends within this line'
	printf '%s\n' 0,1,0,w,0.1 0,1,600,w,0.2 | gives '0 write 512 1024'
	says '1 grown to whole logical blocks'
}

test_whole_seconds_are_spread()
{
	printf '%s,0,8,0,77\n' 160000000{0,0,0,0,2,2} | requests >got
	same "$(cut -d ' ' -f 1 got | xargs)" '0 250000 500000 750000 2000000 2500000'
	says '6 spread evenly over their second'
	# A second may have more requests than the window for sorting.
	{ lines 50000 1600000000,0,8,0,77; echo 1600000001,0,8,0,77; } | requests >got
	cut -d ' ' -f 1 got | diff - <(seq 0 20 1000000)
	printf '1,%s,R,0,512\n' 0 0 0.5 | gives '0 read 0 512, 0 read 0 512, 500000 read 0 512'
}

test_lines_out_of_order_are_sorted()
{
	local format

	tac "$samples/k5.csv" | reads_as k5.csv
	says '7 out of order in the file'
	write_traces
	for format in msr mqsim disksim; do
		tac $format | reads_as_the_three
	done
	# Those of one time keep their order, and the window has an end.
	{ seq -f '1,5.5,R,%.0f,512' 0 512 10240000; echo 1,4.5,W,0,512; } >trace
	refuses 2 'trace:20002: time goes back' --trace trace --to-iolog /dev/null
	requests --trace-sort <trace >got
	diff got <(echo 0 write 0 512; seq -f '1000000 read %.0f 512' 0 512 10240000)
}

test_events_before_blkparses_time_zero()
{
	local name=$samples/early-cpu.blkparse

	requests <"$name" >got
	says '5 requests in 0.250000 s: 2 reads of 16384 bytes, 3 writes of 12288 bytes'
	same "$(cut -d ' ' -f 1,2 got | xargs)" \
		'0 read 10000 read 50000 write 150000 write 250000 write'
	no_warning
	sed s/1266874889/18446744073/ "$name" | reads_as early-cpu.blkparse
}

test_biosnoop_ftrace_and_perf()
{
	local name expected='0 write 1048576 8192, 250000 read 2097152 4096, 500000 read 4194304 65536'

	for name in snoop.txt rq-issue.txt rq-issue.perf; do
		gives "$expected" <"$samples/$name"
		says '3 requests in 0.500000 s: 2 reads of 69632 bytes, 1 write of 8192 bytes'
		no_warning
	done
	sed 1d "$samples/snoop.txt" | gives "$expected"
	{ cat "$samples/snoop.txt"; echo '0.6 kworker/0:1H 9 nvme0n1 FF 18446744073709551615 0 0.1'; } |
		gives "$expected, 600000 sync 0 0"

	cat >trace <<-END
		# tracer: nop
		  <idle>-0     [000] d..2.  7.000000: sched_switch: prev_comm=swapper/0 prev_pid=0
		 my worker-41  [000] .....  7.000000: block_bio_queue: 8,0 WS 64 + 8 [my worker]
		 my worker-41  [000] .....  7.000001: block_bio_queue: 8,0 WS 72 + 8 [my worker]
		 my worker-41  [000] .....  7.000002: block_getrq: 8,0 WS 64 + 8 [my worker]
		 my worker-41  [000] .....  7.000010: block_rq_issue: 8,0 WS 8192 (2a 00) 64 + 16 be,0,4 [a]
		 my worker-41  [000] .....  7.000011: block_rq_requeue: 8,0 WS () 64 + 16 be,0,4 [0]
		 kworker/0:1-9 [000] .....  7.000020: block_rq_issue: 8,0 WS 8192 () 64 + 16 be,0,4 [a]
		  <idle>-0     [000] ..s1.  7.000090: block_rq_complete: 8,0 WS () 64 + 16 be,0,4 [0]
		    smartd-7   [000] .....  7.000100: block_rq_issue: 8,0 N 512 () 0 + 0 [smartd]
		 kworker/0:1-9 [000] .....  7.000110: block_rq_issue: 8,0 FF 0 () 18446744073709551615 + 0 [a]
	END
	gives '0 write 32768 8192, 100 sync 0 0' <trace
	no_warning
	gives '0 write 32768 4096, 1 write 36864 4096' --trace-events Q <trace
	bad trace 'CPU:1 [LOST 12 EVENTS]' 'expected a time'
	bad trace '0 R 4096 () 4096 + 8 [a]' 'expected a time'
	sed 'a ffffffff815e1c25 blk_mq_start_request+0x85 ([kernel.kallsyms])' "$samples/rq-issue.perf" |
		gives "$expected"
}

test_binary_files_name_their_tool()
{
	refuses 2 'replay the output of blkparse' --trace "$samples/two.blktrace.0"
	refuses 2 'replay the output of blkparse' --name=a --read_iolog="$samples/two.blktrace.0"
	refuses 2 'perf script' --trace - < <(printf 'PERFILE2h\0\0')
	refuses 2 'trace-cmd report' --trace - < <(printf '\027\bDtracing6\0')
}

test_blkparse_gives_what_the_drive_was_issued()
{
	gives '0 write 2097152 16384, 990 read 33554432 4096' <"$samples/merged.blkparse"
	no_warning
	requests --trace-events Q <"$samples/merged.blkparse" >got
	says '4 writes of 16384 bytes'
	refuses 2 'use D, Q or C' --trace "$samples/merged.blkparse" --trace-events G
	refuses 2 'is for blkparse' --trace "$samples/k5.csv" --trace-events D
	sed '13 { p; s/ D / R /p; s/ R  / D  / }' "$samples/merged.blkparse" | reads_as merged.blkparse
	# A long burst is queued before anything is issued.
	{ seq -f '8,0 0 1 0.1 1 Q W %.0f + 8 [a]' 0 8 16376; echo '8,0 0 1 0.2 1 D W 0 + 16384 [a]'; } |
		gives '0 write 0 8388608'

	# blktrace and "blkparse -t -s" on the module. The totals are those of its stat file.
	requests <"$samples/recorded.blkparse" >got
	says '4 reads of 4194304 bytes, 1 write of 16384 bytes, 1 trim of 1048576 bytes, 1 flush'
	no_warning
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
	is '.rdssd | [.host_discard_bytes, .host_flushes, .host_write_bytes]' '[1048576,2,4096]'
	gives '0 trim 0 1048576, 100000 sync 0 0, 200000 sync 0 0, 200000 write 4096 4096, 200000 sync 0 0' \
		<trace
	printf '%s\n' 'FWS 0 0' 'FW 8 8' 'FN 0 0' |
		gives '0 sync 0 0, 0 sync 0 0, 0 write 4096 4096, 0 sync 0 0' \
			--trace-columns op,offset:sectors,length:sectors
}

test_flush_and_fua_flags_of_a_write()
{
	local name=$samples/flush-on-write.blkparse

	run --trace "$name"
	is '.rdssd | [.host_writes, .host_flushes]' '[40,20]'
	# A write with forced unit access waits for the flash, in every pass.
	sed s/FWFS/WS/ "$name" >plain
	run --trace plain
	mv out.json plain.json
	sed s/FWFS/WFS/ "$name" >forced
	run --trace forced --repeat 3
	says '20 written with forced unit access'
	within ".jobs[0].write.clat_ns.percentile[\"60.000000\"] /
		$(jq .jobs[0].write.clat_ns.max plain.json)" 3 1e6
}

test_wrap()
{
	printf '%s\n' '0 0 0 8 1' '0 0 2097160 8 1' '0 0 2097148 8 1' >trace
	refuses 2 'trace:2: offset 1073745920' --trace trace
	says --wrap
	same "$(sim --trace trace --wrap --to-iolog - | awk '/read/ { print $4 }' | xargs)" \
		'0 4096 1073737728'
}

test_repeat()
{
	cp "$samples/first-gap.trace" trace
	run --trace trace --repeat 3
	is '.jobs[0].read | [.total_ios, .io_bytes]' '[9,36864]'
	within '.simulation.time_ns - 12e9' 10e3 1e6
	run --trace - --repeat-for 1m < <(cat trace)
	is '[.jobs[0].read.total_ios, .simulation.time_ns]' '[40,60000000000]'
	run --trace trace --repeat-for 1m --repeat 2
	is .jobs[0].read.total_ios 6
	same "$(requests --repeat-for 7 <trace | cut -d ' ' -f 1 | xargs)" \
		'0 2000000 3000000 4500000 6500000'
	same "$(requests --repeat 2 <"$samples/tencent.csv" | sed -n 9p)" '4000000 read 1048576 4096'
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
	{ cat "$1"; echo "$2"; } >damaged
	refuses 2 "damaged:$(wc -l <damaged): $3" --trace damaged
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

# fio sleeps for at least what it is told to, however busy the machine.
test_fio_waits_after_the_first_request()
{
	head -c 16M /dev/zero >drive.img
	sim --trace "$samples/first-gap.trace" --to-iolog iolog --device drive.img 2>err
	fio --name=replay --read_iolog=iolog --output-format=json >out.json
	within .jobs[0].read.runtime 2900 1e6
}

# iolog VERSION LINE...: write the file "log", for the file f.
iolog()
{
	local stamp=

	(($1 == 2)) || stamp='1 '
	printf '%s\n' "fio version $1 iolog" "${stamp}f add" "${stamp}f open" "${@:2}" >log
}

# replays READS MS OPTION...: the simulator makes so many reads of "log", in that time.
# fio makes as many, and takes no less time than the simulator, but for its own start.
replays()
{
	local options=(--name=a --direct=1 --read_iolog=log "${@:3}")

	run "${options[@]}"
	is .jobs[0].read.total_ios "$1"
	within ".jobs[0].read.runtime - $2" 0 15
	fio --ioengine=null --output-format=json "${options[@]}" | sed -n '/^{/,$p' >out.json
	is .jobs[0].read.total_ios "$1"
	within .jobs[0].read.runtime $(($2 - ${start_ms:-15})) 1e6
}

test_read_iolog_plays_once_and_thinks()
{
	local reads

	mapfile -t reads < <(seq -f '1 f read %.0f 4096' 0 4096 405504)
	iolog 3 "${reads[@]}"
	replays 100 0 --loops=5
	replays 100 0 --time_based --runtime=1
	replays 100 1000 --thinktime=10ms --replay_no_stall=1
	replays 100 100 --thinktime=10ms --thinktime_blocks=10
	# Gaps count from when a request went out, so the time spent thinking is not made up.
	iolog 3 "${reads[@]::10}" '200001 f read 0 4096'
	replays 11 300 --thinktime=10ms
}

test_read_iolog_keeps_fios_times()
{
	local start_ms

	# Before the first request, after the last, and in a second run that was appended.
	iolog 3 '100001 f read 0 4096' 'fio version 3 iolog' '1 f read 0 4096' \
		'50001 f read 0 4096' '150001 f close'
	replays 3 250
	replays 3 125 --replay_time_scale=200
	iolog 3 '0 f read 0 4096' '900000 f read 0 4096' '950000 f read 0 4096'
	replays 3 50
	gives '0 read 0 4096, 900000 read 0 4096, 950000 read 0 4096' <log

	# The waits of version 2 count from when fio was started.
	start_ms=1000
	iolog 2 'f read 0 4096' 'f wait 1000 0' 'f read 0 4096' 'f wait 1000 0' 'f read 0 4096' \
		'f wait 1000 0'
	replays 3 1000 --replay_time_scale=200
	replays 3 0 --replay_no_stall=1
	run --name=a --read_iolog=log --startdelay=400ms
	within .jobs[0].read.runtime 600 601
}

test_read_iolog_refuses_what_it_cannot_follow()
{
	local option

	iolog 2 'f write 0 4096' 'f read 0 4096' 'g add' 'g open' 'g read 0 4096'
	refuses 2 'log has several files' --name=a --read_iolog=log
	run --name=a --read_iolog=log --replay_redirect=/dev/rdssd0 --readonly
	is '.rdssd | [.host_reads, .host_writes]' '[2,0]'
	for option in verify=crc32c end_fsync=1 flow=1 serialize_overlap=1; do
		refuses 2 'is not modelled with read_iolog' --name=a --read_iolog=log \
			--ioengine=libaio --iodepth=2 "--$option"
		says "${option%=*}"
	done
}

# peak_kib PROGRAM ARG...
peak_kib()
{
	python3 -c '
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)' "$@" 2>err || fail "$(<err)"
}

# The requests arrive faster than any drive serves them.
test_memory_does_not_grow_with_the_trace()
{
	local replay=("$RDSSD_SIM" --set capacity=1G prefill=100 --trace-format mqsim --trace -)
	local short long

	short=$(seq -f '%.0f 0 0 8 1' 20000 | peak_kib "${replay[@]}")
	long=$(seq -f '%.0f 0 0 8 1' 200000 | peak_kib "${replay[@]}")
	((long < short + 1024)) || fail "$short KiB grew to $long KiB"
}

# lines COUNT TEXT
lines()
{
	{ yes "$2" || true; } | head -n "$1"
}

# These two take the build for speed.
test_ten_million_lines_in_constant_memory()
{
	local convert=("$top/build/rdssd-sim" --trace - --to-iolog -) short long

	short=$(lines 100000 1,5.5,R,0,512 | peak_kib "${convert[@]}")
	long=$(lines 10000000 1,5.5,R,0,512 | peak_kib "${convert[@]}")
	says '10000000 reads of 5120000000 bytes'
	((long < short + 1024)) || fail "$short KiB grew to $long KiB"
}

test_a_long_trace_is_read_again_to_be_repeated()
{
	local RDSSD_SIM=$top/build/rdssd-sim count=$((1 << 22))

	{ echo '0 0 0 8 0'; lines $count '0 0 0 8 1'; } >trace
	sim --trace - --repeat 2 --to-iolog - <trace 2>err | grep -n write >writes
	same "$(cut -d: -f1 writes | xargs)" "4 $((count + 5))"
	refuses 2 "a pipe of over $count requests cannot be repeated" --trace - --repeat 2 \
		--to-iolog /dev/null < <(cat trace)
}

run_tests
