#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The module builds without a warning, even at W=1, for the kernels that "make
# lint" leaves out.  A 64-bit division would fail to link for i386.
#
# Kernels: host

set -uo pipefail
cd "$(dirname "$0")/../../.." || exit

declare -A machine=([7]=X86-64 [rt]=X86-64 [arm64]=AArch64 [i386]=80386)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

builds_cleanly()
{
	local dir

	dir=$(scripts/guest/fetch.sh "$1") || return
	RDSSD_BUILD=$scratch MAKEFLAGS='' scripts/guest/build-module.sh "$dir/build" \
		"$scratch/$1.ko" -s W=1 &>"$scratch/log" || echo "status $?" >>"$scratch/log"
	cat "$scratch/log"
	[[ ! -s $scratch/log ]] && readelf -h "$scratch/$1.ko" | grep "Machine:.*${machine[$1]}" &&
		readelf -p .modinfo "$scratch/$1.ko" | grep -o 'vermagic=.*'
}

number=0 status=0
echo "KTAP version 1"
echo "1..${#machine[@]}"
for kernel in "${!machine[@]}"; do
	builds_cleanly "$kernel" 2>&1 | sed 's/^ */# /' || { status=1; printf 'not '; }
	echo "ok $((++number)) builds for $kernel"
done
exit $status
