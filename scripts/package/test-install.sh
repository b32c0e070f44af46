#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: test-install.sh
#
# Try each way of installing, from a clone of this checkout's last commit, in a
# scratch Debian 12 root.  A guest then runs that root's modprobe and fio until
# the drive reclaims.  After removal, the root must have the files that it had.
#
# It needs root, the Debian mirror and 2 GB under build/test-install/.  The root,
# as it is before the clone, stays in the cache.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"
. "$top/scripts/guest/debian.sh"

readonly work=$top/build/test-install
root=$work/root

# The mounts are private, and end with the command.
inside()
{
	# shellcheck disable=SC2016
	unshare --mount --pid --fork --mount-proc="$root/proc" chroot "$root" env -i \
		HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin LC_ALL=C \
		DEBIAN_FRONTEND=noninteractive INITRD=No ${http_proxy:+"http_proxy=$http_proxy"} \
		sh -ec 'cd /src/rdssd; exec "$@"' - "$@"
}

apt_get()
{
	inside apt-get --yes --no-install-recommends "$@"
}

# make_base DIR: a machine with a kernel, and nothing of ours.
make_base()
{
	local root=$1
	local mirror=${RDSSD_MIRROR:-$(host_mirror Debian)}
	local security=${RDSSD_SECURITY_MIRROR:-$(host_mirror Debian-Security)}

	: "${mirror:=$(debootstrap_mirror)}" "${security:=${mirror%/}-security}"
	debootstrap --keyring="$debian_keyring" --variant=minbase --include=make \
		bookworm "$root" "$mirror"
	echo "deb $security bookworm-security main" >>"$root/etc/apt/sources.list"
	echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/scratch"
	mkdir -p "$root/src/rdssd"
	apt_get update
	apt_get install "linux-image-$release" "linux-headers-$release" dkms fio gnuplot-nox \
		python3-numpy
	apt_get clean
}

prepare()
{
	local base

	base=$cache/install-root-$(digest "$release" "$(declare -f make_base)")
	cached "$base" make_base
	cp -a "$base" "$root"
	git clone --quiet "file://$top" "$root/src/rdssd"
	inside make deb
}

# Left out: logs, the package managers' own records, and the signing key that DKMS makes.
files()
{
	(cd "$root" && find . -xdev -regextype egrep -regex \
		'\./(src|tmp|var/(log|cache|lib/apt|lib/dpkg/[a-z]+-old|lib/dkms/mok\..*))' \
		-prune -o -print | sort)
	grep -h rdssd "$root/lib/modules/$release/modules.dep" "$root/var/lib/dpkg/status" || true
}

# try PREFIX INSTALL REMOVE: the last two are commands for the root's shell.
try()
{
	files >"$work/before"
	inside sh -c "$2"
	"$top/scripts/guest/run.sh" --kernel 6.1 --no-module --out "$work" \
		scripts/package/in-guest.sh "$root" "$1"
	inside sh -c "$3"
	files | diff "$work/before" -
}

# step NAME COMMAND...: a later step would be misled by what a failed one left.
step()
{
	local log=$work/$((++number)).log status

	# Within a condition, "set -e" would have no effect on the command.
	set +e
	(set -e; "${@:2}") &>"$log"
	status=$?
	set -e
	if ((status)); then
		tail -n 40 "$log" | sed 's/^/# /'
		echo "not ok $number $1"
		die "the logs and the root are in $work"
	fi
	sed -n 's/^rdssdctl: /# /p' "$log"
	echo "ok $number $1"
}

read_options '' "$@"
((!EUID)) || die "debootstrap and chroot need root"
need guest debootstrap unshare
release=$(kernel_release "$("$top/scripts/guest/fetch.sh" 6.1)/build")
kdir=KDIR=/lib/modules/$release/build number=0

rm -rf --one-file-system "$work"
mkdir -p "$work"
printf 'KTAP version 1\n1..4\n'
step "a clone builds packages" prepare
step "the packages" try /usr "apt-get --yes --no-install-recommends install ./build/deb/*.deb" \
	"apt-get --yes purge rdssd-dkms rdssd-tools"
step "make install" try /usr/local "make install $kdir" "make uninstall"
step "make install-dkms" try /usr/local "make install-dkms $kdir" "make uninstall"
rm -rf --one-file-system "$root"
