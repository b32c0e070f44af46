#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: run.sh [OPTION...] [--] COMMAND...
#        run.sh [OPTION...] --interactive [COMMAND...]
#
# Build the module, boot a QEMU guest, and run COMMAND there as root.
#
#   --kernel KERNEL  6.1, 6.12 (default), rt or 7 (see fetch.sh); debug (see
#                    debug-kernel.sh); or a built kernel tree, whose modules are
#                    taken from KERNEL/lib/modules, if it exists
#   --icount         exact time: one CPU, a nanosecond an instruction
#   --cpus N         default 2
#   --memory SIZE    default 2G
#   --timeout S      in host seconds, 0 for none; default 600, or 0 if interactive
#   --out DIR        the one writable host directory; default build/out
#   --share DIR      one more read-only directory, at the same path
#   --env NAME=TEXT  a variable for COMMAND; may be repeated
#   --append ARGS    more kernel arguments
#   --no-module      do not build the module
#   --interactive    give COMMAND the terminal; by default it is a shell with
#                    the module loaded
#
# COMMAND starts in the checkout.  That and the host's /usr are read-only, /tmp
# is in RAM, and there is no network.  The module is not loaded.  COMMAND gets:
#
#   RDSSD_KO         the module's path
#   RDSSD_OUT        the output directory, at the same path as on the host
#   RDSSD_PROGRAMS   the root of fio, mdadm and the other programs of fetch.sh,
#                    which come first on PATH
#   RDSSD_RANDOM     a file of 49 MiB of random bytes, which an emulated CPU is slow to make
#   RDSSD_ICOUNT     1 under --icount.  Guest time races ahead during a wait for
#                    the host, so keep a timed step's files in /tmp.
#
# The exit status is COMMAND's; or 124 after a timeout; or 125 if the guest did
# not boot, or its kernel warned, crashed or found a leak.  The kernel's log is
# left in the output directory as kernel.log.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"
. "$top/scripts/guest/qemu.sh"

readonly EXIT_TIMEOUT=124 EXIT_GUEST=125 BOOT_TIMEOUT_S=120
# The bits of kernel.tainted for a bad page, an oops, a warning and a lockup.
readonly BAD_TAINTS=$((1 << 5 | 1 << 7 | 1 << 9 | 1 << 14))
readonly BAD_MESSAGES='\] (WARNING:|BUG:|Oops|UBSAN:|Kernel panic|Call Trace:|INFO: task .* blocked|rcu: INFO:|INFO: trying to register|kmemleak: .*disabled)'

kernel=6.12 cpus='' memory=2G timeout='' out=$top/build/out append=''
icount='' interactive='' module=1 share='' variables=()

parse_options()
{
	while [[ ${1-} == -* ]]; do
		case $1 in
		--kernel | --cpus | --memory | --timeout | --out | --share | --append)
			(($# > 1)) || usage_error "$1 needs a value"
			printf -v "${1#--}" %s "$2"
			shift
			;;
		--env)
			[[ ${2-} =~ ^[A-Za-z_][A-Za-z0-9_]*= ]] || usage_error "$1 needs NAME=TEXT"
			variables+=("$2")
			shift
			;;
		--icount)	icount=1 ;;
		--interactive)	interactive=1 ;;
		--no-module)	module= ;;
		-h | --help)	usage; exit ;;
		--)		shift; break ;;
		*)		usage_error "unknown option $1" ;;
		esac
		shift
	done
	command=("$@")

	: "${cpus:=$((icount ? 1 : 2))}" "${timeout:=$((interactive ? 0 : 600))}"
	[[ $cpus =~ ^[1-9][0-9]*$ ]] ||
		usage_error "--cpus is '$cpus'; it must be a positive number"
	[[ $timeout =~ ^[0-9]+$ ]] ||
		usage_error "--timeout is '$timeout'; it must be a number of seconds"
	[[ $memory =~ ^[1-9][0-9]*[MGmg]$ ]] ||
		usage_error "--memory is '$memory'; it must be like 512M or 4G"
	[[ ! $share || -d $share ]] || usage_error "--share is '$share'; it must be a directory"
	[[ ! $share ]] || share=$(realpath "$share")
	((!icount || cpus == 1)) || usage_error "--icount allows only one CPU"
	((interactive || $#)) || usage_error "no command given"
	(($#)) || command=(bash --rcfile "$top/scripts/guest/bashrc.sh")
}

# Sets kernel_dir, kdir (for kbuild), image and release.
find_kernel()
{
	case $kernel in
	6.1 | 6.12 | rt | 7 | debug)
		if [[ $kernel == debug ]]; then
			kernel_dir=$("$top/scripts/guest/debug-kernel.sh")
		else
			kernel_dir=$("$top/scripts/guest/fetch.sh" "$kernel")
		fi
		kdir=$kernel_dir/build
		image=$kernel_dir/vmlinux
		[[ $kernel != debug ]] || image=$kdir/arch/x86/boot/bzImage
		;;
	*)
		kernel_dir=$(realpath -m "$kernel")
		kdir=$kernel_dir
		image=$kernel_dir/arch/x86/boot/bzImage
		[[ -e $image ]] ||
			usage_error "--kernel is '$kernel'; it must be 6.1, 6.12, rt, 7, debug" \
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

	assign checkout "$top"
	assign share "$share"
	assign has_modules "$has_modules"
	assign interactive "$interactive"
	assign rows "$rows"
	assign columns "$columns"
	assign stderr "$stderr"
	assign "export TERM" "${TERM:-dumb}"
	assign "export RDSSD_OUT" "$out"
	assign "export RDSSD_RANDOM" /run/control/random
	assign "export RDSSD_PROGRAMS" "$programs"
	((!module)) || assign "export RDSSD_KO" /boot/rdssd.ko
	((!icount)) || assign "export RDSSD_ICOUNT" 1
	for variable in "${variables[@]}"; do
		assign "export ${variable%%=*}" "${variable#*=}"
	done
}

make_initramfs()
{
	local boot=$run/root/boot

	mkdir -p "$boot"
	if ((module)); then
		MAKEFLAGS='' "$top/scripts/guest/build-module.sh" "$kdir" \
			"$boot/rdssd.ko" -s >&2 ||
			die "the module did not build for $release"
		# Every load would copy the debugging information, which stays in build/.
		strip --strip-debug "$boot/rdssd.ko"
	fi
	print_settings 3>&1 >"$boot/settings"
	echo "exec -- ${command[*]@Q}" >"$boot/command"
	"$top/scripts/guest/initramfs.sh" "$run/root" \
		${has_modules:+"$kernel_dir" "$release"} >"$run/initramfs"
}

configure_qemu()
{
	# Warnings reach the console, and any panic ends QEMU.
	local arguments=(console=ttyS0 loglevel=5 printk.time=1 log_buf_len=1M
			 panic=-1 oops=panic sysctl.kernel.hung_task_panic=1)
	# A throw-away machine does better to boot quickly.
	arguments+=(mitigations=off cryptomgr.notests no_timer_check
		    pci=noacpi tsc=reliable noresume raid=noautodetect audit=0)
	# QEMU translates a program anew for each address at which it is loaded.
	arguments+=(norandmaps)

	if ((icount)); then
		qemu_use_icount
	elif kvm_works "$image"; then
		qemu_use_kvm
	else
		qemu_use_emulation
		# Calibrating the delay loop is slow here, and no better than a guess.
		arguments+=(lpj=10000000)
		# QEMU 7.2 can run stale code on one CPU while another patches it, as
		# a booting kernel often does.  init.sh starts the other CPUs.
		arguments+=(maxcpus=1)
	fi
	qemu+=(-smp "$cpus" -m "$memory" -kernel "$image" -initrd "$run/initramfs"
	       -append "${arguments[*]} $append" -serial "file:$run/console")
	((!interactive)) ||
		qemu+=(-chardev "stdio,id=terminal,signal=off" -serial chardev:terminal)

	qemu_share control "$control"
	qemu_share out "$out"
	qemu_share usr /usr readonly=on
	qemu_share etc /etc readonly=on
	qemu_share programs "$programs" readonly=on
	qemu_share checkout "$top" readonly=on
	[[ ! $share ]] || qemu_share share "$share" readonly=on
	((!has_modules)) ||
		qemu_share modules "$kernel_dir/lib/modules/$release" readonly=on
}

# A kernel that hangs early must not use up the command's whole timeout.
await_boot()
{
	local deadline=$((SECONDS + BOOT_TIMEOUT_S))

	while [[ ! -e $control/booted ]] && kill -0 "$qemu_pid" 2>/dev/null; do
		((SECONDS < deadline)) || kill "$qemu_pid" || true
		sleep 0.2
	done
}

# Run the guest to its end, relaying its output.  Sets qemu_status.
boot()
{
	local input=/dev/null follow

	((!interactive)) || input=/dev/stdin
	touch "$run/console" "$control"/{stdout,stderr}
	timeout --foreground --kill-after=5 "$timeout" "${qemu[@]}" \
		<"$input" 2>"$run/qemu" &
	qemu_pid=$!

	follow=(tail --follow --bytes=+1 --sleep-interval=0.1 --pid="$qemu_pid")
	"${follow[@]}" "$control/stdout" &
	"${follow[@]}" "$control/stderr" >&2 &

	await_boot
	qemu_status=0
	wait "$qemu_pid" || qemu_status=$?
	qemu_pid=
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
	cat "$run/qemu" >&2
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
	((qemu_status != EXIT_TIMEOUT)) ||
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
	[[ ! ${qemu_pid-} ]] || kill "$qemu_pid" 2>/dev/null || true
	wait
	rm -rf "$run"
}

main()
{
	parse_options "$@"
	[[ $(uname -m) == x86_64 ]] ||
		die "guests run the host's programs, so the host must be x86-64"
	need guest qemu-system-x86_64 cpio

	programs=$("$top/scripts/guest/fetch.sh" programs)
	find_kernel
	has_modules=
	[[ ! -e $kernel_dir/lib/modules/$release/modules.dep ]] || has_modules=1

	mkdir -p "$out"
	out=$(realpath "$out")
	run=$(mktemp -d --tmpdir rdssd-guest.XXXXXX)
	trap clean_up EXIT
	control=$run/control
	mkdir "$control"
	head -c 49M /dev/urandom >"$control/random"

	make_initramfs
	configure_qemu
	boot
	judge
}

main "$@"
