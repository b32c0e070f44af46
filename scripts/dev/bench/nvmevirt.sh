#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The row that races the module against NVMeVirt, in a guest that has memory and
# two CPUs set aside for it.  fio runs on the third.  NVMeVirt's threads spin, so
# it is loaded only for its own turns.

# shellcheck source=scripts/dev/bench/drives.sh
. "$(dirname "$0")/drives.sh"

readonly NVME=/dev/nvme0n1

# take_turns SIDE DEVICE
take_turns()
{
	local turns=(warm="$2")

	while ((${#turns[@]} <= TURNS)); do
		turns+=("$1=$2")
	done
	race nvmevirt IOPS --rw=randread --bs=4k --cpus_allowed=0 -- "${turns[@]}"
}

row_nvmevirt()
{
	local round

	[[ ${RDSSD_OUT-} && ! -e $NVME ]] || fail "this runs only in the guest of 'make bench'"
	add_rdssd capacity=native logical_block_size=512
	modprobe nvme
	for ((round = 0; round < ROUNDS; round++)); do
		take_turns ours "$dev"

		insmod "$RDSSD_OUT/nvmev.ko" memmap_start=4G memmap_size=1G cpus=1,2
		eventually test -b $NVME
		grep -q '^CSL_Virt' /sys/block/nvme0n1/device/model || fail "$NVME is not NVMeVirt's"
		fill $NVME
		take_turns peer $NVME
		rmmod nvmev
	done
}

measure_rows "$@"
