#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Skipping ahead agrees with --exact within 1%.

# The exact runs are too long for the build with sanitizers.
RDSSD_SIM=$(realpath "$(dirname "$0")/../../build/rdssd-sim")
. "$(dirname "$0")/sim_lib.sh"

# agrees SETTINGS FILTER...
agrees()
{
	local run=("$RDSSD_SIM" --set prefill=90 "$1" --output-format=json) filter

	"${run[@]}" --exact job.fio >exact.json
	"${run[@]}" job.fio >out.json
	within '.simulation | .skipped_ns / .time_ns' 0.4 1
	for filter in '.jobs[0].read.io_bytes' "${@:2}"; do
		within "($filter) / $(jq "$filter" exact.json)" 0.99 1.01
	done
}

reader()
{
	job time_based '[reader]' offset=200g "$@"
}

test_sequential_through_reclaims()
{
	reader rw=read bs=1m iodepth=32 size=1g runtime=105
	agrees profile=generic .rdssd.reclaimed_blocks '.jobs[0].read.lat_ns.mean'
}

test_sequential_through_patrols_and_decline()
{
	reader rw=read bs=1m iodepth=32 size=1g runtime=150
	agrees 'profile=ssd-l disturb_scale=50 patrol_senses=20' .rdssd.patrols
	within ".rdssd.read_retries / $(jq .rdssd.read_retries exact.json)" 0.98 1.02
}

test_sequential_through_migration()
{
	reader rw=read bs=1m iodepth=32 size=256m runtime=150
	agrees 'profile=ssd-c disturb_scale=10' .rdssd.promote_write_bytes
}

test_sequential_over_many_stripes()
{
	reader rw=read bs=1m iodepth=32 size=5g runtime=120
	agrees 'profile=ssd-g disturb_scale=40 patrol_senses=20 voltage_cache=4G' .rdssd.patrols
}

test_random_through_reclaims()
{
	reader rw=randread bs=4k iodepth=64 numjobs=2 group_reporting size=1g runtime=70
	agrees 'profile=ssd-e disturb_scale=5' .rdssd.reclaimed_blocks '.jobs[0].read.lat_ns.mean'
}

test_reader_beside_a_writer()
{
	reader rw=read bs=1m iodepth=32 size=1g runtime=40 \
		'[writer]' rw=write bs=1m iodepth=1 offset=10g size=100g runtime=40 rate=200m
	agrees profile=ssd-l '.jobs[1].write.io_bytes' .rdssd.nand_write_bytes
}

run_tests
