#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# With fio on a file of 1 GiB, "--watch 20s --by 30000s" ends where the simulator does.
# That runs on the host, for speed, and this script then calls itself in a guest.
#
# Kernels: host

. "$(dirname "$0")/../forward_lib.sh"

if (($#)); then
	. "$(dirname "$0")/../ctl_lib.sh"
	run_tests "forwards_to $*"
	exit
fi

. "$(dirname "$0")/../ktap_lib.sh"

against_simulator()
{
	local expected

	expected=$(simulate 1G 30000 "$@")
	# shellcheck disable=SC2086
	"${script%/*}/../../../scripts/guest/run.sh" --virtual-time --memory 3G --timeout 1000 \
		--out "$PWD" "$script" $expected 1G 20 30000 "$@"
}

# stands_for reads|writes: a scale model ends a day as the real size does.
stands_for()
{
	"${script%/*}/../../../build/host-tests/forward_test" "$1" | sed 's/^/# /'
	((!PIPESTATUS[0]))
}

need "$RDSSD_SIM"
run_tests "stands_for "{reads,writes} "against_simulator rw=read bs=1M iodepth=32" \
	"against_simulator rw=randread bs=4k iodepth=32 random_distribution=zipf:1.1" \
	"against_simulator rw=randrw bs=4k iodepth=8 rwmixread=95"
