#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: run.sh [OPTION...] NAME DEVICE
#        run.sh --print NAME
#
# Run a server workload on a new ext4 file system, record the drive, and plot its
# bandwidth.  DEVICE must be an rdssd that is not mounted; it is erased.
#
# NAME is web-write, web-read, video-write or video-read, for the write-heavy and
# read-heavy forms at full size.  With -small appended it needs 256 MiB.
#
#   --runtime S     default 30000
#   --fast-forward TIME  then watch the load for at most as long, fast-forward the
#                   drive by TIME, and record a second time
#   --fio           run the fio equivalent instead of FileBench
#   --output DIR    default $RDSSD_OUT/NAME in a guest, else build/workloads/NAME
#   --archive FILE  append each rotated log to this tar file; by default it is
#                   read and dropped
#   --force         erase DEVICE even if it holds a file system or partitions
#   --print         only print the FileBench workload, for /mnt

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../lib.sh"

readonly MIB=1048576 PROBE_S=2 ENDLESS_S=10000000
here=$top/scripts/workloads
ctl=${RDSSDCTL:-$top/build/rdssdctl}
runtime=30000 fast_forward='' output='' archive=/dev/null tool=filebench force='' print=''
mnt='' load='' rotator='' sections=()

parse_options()
{
	local fio=''

	read_options 'runtime= fast-forward= output= archive= fio force print' "$@"
	[[ ! $fio ]] || tool=fio
	[[ $runtime =~ ^[1-9][0-9]{0,7}$ ]] ||
		usage_error "--runtime is '$runtime'; it must be a positive number of seconds"
	[[ $fast_forward =~ ^([0-9]*[1-9][0-9]*[smhd])?$ ]] ||
		usage_error "--fast-forward is '$fast_forward'; it must be like 30000s or 8h"
	load_s=$runtime
	[[ ! $fast_forward ]] || load_s=$ENDLESS_S
	((${#operands[@]} == (print ? 1 : 2))) || usage_error "wrong number of arguments"
}

# find_workload NAME: set a variable from each column of its line in the table.
find_workload()
{
	while read -r workload server files passive file_bytes threads reads rotate_s pause_s; do
		[[ $workload != "$1" ]] || return 0
	done < <(grep -v '^#\|^name ' "$here/workloads.txt")
	usage_error "there is no workload '$1'"
}

# filebench_text DIR [COMMAND]: COMMAND runs once the files are made.
filebench_text()
{
	local name

	printf 'set $%s=%s\n' dir "$1"
	for name in files passive file_bytes threads reads pause_s; do
		((${!name} == 0)) || echo "set \$$name=${!name}"
	done
	echo
	sed '/^#/d' "$here/$server.f"
	echo
	[[ ! ${2-} ]] || printf 'create files\nsystem "%s"\n' "$2"
	echo "run $load_s"
}

# The device goes by its number, as a name in /dev can point anywhere.
guard()
{
	local node major minor

	[[ -b $device ]] || die "refusing $device: not a block device"
	read -r major minor < <(stat -L -c '0x%t 0x%T' "$device")
	node=/sys/dev/block/$((major)):$((minor))
	[[ -d $node/rdssd ]] || die "refusing $device: not an rdssd, or not the whole of one"
	[[ ! $(lsblk --noheadings --raw --output MOUNTPOINT "$device") ]] ||
		die "refusing $device: it is mounted"
	[[ ! $(ls "$node/holders") ]] || die "refusing $device: another device is built on it"
	[[ $(<"$node/rdssd/store") == ram ]] || die "$device keeps no data; it needs store=ram"
	((EUID == 0)) || die "this needs root"
	[[ $force || ! $(wipefs --no-act "$device") ]] ||
		die "refusing $device: it holds a file system or partitions; --force erases them"
}

check_programs()
{
	need_packages e2fsprogs:mkfs.ext4 sysstat:iostat util-linux:fstrim fio jq
	need plot gnuplot
	[[ -x $ctl ]] || die "$ctl is missing; run make tools"
	[[ $tool == fio ]] || command -v filebench >/dev/null ||
		die "there is no filebench on PATH.  Build it from" \
		    "https://github.com/filebench/filebench as its README says, or use --fio"
}

# Each job is a process group, as FileBench and fio start processes of their own.
stop_jobs()
{
	local job

	for job in $(jobs -p); do
		kill -INT -- "-$job" 2>/dev/null || true
	done
	wait
}

clean_up()
{
	set +e
	stop_jobs
	if mountpoint -q "$mnt"; then
		umount "$mnt" || return
		wipefs --quiet --all "$device"
	fi
	rmdir "$mnt"
}

# background COMMAND...: in a process group of its own, which heeds SIGINT.
background()
{
	set -m
	"$@" </dev/null &
	set +m
}

# Lazy initialisation would add writes of its own to the run.
prepare_file_system()
{
	local needed=$(((files + passive) * file_bytes)) size

	size=$(blockdev --getsize64 "$device")
	((size >= needed + needed / 32 + 64 * MIB)) ||
		die "$device has $((size / MIB)) MiB, too little for $((needed / MIB)) MiB of files;" \
		    "use a larger drive, or a -small workload"
	mnt=$(mktemp -d /tmp/rdssd-workload.XXXXXX)
	trap clean_up EXIT
	mkfs.ext4 -q -F -m 0 -b 4096 -E lazy_itable_init=0,lazy_journal_init=0 "$device"
	mount -o noatime "$device" "$mnt"
	fstrim "$mnt"
}

# await PID COMMAND...: until COMMAND succeeds.  Fails if the process ends first.
await()
{
	until "${@:2}"; do
		kill -0 "$1" 2>/dev/null || return
		sleep 0.2
	done
}

load_failed()
{
	tail load.txt >&2
	die "the workload failed; $output/load.txt has all that it said"
}

# Writers that had found the old end leave a hole after a truncation, hence --sparse.
rotate_log()
{
	while sleep "$rotate_s"; do
		tar --create --sparse --warning=no-file-changed --directory "$mnt" log |
			cat >>"$archive" || ((PIPESTATUS[0] == 1 && !PIPESTATUS[1]))
		find "$mnt/log" -type f -exec truncate --size 0 {} +
		date +%T >>rotations.txt
	done
}

# fill FILE BYTES
fill()
{
	dd if=/dev/zero of="$1" bs=1M count=$(($2 / MIB)) oflag=direct status=none
}

# FileBench needs address randomisation off.  It fills its files from memory that it never
# sets, so glibc is told to hand that out as zeroes, which take no RAM.
prepare_filebench()
{
	filebench_text "$mnt" "touch $mnt/made; until test -e $mnt/go; do sleep 0.2; done" >workload.f
	background env MALLOC_PERTURB_=255 setarch --addr-no-randomize filebench -f workload.f \
		&>load.txt
	load=$!
	await $load test -e "$mnt/made" || load_failed
}

start_filebench()
{
	touch "$mnt/go"
	if ((rotate_s)); then
		background rotate_log
		rotator=$!
	fi
}

prepare_fio()
{
	local room

	export RUNTIME=$load_s THREADS=$threads READ_FILE=$mnt/read WRITE_FILE=$mnt/write
	export READ_BYTES=$((files * file_bytes)) WRITE_OFFSET=0
	export WRITE_BYTES=$((passive * file_bytes)) WRITE_RATE=0
	export PAUSE_US=$((pause_s * 1000000 * MIB / file_bytes))
	fill "$READ_FILE" "$READ_BYTES"
	if [[ $server == web ]]; then
		WRITE_RATE=$(RUNTIME=$PROBE_S fio --section=visitors --output-format=json \
			     "$here/web.fio" | jq ".jobs[0].read.bw_bytes / $reads | ceil")
		WRITE_BYTES=$((WRITE_RATE * rotate_s + MIB))
		room=$(($(df --block-size=1 --output=avail "$mnt" | tail -n 1) * 9 / 10))
		((WRITE_BYTES < room)) || WRITE_BYTES=$room
		sections=(--section=visitors --section=log)
	else
		fill "$WRITE_FILE" "$WRITE_BYTES"
	fi
}

start_fio()
{
	background fio "${sections[@]}" "$here/$server.fio" &>load.txt
	load=$!
}

# FileBench's exit status and its complaints say little: a good run is one that lasted, and
# gave a summary.
record_to_the_end()
{
	local recorder

	background "$ctl" record "$device" --output counters.csv
	recorder=$!
	await $recorder test -s counters.csv || die "the recording failed"
	"start_$tool"
	wait "$load" || load_failed
	[[ $tool == fio || $(<load.txt) == *"Run took $runtime seconds"*"IO Summary"* ]] ||
		load_failed
	kill -INT $recorder 2>/dev/null || true
	wait $recorder || die "the recording failed"
}

drive_reads()
{
	awk '{ print $1 }' "/sys/block/${device##*/}/stat"
}

has_read()
{
	(($(drive_reads) > $1 + files))
}

record_for_a_while()
{
	"$ctl" record "$device" --output "$1" -- sleep "$runtime"
	kill -0 "$load" 2>/dev/null || load_failed
}

record_around_fast_forward()
{
	local before

	before=$(drive_reads)
	"start_$tool"
	await "$load" has_read "$before" || load_failed
	record_for_a_while counters.csv
	"$ctl" fast-forward "$device" --watch "${runtime}s" --force --by "$fast_forward" \
		>fast-forward.txt
	record_for_a_while later.csv
}

measure()
{
	rm -f counters.csv later.csv fast-forward.txt
	: >rotations.txt
	"prepare_$tool"
	sync --file-system "$mnt" ||
		die "the files did not reach $device; unless they hold zeroes they take RAM, and" \
		    "ram_limit is $(($(</sys/kernel/rdssd/ram_limit) / MIB)) MiB"
	background iostat -dxmty "$device" 1 >iostat.txt
	if [[ $fast_forward ]]; then
		record_around_fast_forward
	else
		record_to_the_end
	fi
	[[ ! $rotator ]] || kill -0 "$rotator" 2>/dev/null || die "the log could not be rotated"
	stop_jobs
}

# bandwidths RECORDING [PREFIX]
bandwidths()
{
	awk -F, -v seconds="$runtime" -v prefix="${2-}" '
		 NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
		 END {
			read = $column["host_read_bytes"]
			written = $column["host_write_bytes"]
			printf prefix "read_mbps %.1f\n", read / seconds / 1e6
			printf prefix "write_mbps %.1f\n", written / seconds / 1e6
			printf prefix "read_per_written %.1f\n", written ? read / written : 0
		 }' "$1"
}

summarise()
{
	bandwidths counters.csv
	echo "log_rotations $(wc -l <rotations.txt)"
	[[ ! $fast_forward ]] || bandwidths later.csv later_
}

parse_options "$@"
find_workload "${operands[0]}"
if [[ $print ]]; then
	filebench_text /mnt
	exit
fi
device=$(realpath -m -- "${operands[1]}")
guard
check_programs
archive=$(realpath -m -- "$archive")
: >>"$archive"
output=$(realpath -m -- "${output:-${RDSSD_OUT:-$top/build/workloads}/$workload}")
mkdir -p "$output"
cd "$output"

prepare_file_system
measure
summarise | tee summary.txt
"$ctl" plot --title "$workload" --output bandwidth.svg counters.csv \
	${fast_forward:+later.csv} >/dev/null
say "the recordings and bandwidth.svg are in $output"
