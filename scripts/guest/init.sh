#!/boot/busybox sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash disable=SC2154
#
# The guest's first process: assemble a system from the host's directories, run
# one command, report its status and power off.
#
# run.sh leaves the settings in /boot/settings and the command in /boot/command.
# In the directory that it shares as "control", it expects "booted" before the
# command starts, "stdout" and "stderr" as it runs, and "status" at the end.
# A kernel that can look for leaks lists them in "leaks".
# If this script fails, the kernel panics and the machine stops.

set -e

# Once there is a /proc, this shell prefers busybox's applets to those on $PATH.
/boot/busybox mount -t proc proc /proc
mount -t devtmpfs dev /dev
exec </dev/null >/dev/console 2>&1

# shellcheck disable=SC1091
. /boot/settings
control=/run/control terminal=/dev/ttyS1
[ "$kind" != um ] || terminal=/dev/tty1

mount_new()
{
	mkdir -p "$2"
	mount -t "$1" "$1" "$2"
}

# mount_host TAG DIR ro|rw CACHE
mount_host()
{
	mkdir -p "$2"
	if [ "$kind" = um ]; then
		mount -t hostfs -o "$3,$1/" "$1" "$2"
	else
		mount -t 9p -o "trans=virtio,version=9p2000.L,msize=512000,$3,cache=$4" "$1" "$2"
	fi
}

mount_kernel_file_systems()
{
	mount_new sysfs /sys
	mount_new tmpfs /tmp
	mount_new tmpfs /dev/shm
	# A kernel of the user's own may lack these.
	mount_new devpts /dev/pts || true
	mount_new debugfs /sys/kernel/debug || true
	mount_new tracefs /sys/kernel/tracing || true
	mount_new cgroup2 /sys/fs/cgroup || true

	ln -s /proc/self/fd /dev/fd
	ln -s fd/0 /dev/stdin
	ln -s fd/1 /dev/stdout
	ln -s fd/2 /dev/stderr
}

mount_host_directories()
{
	local module

	for module in /boot/modules/*.ko; do
		[ ! -e "$module" ] || insmod "$module"
	done

	mount_host control $control rw none
	# Without a cache, 9p reads a page at a time.
	mount_host random /run/random ro loose
	mount_host usr /usr ro loose
	mount_host etc /run/host-etc ro loose
	mount_host checkout "$checkout" ro loose
	mount_host programs "$RDSSD_PROGRAMS" ro loose
	# 9p does not remember what is absent, and the loader looks for much that is.
	mount --bind /run/libraries "$RDSSD_PROGRAMS/.libraries"
	[ -z "$share" ] || mount_host share /host ro loose
	# It must not hide one of the guest's own, such as /tmp.
	[ -z "${share%/*}" ] || { mkdir -p "$share" && mount --bind /host "$share"; }
	mount_host out "$RDSSD_OUT" rw mmap
	ln -s "$RDSSD_OUT" /out
	[ -z "$has_modules" ] || mount_host modules \
		"/run/kernel/lib/modules/$(uname -r)" ro loose
}

populate_etc()
{
	local name

	for name in alternatives fonts ld.so.cache os-release; do
		ln -s /run/host-etc/$name /etc/
	done
	ln -s "$RDSSD_PROGRAMS/etc/mke2fs.conf" /etc/
	ln -s /proc/mounts /etc/mtab
	printf '%s\n' root:x:0:0::/root:/bin/bash \
		nobody:x:65534:65534::/:/bin/false >/etc/passwd
	echo 127.0.0.1 localhost rdssd-guest >/etc/hosts
	printf '%s\n' root:x:0: nogroup:x:65534: >/etc/group
}

# /lib/modules belongs to the host's /usr, so modprobe must look elsewhere,
# whether a user or the kernel calls it.
redirect_modprobe()
{
	mkdir /run/kmod
	mv /run/bin/modprobe /run/kmod/
	cat >/run/bin/modprobe <<-'EOF'
		#!/boot/busybox sh
		exec /run/kmod/modprobe --dirname /run/kernel --config /dev/null "$@"
	EOF
	chmod +x /run/bin/modprobe
	echo /run/bin/modprobe >/proc/sys/kernel/modprobe
}

suit_virtual_time()
{
	# If short sleeps overshoot, programs spin on the clock instead, which takes ages here.
	# But a sleep must last a microsecond, or fio, which counts in those, repeats it for ever.
	echo 1000 >/proc/1/timerslack_ns
	# fio would time itself by the host's cycle counter.
	rm /run/bin/fio
	cat >/run/bin/fio <<-EOF
		#!/bin/sh
		exec '$RDSSD_PROGRAMS/usr/bin/fio' --clocksource=clock_gettime "\$@"
	EOF
	chmod +x /run/bin/fio
}

# User-mode Linux is built with ext4 and XFS only.
remove_useless_programs()
{
	rm /run/bin/*btrfs* /run/bin/*f2fs*
}

start_cpus()
{
	local online

	for online in /sys/devices/system/cpu/cpu[1-9]*/online; do
		[ ! -e "$online" ] || echo 1 >"$online"
	done
}

# A terminal forgets its size when it is closed, so it stays open.
run_on_terminal()
{
	stty rows "$rows" cols "$columns"
	setsid -c /bin/bash /boot/command
} <>"$terminal" >&0 2>&0

# relay STREAM: the command writes to pipes, as ">/dev/stderr" truncates a file.
relay()
{
	mkfifo "/run/$1"
	cat "/run/$1" >>"$control/$1" &
	relays="$relays $!"
}

# A process that the command left behind would keep the pipes open for ever.
kill_all_but_relays()
{
	local process

	for process in /proc/[0-9]*; do
		case " 1 $relays " in
		*" ${process#/proc/} "*) ;;
		*) [ ! -e "$process/exe" ] || kill -9 "${process#/proc/}" || true ;;
		esac
	done 2>/dev/null
}

run_in_batch()
{
	local status=0 relays=

	relay stdout
	[ "$stderr" = stdout ] || relay stderr
	/bin/bash /boot/command >/run/stdout 2>"/run/$stderr" || status=$?
	kill_all_but_relays
	wait
	return $status
}

# kmemleak reports an object that is five seconds old and unchanged between two scans.
find_leaks()
{
	local kmemleak=/sys/kernel/debug/kmemleak

	[ -e $kmemleak ] || return 0
	echo scan >$kmemleak
	sleep 5
	echo scan >$kmemleak
	cat $kmemleak
}

mount_kernel_file_systems
mount_host_directories
populate_etc
redirect_modprobe
[ -z "$RDSSD_VIRTUAL_TIME" ] || suit_virtual_time
[ "$kind" != um ] || remove_useless_programs
start_cpus
hostname rdssd-guest
# A kernel may lack networking.
ip link set lo up 2>/dev/null || true

export HOME=/root PATH=/run/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin
export LD_LIBRARY_PATH=/run/lib
cd "$checkout"
: >$control/booted

status=0
if [ -n "$interactive" ]; then
	run_on_terminal || status=$?
else
	run_in_batch || status=$?
fi

find_leaks >$control/leaks
# A warning taints the kernel even if the command has silenced the console.
cat /proc/sys/kernel/tainted >$control/tainted
dmesg >$control/dmesg
sync -f "$RDSSD_OUT"
echo $status >$control/status
poweroff -f -n
