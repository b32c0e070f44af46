#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# An application sees the times that the model computes.

. "$(dirname "$0")/lib.sh"

# On PREEMPT_RT, a timer has to wake a thread first.
THREAD_NS=0
[[ $(uname -v) != *PREEMPT_RT* ]] || THREAD_NS=4000

# depth_one SCALE FIO-OPTION...: fio's completion latency against the model's.
depth_one()
{
	local scale=$1 model seen whole

	put "$sys/time_scale" "$scale"
	put "$sys/reset_stats" 1
	start_trace request
	run_fio --bs=4k --size=1G --number_ios=500 --iodepth=1 "${@:2}"
	stop_trace

	model=$(($(modelled_ns) * scale))
	seen=$(result read.clat_ns.mean)
	whole=$(result read.lat_ns.mean)
	echo "${*:2} at time_scale $scale: model $model ns, fio $seen ns, with submission $whole ns"
	within "completion latency above the model's" $((seen - model)) -10000 $((10000 + THREAD_NS))
	# The submitting system call costs any device another 5 us here.
	within "whole latency above the model's" $((whole - model)) 0 $((16000 + THREAD_NS))
	equal "early requests" "$(count_traced request \
		"f[\"elapsed_ns\"] < $scale * f[\"latency_ns\"]")" 0
	equal late_completions "$(counter late_completions)" 0
}

test_depth_one_latency_is_the_models()
{
	load capacity=2G prefill=100 store=none poll_queues=1
	depth_one 1 --rw=randread
	depth_one 7 --rw=randread
	depth_one 1 --rw=randread --ioengine=io_uring --hipri
	[[ $(new_log) != *"too slow"* ]]
}

# saturate WHAT MBPS SETTING...: sequential reads reach MBPS, the limit that WHAT sets.
saturate()
{
	local scale=8 seen

	load capacity=2G prefill=100 store=none time_scale=$scale "${@:3}"
	run_fio --rw=read --bs=1M --size=256M --iodepth=32
	seen=$(($(result read.bw_bytes) * scale / 1000))
	echo "bound by $1: $2 MB/s allowed, $((seen / 1000)) MB/s seen at time_scale $scale"
	within "kB/s" "$seen" $(($2 * 970)) $(($2 * 1001))
	unload
}

test_saturated_bandwidth_is_the_geometrys()
{
	saturate "the link" 3000 link_mbps=3000
	saturate "two channels" 1600 channels=2 dies_per_channel=4 channel_mbps=800
	# A die senses four pages of 16,384 bytes in 100 us, while the last four leave.
	saturate "four dies" $((4 * 4 * 16384 / 100)) channels=4 dies_per_channel=1 planes=4 \
		bits_per_cell=1 sense_setup_ns=0 sense_ns=100000 cache_read=on
}

test_timing_off_completes_at_once()
{
	load capacity=2G prefill=100 store=none time_scale=100 timing=off
	run_fio --rw=randread --bs=4k --number_ios=500 --iodepth=1
	within "latency in ns" "$(result read.lat_ns.mean)" 1 15000
	within nand_page_reads "$(counter nand_page_reads)" 500
}

test_a_native_drive_loads_at_once()
{
	local before elapsed_ms taken

	# Guest time races ahead while insmod starts from the host's files, so time
	# its system call alone.
	cp "$RDSSD_KO" rdssd.ko
	start_trace
	put $TRACING/events/syscalls/sys_enter_finit_module/enable 1
	put $TRACING/events/syscalls/sys_exit_finit_module/enable 1

	before=$(memory_kib MemFree)
	RDSSD_KO=rdssd.ko load capacity=native prefill=90
	taken=$((before - $(memory_kib MemFree)))
	elapsed_ms=$(awk 'match($0, /[0-9.]+: sys_finit_module/) { at[n++] = substr($0, RSTART) + 0 }
			  END { if (n == 2) printf "%.0f\n", 1000 * (at[1] - at[0]) }' $TRACING/trace)

	echo "$(blockdev --getsize64 "$dev") bytes: loaded in $elapsed_ms ms, took $taken KiB," \
		"ram_used $(($(<$CONTROL/ram_used) / K)) KiB"
	within size "$(blockdev --getsize64 "$dev")" $((400 * G))
	within milliseconds "$elapsed_ms" 0 1999
	within "KiB taken" $taken $((-8 * K)) $((128 * K - 1))
	within ram_used "$(<$CONTROL/ram_used)" 1 $((128 * M - 1))

	put "$sys/reset_stats" 1
	read_at $((200 * G)) $M | cmp -n $M - /dev/zero
	equal nand_page_reads "$(counter nand_page_reads)" 64
}

need_exact_time
run_tests
