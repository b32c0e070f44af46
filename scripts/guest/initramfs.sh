#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: initramfs.sh DIR [ROOT RELEASE]
#
# Complete the guest's root file system in DIR and print it as a cpio archive.
# It gains busybox, init.sh, links to the unpacked programs, and the modules from
# ROOT/lib/modules/RELEASE that init.sh needs to reach the host's files.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"

# unpack_modules DIR ROOT RELEASE: the files' names sort in the order of loading.
unpack_modules()
{
	local dir=$1 programs paths path n=10

	programs=$("$top/scripts/guest/fetch.sh" programs)
	paths=$("$programs/usr/sbin/modprobe" --dirname "$2" --set-version "$3" \
		--config /dev/null --show-depends --all virtio_pci 9pnet_virtio 9p |
		awk '$1 == "insmod" && !seen[$2]++ { print $2 }')
	for path in $paths; do
		# This also reads xz and gzip, and copies a file that is not compressed.
		zstdcat --force "$path" >"$dir/$n.ko"
		n=$((n + 1))
	done
}

(($# == 1 || $# == 3)) || usage_error "expected one argument or three"
root=$1
busybox=$("$top/scripts/guest/fetch.sh" busybox)
programs=$("$top/scripts/guest/fetch.sh" guest)

mkdir -p "$root"/{boot/modules,dev,etc,proc,root,run/{bin,lib},sys,tmp,usr,var/tmp,mnt}
for dir in bin sbin lib lib64; do
	ln -s usr/$dir "$root/$dir"
done
cp "$busybox/bin/busybox" "$root/boot/"
(cd "$programs" && find usr/{bin,sbin}/ ! -type d ! -name '*.elf' -printf '/run/programs/%p\n') |
	xargs ln -sft "$root/run/bin"
cp -a "$programs/.libraries" "$root/run/libraries"
# Each open over 9p waits for the host, so the commonest programs and their libraries are in RAM.
common=(/usr/bin/{awk,cat,cmp,dd,grep,head,mkdir,rm,sed,sh,sleep,tail})
cp "${common[@]}" "$root/run/bin"
ldd "${common[@]}" | awk '$2 == "=>" && !seen[$3]++ { print $3 }' | xargs cp -t "$root/run/lib"
cp "$top/scripts/guest/init.sh" "$root/init"
(($# == 1)) || unpack_modules "$root/boot/modules" "$2" "$3"

cd "$root"
# Each host lists a directory in an order of its own, which would reach the guest's memory.
find . | LC_ALL=C sort | cpio --create --format=newc --owner=0:0 --quiet
