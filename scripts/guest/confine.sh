#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: confine.sh [--memory SIZE] [--user NAME] -- COMMAND...
#
# As root, run COMMAND as another user, and with so much memory, its page cache
# included.  An application whose data is larger than that has to read the drive.
# All commands that are given --memory share one cgroup, and so one limit.  A guest
# knows the user nobody, and makes any other.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"

readonly GROUP=/sys/fs/cgroup/rdssd
memory='' user=''

read_options 'memory= user=' "$@"
((${#operands[@]})) || usage_error "no command given"
if [[ $memory ]]; then
	echo +memory +io >${GROUP%/*}/cgroup.subtree_control || die "there is no memory controller"
	mkdir -p $GROUP
	echo "$memory" 2>/dev/null >$GROUP/memory.max ||
		usage_error "--memory is '$memory'; it must be like 128M"
	echo $$ >$GROUP/cgroup.procs
fi
[[ $user ]] || exec -- "${operands[@]}"
[[ ! ${RDSSD_OUT-} ]] || id "$user" &>/dev/null || echo "$user:x:1000:65534::/tmp:" >>/etc/passwd
HOME=/tmp exec setpriv --reuid "$user" --regid "$(id -g "$user")" --clear-groups -- "${operands[@]}"
