#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The tests of blktests' block group that take a device, from the built copy in
# $RDSSD_SUITE.  Those that need what the drive is not, such as a PCI device,
# are named and not counted.  Two allow fio 15 s to start and stop, which is too
# little on an emulated debug kernel.
#
# Kernels: 6.12

. "$(dirname "$0")/../lib.sh"

results=${RDSSD_OUT:-$PWD}/blktests

run_block_group()
(
	cd "$RDSSD_SUITE" || exit
	printf '%s\n' "TEST_DEVS=($dev)" TIMEOUT=20 >/tmp/blktests.config
	./check --config=/tmp/blktests.config --device-only --output="$results" block
)

field()
{
	sed -n "s/^$1\t//p" "$2"
}

check_machine
[[ -x ${RDSSD_SUITE-}/check ]] || skip_all "RDSSD_SUITE names no copy of blktests"
load capacity=128M poll_queues=1 disturb_scale=1000 "${SMALL_FLASH[@]}" || exit $KSFT_FAIL

echo "KTAP version 1"
run_block_group 2>&1 | sed 's/^/# /'
number=0 status=0
for record in "$results"/rdssd0/block/[0-9][0-9][0-9]; do
	verdict=ok
	case $(field status "$record") in
	"not run")	continue ;;
	pass)		;;
	*)		verdict="not ok" status=$KSFT_FAIL ;;
	esac
	echo "$verdict $((++number)) block/${record##*/} $(field description "$record")"
done
echo "1..$number"
invariants_hold
unload && exit $status
