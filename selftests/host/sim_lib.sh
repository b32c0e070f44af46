# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For the simulator's tests.  A test is a function named test_*; run_tests runs
# each in an empty directory, and the first command that fails ends it.

set -uo pipefail
shopt -s inherit_errexit

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
export RDSSD_SIM=${RDSSD_SIM:-$top/build/asan/rdssd-sim}

# Apart from the simulator's own statuses, so that no test takes a crash for a refusal.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:halt_on_error=1

fail()
{
	echo "$*" >&2
	return 1
}

sim()
{
	"$RDSSD_SIM" --exact --set capacity=1G prefill=100 "$@"
}

# job LINE...: write job.fio, with an asynchronous engine unless it says otherwise.
job()
{
	printf '%s\n' '[global]' ioengine=libaio "$@" >job.fio
}

# run ARG...: simulate, leaving the report in out.json and warnings in err.
run()
{
	sim --output-format=json "$@" >out.json 2>err || fail "status $?: $(<err)"
}

same()
{
	[[ $1 == "$2" ]] || fail "got '$1', expected '$2'"
}

# is FILTER VALUE: what jq finds in out.json.
is()
{
	same "$1 = $(jq -c "$1" out.json)" "$1 = $2"
}

# within FILTER LEAST MOST
within()
{
	jq -e "($1) as \$x | \$x >= $2 and \$x <= $3" out.json >/dev/null ||
		fail "$1 is $(jq "$1" out.json), not from $2 to $3"
}

says()
{
	grep -qF -- "$1" err || fail "expected '$1' in: $(<err)"
}

# refuses STATUS TEXT ARG...
refuses()
{
	local status=0

	sim "${@:3}" >out 2>err || status=$?
	((status == $1)) || fail "status $status, not $1, for '$2': $(<err)"
	says "$2"
}

run_tests()
{
	local tests name scratch number=0 failed=0 status

	mapfile -t tests < <(compgen -A function test_)
	echo 'KTAP version 1'
	if [[ ! -x $RDSSD_SIM ]]; then
		echo "1..0 # SKIP $RDSSD_SIM is not built"
		return 4
	fi
	echo "1..${#tests[@]}"
	scratch=$(mktemp -d)
	for name in "${tests[@]}"; do
		mkdir "$scratch/$name"
		# Not in a condition, where bash would ignore set -e.
		(set -e; cd "$scratch/$name"; "$name") 2>&1 | sed 's/^/# /'
		status=$?
		((!status)) || { failed=1; printf 'not '; }
		echo "ok $((++number)) ${name#test_}"
	done
	rm -rf "$scratch"
	return $failed
}
