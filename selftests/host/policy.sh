#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Policies as their authors meet them, and what Documentation/policies.rst says of them.

RDSSD_SIM=${RDSSD_SIM:-$(realpath "$(dirname "$0")/../../build/rdssd-sim")}
. "$(dirname "$0")/sim_lib.sh"

export DEVICE=none
manual=$top/Documentation/policies.rst model=drivers/block/rdssd/model
zipf=$top/scripts/examples/zipf-reads.fio
native=(capacity=native prefill=90 page_type_percent=100)

example()
{
	sed -n '/^    \/\/ SPDX/,/^    };/{s/^    //; p; /^};/q}' "$manual"
}

flat()
{
	jq '.rdssd + .simulation'
}

list_with()
{
	awk -f "$top/scripts/list-policies.awk" "$top"/include/rdssd/{settings,counter}_rows.h \
		"$top/$model"/policy/*.c "$@"
}

# The manual's example; and the same with a call that sees each read, in a file saved on Windows.
test_a_policy_is_one_new_file()
{
	local RDSSD_SIM=$PWD/build/rdssd-sim writers=$top/scripts/examples/two-writers.fio gc
	local small=(pages_per_block=24 spare_percent=20)

	(cd "$top" && cp -a --parents Makefile scripts include drivers build/{host,include} "$OLDPWD")
	example >$model/policy/split.c
	example | sed 's/split/nosy/g; s/^const/static void see(struct rdssd_model *m,\
		const struct rdssd_request *req) { rdssd_policy_count(m, nosy_small_bytes, 1); }\n&/
		s/.streams = 1/.read = see/' | sed 's/$/\r/' >$model/policy/nosy.c
	MAKEFLAGS='' make build/rdssd-sim >out 2>&1 || fail "$(<out)"
	! grep warning out || fail "it does not build cleanly"

	run --set "${small[@]}" "$writers"
	is .rdssd.split_small_bytes 0
	gc=$(jq .rdssd.gc_write_bytes out.json)
	run --set "${small[@]}" reclaim_policy=split split_below=16K --save-state state "$writers"
	is .rdssd.split_small_bytes "$(jq '.jobs[0].write.io_bytes' out.json)"
	is .rdssd.misplaced_bytes 0
	within .rdssd.gc_write_bytes 0 $((gc / 2))
	job '[a]' rw=write bs=32k size=1m
	run --load-state state job.fio
	is .simulation.settings.split_below '"16384"'
	refuses 2 "split_below: bad value" --set split_below=2G job.fio

	sed 's/^runtime=.*/runtime=60/' "$writers" >long.fio
	"$RDSSD_SIM" --skip --set capacity=1G prefill=100 "${small[@]}" reclaim_policy=split \
		--output-format=json long.fio >out.json
	within .simulation.skipped_ns 10e9 60e9
	within '.rdssd.split_small_bytes / .jobs[0].write.io_bytes' 0.99 1.01
	within .rdssd.gc_write_bytes 0 $((gc / 2))

	job '[a]' rw=write bs=4k size=1m
	run --set reclaim_policy=split job.fio
	is .rdssd.misplaced_bytes 1048576
	says misplaced_bytes

	job '[a]' bs=1m iodepth=8 time_based runtime=2
	"$RDSSD_SIM" --set prefill=90 reclaim_policy=nosy --output-format=json job.fio >out.json 2>err
	says "needs --exact"
	is '.rdssd.nosy_small_bytes - .rdssd.host_reads' 0

	rm $model/policy/nosy.c
	MAKEFLAGS='' make build/include/rdssd-policies.h >out
	! grep nosy build/include/rdssd-policies.h || fail "a removed policy is still listed"
}

test_mistakes_in_a_policy_are_named()
{
	local edit message

	while IFS='|' read -r edit message; do
		example | sed "$edit" >mine.c
		ends_with list_with 1 "$message" mine.c
	done <<-'END'
		s/split_below/below/|mine.c:4: error: below must begin with split_
		s/"split"/"Cocktail"/|there is a policy called cocktail already
		s/"split"/"baseline"/|there is a policy called baseline already
		s/"split"/"my split"/|a policy's name has letters
		s/split_below/gc_share/; s/split/gc/g|there is a setting called gc_share already
		s/split_small/gc_write/; s/split/gc/g|there is a counter called gc_write_bytes already
		s/^const/static const/|without static
		/\.name/d|no policy with a .name
	END
}

test_a_setting_or_policy_that_can_do_nothing_is_warned_of()
{
	job '[a]' size=1m
	run --set hot_spread_early_percent=9 reclaim_policy=cocktail job.fio
	says "hot_spread_early_percent does nothing unless reclaim_policy is hot-spread"
	run --set reclaim_policy=page-type job.fio
	says "set page_type_percent"
	run --set page_type_hot_percent=9 page_type_percent=100 reclaim_policy=page-type job.fio
	! grep page.type err || fail "a needless warning"
}

# bound ARG...: no policy has fewer writes than the oracle without more retries.
bound()
{
	local policy

	for policy in $(sim --list-settings | awk -F '\t' '$1 == "reclaim_policy" { print $4 }' |
			tr -d ,); do
		run --set "${native[@]}" reclaim_policy="$policy" "$@"
		flat <out.json >"$policy.run"
	done
	jq -s '(.[] | select(.settings.reclaim_policy == "oracle")) as $oracle |
	       def moved: .reclaim_write_bytes + .promote_write_bytes;
	       { policies: length, idle: map(select(moved == 0)) | length,
		 failed: map(.rescued_reads + .uncorrectable_reads) | add,
		 better: map(select(.read_retries <= $oracle.read_retries and
				    (.reclaim_write_bytes < $oracle.reclaim_write_bytes or
				     moved < ($oracle | moved))) | .settings.reclaim_policy) }' \
		./*.run >out.json
	is . '{"policies":9,"idle":0,"failed":0,"better":[]}'
}

test_the_oracle_bounds_sequential_and_uniform_loads()
{
	job '[a]' bs=1m iodepth=32 size=1056m loops=6
	bound --set disturb_scale=50 job.fio
	job '[a]' bs=1m iodepth=32 size=64m loops=128
	bound --set disturb_scale=50 job.fio
	job '[a]' rw=randread bs=4k iodepth=32 size=256m io_size=512m
	bound --set disturb_scale=100 job.fio
}

test_the_oracle_bounds_one_page_and_a_trace()
{
	job '[a]' bs=4k size=4k offset=60m loops=40000
	bound --set disturb_scale=10 job.fio
	# Ticks, host, disk, operation, offset and size: skewed reads, and a write in ten.
	awk 'BEGIN {
		for (i = 1; i <= 40000; i++) {
			x = (x * 75 + 74) % 65537
			printf "%d,web,0,%s,%d,%d,0\n", i * 5000, i % 10 ? "Read" : "Write",
			       int((x / 65537) ^ (i % 10 ? 6 : 1) * 30000) * 16384, 4096 * (1 + x % 8)
		}
	}' >trace.csv
	bound --set disturb_scale=100 --trace trace.csv
}

test_the_oracle_bounds_zipf_and_the_savings_are_the_manuals()
{
	local policy bytes erases rows=0

	bound --set disturb_scale=50 "$zipf"
	while read -r policy bytes erases _; do
		jq -s 'def saving(f): 100 - 100 * (.[1] | f) / (.[0] | f);
		       { bytes: saving(.reclaim_write_bytes + .promote_write_bytes),
			 erases: saving(.erased_blocks) }' baseline.run "$policy.run" >out.json
		within .bytes $((bytes - 1)) $((bytes + 1))
		within .erases $((erases - 1)) $((erases + 1))
		rows=$((rows + 1))
	done < <(tr -d '`' <"$manual" | grep -E '^[-a-z]+( +[0-9]+%){4}' | tr -d %)
	same $rows 4
}

test_the_baselines_act_the_same_with_skipping_and_the_oracle_gets_none()
{
	local policy mode

	job '[a]' bs=1m iodepth=32 size=256m time_based runtime=25
	for policy in page-type cocktail hot-spread; do
		for mode in --exact --skip; do
			"$RDSSD_SIM" $mode --set "${native[@]}" disturb_scale=5 reclaim_policy=$policy \
				--output-format=json job.fio | flat
		done | jq -s . >out.json
		within '.[1].skipped_ns' 2e9 25e9
		within '.[1].reclaim_write_bytes / .[0].reclaim_write_bytes' 0.97 1.03
		within '.[1].host_read_bytes / .[0].host_read_bytes' 0.97 1.03
		within '.[1].read_retries / .[0].read_retries' 0.97 1.03
	done
	job '[a]' bs=1m iodepth=32 size=256m time_based runtime=2
	"$RDSSD_SIM" --set prefill=90 reclaim_policy=oracle --output-format=json job.fio >out.json 2>err
	is .simulation.skipped_ns 0
	says "needs --exact"
}

run_tests
