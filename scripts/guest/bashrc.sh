# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Start-up file of the shell in an interactive guest.

PS1='guest:\w\$ '

echo "Linux $(uname -r).  Only $RDSSD_OUT is kept.  Leave with 'exit'."
if [[ ${RDSSD_KO-} ]] && insmod "$RDSSD_KO"; then
	echo "The drive is /dev/rdssd0; its settings are in /sys/block/rdssd0/rdssd/."
fi
