#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: kernel.sh
#
# Build Debian's 6.12 source as user-mode Linux, with um.config and this folder's C,
# unless the cache has that kernel already, and print its directory.  That is laid out as
# guest/fetch.sh lays out a stock kernel.  Its vmlinux is a program of the host.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"
. "$top/scripts/guest/source.sh"

readonly here=$top/scripts/um

adapt()
{
	local vdso=arch/x86/um/vdso

	cp "$here/pace.c" arch/um/kernel/
	cp "$here"/*.h arch/um/include/shared/
	echo 'obj-y += pace.o' >>arch/um/kernel/Makefile

	# The machine's RAM would be a file in /dev/shm, which a container keeps small and noexec.
	sed -i 's/= make_tempfile(.*)/= memfd_create("ram", MFD_CLOEXEC)/
		s/^static int __init make_tempfile/__attribute__((unused)) &/' arch/um/os-Linux/mem.c
	sed -i 's/ptrace(PTRACE_SETREGSET, pid, NT_X86_XSTATE,/set_whole_xstate(pid,/
		s/ptrace(PTRACE_GETREGSET, pid, NT_X86_XSTATE, &iov) < 0)$/get_xstate(pid, \&iov) < 0)/
		/^#include <registers.h>/a #include <xstate.h>' arch/x86/um/os-Linux/registers.c

	# With $RDSSD_REPEATABLE, the machine's random numbers are the same at each boot.
	sed -i 's/^\treturn getrandom(/if (getenv("RDSSD_REPEATABLE")) return memset(buf, 1, len), len;\n&/' \
		arch/um/os-Linux/util.c
	# Its RAM begins where the host ends the heap: at random, within 1 GiB.  Start beyond that.
	sed -i 's/^\tbrk_start = /sbrk((char *)\&_end + (1056 << 20) - (char *)sbrk(0));\n&/' \
		arch/um/kernel/um_arch.c

	# The hooks of pace.c and xstate.h.
	echo 'void clock_lend(void), clock_take_back(void), clock_charge_host_read(void);
		void forget_xstate(int pid);' >>arch/um/include/shared/skas/skas.h
	sed -i '/^static int hostfs_read_folio/,/^$/s/^$/clock_charge_host_read();/
		/^#include "hostfs.h"/a #include <skas.h>' fs/hostfs/hostfs_kern.c
	echo 'u64 time_travel_quiet_ns(void);' >>arch/um/include/linux/time-internal.h
	echo 'u64 time_travel_quiet_ns(void) { return time_travel_first_event() ?
		time_travel_first_event()->time - time_travel_time : 0; }' >>arch/um/kernel/time.c
	sed -i '/^void wait_stub_done/,/^$/s/^$/forget_xstate(pid);/
		s/^\t\tif (singlestepping())/clock_lend(); &/
		s/^\t\tUPT_SYSCALL_NR(regs) = -1;/clock_take_back(); &/' arch/um/os-Linux/skas/process.c
	sed -i '/^#include <asm.unistd.h>/a #include <clock.h>
		/^int __vdso_clock_gettime.*)$/,/^$/s/^$/if (ts \&\& read_lent_clock(clock, \&ts->tv_sec, \
			\&ts->tv_nsec, 1)) return 0;/
		/^int __vdso_gettimeofday.*)$/,/^$/s/^$/if (tv \&\& !tz \&\& read_lent_clock(CLOCK_REALTIME, \
			\&tv->tv_sec, \&tv->tv_usec, 1000)) return 0;/' $vdso/um_vdso.c
	sed -i '/^#include <asm.elf.h>/a #include <as-layout.h>\n#include <clock.h>
		s/^\t\*vdsop = um_vdso;/& struct lent_clock **at = PAGE_TAIL(at, page_address(um_vdso)); \
			*at = PAGE_TAIL(*at, STUB_DATA);/' $vdso/vma.c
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
	"$(declare -f adapt)")
cached "$dir" build
echo "$dir"
