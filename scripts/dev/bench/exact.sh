#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The rows that need a guest's exact time, in which an instruction takes 1 ns.

# shellcheck source=scripts/dev/bench/drives.sh
. "$(dirname "$0")/drives.sh"

readonly NULL_DELAY_NS=60000

# sample_us ROW SIDE NANOSECONDS
sample_us()
{
	echo "$1 $2 $3e-3"
}

# one_by_one DEVICE SEED
one_by_one()
{
	fio_on "$1" --rw=randread --bs=4k --size=$RANGE --number_ios=500 --randseed="$2" --thread
}

# Tracing takes time, so the same reads are made twice: once to learn the model's times.
row_latency()
{
	local round

	add_rdssd capacity=1G
	add_null $NULL_DELAY_NS
	for ((round = 1; round <= ROUNDS; round++)); do
		start_trace request
		one_by_one "$dev" $round
		stop_trace
		one_by_one "$dev" $round
		sample_us latency ours $(($(result read.lat_ns.mean) - $(modelled_ns)))
		one_by_one $NULL_DEV $round
		sample_us latency peer $(($(result read.lat_ns.mean) - NULL_DELAY_NS))
	done
}

# All rounds go into one sample, as a median would hide an early read.
row_early()
{
	local depth early=0

	load capacity=1G prefill=100 store=none poll_queues=1
	for depth in 1 32; do
		start_trace request
		run_fio --rw=randread --bs=4k --number_ios=2000 --iodepth=$depth --thread
		run_fio --rw=randread --bs=4k --number_ios=500 --iodepth=$depth --thread \
			--ioengine=io_uring --hipri
		stop_trace
		within "traced reads" "$(count_traced request)" 2500
		early=$((early + $(count_traced request 'f["elapsed_ns"] < f["latency_ns"]')))
	done
	echo "early ours $early"
}

# mixed FIO-OPTION...: 4 KiB requests, of which 30% are writes.
mixed()
{
	run_fio --rw=randrw --rwmixread=70 --bs=4k --norandommap --iodepth=32 --thread "$@"
}

# The top of the bucket that holds the 99.9th percentile.
lateness_p999()
{
	awk 'NR > 1 { top[NR] = $2; seen[NR] = total += $3 }
	     END { for (i = 2; 100 * seen[i] < 99.9 * total; i++); print top[i] }' "$debug/lateness"
}

# scatter BYTES SEED: use up free space, in no time.
scatter()
{
	put "$sys/timing" off
	run_fio --rw=randwrite --bs=256k --io_size="$1" --randseed="$2" --norandommap --iodepth=8 \
		--zero_buffers --thread
	put "$sys/timing" on
}

gc_runs()
{
	put "$sys/reset_stats" 1
	sleep 0.05
	(($(counter gc_write_bytes)))
}

# Blocks have their real size here, so that the steps of GC and reclaim do too.
# The load is 70% of what the drive can take during GC.  Reclaim then saturates it.
row_lateness()
{
	local round rate seed=0

	load capacity=8G prefill=100 store=none time_scale=4
	scatter 4G 0
	mixed --number_ios=10000
	rate=$(($(result read.iops) * 70 / 100)),$(($(result write.iops) * 70 / 100))
	echo "lateness: offering $rate reads and writes a second" >&2
	for ((round = 1; round <= ROUNDS; round++)); do
		until gc_runs; do
			((++seed < 100)) || fail "GC does not start"
			scatter 300M $seed
		done
		put "$sys/reset_stats" 1
		mixed --number_ios=15000 --rate_iops=$rate --randseed=$round
		counted gc_write_bytes
		# Reclaim has nothing to do in a range that GC is emptying.
		until (($(counter reclaim_write_bytes))); do
			((++seed < 100)) || fail "reclaim does not start"
			put "$sys/reclaim" "$((seed % 8))G 1M" &
			mixed --number_ios=4000 --rate_iops=$rate --randseed=$seed
		done
		sample_us lateness ours "$(lateness_p999)"
		put "$sys/timing" off
		wait
	done
}

row_idle()
{
	add_rdssd capacity=1G
	watch_wakeups
	sleep 1
	echo "idle ours $(wakeups_in 100)"
}

# cost CAPACITY DEPTH: the drive is slow enough that the whole depth waits in the model.
cost()
{
	load capacity="$1" prefill=100 store=none queue_depth=512 time_scale=50
	guard
	cpu_per_read "$dev" --bs=4k --iodepth="$2"
	unload
}

# tenfold ROW CAPACITY DEPTH: against 48 GiB at depth 32.
tenfold()
{
	local round ns

	for ((round = 1; round <= ROUNDS; round++)); do
		ns=$(cost "$2" "$3")
		echo "$1 ours $ns"
		ns=$(cost 48G 32)
		echo "$1 peer $ns"
	done
}

row_module_capacity()
{
	tenfold module-capacity 480G 32
}

row_module_depth()
{
	tenfold module-depth 48G 320
}

[[ ${RDSSD_ICOUNT-} ]] || fail "this runs only in the guest of 'make bench'"
preload_fio
measure_rows "$@"
