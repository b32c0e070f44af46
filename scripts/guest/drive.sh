#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: drive.sh [--mount DIR] [SETTING=VALUE...]
#
# Make a drive with these settings, and mount it on DIR, or /mnt, with a new ext4 that has
# no work left to do in the background.  In a guest this loads the module; elsewhere that
# must be loaded.  The drive has its native capacity by default, and so the spare and GC of
# the real one.  The file system takes only what fits into RAM, and is the same each time.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"

readonly ID=72647373-6400-4000-8000-000000000000
mount=/mnt

load_module()
{
	local setting

	[[ ${RDSSD_OUT-} ]] || die "the module is not loaded; for a guest, use 'make shell'"
	# The kernel would only warn of a misspelt setting.
	for setting; do
		modinfo --field parm "$RDSSD_KO" | cut -d: -f1 | grep -xF -- "${setting%%=*}" >/dev/null ||
			die "there is no setting '${setting%%=*}'"
	done
	insmod "$RDSSD_KO" "$@" 2>/dev/null ||
		die "no drive: $(dmesg | sed -n 's/ (pid [0-9]*)$//; s/^.*\] rdssd: //p')"
	dmesg --level warn | sed -n 's/ (pid [0-9]*)$//; s/^.*\] rdssd: rdssd0: /warning: /p' >&2
	echo /dev/rdssd0
}

read_options mount= "$@"
make=(load_module)
[[ ! -d /sys/module/rdssd ]] || make=("$top/build/rdssdctl" create)
# The file system is small, so the warning that a full drive would not fit is beside the point.
device=$({ "${make[@]}" capacity=native "${operands[@]}" 2>&1 >&3 |
	   sed '/full drives would take/d' >&2; } 3>&1)

drive=/sys/block/${device##*/}/rdssd
whole=$(($(<"$drive/../size") / 2048))
text="$device is $(<"$drive/profile"), of $whole MiB"
if [[ $(<"$drive/store") == none ]]; then
	echo "$text; with store=none it can hold no file system." >&2
	exit
fi
# The maps need RAM too.  ram_limit varies a little from boot to boot, which the rounding hides.
mib=$((($(</sys/kernel/rdssd/ram_limit) * 15 / 16 >> 26) * 64))
((mib && mib < whole)) || mib=$whole
mkfs.ext4 -q -b 4096 -m 0 -U $ID -E nodiscard,lazy_itable_init=0,lazy_journal_init=0,hash_seed=$ID \
	"$device" ${mib}M
mount -o noatime "$device" "$mount"
echo "$text, with an ext4 of $mib MiB on $mount." >&2
