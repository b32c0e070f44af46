# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Start-up file of the shell in an interactive guest.

PS1='guest:\w\$ '
PATH=$PWD/build:$PATH
# shellcheck source=scripts/ctl/completion.bash
. scripts/ctl/completion.bash

echo "Linux $(uname -r).  Only $RDSSD_OUT is kept.  Leave with 'exit'."
if [[ ${RDSSD_KO-} ]] && insmod "$RDSSD_KO" capacity=256M; then
	echo "The drive is /dev/rdssd0; 'rdssdctl --help' shows what to do with it."
fi
