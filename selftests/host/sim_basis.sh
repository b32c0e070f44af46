#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What a report says that it rests on.

. "$(dirname "$0")/sim_lib.sh"

# rests_on TEXT SETTING...
rests_on()
{
	run --set "${@:2}" job.fio
	is .basis.text "\"$1\""
}

test_only_what_mattered_is_named()
{
	job '[a]' bs=1m size=4m
	rests_on 'reads assumed' profile=generic
	rests_on 'reads fitted; retention assumed' profile=ssd-l retention_days=30
	rests_on 'reads fitted; wear fitted' profile=ssd-l lifetime_used=50
	rests_on 'reads fitted; wear assumed' profile=ssd-l fit=2 lifetime_used=50
	rests_on 'reads fitted; wear assumed' profile=ssd-e lifetime_used=50
	rests_on 'reads fitted; disturbance fitted' profile=ssd-l disturb_scale=10000
	rests_on 'reads fitted; disturbance assumed' profile=980pro-1t disturb_scale=10000
	sim --profile ssd-l job.fio | grep -x 'Basis: reads fitted.'

	job '[a]' rw=randread size=64m io_size=1m
	rests_on 'reads fitted; small reads assumed' profile=ssd-l
	rests_on 'reads fitted; small reads fitted' profile=980pro-1t
	job '[a]' size=1m
	rests_on 'reads fitted; small reads assumed' profile=980pro-1t
}

test_a_flush_and_fua_are_both_commits()
{
	local how

	job '[a]' rw=write size=64k
	rests_on 'writes assumed' profile=ssd-l
	for how in fsync=1 sync=1; do
		job '[a]' rw=write size=64k $how
		rests_on 'writes assumed; commits assumed' profile=ssd-l
		rests_on 'writes fitted; commits fitted' profile=980pro-1t
	done
	is .basis.behaviours '{"writes":"fitted","commits":"fitted"}'
}

test_settings_borrow_and_override()
{
	local drive=(profile=ssd-l disturb_scale=10000)

	job '[a]' bs=1m size=4m
	rests_on 'reads fitted; disturbance borrowed' "${drive[@]}" disturbance=ssd-k
	rests_on 'reads fitted; disturbance overridden' "${drive[@]}" disturbance=ssd-k patrol_share=9
	rests_on 'reads overridden; disturbance fitted' "${drive[@]}" sense_ns=5000
	# Neither the profile's own value, nor a setting of writes, nor a remedy changes the basis.
	rests_on 'reads fitted; disturbance fitted' "${drive[@]}" channels=4 gc_share=9 retry_scheme=pr2

	run --set "${drive[@]}" sense_ns=5000 --save-state saved job.fio
	"$RDSSD_SIM" --load-state saved job.fio | grep -x 'Basis: reads overridden; disturbance fitted.'
}

# In 30,000 s at 3,039 MB/s, each of the 48 blocks of ssd-l's stripe is read 116 million times.
test_a_run_says_how_far_it_went_beyond_the_measurements()
{
	job '[a]' bs=768k size=768k loops=100
	run --set profile=ssd-l disturb_scale=1000000 read_ahead=0 job.fio
	is .basis.beyond '{}'
	job '[a]' bs=768k size=768k loops=348
	run --set profile=ssd-l disturb_scale=1000000 read_ahead=0 job.fio
	within '.basis.beyond."reads of a block"' 2.9 3.1

	job '[a]' bs=1m size=1m
	rests_on 'reads fitted; wear fitted; wear 1.5 times the most measured' \
		profile=ssd-l lifetime_used=120
	rests_on 'reads fitted; retention fitted; age of data 2.0 times the most measured' \
		profile=retry-study retention_days=730
}

test_every_profile_but_generic_has_a_row()
{
	local name

	job '[a]' bs=1m size=1m
	for name in ssd-{a..o} retry-study 980pro-1t 7450max-800g; do
		rests_on 'reads fitted' "profile=$name"
	done
}

run_tests
