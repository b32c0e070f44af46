#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: run.sh [OPTION...] [--] COMMAND...
#        run.sh [OPTION...] --interactive [COMMAND...]
#        run.sh [OPTION...] --script TEXT
#
# Build the module, boot a guest, and run COMMAND there as root.
#
#   --kernel KERNEL  6.1, 6.12 (default), rt or 7 (see fetch.sh); debug (see
#                    debug-kernel.sh); or a built kernel tree, whose modules are
#                    taken from KERNEL/lib/modules, if it exists.  QEMU runs these.
#                    Or um, user-mode Linux, with one CPU (see ../um/kernel.sh).
#   --virtual-time   um, with a clock on which the CPU takes no time
#   --icount         exact time: one CPU, a nanosecond an instruction
#   --cpus N         default 2
#   --memory SIZE    default 2G
#   --timeout S      in host seconds, 0 for none; default 600, or 0 for the last two below
#   --out DIR        the one writable host directory; default build/out
#   --share DIR      one more read-only directory: at /host, and at the same path
#                    unless it is directly under /
#   --one-place      have that only at /host, so that a boot does not depend on its path
#   --env NAME=TEXT  a variable for COMMAND; may be repeated
#   --append ARGS    more kernel arguments
#   --drive SETTINGS first load the module with these, and mount its drive on /mnt
#   --no-module      do not build the module
#   --interactive    give COMMAND the terminal; by default it is a shell with
#                    the module loaded.  With um and no terminal, the input is a --script.
#   --script TEXT    COMMAND is that shell, which runs TEXT without a terminal
#
# COMMAND starts in the checkout.  That and the host's /usr are read-only, /tmp
# is in RAM, and there is no network.  Only --drive loads the module.  COMMAND gets:
#
#   RDSSD_KO         the module's path
#   RDSSD_OUT        the output directory, at the same path as on the host; also /out
#   RDSSD_PROGRAMS   the root of fio, mdadm and the other programs of fetch.sh,
#                    which come first on PATH
#   RDSSD_RANDOM     a file of 49 MiB of random bytes, which an emulated CPU is slow to make
#   RDSSD_ICOUNT     1 under --icount.  Guest time races ahead during a wait for
#                    the host, so keep a timed step's files in /tmp.
#   RDSSD_USER_MODE  1 in user-mode Linux
#   RDSSD_VIRTUAL_TIME  1 under --virtual-time
#
# The exit status is COMMAND's; or 124 after a timeout; or 125 if the guest did
# not boot, or its kernel warned, crashed or found a leak.  The kernel's log is
# left in the output directory as kernel.log.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"
. "$top/scripts/guest/qemu.sh"
. "$top/scripts/guest/um.sh"

readonly EXIT_TIMEOUT=124 EXIT_GUEST=125 BOOT_TIMEOUT_S=120
# The bits of kernel.tainted for a bad page, an oops, a warning and a lockup.
readonly BAD_TAINTS=$((1 << 5 | 1 << 7 | 1 << 9 | 1 << 14))
readonly BAD_MESSAGES='\] (WARNING:|BUG:|Oops|UBSAN:|Kernel panic|Call Trace:|INFO: task .* blocked|rcu: INFO:|INFO: trying to register|kmemleak: .*disabled)'

kernel='' kind=qemu cpus='' memory=2G timeout='' out=$top/build/out append=''
icount='' virtual_time='' interactive='' drive='' script='' no_module='' share='' env=()
one_place=''

choose_shell()
{
	local start=$top/scripts/guest/bashrc.sh

	# The terminal of user-mode Linux misses input that was waiting for it.
	[[ $kind != um || ! $interactive || -t 0 ]] || interactive='' script=$(cat)
	command=(bash --rcfile "$start")
	((interactive)) || command=(bash -c ". ${start@Q}; $script")
}

parse_options()
{
	local variable

	read_options 'kernel?= cpus?= memory= timeout?= out= share?= append?= drive?= script?= env+=
		      icount virtual-time interactive no-module one-place operands=command' "$@"
	set -- "${operands[@]}"
	command=("$@")
	for variable in "${env[@]}"; do
		[[ $variable =~ ^[A-Za-z_][A-Za-z0-9_]*= ]] || usage_error "--env needs NAME=TEXT"
	done

	((!virtual_time)) || : "${kernel:=um}"
	: "${kernel:=6.12}"
	if [[ $kernel == um ]]; then
		kind=um
		[[ ${cpus:=1} == 1 ]] || usage_error "user-mode Linux has only one CPU"
		((!icount)) || usage_error "--icount needs QEMU; user-mode Linux has --virtual-time"
	elif ((virtual_time)); then
		usage_error "virtual time needs the kernel um, not $kernel"
	fi
	[[ ! $script ]] || ((!interactive && !$#)) || usage_error "--script is the whole command"
	((interactive || $#)) || [[ $script ]] || usage_error "no command given"
	: "${cpus:=$((icount ? 1 : 2))}" "${timeout:=$((interactive || !$# ? 0 : 600))}"
	[[ $cpus =~ ^[1-9][0-9]*$ ]] ||
		usage_error "--cpus is '$cpus'; it must be a positive number"
	[[ $timeout =~ ^[0-9]+$ ]] ||
		usage_error "--timeout is '$timeout'; it must be a number of seconds"
	[[ $memory =~ ^[1-9][0-9]*[MGmg]$ ]] ||
		usage_error "--memory is '$memory'; it must be like 512M or 4G"
	[[ ! $share || -d $share ]] || usage_error "--share is '$share'; it must be a directory"
	[[ ! $share ]] || share=$(realpath "$share")
	((!icount || cpus == 1)) || usage_error "--icount allows only one CPU"
	[[ ! $no_module || ! $drive ]] || usage_error "--drive needs the module"
	(($#)) || choose_shell
}

# Sets kernel_dir, kdir (for kbuild), image and release.
find_kernel()
{
	case $kernel in
	6.1 | 6.12 | rt | 7 | debug | um)
		case $kernel in
		debug)	kernel_dir=$("$top/scripts/guest/debug-kernel.sh") ;;
		um)	kernel_dir=$("$top/scripts/um/kernel.sh") ;;
		*)	kernel_dir=$("$top/scripts/guest/fetch.sh" "$kernel") ;;
		esac
		kdir=$kernel_dir/build
		image=$kernel_dir/vmlinux
		[[ $kernel != debug ]] || image=$kdir/arch/x86/boot/bzImage
		;;
	*)
		kernel_dir=$(realpath -m "$kernel")
		kdir=$kernel_dir
		image=$kernel_dir/arch/x86/boot/bzImage
		[[ -e $image ]] ||
			usage_error "--kernel is '$kernel'; it must be 6.1, 6.12, rt, 7, debug, um" \
				    "or a tree with arch/x86/boot/bzImage"
		;;
	esac
	release=$(kernel_release "$kdir")
}

# Quote for any POSIX shell, which printf's %q does not.
assign()
{
	printf "%s='%s'\n" "$1" "${2//\'/\'\\\'\'}"
}

# The settings that init.sh reads.
print_settings()
{
	local rows=0 columns=0 stderr=stderr variable

	# Two streams that end in one place must stay in order.
	[[ ! /dev/fd/3 -ef /dev/fd/2 ]] || stderr=stdout
	[[ ! -t 0 ]] || read -r rows columns < <(stty size)

	# The course of a boot depends on all that the guest is told of the host.
	[[ ! ${RDSSD_REPEATABLE-} ]] || local top=/rdssd out=/results TERM=dumb
	[[ ! $one_place ]] || local share=${share:+/host}

	assign kind "$kind"
	assign checkout "$top"
	assign share "$share"
	assign has_modules "$has_modules"
	assign interactive "$interactive"
	assign rows "$rows"
	assign columns "$columns"
	assign stderr "$stderr"
	assign "export TERM" "${TERM:-dumb}"
	assign "export RDSSD_OUT" "$out"
	assign "export RDSSD_RANDOM" /run/random/bytes
	assign "export RDSSD_PROGRAMS" /run/programs
	((no_module)) || assign "export RDSSD_KO" /boot/rdssd.ko
	((!icount)) || assign "export RDSSD_ICOUNT" 1
	[[ $kind != um ]] || assign "export RDSSD_USER_MODE" 1
	((!virtual_time)) || assign "export RDSSD_VIRTUAL_TIME" 1
	for variable in "${env[@]}"; do
		assign "export ${variable%%=*}" "${variable#*=}"
	done
}

make_initramfs()
{
	local boot=$run/root/boot settings drivers=()

	mkdir -p "$boot"
	if ((!no_module)); then
		MAKEFLAGS='' "$top/scripts/guest/build-module.sh" "$kdir" \
			"$boot/rdssd.ko" -s >&2 ||
			die "the module did not build for $release"
		# Every load would copy the debugging information, which stays in build/.
		strip --strip-debug "$boot/rdssd.ko"
	fi
	print_settings 3>&1 >"$boot/settings"
	read -rd '' -a settings <<<"$drive" || true
	printf '%s\n' ${drive:+"scripts/guest/drive.sh ${settings[*]@Q} || exit"} \
		"exec -- ${command[*]@Q}" >"$boot/command"
	[[ ! $has_modules || $kind == um ]] || drivers=("$kernel_dir" "$release")
	"$top/scripts/guest/initramfs.sh" "$run/root" "${drivers[@]}" >"$run/initramfs"
}

configure_machine()
{
	# Warnings reach the console.
	# shellcheck disable=SC2034
	local arguments=(loglevel=5 printk.time=1 log_buf_len=1M oops=panic)

	"${kind}_configure"
	"${kind}_share" control "$control"
	"${kind}_share" out "$out"
	"${kind}_share" random "$run/random" readonly=on
	"${kind}_share" usr /usr readonly=on
	"${kind}_share" etc /etc readonly=on
	"${kind}_share" programs "$programs" readonly=on
	"${kind}_share" checkout "$top" readonly=on
	[[ ! $share ]] || "${kind}_share" share "$share" readonly=on
	((!has_modules)) ||
		"${kind}_share" modules "$kernel_dir/lib/modules/$release" readonly=on
}

# A kernel that hangs early must not use up the command's whole timeout.
await_boot()
{
	local deadline=$((SECONDS + BOOT_TIMEOUT_S))

	while [[ ! -e $control/booted ]] && kill -0 "$machine_pid" 2>/dev/null; do
		((SECONDS < deadline)) || kill "$machine_pid" || true
		sleep 0.2
	done
}

# Run the guest to its end, relaying its output.  Sets machine_status.
boot()
{
	# Each process ends with its parent, even if that is killed and cannot clean up.
	local input=/dev/null follow tied=(setpriv --pdeathsig TERM)

	((!interactive)) || input=/dev/stdin
	[[ ! $interactive || ! -t 0 ]] || terminal=$(stty --save)
	touch "$run/console" "$control"/{stdout,stderr}
	"${tied[@]}" timeout --foreground --kill-after=5 "$timeout" "${tied[@]}" "${machine[@]}" \
		<"$input" 2>"$run/errors" &
	machine_pid=$!

	follow=(tail --follow --bytes=+1 --sleep-interval=0.1 --pid="$machine_pid")
	"${follow[@]}" "$control/stdout" &
	"${follow[@]}" "$control/stderr" >&2 &
	[[ $kind != um ]] || "${follow[@]}" "$run/console" | um_explain &

	await_boot
	machine_status=0
	wait "$machine_pid" || machine_status=$?
	machine_pid=
	wait
}

# fail STATUS MESSAGE: show the log from the first trouble on, or else its end.
fail()
{
	if grep -qaE "$BAD_MESSAGES" "$log"; then
		grep -aE -m1 -B10 -A80 "$BAD_MESSAGES" "$log"
	else
		tail -n 30 "$log"
	fi >&2
	cat "$run/errors" >&2
	say "$2 (kernel $release, log in $log)"
	exit "$1"
}

judge()
{
	log=$out/kernel.log
	# dmesg has every level, but only the console outlives a crash or "dmesg -C".
	if [[ -e $control/status ]] && ! grep -qaE "$BAD_MESSAGES" "$run/console"; then
		cat "$control/dmesg"
	else
		tr -d '\r' <"$run/console"
	fi >"$log"

	[[ -e $control/booted ]] ||
		fail $EXIT_GUEST "the guest did not boot"
	((machine_status != EXIT_TIMEOUT)) ||
		fail $EXIT_TIMEOUT "the guest timed out after $timeout s"
	! grep -qaE "$BAD_MESSAGES" "$log" ||
		fail $EXIT_GUEST "the guest's kernel warned, hung or crashed"
	[[ -s $control/status ]] ||
		fail $EXIT_GUEST "the guest stopped before the command ended"
	! (($(<"$control/tainted") & BAD_TAINTS)) ||
		fail $EXIT_GUEST "the guest's kernel is tainted by a warning"
	if [[ -s $control/leaks ]]; then
		tee -a "$log" <"$control/leaks" | sed -n 1,60p >&2
		say "the guest's kernel leaked memory (kernel $release, log in $log)"
		exit $EXIT_GUEST
	fi
	return "$(<"$control/status")"
}

clean_up()
{
	[[ ! ${machine_pid-} ]] || kill "$machine_pid" 2>/dev/null || true
	wait
	[[ ! ${terminal-} ]] || stty "$terminal"
	rm -rf "$run"
}

main()
{
	parse_options "$@"
	[[ $(uname -m) == x86_64 ]] ||
		die "guests run the host's programs, so the host must be x86-64"
	need guest cpio
	[[ $kind == um ]] || need guest qemu-system-x86_64

	programs=$("$top/scripts/guest/fetch.sh" guest)
	find_kernel
	has_modules=
	[[ ! -e $kernel_dir/lib/modules/$release/modules.dep ]] || has_modules=1

	mkdir -p "$out"
	out=$(realpath "$out")
	run=$(mktemp -d --tmpdir rdssd-guest.XXXXXX)
	trap clean_up EXIT
	control=$run/control
	mkdir "$control" "$run/random"
	head -c 49M /dev/urandom >"$run/random/bytes"

	make_initramfs
	configure_machine
	boot
	judge
}

main "$@"
