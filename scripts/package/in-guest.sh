#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: in-guest.sh ROOT PREFIX
#
# The part of test-install.sh that runs in the guest.  It uses only what is
# installed in ROOT.

set -euo pipefail

[[ ${RDSSD_OUT-} ]] || { echo "this runs in a guest; use 'make test-install'" >&2; exit 1; }
for dir in dev proc sys tmp; do
	mount --rbind /$dir "$1/$dir"
done

chroot "$1" env -i PATH="$2/bin:/usr/sbin:/usr/bin:/sbin:/bin" PREFIX="$2" /bin/bash -eux <<-'END'
	cd /tmp
	modprobe rdssd capacity=1G prefill=100 store=none time_scale=20 disturb_scale=2000
	DEVICE=/dev/rdssd0 RANGE=64M RUNTIME=4 \
		rdssdctl record -o run.csv -- fio "$PREFIX/share/rdssd/examples/reread.fio"
	rdssdctl plot run.csv
	grep '^reclaimed_blocks [1-9]' /sys/kernel/debug/rdssd/rdssd0/stats
	modprobe -r rdssd

	# It finds the installed module by itself too.
	test "$(rdssdctl create capacity=64M)" = /dev/rdssd0
	modprobe -r rdssd
END
