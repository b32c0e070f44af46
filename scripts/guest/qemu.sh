# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The virtual machine.  These functions append to the array "qemu", which holds
# QEMU's command line.  Source this file after lib.sh.

qemu=(qemu-system-x86_64 -nodefaults -no-user-config -no-reboot
      -machine pc -display none -nic none)

# QEMU reads a single comma as the end of a value.
qemu_escape()
{
	echo "${1//,/,,}"
}

# qemu_share TAG DIR [OPTION]: export a directory over 9p.
qemu_share()
{
	local options=security_model=none,multidevs=remap${3:+,$3}

	qemu+=(-virtfs "local,mount_tag=$1,path=$(qemu_escape "$2"),$options")
}

# A /dev/kvm that opens may still be unable to run a guest, and QEMU then hangs.
# So boot a kernel with no root: if KVM works, it panics and QEMU exits.
probe_kvm()
{
	local dir=$1 image=$2

	say "checking whether KVM works"
	timeout --foreground -s KILL 8 "${qemu[@]}" -accel kvm -cpu host -smp 2 \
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

qemu_use_kvm()
{
	qemu+=(-accel kvm -cpu host)
}

# QEMU 7.2 corrupts the flags after cmpxchg16b, which crashes the slab allocator.
qemu_use_emulation()
{
	qemu+=(-accel tcg -cpu "qemu64,+rdtscp,-cx16")
}

# An instruction takes one guest nanosecond, and idle time is skipped.
qemu_use_icount()
{
	qemu_use_emulation
	qemu+=(-icount "shift=0,sleep=off" -rtc clock=vm)
}
