#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: drive.sh [SETTING=VALUE...]
#
# For run.sh, in a guest: load the module with these settings, and mount its drive
# on /mnt, with a new ext4 that has no work left to do in the background.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"

[[ ${RDSSD_OUT-} ]] || die "this runs in a guest; use 'make shell'"
# The kernel would only warn of a misspelt setting.
for setting; do
	modinfo --field parm "$RDSSD_KO" | cut -d: -f1 | grep -xF -- "${setting%%=*}" >/dev/null ||
		die "there is no setting '${setting%%=*}'"
done
insmod "$RDSSD_KO" "$@" 2>/dev/null ||
	die "no drive: $(dmesg | sed -n 's/ (pid [0-9]*)$//; s/^.*\] rdssd: //p')"
dmesg --level warn | sed -n 's/ (pid [0-9]*)$//; s/^.*\] rdssd: rdssd0: /warning: /p' >&2

drive=/sys/block/rdssd0/rdssd
text="/dev/rdssd0 is $(<$drive/profile), of $(($(<$drive/../size) / 2048)) MiB"
if [[ $(<$drive/store) == none ]]; then
	echo "$text; with store=none it can hold no file system." >&2
	exit
fi
mkfs.ext4 -q -b 4096 -m 0 -E nodiscard,lazy_itable_init=0,lazy_journal_init=0 /dev/rdssd0
mount -o noatime /dev/rdssd0 /mnt
echo "$text, with ext4 on /mnt." >&2
