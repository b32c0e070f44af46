# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Build a kernel from Debian's 6.12 source.  Source this file after lib.sh.

# kernel_options CONFIG: the file without its comments.
kernel_options()
{
	grep -E '^(# )?CONFIG_' "$1"
}

# unpack_kernel_source DIR FUNCTION: the function adapts the tree, from within.
unpack_kernel_source()
{
	local source

	source=$("${top:?}/scripts/guest/fetch.sh" source)
	tar -xf "$source/linux.tar.xz" -C "$1" --strip-components=1
	(cd "$1" && "$2")
}

# Kconfig silently drops an option whose dependencies are not met.
configure_kernel()
{
	local dropped

	make -s tinyconfig >/dev/null
	scripts/kconfig/merge_config.sh -m .config "$1" >/dev/null
	make -s olddefconfig
	! dropped=$(grep ^CONFIG_ "$1" | grep -vxFf .config) ||
		die "the kernel's configuration refused: $dropped"
}

# build_kernel DIR CONFIG FUNCTION TARGET
#
# Fill DIR with build/ and lib/modules/, for "cached".  CONFIG goes on top of
# tinyconfig, and FUNCTION adapts the source.  An interrupted build goes on from where it was.
build_kernel()
{
	local dir=$1 tree=${1%.new}.unfinished programs

	programs=$("$top/scripts/guest/fetch.sh" programs)
	lock "$tree.build.lock"
	cached "$tree" unpack_kernel_source "$3"
	cd "$tree" || exit
	export MAKEFLAGS=
	configure_kernel "$2"
	make -j"$(nproc)" "$4" modules | {
		next=$((SECONDS + 15)) files=0
		while read -r _; do
			((++files, SECONDS < next)) || { say "$files files built"; next=$((SECONDS + 15)); }
		done
	}
	make -s DEPMOD="$programs/usr/sbin/depmod" INSTALL_MOD_PATH="$dir" modules_install >&2
	rm "$dir"/lib/modules/*/build
	mv "$tree" "$dir/build"
}
