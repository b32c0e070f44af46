# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Start-up file of the shell in a guest of "make shell".

PS1='guest:\w\$ '
PATH=$PWD/build:$PATH
[[ ! ${RDSSD_KO-} || -d /sys/module/rdssd ]] || insmod "$RDSSD_KO" capacity=256M
[[ $- == *i* ]] || return 0

# shellcheck source=scripts/ctl/completion.bash
. scripts/ctl/completion.bash
echo "Linux $(uname -r).  Only /out is kept, as $RDSSD_OUT.  Leave with 'exit'."
[[ ! -e /dev/rdssd0 ]] || echo "The drive is /dev/rdssd0; 'rdssdctl --help' shows what to do with it."
