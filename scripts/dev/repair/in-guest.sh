#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The guest's part of "make bench-repair": fail one die of a RAID5 member and
# repair it, then have md rebuild the same member on a new drive.

. "$(dirname "$0")/../../../selftests/rdssd/md_lib.sh"

# The drives are slowed until they, and not the guest's one CPU, set the pace.
readonly DRIVE=(capacity=193M spare_percent=30 channels=8 planes=2 pages_per_block=12
		time_scale=100)
readonly DATA=/tmp/repair-data

# The bytes that all members have read and written.
moved()
{
	cat /sys/kernel/debug/rdssd/rdssd?/stats |
		awk '/^host_(read|write)_bytes / { sum += $2 } END { printf "%.0f\n", sum }'
}

# measure NAME COMMAND...: set NAME_us and NAME_bytes.
measure()
{
	local bytes start

	bytes=$(moved)
	start=${EPOCHREALTIME/./}
	"${@:2}"
	printf -v "$1_us" %d $((${EPOCHREALTIME/./} - start))
	printf -v "$1_bytes" %d $(($(moved) - bytes))
}

# read_rate DEVICE: in bytes a second.
read_rate()
{
	fio_on "$1" --readonly --rw=read --bs=1M --iodepth=32
	result read.bw_bytes
}

# Guest time races ahead while the host serves a file, so this starts no program.
rebuild()
{
	put $MD/sync_action idle
	until array_is_idle; do
		read -rt 0.05 <>silence || true
	done
}

replace_member()
{
	mdadm --quiet $ARRAY --fail "$dev"
	eventually mdadm --quiet $ARRAY --remove "$dev" 2>/dev/null
	ctl destroy "$dev"
	create id=1 "$@"
	put $MD/sync_action frozen
	mdadm --quiet $ARRAY --add "$dev"
	mkfifo silence
}

# compare DIES
compare()
{
	local settings=("${DRIVE[@]}" "dies_per_channel=$(($1 / 8))") before after
	local repair_us repair_bytes rebuild_us rebuild_bytes

	create_members "${settings[@]}"
	create_array --bitmap=none --data-offset=1M
	# Nothing is to hold the rebuild back.
	put $MD/stripe_cache_size 8192
	put $MD/sync_speed_min 10000000
	put $MD/sync_speed_max 10000000
	equal "the array's bytes" $(($(<"$MD/../size") * 512)) "$(stat -c %s $DATA)"
	fill_array $DATA
	use 1
	before=("$(read_rate "$dev")" "$(read_rate $ARRAY)")

	ctl fault "$dev" --die 3
	measure repair query repair "$dev"
	# Its own figure leaves out the wait for the host to serve its libraries.
	repair_us=$(awk "BEGIN { printf \"%d\", ${got[seconds]} * 1e6 }")
	member_is_whole
	array_holds $DATA
	parity_matches
	after=("$(read_rate "$dev")" "$(read_rate $ARRAY)")

	replace_member "${settings[@]}"
	measure rebuild rebuild

	echo "$1 $repair_bytes $rebuild_bytes $repair_us $rebuild_us ${before[*]} ${after[*]}" |
		awk '{
		printf "%d dies: repair moved %.1f MiB in %.2f s, the rebuild %.1f MiB in %.2f s\n",
			$1, $2 / 2^20, $4 / 1e6, $3 / 2^20, $5 / 1e6
		printf "  that is 1/%.1f of the bytes and 1/%.1f of the time\n", $3 / $2, $5 / $4
		printf "  MB/s before and after: the drive %.1f, %.1f; the array %.1f, %.1f\n",
			$6 / 1e6, $8 / 1e6, $7 / 1e6, $9 / 1e6 }'
	within "the repair's bytes times the dies" $((repair_bytes * $1)) \
		$((rebuild_bytes * 9 / 10)) $((rebuild_bytes * 11 / 10))
}

need_exact_time
cp "$RDSSD_OUT/data" $DATA && cp "$RDSSDCTL" /tmp || exit
RDSSDCTL=/tmp/rdssdctl
run_tests "compare "{8,32,128}
