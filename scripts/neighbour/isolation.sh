#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: isolation.sh [CASE...]
#
# In a guest with exact time ("make neighbour"), check with two real cgroups that
# the victim's worst three seconds keep 90% with isolation, and not without.
#
# An emulated CPU cannot read for hours.  So disturb_scale hastens the wear, the
# neighbour prepares one chunk, and the run is just long enough for its drop.

. "$(dirname "$0")/../../selftests/rdssd/neighbour_lib.sh"

readonly CASES=(bursts_on_d weak_spots_on_l bursts_on_g weak_spots_on_g both_on_g)
# As when the neighbour has searched enough data to fill it.
readonly FULL_CACHE=voltage_cache=0

# cure SETTINGS PATTERN WINDOWS PREPARE-SCALE RUN-SCALE
cure()
{
	isolation_cures "$1" "$2" --benign 20 --stretch 150 --windows "$3" --prepare-scale "$4" \
		--run-scale "$5"
}

isolates()
{
	case $1 in
	bursts_on_d)		cure profile=ssd-d burst 180 8000 2000 ;;
	weak_spots_on_l)	cure profile=ssd-l weak 150 100000 1 ;;
	bursts_on_g)		cure profile=ssd-g burst 180 1000 250 ;;
	weak_spots_on_g)	cure "profile=ssd-g $FULL_CACHE" weak 150 20000 1 ;;
	both_on_g)		cure "profile=ssd-g $FULL_CACHE" combined 180 2000 500 ;;
	esac
}

for name; do
	if [[ " ${CASES[*]} " != *" $name "* ]]; then
		echo "${0##*/}: there is no case '$name'; there are ${CASES[*]}" >&2
		exit 2
	fi
done
need_exact_time
need "$NEIGHBOUR"
(($#)) || set -- "${CASES[@]}"
run_tests "${@/#/isolates }"
