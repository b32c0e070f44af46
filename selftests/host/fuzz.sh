#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Each fuzzer runs its corpus, which has every input that ever broke it, and then
# a fixed number of seeded mutations.  With $RDSSD_FUZZ_SECONDS it runs that long
# from a new seed instead, and keeps what it learns in build/fuzz/corpus/.

set -uo pipefail
cd "$(dirname "$0")/../.." || exit

declare -A runs=([settings]=10000 [jobfile]=20000 [trace]=20000 [model]=600)

out=${RDSSD_OUT:-build/fuzz}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fuzz()
{
	local name=$1 learned=$scratch/$1 extent=(-seed=1 -runs="${runs[$1]}")

	if [[ ${RDSSD_FUZZ_SECONDS-} ]]; then
		learned=build/fuzz/corpus/$name
		extent=(-max_total_time="$RDSSD_FUZZ_SECONDS")
	fi
	mkdir -p "$learned"
	"build/fuzz/${name}_fuzz" "${extent[@]}" -max_len=2048 -timeout=60 -reload=0 \
		-artifact_prefix="$out/$name-" "$learned" "selftests/fuzz/corpus/$name"
}

corpora=(selftests/fuzz/corpus/*)
number=0 status=0
echo "KTAP version 1"
echo "1..${#corpora[@]}"
for name in "${corpora[@]##*/}"; do
	if fuzz "$name" &>"$scratch/log"; then
		grep -a DONE "$scratch/log" | sed 's/^#/# /'
		echo "ok $((++number)) $name"
	else
		grep -av '^#[0-9]' "$scratch/log" | sed 's/^/# /'
		echo "not ok $((++number)) $name"
		status=1
	fi
done
exit $status
