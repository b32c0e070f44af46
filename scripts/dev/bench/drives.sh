# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What the parts share that load modules.  They write only to drives that they
# have made.  Each takes the names of rows, and prints "ROW ours|peer VALUE" for
# each of $ROUNDS rounds.

set -euo pipefail
shopt -s inherit_errexit
# shellcheck source=selftests/rdssd/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../../selftests/rdssd/lib.sh"

readonly NULL_CONFIG=/sys/kernel/config/nullb
readonly NULL_DEV=/dev/rdssd_bench_null EMPTY_DEV=/dev/rdssd_bench_empty
made_nulls=()
# The part of each drive that holds data and is used.
readonly RANGE=256M
# Short turns spread the machine's changes of speed over both sides.
readonly TURNS=10

# fill DEVICE: with fio's random bytes.
fill()
{
	put "/sys/block/${1##*/}/queue/scheduler" none
	fio_on "$1" --rw=write --bs=1M --size=$RANGE --iodepth=4 --end_fsync=1
}

# add_rdssd SETTING...
add_rdssd()
{
	load logical_block_size=4096 "$@"
	guard
	fill "$dev"
}

# make_null DEVICE SETTING...: a null_blk with rdssd's queues.
make_null()
{
	local config=$NULL_CONFIG/${1##*/} setting

	[[ -d /sys/module/null_blk ]] || { modprobe null_blk nr_devices=0 && loaded_null=1; }
	mountpoint -q /sys/kernel/config || mount -t configfs configfs /sys/kernel/config
	[[ ! -e $1 ]] || fail "$1 exists already"
	mkdir "$config"
	made_nulls+=("$config")
	for setting in size=1024 blocksize=4096 submit_queues="$(nproc)" hw_queue_depth=256 \
		max_sectors=2048 "${@:2}" power=1; do
		put "$config/${setting%=*}" "${setting#*=}"
	done
	settle
	[[ -b $1 ]] || fail "null_blk made no $1"
	fill "$1"
}

# add_null [DELAY-NS]: RAM-backed.  Without a delay it completes in the submitter's
# context, which is its fastest way.
add_null()
{
	make_null $NULL_DEV memory_backed=1 irqmode=$(($# ? 2 : 0)) completion_nsec="${1-0}"
}

# One that moves no data.
add_empty()
{
	make_null $EMPTY_DEV irqmode=0
}

remove_drives()
{
	((!${#made_nulls[@]})) || rmdir "${made_nulls[@]}"
	made_nulls=()
	[[ ! -d $TRACING ]] || rmdir $TRACING
	[[ ! -d /sys/module/rdssd ]] || unload
}

# race ROW UNIT FIO-OPTION... -- SIDE=DEVICE...: one run of fio, with a turn of
# 200 ms at depth 32 for each word.  A round is the mean of $TURNS of a
# side's turns.  A side called "warm" is not reported.
race()
{
	local row=$1 unit=$2 job=() turn

	shift 2
	while [[ $1 != -- ]]; do
		job+=("$1")
		shift
	done
	for turn in "${@:2}"; do
		job+=(--name="${turn%=*}" --filename="${turn#*=}" --stonewall)
	done
	fio --minimal --thread --ioengine=libaio --direct=1 --iodepth=32 --size=$RANGE \
		--norandommap --time_based --runtime=200ms "${job[@]}" |
		awk -F ';' -v row="$row" -v unit="$unit" -v turns=$TURNS '$3 != "warm" {
			sum[$3] += unit == "MB/s" ? ($7 + $48) * 1.024e-3 : $8 + $49
			if (++taken[$3] % turns == 0) {
				print row, $3, unit == "ns" ? 1e9 * turns / sum[$3] : sum[$3] / turns
				sum[$3] = 0
			}
		}'
}

# busy_and_reads DEVICE: the ns that the CPUs have been busy, interrupts included, and its reads.
busy_and_reads()
{
	awk '/^now at/ { now = $3 } /\.idle_sleeptime/ { busy += now - $3 }
	     END { printf "%.0f %d\n", busy, $1 }' /proc/timer_list "/sys/block/${1##*/}/stat"
}

# has_read DEVICE COUNT
has_read()
{
	local reads

	read -r reads _ <"/sys/block/${1##*/}/stat"
	((reads > $2))
}

# cpu_per_read DEVICE FIO-OPTION...: the CPUs' ns for a random read, fio's share included.
cpu_per_read()
{
	local before after job

	read -ra before < <(busy_and_reads "$1")
	fio_on "$@" --rw=randread --norandommap --thread --time_based --runtime=1 &
	job=$!
	eventually has_read "$1" $((before[1] + 1000))
	read -ra before < <(busy_and_reads "$1")
	sleep 0.5
	read -ra after < <(busy_and_reads "$1")
	kill -0 $job || fail "fio ended before the second sample"
	wait $job
	echo $(((after[0] - before[0]) / (after[1] - before[1])))
}

finish()
{
	remove_drives
	[[ ! ${loaded_null-} ]] || rmmod null_blk
	rm -rf "$scratch"
}

# measure_rows ROW...: each by the function row_NAME.
measure_rows()
{
	local row

	((EUID == 0)) || fail "this needs root"
	[[ ! -d /sys/module/rdssd ]] || fail "rdssd is loaded, and its drives may hold data"
	scratch=$(mktemp -d)
	trap finish EXIT
	cd "$scratch"
	for row; do
		"row_${row//-/_}"
		remove_drives
	done
}
