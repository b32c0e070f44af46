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
readonly JUDGE=(--benign 20 --stretch 150)
# As when the neighbour has searched enough data to fill it.
readonly FULL_CACHE=voltage_cache=0

bursts_on_d()
{
	isolation_cures profile=ssd-d burst "${JUDGE[@]}" --windows 180 \
		--prepare-scale 8000 --run-scale 2000
}

weak_spots_on_l()
{
	isolation_cures profile=ssd-l weak "${JUDGE[@]}" --windows 150 --prepare-scale 100000
}

bursts_on_g()
{
	isolation_cures profile=ssd-g burst "${JUDGE[@]}" --windows 180 \
		--prepare-scale 1000 --run-scale 250
}

weak_spots_on_g()
{
	isolation_cures "profile=ssd-g $FULL_CACHE" weak "${JUDGE[@]}" --windows 150 \
		--prepare-scale 20000
}

both_on_g()
{
	isolation_cures "profile=ssd-g $FULL_CACHE" combined "${JUDGE[@]}" --windows 180 \
		--prepare-scale 2000 --run-scale 500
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
run_tests "$@"
