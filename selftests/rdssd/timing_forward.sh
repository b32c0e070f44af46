#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# rdssdctl fast-forward.  full/forward.sh has the comparison at full length.
#
# Subject: tools

. "$(dirname "$0")/ctl_lib.sh"
. "$(dirname "$0")/forward_lib.sh"

# On this drive, seconds of reading bring retries.
readonly QUICK=(profile=ssd-l capacity=1G prefill=100 store=none disturb_scale=20000)

test_a_rate_holds_in_the_drives_own_time()
{
	create "${QUICK[@]}" time_scale=20
	run_fio --rw=randread --bs=64k --size=64M --rate_iops=200 --time_based --runtime=7 &
	eventually has_read $((2 * M))
	exits 1 "as it was: it has seen too few requests" ctl fast-forward --watch 200ms --by 8s
	equal retries "$(counter read_retries)" 0
	query fast-forward --by 8s 2>log
	wait $!
	answered pace=rate order=random size_bytes=65536
	within "bytes read" "${got[host_read_bytes]}" $((31680 * 64 * K)) $((32320 * 64 * K))
	counted read_retries
	equal time_scale "$(<"$sys/time_scale")" 20
}

test_the_drives_of_an_array_are_aged_together()
{
	local first

	create "${QUICK[@]}" time_scale=20
	first=$dev
	create "${QUICK[@]}" time_scale=20
	dmsetup create --noudevsync both --table "0 65536 striped 2 128 $first 0 $dev 0"
	dmsetup mknodes
	fio --name=a --filename=/dev/mapper/both --direct=1 --ioengine=libaio --rw=read --bs=64k \
		--size=8M --time_based --runtime=3 >/dev/null &
	eventually has_read "$M"
	exits 2 "must be under the capacity" ctl fast-forward /dev/mapper/both --by 1s --stands-for 2G
	ctl fast-forward /dev/mapper/both --json --by 1s --stands-for 64M --save-load load.fio \
		--stats-log log.csv >report 2>log
	wait $!
	dmsetup remove --noudevsync both
	equal "the drives' parts" "$(jq -c 'map([.modelled_bytes, .load[0].pace])' report)" \
		'[[33554432,"waits"],[33554432,"waits"]]'
	grep -qx filesize=32m "load.fio.${first##*/}"
	grep -q ^1.000000, "log.csv.${dev##*/}"
	counted read_retries
	invariants_hold
}

test_a_job_or_a_trace_gives_the_load()
{
	create "${QUICK[@]}" time_scale=20 timing=off
	printf '%s\n' '[a]' direct=1 rw=randread size=4M rate_iops=100 runtime=1 >job.fio
	query fast-forward --job job.fio --by 1m 2>log
	within "bytes read" "${got[host_read_bytes]}" $((5990 * 4 * K)) $((6010 * 4 * K))
	[[ -v got[reads] && ! -v got[writes] ]] || fail "the basis is not that of reads alone"
	ctl fast-forward --job job.fio --by 1s 2>log | grep '^basis  *reads [a-z]*; small reads'
	printf '%s\n' "0 0 0 8 1" "1000000000 0 8 8 0" "2000000000 0 16 8 1" >trace.txt
	query fast-forward --trace trace.txt --by 1m 2>log
	answered host_write_bytes=$((20 * 4 * K))
	equal "the drive's writes" "$(counter host_writes)" 20
	equal timing "$(<"$sys/timing")" off

	echo colour=red >>job.fio
	exits 2 "job.fio:7" ctl fast-forward --job job.fio --by 1m
	exits 2 "no time to watch in" ctl fast-forward --by 1m
	exits 2 "give --by" ctl fast-forward
	exits 2 "unknown unit" ctl fast-forward --by 1y
	exits 2 "give one of" ctl fast-forward --by 1m --watch 1s --job job.fio
}

test_an_interrupt_changes_nothing()
{
	local before

	create "${QUICK[@]}"
	before=$(cat "$debug"/{stats,ranges})
	printf '%s\n' '[a]' direct=1 rw=randwrite >job.fio
	"$RDSSDCTL" fast-forward --job job.fio --by 100d 2>log &
	eventually grep -q fast-forwarding log
	kill -INT $!
	! wait $! || fail "it succeeded"
	grep -q "interrupted; the drive is as it was" log
	equal "the drive" "$(cat "$debug"/{stats,ranges})" "$before"
}

test_a_reader_ends_where_the_simulator_does()
{
	local expected job=(rw=read bs=1M iodepth=32)

	# By then the bandwidth has fallen to its first plateau.
	expected=$(simulate 32M 6000 "${job[@]}")
	within "the bandwidth that is left" "${expected%%$'\n'*}" 1 $((5000 * M))
	# shellcheck disable=SC2086
	forwards_to $expected 32M 4 6000 "${job[@]}"
}

need_exact_time
need "$RDSSD_SIM"
run_tests
