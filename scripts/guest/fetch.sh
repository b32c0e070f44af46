#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: fetch.sh 6.1|6.12|rt|7|arm64|i386|busybox|programs|guest|source
#
# Unpack a part of Debian into the cache, unless it is there already, and
# print its directory.  Nothing is installed.
#
#   6.1, 6.12  a stock kernel: vmlinux, lib/modules/, build/ (its headers) and
#              build/.compiler/ (the compiler that they ask for)
#   rt         likewise, 6.12 with PREEMPT_RT
#   7          likewise, the newest kernel of Debian 13's backports
#   arm64      only build/, of 6.12 for that architecture
#   i386       only build/, of 6.1
#   busybox    bin/busybox, linked statically
#   programs   usr/bin/ and usr/sbin/, with what guests need beyond the host's /usr
#   guest      the same, to run at /run/programs, so that no guest knows the cache's path
#   source     linux.tar.xz, the 6.12 source, with checkpatch and kselftest's
#              make rules unpacked beside it
#
# The cache is $RDSSD_CACHE, by default ~/.cache/rdssd.  Remove it to get newer
# kernels.  $RDSSD_MIRROR and $RDSSD_SECURITY_MIRROR select a Debian mirror.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"
. "$top/scripts/guest/debian.sh"

# Installed, these would start services, or rebuild the initramfs and the boot menu.
readonly PROGRAMS=(btrfs-progs dmsetup e2fsprogs f2fs-tools fdisk fio jq kmod mdadm nvme-cli procps
		   smartmontools sysstat udev xfsprogs)

# peek FILE OFFSET SIZE: a number from a binary file.
peek()
{
	od -An --endian=little -j "$(($2))" -N "$3" -t "u$3" "$1"
}

# Decompression takes an emulated CPU seconds at every boot, so do it once,
# here.  The offsets are those of the x86 boot protocol's setup header.
extract_vmlinux()
{
	local image=$1 setup_sectors start length decompress

	setup_sectors=$(peek "$image" 0x1f1 1)
	start=$(((setup_sectors + 1) * 512 + $(peek "$image" 0x248 4)))
	# The payload ends with its uncompressed size.
	length=$(($(peek "$image" 0x24c 4) - 4))

	case $(($(peek "$image" "$start" 1))) in
	253)	decompress=unxz ;;
	40)	decompress=unzstd ;;
	*)	die "$image is compressed with neither xz nor zstd" ;;
	esac
	dd if="$image" iflag=skip_bytes,count_bytes skip="$start" \
		count="$length" bs=1M status=none | "$decompress"
}

# unpack_headers DIR FLAVOUR: FLAVOUR completes the name of linux-headers-FLAVOUR.
# Sets release, and kbuild to the package of programs that the headers need.
unpack_headers()
{
	local dir=$1 headers common

	debian_open "linux-headers-$2"
	headers=$(debian_dependency "linux-headers-$2" ^linux-headers-)
	common=$(debian_dependency "$headers" '^linux-headers-.*-common')
	kbuild=$(debian_dependency "$headers" ^linux-kbuild-)
	release=${headers#linux-headers-}
	debian_unpack "$dir" "$headers" "$common"

	ln -s "usr/src/$headers" "$dir/build"
	# shellcheck disable=SC2016
	sed -i 's,/usr/src/,$(dir $(realpath $(lastword $(MAKEFILE_LIST))))../,' \
		"$dir/build/Makefile"
}

# unpack_kernel DIR FLAVOUR
unpack_kernel()
{
	local dir=$1 parts image programs compiler

	need headers unxz unzstd
	programs=$("$0" programs)
	unpack_headers "$@"
	# A newer image package is empty, and depends on its parts.
	parts=$(debian_dependencies "linux-image-$release" | sed -n "/-$release$/p")
	# shellcheck disable=SC2086
	debian_unpack "$dir" "linux-image-$release" "$kbuild" $parts

	[[ -d $dir/lib ]] || ln -s usr/lib "$dir/lib"
	image=$(find "$dir" -type f -name 'vmlinuz*' -print -quit)
	extract_vmlinux "$image" >"$dir/vmlinux"
	"$programs/usr/sbin/depmod" --basedir "$dir" "$release"

	parts="$(debian_dependency "linux-headers-$release" gcc- | grep -o 'gcc-[0-9]*') binutils"
	parts+=" $(debian_dependency "$kbuild" '^(lib|pahole)')"
	compiler=$cache/compiler-$debian_suite-$(digest "$parts")
	# shellcheck disable=SC2086
	cached "$compiler" debian_unpack_programs $parts
	debian_relocate "$compiler" "$dir"
	ln -s "$compiler" "$dir/build/.compiler"
}

unpack_newest_kernel()
{
	debian_select trixie-backports amd64
	unpack_kernel "$1" amd64/trixie-backports
}

# unpack_foreign_headers DIR ARCHITECTURE FLAVOUR: kbuild's programs are the host's.
unpack_foreign_headers()
{
	debian_select bookworm "$2"
	unpack_headers "$1" "$3"
	debian_select bookworm amd64
	debian_open "$kbuild"
	debian_unpack "$1" "$kbuild"
}

# Installing busybox-static would displace the busybox in the host's initramfs.
unpack_busybox()
{
	debian_open busybox-static
	debian_unpack "$1" busybox-static
}

unpack_programs()
{
	debian_open fio
	debian_unpack_programs "$1" "${PROGRAMS[@]}"
}

unpack_source()
{
	local dir=$1 name=linux-source-6.12

	need headers xz
	debian_open $name
	debian_unpack "$dir" $name
	mv "$dir/usr/src/$name.tar.xz" "$dir/linux.tar.xz"
	rm -r "${dir:?}/usr"
	tar -xf "$dir/linux.tar.xz" -C "$dir" --strip-components=1 \
		$name/{LICENSES,scripts,tools/testing/selftests/lib.mk}
}

(($# == 1)) || usage_error "expected one argument"
case $1 in
6.1)		name=linux-6.1 recipe=(unpack_kernel amd64) ;;
6.12)		name=linux-6.12 recipe=(unpack_kernel 6.12-amd64) ;;
rt)		name=linux-rt recipe=(unpack_kernel 6.12-rt-amd64) ;;
7)		name=linux-trixie recipe=(unpack_newest_kernel) ;;
arm64)		name=linux-arm64 recipe=(unpack_foreign_headers arm64 6.12-arm64) ;;
i386)		name=linux-i386 recipe=(unpack_foreign_headers i386 686-pae) ;;
busybox)	name=busybox recipe=(unpack_busybox) ;;
programs)	name=programs-$(digest "${PROGRAMS[@]}") recipe=(unpack_programs) ;;
guest)		name=guest-$(digest "${PROGRAMS[@]}") recipe=(unpack_programs)
		debian_place=/run/programs ;;
source)		name=linux-source recipe=(unpack_source) ;;
-h | --help)	usage; exit ;;
*)		usage_error "cannot fetch '$1'" ;;
esac

cached "$cache/$name" "${recipe[@]}"
echo "$cache/$name"
