#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Kernels: 6.12
# Guest: --memory 512M

. "$(dirname "$0")/../lib.sh"

test_a_write_that_the_machine_has_no_room_for_is_enospc()
{
	load ram_limit="$(memory_kib MemTotal)K" capacity=256M timing=off
	logged "ram_limit .* leaves the machine little"
	random_file data $M
	write_at 0 data
	random_file large $((48 * M))
	mkdir mnt
	mount -t tmpfs -o size=100% ballast mnt
	# The pages that each CPU keeps at hand are used first, and do not count as available.
	while (($(memory_kib MemAvailable) > 33 * K)); do
		fallocate --length $(($(memory_kib MemAvailable) - 32 * K))K "$(mktemp -p mnt)"
	done
	refused "No space left" "rdssd0: .*the machine is out of memory" write_at $M large
	holds 0 data
	write_at $M data
	umount mnt
	write_at $((255 * M)) data
}

need fallocate
run_tests
