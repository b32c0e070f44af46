#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: debug-kernel.sh
#
# Build Debian's 6.12 source with the checks of debug.config, unless the cache
# has that kernel already, and print its directory.  That is laid out as
# fetch.sh lays out a stock kernel, but has no vmlinux: with KASAN, only
# build/arch/x86/boot/bzImage boots.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"
. "$top/scripts/guest/source.sh"

# Large parts that never touch the driver's memory build and run faster without sanitizers.
readonly UNCHECKED=(fs/{9p,btrfs,ext4,f2fs,netfs,xfs} net/{9p,core} mm arch/x86/{kernel,mm}
		    kernel/{sched,locking/lockdep.o} drivers/{acpi,acpi/acpica,pci,tty/serial}
		    lib/{raid6,zstd} crypto)

adapt()
{
	local part file

	# Only TCP uses this file, and in some releases it does not link without.
	sed -i 's/ request_sock\.o//' net/core/Makefile
	for part in "${UNCHECKED[@]}"; do
		file=
		[[ -d $part ]] || file=_${part##*/} part=${part%/*}
		printf '\n%s := n\n' {KASAN,UBSAN}"_SANITIZE$file" >>"$part/Makefile"
	done
}

build()
{
	need full flex bison bc
	say "building the debug kernel in $cache; this takes ten minutes or more, once"
	build_kernel "$1" "$config" adapt bzImage
}

(($# == 0)) || usage_error "expected no argument"
config=$top/scripts/guest/debug.config
dir=$cache/linux-debug-$(digest "$(kernel_options "$config" && echo "${UNCHECKED[*]}")")
cached "$dir" build
echo "$dir"
