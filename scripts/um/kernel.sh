#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: kernel.sh
#
# Build Debian's 6.12 source as user-mode Linux, with um.config, pace.c and xstate.h,
# unless the cache has that kernel already, and print its directory.  That is laid out as
# guest/fetch.sh lays out a stock kernel.  Its vmlinux is a program of the host.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"
. "$top/scripts/guest/source.sh"

readonly here=$top/scripts/um
# The machine's RAM would be a file in /dev/shm, which a container keeps small and noexec.
readonly RAM_IN_MEMFD='s/= make_tempfile(.*)/= memfd_create("ram", MFD_CLOEXEC)/
	s/^static int __init make_tempfile/__attribute__((unused)) &/'
readonly WHOLE_XSTATE='s/ptrace(PTRACE_SETREGSET, pid, NT_X86_XSTATE,/set_whole_xstate(pid,/
	/^#include <registers.h>/a #include "xstate.h"'

adapt()
{
	sed -i "$RAM_IN_MEMFD" arch/um/os-Linux/mem.c
	sed -i "$WHOLE_XSTATE" arch/x86/um/os-Linux/registers.c
	cp "$here/xstate.h" arch/x86/um/os-Linux/
	cp "$here/pace.c" arch/um/kernel/
	echo 'obj-y += pace.o' >>arch/um/kernel/Makefile
}

build()
{
	local dir=$1

	need um flex bison bc
	say "building user-mode Linux in $cache; this takes some minutes, once"
	export ARCH=um SUBARCH=x86_64
	build_kernel "$dir" "$here/um.config" adapt vmlinux

	# A module's build needs a tenth of the tree.
	mv "$dir/build" "$dir/tree"
	mkdir -p "$dir/build/arch"
	cd "$dir/tree"
	mv vmlinux "$dir"
	mv .config Makefile Module.symvers include scripts "$dir/build"
	mv arch/{um,x86} "$dir/build/arch"
	rm -rf "$dir/tree"
}

(($# == 0)) || usage_error "expected no argument"
dir=$cache/linux-um-$(digest "$(kernel_options "$here/um.config")" "$(cat "$here"/*.[ch])" \
	"$RAM_IN_MEMFD" "$WHOLE_XSTATE")
cached "$dir" build
echo "$dir"
