#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: build-module.sh KDIR OUTPUT [KBUILD-ARGUMENT...]
#
# Build the module against the kernel headers in KDIR and copy it to OUTPUT.
#
# Before 6.13, kbuild can only put objects beside their sources.  So each kernel
# gets a tree of links to the sources, build/kernel-RELEASE/, and builds there.
# $RDSSD_BUILD replaces build/.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"

sources=("$top"/{Kbuild,drivers,include})

# Changes whenever a build could give another result.  Comparing it is far
# quicker than letting kbuild find that there is nothing to do.
fingerprint()
{
	echo "$@"
	find "${sources[@]}" "$top/scripts" "$kdir/Module.symvers" \
		-type f -printf '%p %s %T@\n'
}

link_sources()
{
	if [[ $(readlink "$tree/.kdir") != "$kdir" ]]; then
		rm -rf "$tree"
		mkdir -p "$tree"
		ln -s "$kdir" "$tree/.kdir"
		ln -s "$top/scripts" "$tree/scripts"
	fi
	find "$tree" -xtype l -delete
	cp -rsf "${sources[@]}" "$tree"
}

(($# >= 2)) || usage_error "expected KDIR and OUTPUT"
[[ -e $1/include/generated/utsrelease.h && -e $1/Module.symvers ]] ||
	die "no kernel headers in $1.
Install your kernel's (on Debian or Ubuntu: linux-headers-$(uname -r)), or name
others with 'make KDIR=DIR'.  'make demo' and 'make shell' need none."
kdir=$(realpath "$1")
output=$2
shift 2

[[ $top$kdir != *[[:space:]:]* ]] ||
	die "kbuild cannot work under a path with a space or a colon: $top, $kdir"
tree=$(realpath -m "${RDSSD_BUILD:-$top/build}")/kernel-$(kernel_release "$kdir")

# Headers that fetch.sh unpacked bring their compiler.
[[ ! -d $kdir/.compiler ]] || PATH=$kdir/.compiler/usr/bin:$PATH

! grep -qsx CONFIG_UML=y "$kdir/.config" || set -- ARCH=um SUBARCH=x86_64 "$@"

# BTF is optional, but kbuild fails or complains without the means to make it.
if [[ ! -e $kdir/vmlinux ]] || ! command -v pahole >/dev/null; then
	set -- CONFIG_DEBUG_INFO_BTF_MODULES= "$@"
fi

lock "$tree.lock"
wanted=$(fingerprint "$kdir" "${MAKEFLAGS-}" "$@")
if [[ ! -e $tree/.fingerprint || $wanted != "$(<"$tree/.fingerprint")" ]]; then
	link_sources
	rm -f "$tree/.fingerprint"
	[[ ${MAKEFLAGS-} == *jobserver* ]] || set -- -j"$(nproc)" "$@"
	make --no-print-directory -C "$kdir" M="$tree" "$@" modules
	echo "$wanted" >"$tree/.fingerprint"
fi
cp "$tree/rdssd.ko" "$output"
