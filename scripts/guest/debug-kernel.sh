#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: debug-kernel.sh
#
# Build Debian's 6.12 source with the checks of debug.config, unless the cache
# has that kernel already, and print its directory.  That is laid out as
# fetch.sh lays out a stock kernel.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../lib.sh"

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
	! dropped=$(options | grep -vxFf .config) ||
		die "the kernel's configuration refused: $dropped"
}

build()
{
	local dir=$1 source

	need full flex bison bc
	source=$("$top/scripts/guest/fetch.sh" source)
	say "building the debug kernel in $cache; this takes a quarter of an hour, once"
	mkdir "$dir/build"
	cd "$dir/build"
	tar -xf "$source/linux.tar.xz" --strip-components=1
	export MAKEFLAGS=
	configure
	make -s -j"$(nproc)" vmlinux modules >&2
	make -s INSTALL_MOD_PATH="$dir" modules_install >&2
	rm "$dir"/lib/modules/*/build
	cp vmlinux "$dir"
}

main()
{
	local dir

	(($# == 0)) || usage_error "expected no argument"
	dir=$cache/linux-debug-$(options | cksum | cut -d' ' -f1)
	cached "$dir" build
	echo "$dir"
}

main "$@"
