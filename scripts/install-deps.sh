#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: install-deps.sh [--list] GROUP...
#
# Install whichever Debian or Ubuntu packages of the groups are missing, or with
# --list only name them all.
#
# Groups: build, headers, guest, lint, plot, json, fit; NAME, for the list in the
# file scripts/[dev/]NAME/packages; or all of these.  None of their packages touches
# the initramfs or the boot loader: guest/fetch.sh unpacks such packages instead.

set -euo pipefail
. "$(dirname "$0")/lib.sh"

# A package with a question mark is for the releases that have it.
declare -A groups=(
	[build]="gcc libc6-dev make python3 libblkid-dev libjson-c-dev libncurses-dev"
	# To unpack kernels.  debootstrap knows a Debian mirror, even on Ubuntu.
	[headers]="debootstrap xz-utils zstd"
	[lint]="git perl shellcheck flake8 mypy sparse"
	[plot]="gnuplot-nox python3-numpy"
	[json]="jq"
	# For the tools that come with fio.
	[fio]="python3-six"
	[fit]="python3 python3-numpy python3-scipy"
)
groups[guest]="${groups[headers]} qemu-system-x86 cpio mount"
for list in "$top"/scripts/{,dev/}*/packages; do
	[[ ! -f $list ]] || groups[$(basename "${list%/*}")]=$(sed 's/#.*//' "$list")
done

# Every installed package, and every name that one of them provides.
installed_names()
{
	dpkg-query -W -f '${db:Status-Status} ${Package}, ${Provides}\n' |
		sed -n 's/^installed //p' | tr , '\n' | awk 'NF { print $1 }'
}

missing_packages()
{
	local name

	comm -23 <(xargs -n1 <<<"${wanted//\?/}" | sort -u) <(installed_names | sort -u) |
		while read -r name; do
			[[ $wanted != *"$name?"* || $(apt-cache show "$name" 2>/dev/null) ]] || continue
			echo "$name"
		done
}

apt_get()
{
	local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)

	if ((EUID)); then
		command -v sudo >/dev/null ||
			die "sudo is missing; run this script as root"
		apt=(sudo "${apt[@]}")
	fi
	"${apt[@]}" "$@" >&2
}

list=
read_options list "$@"
((${#operands[@]})) || usage_error "no group given"
[[ ${operands[0]} != all ]] || operands=("${!groups[@]}")

wanted=
for group in "${operands[@]}"; do
	[[ ${groups[$group]-} ]] || usage_error "unknown group '$group'"
	wanted+=" ${groups[$group]}"
done

if ((list)); then
	xargs -n1 <<<"${wanted//\?/}" | sort -u
elif ! command -v dpkg-query >/dev/null; then
	say "not Debian or Ubuntu; install the equivalents of: $(xargs <<<"${wanted//\?/}")"
elif [[ $(missing_packages) ]]; then
	apt_get update || say "continuing with the package lists at hand"
	mapfile -t missing < <(missing_packages)
	say "installing ${missing[*]}"
	apt_get install --yes --no-install-recommends --no-remove "${missing[@]}"
fi
