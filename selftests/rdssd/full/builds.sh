#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The module builds without a warning, even at W=1, for the kernels that "make
# lint" leaves out.  A 64-bit division would fail to link for i386.
#
# Kernels: host

. "$(dirname "$0")/../ktap_lib.sh"

guest=$(realpath "$(dirname "$0")/../../../scripts/guest")

# builds_for KERNEL MACHINE
builds_for()
{
	local dir

	dir=$("$guest/fetch.sh" "$1")
	RDSSD_BUILD=$PWD MAKEFLAGS='' "$guest/build-module.sh" "$dir/build" rdssd.ko -s W=1 &>log ||
		echo "status $?" >>log
	[[ ! -s log ]] || fail "$(<log)"
	readelf -h rdssd.ko | grep "Machine:.*$2"
	readelf -p .modinfo rdssd.ko | grep -o 'vermagic=.*'
}

run_tests "builds_for "{"7 X86-64","rt X86-64","arm64 AArch64","i386 80386"}
