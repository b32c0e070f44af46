#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# A drive that starts in the steady state of random writes: what its maps take, and
# whether the module and the simulator agree on a reader beside a writer.
# $RDSSD_SIM names the simulator, and $RDSSD_MIX_SECONDS is how long the mix lasts.
#
# Kernels: 6.12

# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

RDSSD_SIM=$(realpath -m "${RDSSD_SIM:-$(dirname "$0")/../../../build/rdssd-sim}")

readonly CAPACITY=$((24 * G)) TIME_SCALE=16 MIX_SECONDS=${RDSSD_MIX_SECONDS:-3}
readonly DRIVE=(profile=980pro-1t "capacity=$CAPACITY" prefill=100 prefill_pattern=random store=none)

# Each direction of the map takes four bytes for 4 KiB.
readonly MAP_BYTES=$((2 * CAPACITY / K))

the_maps_count_against_ram_limit()
{
	local before used

	load ram_limit=$MAP_BYTES capacity=16M store=none
	before=$(<$CONTROL/ram_used)
	refused "Cannot allocate memory" "out of memory.*ram_limit" add_drive "${DRIVE[@]}"
	equal drives "$(echo /sys/block/rdssd*)" /sys/block/rdssd0
	equal "ram_used after the refusal" "$(<$CONTROL/ram_used)" "$before"

	put $CONTROL/ram_limit $((2 * MAP_BYTES))
	add_drive id=1 "${DRIVE[@]}"
	used=$(($(<$CONTROL/ram_used) - before))
	within "the drive's part of ram_used" $used $MAP_BYTES $((3 * MAP_BYTES / 2))
	within ram_promised "$(<$CONTROL/ram_promised)" $used $((before + 3 * used / 2))
	remove_drive 1
	equal "ram_used without the drive" "$(<$CONTROL/ram_used)" "$before"
}

# The first job uses up the room that GC has in hand, in few requests.
write_job()
{
	cat >job.fio <<-END
		[global]
		filename=$dev
		ioengine=libaio
		direct=1
		thread
		norandommap
		group_reporting
		[start]
		rw=randwrite
		bs=1M
		io_size=1G
		[global]
		bs=4k
		time_based
		runtime=$((MIX_SECONDS * TIME_SCALE))
		[writer]
		stonewall
		rw=randwrite
		iodepth=128
		[reader]
		rw=randread
	END
}

# mix REPORT PATH: a number of the last group of jobs.
mix()
{
	sed '/"jobname" *: "start"/,/"jobname"/{/[][{}]/!d}' "$1" >mix.json
	json_number mix.json "jobs.$2"
}

# agree PATH PERMILLE
agree()
{
	local module simulator

	module=$(mix fio.json "$1")
	simulator=$(mix sim.json "$1")
	echo "$1: module $module, simulator $simulator, at most $2 in 1000 apart"
	within "the simulator's $1" "$simulator" 1000
	within "$1" "$module" $((simulator * (1000 - $2) / 1000)) $((simulator * (1000 + $2) / 1000))
}

# The two draw different addresses, and a few reads wait far longer than the rest.  So their
# means may differ by 3%, or by three standard errors, which is more in a mix of under 16 s.
reader_permille()
{
	awk -v mean="$(mix sim.json read.lat_ns.mean)" -v reads="$(mix sim.json read.total_ios)" \
		-v deviation="$(mix sim.json read.lat_ns.stddev)" 'BEGIN {
			chance = 3000 * deviation / mean * sqrt(2 / reads)
			printf "%d", (chance > 30 ? chance : 30)
		}'
}

the_mix_agrees()
{
	load "${DRIVE[@]}" time_scale=$TIME_SCALE
	write_job
	guard
	fio --output-format=json --output=fio.json job.fio
	"$RDSSD_SIM" --set "${DRIVE[*]} time_scale=$TIME_SCALE" --exact --output-format=json \
		--output sim.json job.fio 2>sim.log || fail "$(<sim.log)"

	within gc_write_bytes "$(counter gc_write_bytes)" "$(counter host_write_bytes)"
	invariants_hold
	agree write.iops 30
	agree read.lat_ns.mean "$(reader_permille)"
}

need_exact_time
[[ -x $RDSSD_SIM ]] || skip_all "no simulator at $RDSSD_SIM; run 'make tools', or set RDSSD_SIM"
run_tests the_maps_count_against_ram_limit the_mix_agrees
