#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: install-deps.sh GROUP...
#
# Install whichever Debian or Ubuntu packages of the groups are missing.  The
# machine's kernel and boot files are left alone.
#
# Groups: build, guest, lint, plot, fit; NAME, for the list in the file
# scripts/NAME/packages; or all.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/lib.sh"

declare -A groups=(
	[build]="gcc libc6-dev make pkg-config libjson-c-dev libncurses-dev"
	# The stock kernels' headers ask for gcc-12.  Their build tools need
	# libelf, which a virtual name covers across distributions.
	[guest]="gcc-12 libelf1 qemu-system-x86 cpio kmod xz-utils zstd
		 debian-archive-keyring debootstrap
		 fio e2fsprogs xfsprogs util-linux mount fdisk procps jq mdadm sysstat"
	[lint]="git perl shellcheck flake8 mypy sparse"
	[plot]="gnuplot-nox"
	[fit]="python3 python3-numpy python3-scipy"
)
for list in "$top"/scripts/*/packages; do
	[[ ! -f $list ]] || groups[$(basename "${list%/*}")]=$(sed 's/#.*//' "$list")
done

# Every installed package, and every name that one of them provides.
installed_names()
{
	dpkg-query -W -f '${db:Status-Status} ${Package}, ${Provides}\n' |
		sed -n 's/^installed //p' | tr , '\n' | awk 'NF { print $1 }'
}

# Packages such as xfsprogs and kmod rebuild the initramfs when installed.  We
# need none of them at boot, so dpkg gets an update-initramfs that does nothing.
install_packages()
{
	local apt=(env DEBIAN_FRONTEND=noninteractive INITRD=No
		   apt-get -qq -o DPkg::Lock::Timeout=300)

	if ((EUID)); then
		command -v sudo >/dev/null ||
			die "sudo is missing; run this script as root"
		apt=(sudo "${apt[@]}")
	fi

	stubs=$(mktemp -d)
	trap 'rm -rf "$stubs"' EXIT
	ln -s /bin/true "$stubs/update-initramfs"

	"${apt[@]}" update || say "continuing with the package lists at hand"
	"${apt[@]}" -o DPkg::Path="$stubs:/usr/sbin:/usr/bin:/sbin:/bin" \
		install --yes --no-install-recommends --no-remove "$@" >&2
}

case ${1-} in
"")		usage_error "no group given" ;;
-h | --help)	usage; exit ;;
all)		set -- "${!groups[@]}" ;;
esac

wanted=
for group; do
	[[ ${groups[$group]-} ]] || usage_error "unknown group '$group'"
	wanted+=" ${groups[$group]}"
done

if ! command -v dpkg-query >/dev/null; then
	say "not Debian or Ubuntu; install the equivalents of: $(xargs <<<"$wanted")"
	exit 0
fi

mapfile -t missing < <(comm -23 <(xargs -n1 <<<"$wanted" | sort -u) \
				<(installed_names | sort -u))
if ((${#missing[@]})); then
	say "installing ${missing[*]}"
	install_packages "${missing[@]}"
fi
