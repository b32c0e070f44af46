# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# Fast-forward under fio on ext4, against the simulator, which $RDSSD_SIM names.
# A JOB is fio's options without their dashes.

RDSSD_SIM=$(realpath -m "${RDSSD_SIM:-$(dirname "${BASH_SOURCE[0]}")/../../build/rdssd-sim}")

readonly FORWARD_DRIVE=(profile=ssd-l capacity=1280M) FORWARD_SCALE=40

# simulate SIZE SECONDS JOB...: write a file, rest, and run JOB on it.  Prints the bytes that it
# reads a second, as the median of the last twentieth; and all that it reads and writes.
simulate()
{
	printf '%s\n' '[global]' filename=/dev/rdssd0 direct=1 ioengine=libaio \
		"size=$1" '[file]' rw=write bs=1M iodepth=8 \
		'[job]' stonewall startdelay=10 time_based "runtime=$2" write_bw_log=sim \
		"log_avg_msec=$(($2 * 5))" >sim.fio
	tr " " "\n" <<<"${*:3}" >>sim.fio
	quietly "$RDSSD_SIM" --set "${FORWARD_DRIVE[*]}" sim.fio
	awk -F, '$3 == 0 { print $2 * 1024 }' OFMT=%.0f sim_bw.2.log | tail -n 10 | sort -n | sed -n 5p
	awk -F, -v seconds="$2" '{ bytes[$3 + 0] += $2 * 1024 * seconds / 200 }
		END { printf "%.0f %.0f\n", bytes[0], bytes[1] }' sim_bw.2.log
}

# near WHAT MODULE SIMULATOR: within 10%.
near()
{
	echo "$1: module $2, simulator $3"
	within "$1" "$2" $(($3 - $3 / 10)) $(($3 + $3 / 10))
}

has_read()
{
	(($(counter host_read_bytes) > $1))
}

# The bytes read in so many seconds, for each second of the drive's.
read_rate()
{
	local before

	before=$(counter host_read_bytes)
	sleep "$1"
	echo $((($(counter host_read_bytes) - before) * FORWARD_SCALE / $1))
}

# forwards_to RATE READ WRITTEN SIZE WATCH SECONDS JOB...: the first three are simulate's.
forwards_to()
{
	local job sum

	read -ra job <<<"${*:7}"
	create "${FORWARD_DRIVE[@]}" timing=off 2>log
	guard
	mkfs.ext4 -q -E lazy_itable_init=0,lazy_journal_init=0 -J size=4 -N 128 "$dev"
	mount_drive -o noatime
	# The mix must be able to change the file, and yet leave one that verifies.
	sum=(--size="$4" --verify=crc32c --verify_interval=4k)
	fio_on mnt/file "${sum[@]}" --rw=write --bs=1M --iodepth=8 --do_verify=0 --end_fsync=1
	sync
	ctl set timing=on time_scale=$FORWARD_SCALE
	sleep $((10 * FORWARD_SCALE))

	put "$sys/reset_stats" 1
	[[ ${job[0]} == rw=randrw ]] || job+=(verify=0)
	(exec fio --name=job --filename=mnt/file --ioengine=libaio --direct=1 --output=reader.txt \
		"${sum[@]}" --do_verify=0 "${job[@]/#/--}" --time_based --runtime=1d) &
	eventually has_read "$M"
	echo "before: $(read_rate 1) bytes a second"
	query fast-forward "$dev" --watch "$5s" --by "$6s" 2>log
	echo "at the end: ${got[last_read_mbps]} MB/s"
	answered pace=waits
	! grep 'forecast' log || fail "the forecast was wrong"
	near "bytes read on the way" "${got[host_read_bytes]}" "$2"
	near "bytes written on the way" "${got[host_write_bytes]}" "$3"

	# The median leaves patrols out, and so must this.
	(($3)) || ctl hold --ms 60000
	near "bytes read a second" "$(read_rate $((2 * $5)))" "$1"
	kill $!
	wait $! || true

	ctl set timing=off
	fio_on mnt/file "${sum[@]}" --rw=read --bs=1M --iodepth=8
	umount mnt
	quietly e2fsck -fn "$dev"
	invariants_hold
}
