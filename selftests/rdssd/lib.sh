# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# What the module's tests share.  Each starts without the module, which $RDSSD_KO names.

export LC_ALL=C PATH=$PATH:/usr/sbin:/sbin

# shellcheck source=selftests/rdssd/ktap_lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/ktap_lib.sh"

readonly K=1024 M=1048576 G=1073741824
readonly INVALID="Invalid argument"
readonly CONTROL=/sys/kernel/rdssd TRACING=/sys/kernel/tracing/instances/rdssd-test

# Stripes of 3 MiB, so that a drive which fits a guest has little spare.
readonly SMALL_FLASH=(channels=2 dies_per_channel=2 planes=2 pages_per_block=24)

RDSSD_KO=$(realpath -m "${RDSSD_KO:-$(dirname "${BASH_SOURCE[0]}")/../../rdssd.ko}")

# An emulated CPU is slow to link a program to its libraries.  So in a guest of run.sh, the
# helpers that every test repeats use its busybox, which is static.
BUSYBOX=()
[[ ! ${RDSSD_PROGRAMS-} ]] || BUSYBOX=(/boot/busybox)

# Running tests

# Exact time races ahead while the guest waits for the host, as it would for a page of fio.
preload_fio()
{
	cat "${RDSSD_PROGRAMS-}"/usr/{bin/fio{,.elf},lib/x86_64-linux-gnu/lib{c.so.6,m.so.6,aio.so.1*}} \
		&>/dev/null || true
}

need_exact_time()
{
	[[ ${RDSSD_ICOUNT-} == 1 ]] || skip_all "needs a guest with exact time (QEMU's -icount)"
	preload_fio
}

check_machine()
{
	((EUID == 0)) || skip_all "needs root"
	[[ -f $RDSSD_KO ]] || skip_all "no module at $RDSSD_KO; set RDSSD_KO"
	[[ ! -d /sys/module/rdssd ]] || skip_all "rdssd is loaded, and its drives may hold data"
	mountpoint -q /sys/kernel/debug || skip_all "debugfs is not mounted"
	need fio
}

set_up()
{
	mark_log
}

# Undo whatever a test left behind.
clean_up()
{
	[[ ! -d $TRACING ]] || rmdir "$TRACING"
	[[ ! -d $work/mnt ]] || ! mountpoint -q "$work/mnt" || umount "$work/mnt"
	[[ ! -d /sys/module/rdssd ]] || unload
}

# Assertions

# equal WHAT ACTUAL EXPECTED
equal()
{
	[[ $2 == "$3" ]] || fail "$1 is '$2', not '$3'"
}

# within WHAT ACTUAL LEAST [MOST]: for integers.
within()
{
	if [[ ! $2 =~ ^-?[0-9]+$ ]] || (($2 < $3 || $2 > ${4:-$2})); then
		fail "$1 is '$2', outside $3..${4-}"
	fi
}

# fails_with MESSAGE COMMAND...
fails_with()
{
	local output

	if output=$("${@:2}" 2>&1); then
		fail "'${*:2}' succeeded"
	fi
	[[ $output == *"$1"* ]] || fail "'${*:2}' said '$output', not '$1'"
}

# The kernel's log

mark_log()
{
	echo "<7>rdssd-test: mark" >/dev/kmsg
}

# The module's lines since the last mark.
new_log()
{
	dmesg | awk '/rdssd-test: mark/ { text = "" }
		     /rdssd: / { text = text $0 "\n" }
		     END { printf "%s", text }'
}

# logged REGEX
logged()
{
	local log

	log=$(new_log)
	[[ $log =~ $1 ]] || fail "the log lacks '$1'; it has: $log"
}

# refused MESSAGE REGEX COMMAND...: it fails with that errno and logs why.
refused()
{
	mark_log
	fails_with "$1" "${@:3}"
	logged "$2"
}

# Drives

# udev opens a drive for a moment when it appears, and after it is written.
settle()
{
	[[ ! -d /run/udev ]] || udevadm settle
}

# use ID: make $dev, $sys and $debug refer to that drive.
use()
{
	dev=/dev/rdssd$1
	sys=/sys/block/rdssd$1/rdssd
	debug=/sys/kernel/debug/rdssd/rdssd$1
}

load()
{
	"${BUSYBOX[@]}" insmod "$RDSSD_KO" "$@"
	settle
	use 0
}

unload()
{
	settle
	"${BUSYBOX[@]}" rmmod rdssd
}

# put FILE TEXT
put()
{
	echo "$2" >"$1"
}

add_drive()
{
	put $CONTROL/add "$*"
}

remove_drive()
{
	settle
	put $CONTROL/remove "$1"
}

# field FILE NAME: from a debugfs file of "name value" lines.
field()
{
	local name value

	while read -r name value; do
		if [[ $name == "$2" ]]; then
			echo "$value"
			return
		fi
	done <<<"$(<"$debug/$1")"
	fail "there is no $2 in $1"
}

counter()
{
	field stats "$1"
}

health()
{
	field health "$1"
}

# counted NAME...: none of these counters is zero.
counted()
{
	local name

	for name; do
		within "$name" "$(counter "$name")" 1
	done
}

ask_ranges()
{
	{ echo "$1" >&0 && cat; } <>"$debug/ranges"
}

# range_field OFFSET LENGTH COLUMN: one figure of the drive's report on a range.
range_field()
{
	ask_ranges "$1 $2" | awk -v name="$3" '
		NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
		NR == 2 && name in column { print $column[name] }'
}

# eventually COMMAND...: it succeeds within about a minute.
eventually()
{
	local try

	for ((try = 0; try < 600; try++)); do
		! "$@" || return 0
		sleep 0.1
	done
	fail "'$*' never came true"
}

# memory_kib NAME: from /proc/meminfo.
memory_kib()
{
	awk -v name="$1:" '$1 == name { print $2 }' /proc/meminfo
}

# The reads of all blocks.
block_reads()
{
	awk 'NR > 1 { sum += $10 } END { print sum }' "$debug/blocks"
}

is_reading()
{
	local reads

	read -r reads _ <"$sys/../inflight"
	((reads))
}

is_writing()
{
	local writes

	read -r _ writes <"$sys/../inflight"
	((writes))
}

invariants_hold()
{
	equal "the FTL's check" "$(<"$debug/check")" ok
}

# Every write passes through here.  The device goes by its number, as a name in
# /dev can point anywhere.
guard()
{
	local node name source

	[[ -b $dev ]] || fail "refusing $dev: not a block device"
	node=$("${BUSYBOX[@]}" stat -L -c '%t %T' "$dev")
	node=/sys/dev/block/$((16#${node% *})):$((16#${node#* }))
	[[ ! -e $node/partition ]] || node+=/..
	[[ -d $node/rdssd ]] || fail "refusing $dev: not an rdssd"

	[[ $(<"$node/uevent") =~ DEVNAME=([a-z0-9]+) ]]
	name=${BASH_REMATCH[1]}
	while read -r source _; do
		[[ $source != /dev/"$name" && $source != /dev/"$name"p* ]] ||
			fail "refusing $dev: $source is mounted"
	done </proc/mounts
}

# refuses_other_devices COMMAND...: its last argument is to be a file, then a loop device.
refuses_other_devices()
{
	local loop

	truncate --size=1M file
	fails_with "not a block device" "$@" ./file

	# A loop device that is detached while open goes away when it is closed.
	[[ -e /dev/loop-control ]] || modprobe loop
	loop=$(losetup --find --show file)
	exec 3<"$loop"
	losetup --detach "$loop"
	fails_with "not an rdssd" "$@" "$loop"
	exec 3<&-
}

# Input and output

# fio_on FILE OPTION...: the report is left in fio.json.
fio_on()
{
	fio --name=job --filename="$1" --ioengine=libaio --direct=1 --verify_fatal=1 \
		--verify_state_save=0 --output-format=json --output=fio.json "${@:2}"
}

run_fio()
{
	guard
	fio_on "$dev" "$@"
}

# json_number FILE PATH: the first whole number at that dotted path, in JSON with
# one member a line.  jq would take an emulated guest half a second to start.
json_number()
{
	awk -F '"' -v wanted=".$2" '
		/[[{] *$/	{ depth++; path[depth] = path[depth - 1] (NF > 1 ? "." $2 : "") }
		/^ *[]}]/	{ depth-- }
		path[depth] "." $2 == wanted && match($3, /-?[0-9]+/) {
			print substr($3, RSTART, RLENGTH)
			found = 1
			exit
		}
		END { exit !found }' "$1" || fail "$1 has no number at $2"
}

# result PATH: a number of the first job in fio's last report, such as read.bw_bytes.
result()
{
	json_number fio.json "jobs.$1"
}

# random_file FILE BYTES: up to 48 MiB, from a place in the host's supply if there is one.
random_file()
{
	dd if="${RDSSD_RANDOM:-/dev/urandom}" of="$1" bs=1M skip=$((RANDOM * 31)) count="$2" \
		iflag=skip_bytes,count_bytes,fullblock status=none
}

# write_at OFFSET FILE [DD-OPERAND...]
write_at()
{
	local size

	guard
	# dd would write a short block through the page cache.
	size=$("${BUSYBOX[@]}" stat -c %s "$2")
	dd if="$2" of="$dev" bs=$((size && size < M ? size : M)) seek="$1" \
		oflag=direct,seek_bytes conv=notrunc status=none "${@:3}"
}

# read_at OFFSET BYTES
read_at()
{
	dd if="$dev" bs=1M skip="$1" count="$2" iflag=direct,skip_bytes,count_bytes status=none
}

# read_in_cgroup OFFSET BYTES: from a new cgroup, whose id it prints.
read_in_cgroup()
{
	local group=/sys/fs/cgroup/rdssd-test.$$

	put /sys/fs/cgroup/cgroup.subtree_control +io
	mkdir $group
	stat -c %i $group
	(put $group/cgroup.procs $BASHPID && read_at "$@" >/dev/null)
	rmdir $group
}

# holds OFFSET FILE
holds()
{
	read_at "$1" "$("${BUSYBOX[@]}" stat -c %s "$2")" | cmp - "$2"
}

# discard OFFSET BYTES [BLKDISCARD-OPTION...]
discard()
{
	guard
	blkdiscard --force --offset "$1" --length "$2" "${@:3}" "$dev" 2> >(sed /forced/d >&2)
}

mount_drive()
{
	mkdir -p mnt
	mount "$@" "$dev" mnt
}

# Tracing, in a buffer of our own

# start_trace EVENT...
start_trace()
{
	local event

	[[ -d $TRACING ]] || mkdir $TRACING
	put $TRACING/buffer_size_kb 4096
	: >$TRACING/trace
	for event; do
		put "$TRACING/events/rdssd/rdssd_$event/enable" 1
	done
}

stop_trace()
{
	put $TRACING/events/rdssd/enable 0
	cat $TRACING/trace >trace.txt
}

# traced EVENT AWK-PROGRAM: run it on those events, with their fields in f[].
traced()
{
	awk -v event=" rdssd_$1: " '
		!index($0, event) { next }
		{
			for (i = 1; i <= NF; i++)
				if (split($i, pair, "=") == 2)
					f[pair[1]] = pair[2]
		}'"$2" trace.txt
}

# count_traced EVENT [AWK-CONDITION]
count_traced()
{
	traced "$1" "${2:-1} { n++ } END { print n + 0 }"
}

# The mean modelled latency of the traced requests.
modelled_ns()
{
	traced request '{ sum += f["latency_ns"]; n++ } END { printf "%.0f\n", sum / n }'
}

# Have wakeups_in watch the timer and workers of the module that is now loaded.
watch_wakeups()
{
	local event filter

	filter=$(grep -F '[rdssd]' /proc/kallsyms |
		 awk '$3 ~ /^(timer_fired|catch_up|rdssd_refill)$/ {
		printf "%sfunction == 0x%s", n++ ? " || " : "", $1
	} END { exit n != 3 }')
	start_trace
	put $TRACING/tracing_on 0
	for event in timer/hrtimer_expire_entry workqueue/workqueue_execute_start; do
		put "$TRACING/events/$event/filter" "$filter"
		put "$TRACING/events/$event/enable" 1
	done
}

# How often they ran in so many seconds.
wakeups_in()
{
	: >$TRACING/trace
	put $TRACING/tracing_on 1
	sleep "$1"
	put $TRACING/tracing_on 0
	awk '!/^#/ { n++ } END { print n + 0 }' $TRACING/trace
}
