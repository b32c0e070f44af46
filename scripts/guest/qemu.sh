# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# The virtual machine.  These functions append to the array "machine", which holds
# QEMU's command line.  Source this file after lib.sh.

machine=(qemu-system-x86_64 -nodefaults -no-user-config -no-reboot
	 -machine pc -display none -nic none)
# QEMU 7.2 corrupts the flags after cmpxchg16b, which crashes the slab allocator.
readonly EMULATED=(-accel tcg -cpu "qemu64,+rdtscp,-cx16")

# qemu_share TAG DIR [OPTION]: export a directory over 9p.
qemu_share()
{
	local options=security_model=none,multidevs=remap${3:+,$3}

	# QEMU reads a single comma as the end of a value.
	machine+=(-virtfs "local,mount_tag=$1,path=${2//,/,,},$options")
}

# A /dev/kvm that opens may still be unable to run a guest, and QEMU then hangs.
# So boot a kernel with no root: if KVM works, it panics and QEMU exits.
probe_kvm()
{
	local dir=$1 image=$2

	say "checking whether KVM works"
	timeout --foreground -s KILL 8 "${machine[@]}" -accel kvm -cpu host -smp 2 \
		-m 512M -kernel "$image" -append "console=ttyS0 panic=-1" \
		-serial "file:$dir/console" </dev/null &>"$dir/qemu" || true
	if grep -qs 'Unable to mount root fs' "$dir/console"; then
		touch "$dir/works"
	else
		say "it does not; guests will be emulated"
	fi
}

# kvm_works IMAGE: the answer is cached.  RDSSD_ACCEL=kvm or tcg overrides it.
kvm_works()
{
	local verdict=${cache:?}/kvm-$HOSTNAME

	case ${RDSSD_ACCEL-} in
	kvm)	return 0 ;;
	tcg)	return 1 ;;
	?*)	die "RDSSD_ACCEL is '$RDSSD_ACCEL'; it must be kvm or tcg" ;;
	esac
	[[ -r /dev/kvm && -w /dev/kvm ]] || return 1
	cached "$verdict" probe_kvm "$1"
	[[ -e $verdict/works ]]
}

# Complete "machine", and add to the array "arguments", for the kernel.
qemu_configure()
{
	# Any panic ends QEMU.
	arguments+=(console=ttyS0 panic=-1 sysctl.kernel.hung_task_panic=1)
	# A throw-away machine does better to boot quickly.
	arguments+=(mitigations=off cryptomgr.notests no_timer_check
		    pci=noacpi tsc=reliable noresume raid=noautodetect audit=0)
	# QEMU translates a program anew for each address at which it is loaded.
	arguments+=(norandmaps)

	if ((icount)); then
		# An instruction takes one guest nanosecond, and idle time is skipped.
		machine+=("${EMULATED[@]}" -icount "shift=0,sleep=off" -rtc clock=vm)
	elif kvm_works "$image"; then
		machine+=(-accel kvm -cpu host)
	else
		machine+=("${EMULATED[@]}")
		# Calibrating the delay loop is slow here, and no better than a guess.
		arguments+=(lpj=10000000)
		# Clearing every new page is slow too, and hides a use of unset memory.
		arguments+=(init_on_alloc=0)
		# QEMU 7.2 can run stale code on one CPU while another patches it, as
		# a booting kernel often does.  init.sh starts the other CPUs.
		arguments+=(maxcpus=1)
		# To name tasks, starting any trace patches the scheduler, which all CPUs run.
		arguments+=(trace_options=norecord-cmd)
	fi
	machine+=(-smp "$cpus" -m "$memory" -kernel "$image" -initrd "$run/initramfs"
		  -append "${arguments[*]} $append" -serial "file:$run/console")
	((!interactive)) ||
		machine+=(-chardev "stdio,id=terminal,signal=off" -serial chardev:terminal)
}
