#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: run.sh truth|DURATION APPLICATION PROFILE [OPTION...]
#
# Run select, tpcb (pgbench), readrandom, readwhilewriting (db_bench) or stream (fio) on
# the virtual clock, with no data kept in SLC, and fast-forward with the OPTIONs.  Print that
# report as JSON, with these beside it:
#
#   truth     "really" and "forwarded": the application's own rate after it has run for a
#             minute, and after a fast-forward of that length from the same state.  The
#             drive is slowed to save the host's time, and disturbed quickly.
#   DURATION  "host_seconds", which the fast-forward by so long took

set -euo pipefail
. "$(dirname "$0")/../../lib.sh"

readonly MINUTE=60
readonly DB=(db_bench --db=db --num=150000 --value_size=1000 --compression_type=none --seed=1
	     --cache_size=1000000 --use_direct_reads)
declare -rA TIME_SCALE=([select]=40 [tpcb]=2 [readrandom]=4 [readwhilewriting]=4 [stream]=20)
declare -rA THREADS=([readrandom]=4 [readwhilewriting]=1)
# The reads of each of 32 blocks in that minute: enough for ssd-l to decline, and ssd-e to reclaim.
declare -rA BLOCK_READS=([ssd-l]=40000000 [ssd-e]=800000)
# The seconds over which a rate is taken, and options that only "truth" gives db_bench.
measured=4 small_tree=()

postgres()
{
	"$top/scripts/guest/confine.sh" --user nobody "${@:2}" "$top/scripts/examples/postgres.sh" "$1" \
		${bench:+"${bench[@]}"}
}

load()
{
	case $1 in
	select | tpcb)	postgres load ;;
	read*)		"${DB[@]}" --benchmarks=fillseq,compact ;;
	stream)		head -c 200M /dev/urandom >weights ;;
	esac
}

# Each leaves a line in /tmp/rate for each second, which ends with what it did in that.
start()
{
	local bench=''

	case $1 in
	select | tpcb)
		postgres serve --memory 128M -- &>/dev/null &
		bench=(--client=8 --time=100000 --progress=1 "--builtin=$1")
		postgres bench --memory 128M -- 2>&1 |
			mawk -W interactive '/^progress/ { print $4 }' >/tmp/rate
		;;
	read*)
		"${DB[@]}" --use_existing_db --benchmarks="$1" --duration=100000 "${small_tree[@]}" \
			--threads="${THREADS[$1]}" --benchmark_write_rate_limit=2097152 \
			--report_interval_seconds=1 --report_file=/tmp/rate &>/dev/null
		;;
	stream)
		fio --name=weights --filename=weights --bs=1M --iodepth=32 --ioengine=libaio \
			--direct=1 --time_based --runtime=1d --minimal --status-interval=1 |
			mawk -W interactive -F ';' '{ print $6 - kib; kib = $6 }' >/tmp/rate
		;;
	esac
}

rate()
{
	sleep $((measured + 1))
	tail -n "$measured" /tmp/rate | awk -F , '{ sum += $NF } END { print sum / NR }'
}

page_reads()
{
	awk '$1 == "nand_page_reads" { print $2 }' /sys/kernel/debug/rdssd/rdssd0/stats
}

truth()
{
	local state=/sys/kernel/debug/rdssd/rdssd0/state scale=${TIME_SCALE[$1]} reads new really

	reads=$(page_reads) new=$(rate)
	reads=$((($(page_reads) - reads) * MINUTE / (measured + 1)))
	rdssdctl set disturb_scale=$((32 * BLOCK_READS[$2] / reads + 1))
	cat $state >/tmp/state
	sleep $MINUTE
	really=$(rate)
	# The old state lacks a tree's new files.  But as it has replaced all, each minute is alike.
	[[ $1 == readwhilewriting ]] || cat /tmp/state >$state
	# A watch takes about a second of that minute.
	rdssdctl fast-forward --json --by $(((MINUTE - 1) * 1000 / scale))ms "${@:3}" >/tmp/report
	jq ". + { new: $new, really: $really, forwarded: $(rate) }" /tmp/report
}

timed()
{
	local clock=/sys/module/pace/parameters/host_ns start

	# The application has warmed up on the slowed drive, which took less of the host's time.
	rdssdctl set time_scale=1
	sleep 0.05
	start=$(<$clock)
	rdssdctl fast-forward --json --by "$@" >/tmp/report
	jq ".host_seconds = $(($(<$clock) - start)) / 1e9" /tmp/report
}

[[ $# -ge 3 && ${TIME_SCALE[$2]-} ]] || usage_error "expected a mode, an application and a profile"
# Data has to lie on ordinary flash.  For a day, that is done without folding each write.
no_slc=slc_keep=0
[[ $1 == truth ]] || no_slc+=" slc_buffer=0"
[[ ${RDSSD_OUT-} ]] ||
	exec "$top/scripts/guest/run.sh" --virtual-time --memory 3G --timeout 1500 \
		--out "$top/build/out/$2-$3" --drive "profile=$3 $no_slc" "$(realpath "$0")" "$@"
PATH=$top/build:$PATH
# By default a tree compacts every two minutes, so a minute could not show its rate.
[[ $1$2 != truthreadwhilewriting ]] ||
	measured=16 small_tree=(--write_buffer_size=4194304 --target_file_size_base=8388608
				--max_bytes_for_level_base=33554432)
chmod 777 /mnt
cd /mnt
load "$2" &>/tmp/log || die "$(</tmp/log)"
cd /
umount /mnt
sleep 60
mount -o noatime /dev/rdssd0 /mnt
cd /mnt
rdssdctl set "time_scale=${TIME_SCALE[$2]}"
start "$2" &
until [[ $(wc -l </tmp/rate) -gt 1 ]]; do sleep 0.1; done 2>/dev/null
[[ $1 == truth ]] || { timed "$1" "${@:4}"; exit; }
truth "${@:2}"
