#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The part of the demo that runs in the guest.  It leaves its recording in
# $RDSSD_OUT/demo.csv.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"
export LC_ALL=C

# An emulated CPU cannot copy 7 GB/s, and nobody waits for 400,000 reads a block.
readonly TIME_SCALE=20 DISTURB_SCALE=40
readonly RUN_SECONDS=80 FILE_SIZE=256M

readonly ctl=build/rdssdctl
readonly dev=/dev/rdssd0 sys=/sys/block/rdssd0/rdssd debug=/sys/kernel/debug/rdssd/rdssd0
readonly job=(--name=demo --filename=/mnt/file "--size=$FILE_SIZE" --bs=1M --iodepth=32
	      --ioengine=libaio --direct=1 --output=/tmp/fio.log)
readonly checksums=(--rw=write --verify=crc32c --verify_state_save=0)

step()
{
	echo "+ $*"
	"$@"
}

prepare()
{
	[[ ${RDSSD_KO-} && ${RDSSD_OUT-} ]] || die "this runs in a guest; use 'make demo'"
	step insmod "$RDSSD_KO" capacity=768M time_scale=$TIME_SCALE disturb_scale=$DISTURB_SCALE
	[[ -b $dev && -d $sys ]] || die "$dev is not an rdssd"
	! grep -q "^$dev" /proc/mounts || die "$dev is mounted"

	step mkfs.ext4 -q -E lazy_itable_init=0,lazy_journal_init=0 $dev
	step mount -o noatime $dev /mnt
	echo "Writing a file of $FILE_SIZE with checksums."
	fio "${job[@]}" "${checksums[@]}" --do_verify=0 --end_fsync=1
	sync
}

watch_reads()
{
	echo "Reading it over and over for $RUN_SECONDS s.  Nothing writes to the drive."
	step "$ctl" record $dev --verbose --output "$RDSSD_OUT/demo.csv" -- \
		fio "${job[@]}" --rw=read --time_based --runtime=$RUN_SECONDS
}

verify()
{
	fio "${job[@]}" "${checksums[@]}" --verify_only || die "the file is damaged"
	umount /mnt
	e2fsck -fn $dev &>/tmp/fsck.log || die "the file system is damaged: $(</tmp/fsck.log)"
	[[ $(<$debug/check) == ok ]] || die "the FTL is inconsistent: $(<$debug/check)"
	echo "The file verifies, and the file system is clean."
}

prepare
watch_reads
verify
