# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For the simulator's tests.

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=selftests/rdssd/ktap_lib.sh
. "$top/selftests/rdssd/ktap_lib.sh"
export RDSSD_SIM=${RDSSD_SIM:-$top/build/asan/rdssd-sim}
need "$RDSSD_SIM"

# Apart from the simulator's own statuses, so that no test takes a crash for a refusal.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:halt_on_error=1

sim()
{
	"$RDSSD_SIM" --exact --set capacity=1G prefill=100 "$@"
}

# The guests' copy: to install fio would bring in a hook of the initramfs.
fio()
{
	"$("$top/scripts/guest/fetch.sh" programs)/usr/bin/fio" "$@"
}

# pick VARIABLE CHOICE...: bash's own random numbers differ between its versions.
pick()
{
	seed=$(((seed * 1103515245 + 12345) % 2 ** 31))
	printf -v "$1" %s "${@:2 + seed / 65536 % ($# - 1):1}"
}

# job LINE...: write job.fio, for the drive and an asynchronous engine unless it says otherwise.
job()
{
	printf '%s\n' '[global]' ioengine=libaio direct=1 filename=drive.img "$@" >job.fio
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

# ends_with COMMAND STATUS TEXT ARG...
ends_with()
{
	local status=0

	"$1" "${@:4}" >out 2>err || status=$?
	((status == $2)) || fail "status $status, not $2, for '${*:4}': $(<err)"
	says "$3"
}

refuses()
{
	ends_with sim "$@"
}
