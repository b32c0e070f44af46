#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# rdssd-compare with real guests, and fast-forward against really running an application.
#
# Kernels: host

. "$(dirname "$0")/../lib.sh"

top=$(realpath "$(dirname "$0")/../../..")

# Nothing here touches this machine's kernel.
check_machine() { :; }
set_up() { :; }
clean_up() { :; }

COMPARE=("$top/build/rdssd-compare" --profiles ssd-l --after 1d --stands-for 5G
	 --setup 'head -c 32M /dev/urandom >model')
READER=(dd if=model of=/dev/null bs=16M iflag=direct)

compare()
{
	"${COMPARE[@]}" "$@"
}

# plain [OPTION...]: what others are held against. It is made once, and then only resumed.
plain()
{
	(cd "$scratch" && compare "$@" -o plain -- "${READER[@]}")
}

test_a_killed_comparison_ends_as_a_whole_one_does()
{
	plain
	! plain --max-loss 20% || fail "ssd-l has not declined"
	timeout 5 "${COMPARE[@]}" -o 'the other' -- "${READER[@]}" || true
	compare -o 'the other' -- "${READER[@]}"
	cmp "$scratch/plain/results.csv" 'the other/results.csv'
}

test_another_machine_gives_the_same_figures()
{
	mkdir home
	ln -s "$top/selftests/host/far-ssh" ssh
	plain
	RDSSD_CACHE=$(dirname "$("$top/scripts/um/kernel.sh")") FAR_HOME=$PWD/home \
		compare --sshlogin "2/$PWD/ssh far.invalid" -o there -- "${READER[@]}"
	cmp "$scratch/plain/results.csv" there/results.csv
	equal "the files left there" "$(find home -name '.rdssd-*')" ""
}

test_another_cache_gives_the_same_figures()
{
	local cache

	plain
	cache=$(dirname "$("$top/scripts/um/kernel.sh")")
	mkdir -p a/deeper/cache
	ln -s "$cache"/*/ a/deeper/cache
	TERM=another RDSSD_CACHE=$PWD/a/deeper/cache compare -o moved -- "${READER[@]}"
	cmp "$scratch/plain/results.csv" moved/results.csv
}

# The guest stands for a machine with the module loaded.
test_a_loaded_module_gives_like_figures_and_keeps_no_drive()
{
	local loss='.[] | select(.profile == "ssd-l" and .figure == "loss_percent") | .value'

	plain
	"$top/scripts/guest/run.sh" --virtual-time --out . --script "${COMPARE[*]@Q} --native \
		-o /out/native -- ${READER[*]@Q} && ls /dev/rdssd* >/out/drives"
	equal "the drives" "$(<drives)" /dev/rdssd0
	jq -es "map($loss) | length == 2 and (first - last | fabs) < 5" \
		{"$scratch/plain",native}/results.json
}

test_a_new_scale_model_is_not_faster_for_being_small()
{
	compare --stands-for 100G -o small -- \
		fio --name=r --filename=model --rw=randread --direct=1 --number_ios=1000
	jq -e 'map(select(.profile == "ssd-l (control)" and .figure == "p99_us") | .value) |
	       (first / last - 1 | fabs) < 0.1' small/results.json
	# fio sleeps for most of each run, and the check of the forecast has to allow for that.
	! grep 'that was forecast' small/index.html || fail "a right forecast was doubted"
}

test_a_command_without_figures_is_named()
{
	fails_with "the page cache served it" compare -o cached -- cksum model
	fails_with "the command failed with status 1: cat: none" compare -o failed -- cat none
	fails_with "timed out" compare -o slow --timeout 20 -- sh -c 'while :; do :; done'
}

# truth APPLICATION PROFILE
truth()
{
	"$top/scripts/dev/applications/run.sh" truth "$@" >report
	jq -r '"really \(.really), forwarded \(.forwarded);",
	       "forecast \(.forecast_read_mbps) MB/s, measured \(.measured_read_mbps)"' report
	jq -e '(.forwarded / .really - 1 | fabs) <= 0.1 and
	       (.forecast_read_mbps / .measured_read_mbps - 1 | fabs) <= 0.15' report
}

"$top/scripts/install-deps.sh" um applications
run_tests "truth "{select,tpcb,readrandom,readwhilewriting,stream}" ssd-"{e,l}
