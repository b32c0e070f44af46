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

# Large parts that never touch the driver's memory build and run faster without sanitizers.
readonly UNCHECKED=(fs/{9p,btrfs,ext4,f2fs,netfs,xfs} net/{9p,core} mm arch/x86/{kernel,mm}
		    kernel/{sched,locking/lockdep.o} drivers/{acpi,acpi/acpica,pci,tty/serial}
		    lib/{raid6,zstd} crypto)

options()
{
	grep -E '^(# )?CONFIG_' "$top/scripts/guest/debug.config"
}

# Kconfig silently drops an option whose dependencies are not met.
configure()
{
	local dropped

	make -s tinyconfig >/dev/null
	scripts/kconfig/merge_config.sh -m .config "$top/scripts/guest/debug.config" >/dev/null
	make -s olddefconfig
	! dropped=$(options | grep ^CONFIG_ | grep -vxFf .config) ||
		die "the kernel's configuration refused: $dropped"
}

unpack()
{
	local dir=$1 source part file

	source=$("$top/scripts/guest/fetch.sh" source)
	tar -xf "$source/linux.tar.xz" -C "$dir" --strip-components=1
	# Only TCP uses this file, and in some releases it does not link without.
	sed -i 's/ request_sock\.o//' "$dir/net/core/Makefile"
	for part in "${UNCHECKED[@]}"; do
		file=
		[[ -d $dir/$part ]] || file=_${part##*/} part=${part%/*}
		printf '\n%s := n\n' {KASAN,UBSAN}"_SANITIZE$file" >>"$dir/$part/Makefile"
	done
}

# An interrupted build goes on from where it was.
build()
{
	local dir=$1 tree=${1%.new}.unfinished programs

	need full flex bison bc
	programs=$("$top/scripts/guest/fetch.sh" programs)
	say "building the debug kernel in $cache; this takes ten minutes or more, once"
	lock "$tree.build.lock"
	cached "$tree" unpack
	cd "$tree"
	export MAKEFLAGS=
	configure
	make -s -j"$(nproc)" bzImage modules >&2
	make -s DEPMOD="$programs/usr/sbin/depmod" INSTALL_MOD_PATH="$dir" modules_install >&2
	rm "$dir"/lib/modules/*/build
	mv "$tree" "$dir/build"
}

main()
{
	local dir

	(($# == 0)) || usage_error "expected no argument"
	dir=$cache/linux-debug-$({ options && echo "${UNCHECKED[*]}"; } | cksum | cut -d' ' -f1)
	cached "$dir" build
	echo "$dir"
}

main "$@"
