#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# File systems, md and dm keep every byte on drives that collect and reclaim.
#
# Kernels: debug

. "$(dirname "$0")/../lib.sh"

# integrity.sh, which the debug kernel runs too, has ext4 and XFS on a bare drive.
readonly DRIVE=(prefill=100 spare_percent=1 disturb_scale=20000 channels=2 dies_per_channel=1
		planes=2 pages_per_block=12)

# An array or a target that a failure left would hold the module.
unload()
{
	[[ ! -d /sys/block/md0/md/dev-rdssd0 ]] || mdadm --quiet --stop /dev/md0
	[[ ! -d /sys/block/rdssd0/holders/dm-0 ]] || dmsetup remove --noudevsync pair
	settle
	rmmod rdssd
}

# drives COUNT CAPACITY
drives()
{
	local id

	load capacity="$2" "${DRIVE[@]}"
	for ((id = 1; id < $1; id++)); do
		add_drive id=$id capacity="$2" "${DRIVE[@]}"
	done
}

# exercise TYPE DEVICE: rdssd0 must be under it.
exercise()
{
	mkdir -p mnt
	mount -t "$1" "$2" mnt
	random_file mnt/kept $((M + 12345))
	fio_on mnt/churn --rw=randwrite --bs=32k --size=8M --loops=2 --iodepth=8 --verify=crc32c \
		--fsync=64
	fio_on mnt/churn --rw=read --bs=1M --size=8M --loops=3
	md5sum mnt/kept mnt/churn >sums
	[[ $2 == /dev/md* ]] || fstrim mnt
	umount mnt

	mount -t "$1" "$2" mnt
	md5sum --check --quiet sums
	umount mnt
	counted reclaim_write_bytes erased_blocks
	invariants_hold
}

test_btrfs_keeps_every_byte()
{
	drives 1 160M
	quietly mkfs.btrfs --nodiscard "$dev"
	exercise btrfs "$dev"
	counted gc_write_bytes host_discard_bytes
	quietly btrfs check --check-data-csum "$dev"
}

test_f2fs_keeps_every_byte()
{
	drives 1 128M
	quietly mkfs.f2fs -t 0 "$dev"
	exercise f2fs "$dev"
	counted gc_write_bytes host_discard_bytes
	quietly fsck.f2fs --dry-run "$dev"
}

md_is_idle()
{
	[[ $(</sys/block/md0/md/sync_action) == idle ]]
}

test_raid5_keeps_every_byte()
{
	drives 3 16M
	quietly mdadm --create /dev/md0 --run --level=5 --chunk=64 --raid-devices=3 --assume-clean \
		/dev/rdssd{0,1,2}
	quietly mkfs.ext4 -b 4096 -E nodiscard /dev/md0
	exercise ext4 /dev/md0

	put /sys/block/md0/md/sync_action check
	eventually md_is_idle
	equal mismatch_cnt "$(</sys/block/md0/md/mismatch_cnt)" 0
	equal degraded "$(</sys/block/md0/md/degraded)" 0
	refused busy "it is open" remove_drive 1
	quietly mdadm --stop /dev/md0
}

# The second member starts within a unit, so that every request to it is unaligned.
test_a_dm_stripe_keeps_every_byte()
{
	drives 2 176M
	dmsetup create pair --noudevsync \
		--table "0 $((2 * 160 * M / 512)) striped 2 128 /dev/rdssd0 0 /dev/rdssd1 3"
	quietly mkfs.xfs -f -K -l size=64m /dev/dm-0
	exercise xfs /dev/dm-0
	counted host_discard_bytes
	quietly xfs_repair -n /dev/dm-0
	refused busy "it is open" remove_drive 1
	dmsetup remove --noudevsync pair
}

need mkfs.btrfs btrfs mkfs.f2fs fsck.f2fs mkfs.ext4 mkfs.xfs xfs_repair mdadm dmsetup fstrim
run_tests
