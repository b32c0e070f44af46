#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: compare.sh [RUN.SH-OPTION... -- COMMAND...]
#
# For rdssd-compare: run COMMAND on the virtual clock, with the same start each time,
# in a guest that can write to the current directory.  The kernel and the module are built
# into the cache when first needed, which is all that happens without arguments.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"

# Programs seed their random numbers with the time of day: this is the start of 2025.
readonly START_NS=1735689600000000000

# kbuild cannot work under every path, so it gets a copy of the sources.
build_module()
{
	say "building the module in $cache, once"
	mkdir "$1/tree"
	cp -r "$top"/{Kbuild,drivers,include,scripts} "$1/tree"
	MAKEFLAGS='' "$1/tree/scripts/guest/build-module.sh" "$kernel/build" "$1/rdssd.ko" -s >&2
	strip --strip-debug "$1/rdssd.ko"
	rm -rf "$1/tree"
}

need_packages make gcc binutils:strip flex bison bc cpio debootstrap xz-utils:xz zstd
kernel=$("$top/scripts/um/kernel.sh")
module=$cache/module-$(cd "$top" && digest "$kernel" "$(find Kbuild drivers include -type f |
	LC_ALL=C sort | xargs cat)")
cached "$module" build_module
(($#)) || exit 0

cp "$module/rdssd.ko" .
trap 'rm rdssd.ko' EXIT
RDSSD_REPEATABLE=1 "$top/scripts/guest/run.sh" --virtual-time --no-module --out . \
	--append time-travel-start=$START_NS --env RDSSD_KO=/out/rdssd.ko "$@"
