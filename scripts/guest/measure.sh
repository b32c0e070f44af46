#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: measure.sh --settings WORDS --runs N --after SECONDS... [OPTION...] -- COMMAND...
#
# One drive's part of rdssd-compare, which explains the options.  It runs as root, in a
# guest or, with $RDSSD_NATIVE, beside the loaded module.  It leaves these in /out, or here:
#
#   AGE-RUN.out   what the command printed       AGE.json  the report of the fast-forward
#   AGE-RUN.json  the drive's counters for it    AGE.csv   its stats log
#   AGE-RUN.time  when it began and ended

set -euo pipefail
. "$(dirname "$0")/../lib.sh"

[[ ${RDSSD_NATIVE-} ]] || cd /out
readonly out=$PWD
export PATH=$top/build:$top/scripts/examples:$PATH LC_ALL=C
settings='' runs='' after=() setup='' service='' user='' memory='' stands_for='' watch=''

# confined COMMAND...: as the user, on the drive.
confined()
{
	cd "$mnt" && exec "$top/scripts/guest/confine.sh" ${user:+--user "$user"} \
		${memory:+--memory "$memory"} -- "$@" </dev/null
}

# logged WHAT FILE COMMAND...
logged()
{
	(confined "${@:3}") &>"$2" ||
		die "$1 failed with status $?: $(tail -n 3 "$2" | tr '\n' ' ')"
}

run_command()
{
	logged "the command" "$1" "${operands[@]}"
	[[ ! $service ]] || kill -0 "$service_pid" 2>/dev/null ||
		die "--service ended: $(tail -n 3 "$work/service" | tr '\n' ' ')"
}

# Let the drive empty its SLC buffer, and the page cache forget the data.
settle()
{
	local before='' keep real=${stands_for^^} model

	keep=$(<"$sys/slc_keep")
	# A scale model could stay in SLC whole, so it keeps only the real data's share there.
	if [[ $real ]]; then
		model=$(du --summarize --block-size=1 "$mnt" | cut -f 1)
		real=$(numfmt --from=iec "${real%%[IB]*}")
		echo $(($(numfmt --from=iec "$keep") / (real / model + 1) >> 20))M >"$sys/slc_keep"
	fi
	umount "$mnt"
	until [[ $before == "$(rdssdctl stats "$device" | grep ^nand_write)" ]]; do
		before=$(rdssdctl stats "$device" | grep ^nand_write)
		sleep $((($(<"$sys/slc_idle_ms") / 1000 + 1) * $(<"$sys/time_scale")))
	done
	echo "$keep" >"$sys/slc_keep"
	mount -o noatime "$device" "$mnt"
}

# measure AGE
measure()
{
	local run start

	for ((run = 1; run <= runs; run++)); do
		rdssdctl stats --reset "$device" >/dev/null
		start=$EPOCHREALTIME
		run_command "$work/output"
		echo "$start $EPOCHREALTIME" >"$out/$1-$run.time"
		rdssdctl stats --json "$device" >"$out/$1-$run.json"
		cp "$work/output" "$out/$1-$run.out"
	done
}

# forward FROM TO: under the command, run over and over.
forward()
{
	local loop

	touch "$work/again"
	while [[ -e $work/again ]]; do
		run_command "$work/output"
	done &
	loop=$!
	rdssdctl fast-forward "$device" --quiet --json --by $(($2 - $1))s --stats-log "$out/$2.csv" \
		${stands_for:+--stands-for "$stands_for"} ${watch:+--watch "$watch"} >"$out/$2.json"
	rm "$work/again"
	wait $loop
}

# A guest ends with this script.  Elsewhere, all that it began has to end too.
clean_up()
{
	rm -f "$work/again"
	[[ ${RDSSD_NATIVE-} ]] || return 0
	[[ ! ${service_pid-} ]] || kill -- "-$service_pid" 2>/dev/null || true
	wait
	[[ ! ${device-} ]] || { umount "$mnt" || true; rdssdctl destroy "$device"; }
	rm -rf --one-file-system "$work"
}

read_options 'settings= runs= after+= setup= service= user= memory= stands-for= watch=' "$@"
work=$(mktemp -d) mnt=$work/mnt
trap clean_up EXIT
chmod 755 "$work"
mkdir "$mnt"
read -ra words <<<"$settings"
"$top/scripts/guest/drive.sh" --mount "$mnt" "${words[@]}" 2>"$work/log" || die "$(<"$work/log")"
device=$(findmnt --noheadings --output SOURCE "$mnt") sys=/sys/block/${device##*/}/rdssd
chmod 1777 "$mnt"

[[ ! $setup ]] || memory='' logged --setup "$work/output" sh -c "$setup"
settle
if [[ $service ]]; then
	(confined setsid sh -c "$service") &>"$work/service" &
	service_pid=$!
fi
run_command "$work/output"
measure 0
# With the page cache answering, there is no load to wait for.
bytes=$(rdssdctl stats "$device" | awk '/^host_(read|write)_bytes/ { n += $2 } END { printf "%.0f", n }')
((bytes >= 1 << 20)) ||
	die "the command moved only $bytes bytes to and from the drive, so the page cache served it;" \
	    "give --memory with less than its data, or have it use direct I/O"
age=0
for next in "${after[@]}"; do
	forward "$age" "$next"
	age=$next
	measure "$age"
done
