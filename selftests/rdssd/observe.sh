#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Counters, histograms, tracepoints and the log tell what the drive did.

. "$(dirname "$0")/lib.sh"

# The number of samples in a histogram.
samples()
{
	awk 'NR > 1 { sum += $3 } END { print sum + 0 }' "$debug/$1"
}

test_counters_count_and_reset()
{
	local name

	load capacity=64M
	put "$sys/reset_stats" 1
	random_file data $((8 * M))
	write_at 0 data conv=fsync
	read_at 0 $((10 * M)) >/dev/null

	equal host_write_bytes "$(counter host_write_bytes)" $((8 * M))
	equal host_read_bytes "$(counter host_read_bytes)" $((10 * M))
	equal unmapped_read_bytes "$(counter unmapped_read_bytes)" $((2 * M))
	equal nand_page_reads "$(counter nand_page_reads)" $((8 * M / (16 * K)))
	equal "read latencies" "$(samples read_latency)" "$(counter host_reads)"
	equal "write latencies" "$(samples write_latency)" "$(counter host_writes)"
	within "lateness samples" "$(samples lateness)" 18

	put "$sys/reset_stats" 1
	equal "counters that are not 0" "$(awk '$2' "$debug/stats")" ""
	for name in read_latency write_latency retry_steps lateness; do
		equal "samples in $name" "$(samples $name)" 0
	done
}

test_blocks_and_dies_are_all_listed()
{
	load capacity=64M prefill=100 "${SMALL_FLASH[@]}"
	read_at 0 $((6 * M)) >/dev/null

	equal dies "$(<"$sys/total_dies")" 4
	equal "dies that worked" "$(awk 'NR > 1 && $5 > 0' "$debug/dies" | wc -l)" 4
	equal "blocks in order" "$(awk '$1 == NR - 2 && NF == 12' "$debug/blocks" | wc -l)" \
		"$(<"$sys/total_blocks")"
	equal "reads of blocks" "$(block_reads)" "$(counter nand_page_reads)"
}

test_tracepoints_agree_with_the_counters()
{
	load capacity=48M prefill=100 spare_percent=7 disturb_scale=4000 time_scale=2 \
		"${SMALL_FLASH[@]}"
	put "$sys/reset_stats" 1
	start_trace request retry reclaim gc
	run_fio --rw=read --bs=256k --size=6M --loops=8 --iodepth=8
	run_fio --rw=randrw --bs=64k --io_size=40M --iodepth=8
	# With timing off, an idle drive stands still.
	put "$sys/timing" off
	stop_trace

	equal "reads traced" "$(count_traced request 'f["op"] == "read"')" "$(counter host_reads)"
	equal "retry steps traced" "$(traced retry '{ n += f["steps"] } END { print n }')" \
		"$(counter read_retries)"
	within reclaims "$(count_traced reclaim 'f["cause"] == "reclaim" && f["moved_bytes"]')" 1
	within collections "$(count_traced gc 'f["cause"] == "gc" && f["moved_bytes"]')" 1

	equal "early requests" "$(count_traced request \
		'f["elapsed_ns"] < 2 * f["latency_ns"] || f["late_ns"] < 0')" 0
	equal "splits that do not add up" "$(count_traced request 'f["queue_ns"] < 0 ||
		f["queue_ns"] + f["flash_ns"] + f["retry_ns"] + f["internal_ns"] != \
		f["latency_ns"]')" 0
	within "requests that retried" "$(count_traced request 'f["retry_ns"] > 0')" 1
	within "requests behind internal work" "$(count_traced request 'f["internal_ns"] > 0')" 1
}

test_a_request_names_its_cgroup()
{
	local id

	load capacity=64M
	start_trace request
	id=$(read_in_cgroup $M $((4 * K)))
	read_at $((2 * M)) $((4 * K)) >/dev/null
	stop_trace
	equal "the group's requests" "$(traced request "f[\"tenant\"] == $id { print f[\"offset\"] }")" $M
}

# No machine copies a megabyte in the time that this link takes.
test_a_slow_host_is_told_of_time_scale_once()
{
	load capacity=64M link_mbps=1000000 firmware_ns=0
	run_fio --rw=read --bs=1M --io_size=1100M
	counted late_completions
	equal "lines about time_scale" "$(new_log | grep -c 'rdssd0: .*too slow.*time_scale')" 1
}

run_tests
