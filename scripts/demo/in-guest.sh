#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The part of the demo that runs in the guest.  It writes one line a second to
# $RDSSD_OUT/samples, for plot.gp.

set -euo pipefail
export LC_ALL=C

# An emulated CPU cannot copy 7 GB/s, and nobody waits for 400,000 reads a block.
readonly TIME_SCALE=20 DISTURB_SCALE=40
readonly RUN_SECONDS=80 FILE_SIZE=256M BAR_WIDTH=36

readonly dev=/dev/rdssd0 sys=/sys/block/rdssd0/rdssd debug=/sys/kernel/debug/rdssd/rdssd0
readonly job=(--name=demo --filename=/mnt/file "--size=$FILE_SIZE" --bs=1M --iodepth=32
	      --ioengine=libaio --direct=1 --output=/tmp/fio.log)
readonly checksums=(--rw=write --verify=crc32c --verify_state_save=0)

die()
{
	echo "${0##*/}: $*" >&2
	exit 1
}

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
}

# Read the time and the totals into the array "now", without starting a process.
sample()
{
	local name value fields

	now[us]=${EPOCHREALTIME/./}
	read -ra fields </sys/block/rdssd0/stat
	now[bytes]=$((fields[2] * 512))
	while read -r name value; do
		now[$name]=$value
	done <<<"$(<$debug/stats)"
}

# rate NAME: how much it grew in a second, between the last two samples.
rate()
{
	echo $(((now[$1] - last[$1]) * 1000000 / (now[us] - last[us])))
}

# report SECOND
report()
{
	local mbps retries moved bar

	mbps=$(($(rate bytes) / 1000000))
	retries=$(rate read_retries)
	moved=$(($(rate reclaim_write_bytes) / 1000000))
	printf -v bar '%*s' $((mbps * BAR_WIDTH / link_mbps)) ''

	printf '%3d %5d %-*s %9d %12d %7d\n' "$1" $mbps $((BAR_WIDTH + 1)) "${bar// /#}" \
		"$retries" $moved "${now[reclaimed_blocks]}"
	echo "$1 $mbps $retries $moved ${now[reclaimed_blocks]}" >>"$RDSSD_OUT/samples"
}

# sleep_until MICROSECONDS
sleep_until()
{
	local left=$(($1 - ${EPOCHREALTIME/./}))

	((left <= 0)) || sleep "${left}e-6"
}

watch_reads()
{
	local link_mbps=$(($(<$sys/link_mbps) / TIME_SCALE)) reader second start name
	local -A now last

	echo "Reading it over and over for $RUN_SECONDS s.  Nothing writes to the drive."
	echo 1 >$sys/reset_stats
	fio "${job[@]}" --rw=read --time_based --runtime=$((RUN_SECONDS + 1)) &
	reader=$!
	until sample && ((now[host_reads])); do
		kill -0 $reader || die "fio did not start"
		sleep 0.1
	done

	start=${now[us]}
	printf '\n%3s %5s %-*s %9s %12s %7s\n' s MB/s $((BAR_WIDTH + 1)) '' \
		retries/s 'reclaim MB/s' blocks
	echo "# second read_mbps retries reclaim_mbps reclaimed_blocks" >"$RDSSD_OUT/samples"
	for ((second = 1; second <= RUN_SECONDS; second++)); do
		for name in "${!now[@]}"; do
			last[$name]=${now[$name]}
		done
		sleep_until $((start + second * 1000000))
		sample
		report $second
	done
	wait $reader
	echo
	echo "The drive took ${now[read_retries]} retry steps and rewrote" \
		"${now[reclaimed_blocks]} blocks ($((now[reclaim_write_bytes] >> 20)) MiB)."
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
