#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Each fuzzer runs its corpus, which has every input that ever broke it, and then
# a fixed number of seeded mutations.  With $RDSSD_FUZZ_SECONDS it runs that long
# from a new seed instead, and keeps what it learns in build/fuzz/corpus/.

cd "$(dirname "$0")/../.." || exit
. selftests/rdssd/ktap_lib.sh

declare -A runs=([nvme]=10000 [settings]=10000 [jobfile]=20000 [trace]=20000
	[model]=600 [state]=1500)
declare -A longest=([state]=32768)
top=$PWD out=$(realpath -m "${RDSSD_TEST_OUT:-build/fuzz}")

fuzz()
{
	local learned=learned extent=(-seed=1 -runs="${runs[$1]}")

	if [[ ${RDSSD_FUZZ_SECONDS-} ]]; then
		learned=$top/build/fuzz/corpus/$1
		extent=(-max_total_time="$RDSSD_FUZZ_SECONDS")
	fi
	mkdir -p "$learned"
	"$top/build/fuzz/$1_fuzz" "${extent[@]}" -max_len="${longest[$1]-2048}" -timeout=60 -reload=0 \
		-artifact_prefix="$out/$1-" "$learned" "$top/selftests/fuzz/corpus/$1" &>log ||
		fail "$(grep -av '^#[0-9]' log)"
	grep -a DONE log
}

corpora=(selftests/fuzz/corpus/*)
run_tests "${corpora[@]/*\//fuzz }"
