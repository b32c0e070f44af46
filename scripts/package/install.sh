#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: install.sh STEP...
#
# The work of "make install" and its kin, which set DESTDIR, PREFIX, KDIR and
# VERSION, and have built what is needed.
#
#   tools      the programs, man pages, completion, udev rule, manual, examples,
#              and the guest runner of rdssd-compare
#   module     rdssd.ko, for the kernel that KDIR describes
#   source     the module's source, where DKMS looks for it
#   dkms       have DKMS build and install that, unless DESTDIR is set
#   uninstall  undo all of these
#
# Each file and directory that is made goes on a list, PREFIX/share/rdssd/installed.
# So any version can remove any other, and leaves the directories that it found.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"

: "${DESTDIR=}" "${PREFIX:=/usr/local}" "${KDIR=}" "${VERSION:?}"
PREFIX=${PREFIX%/}
readonly share=$PREFIX/share sources=/usr/src/rdssd-$VERSION
readonly list=$DESTDIR$share/rdssd/installed
made=()

save_list()
{
	((!${#made[@]})) || [[ ! -d ${list%/*} ]] || printf '%s\n' "${made[@]}" >>"$list"
}

make_directory()
{
	[[ $1 && ! -d $DESTDIR$1 ]] || return 0
	make_directory "${1%/*}"
	mkdir "$DESTDIR$1" || die "run this as root, or set PREFIX or DESTDIR"
	made+=("$1")
}

# put MODE FILE PATH
put()
{
	make_directory "${3%/*}"
	install -T -m "$1" "$2" "$DESTDIR$3" || die "run this as root, or set PREFIX or DESTDIR"
	made+=("$3")
}

# put_all DIRECTORY FROM PATH...: copy those files and trees of FROM, keeping their names.
put_all()
{
	local file mode

	while IFS= read -r file; do
		[[ -x $2/$file ]] && mode=755 || mode=644
		put $mode "$2/$file" "$1/$file"
	done < <(cd "$2" && find "${@:3}" -type f ! -name '.*' | sed 's,^\./,,')
}

# With their variables set, so that FileBench takes them as they are.
install_workloads()
{
	local name text

	while read -r name; do
		text=$(scripts/workloads/run.sh --print "$name")
		put 644 <(echo "$text") "$share/rdssd/workloads/$name.f"
	done < <(awk '!/^#/ && rows++ { print $1 }' scripts/workloads/workloads.txt)
}

install_tools()
{
	local name runner

	put_all "$PREFIX/bin" build rdssdctl rdssd-plot rdssd-sim rdssd-sweep rdssd-compare
	put_all "$share/man/man1" build/man rdssd-{sim,sweep,compare}.1
	put_all "$share/man/man8" build/man rdssdctl.8
	for name in rdssdctl rdssd-{sim,sweep,compare}; do
		put 644 scripts/ctl/completion.bash "$share/bash-completion/completions/$name"
	done
	put 644 scripts/package/60-rdssd.rules "$PREFIX/lib/udev/rules.d/60-rdssd.rules"
	put_all "$share/doc/rdssd" Documentation .
	put_all "$share/rdssd/examples" scripts/examples .
	mapfile -t runner <scripts/guest/runner.txt
	put_all "$share/rdssd/runner" . "${runner[@]}"
	install_workloads
	echo "Installed rdssdctl, rdssd-sim, rdssd-sweep and rdssd-compare in $DESTDIR$PREFIX/bin."
}

install_module()
{
	local release

	release=$(kernel_release "$KDIR")
	put 644 rdssd.ko "/lib/modules/$release/updates/rdssd.ko"
	[[ $DESTDIR ]] || depmod "$release"
	echo "Installed the module for Linux $release."
}

install_source()
{
	# DKMS must forget its build of the old source, and Kbuild compiles every file it finds.
	remove_source "$sources"
	put_all "$sources" . Kbuild drivers include scripts/{probe-kernel.sh,list-policies.awk}
	put 644 <(sed "s/#MODULE_VERSION#/$VERSION/" scripts/package/dkms.conf) "$sources/dkms.conf"
}

install_dkms()
{
	[[ $DESTDIR ]] || dkms install "rdssd/$VERSION" -k "$(kernel_release "$KDIR")"
}

# remove_source DIRECTORY
remove_source()
{
	local module=rdssd/${1##*/rdssd-}

	if [[ ! $DESTDIR ]] && command -v dkms >/dev/null && [[ $(dkms status "$module") ]]; then
		dkms remove "$module" --all
	fi
	rm -rf "$DESTDIR${1:?}"
}

uninstall()
{
	local paths path release

	if [[ ! -e $list ]]; then
		say "nothing is installed under $DESTDIR$PREFIX/; give the PREFIX that you installed with"
		return
	fi
	[[ -w $list ]] || die "cannot write $list; run this as root"

	# In this order a directory follows what it holds.
	mapfile -t paths < <(LC_ALL=C sort -ru "$list")
	for path in "${paths[@]}"; do
		[[ $path != /usr/src/rdssd-*/dkms.conf ]] || remove_source "${path%/*}"
	done
	for path in "${paths[@]}"; do
		[[ -d $DESTDIR$path ]] || rm -f "$DESTDIR$path"
		if [[ ! $DESTDIR && $path == /lib/modules/*/updates/rdssd.ko ]]; then
			release=${path#/lib/modules/} release=${release%%/*}
			[[ ! -e /lib/modules/$release/modules.dep ]] || depmod "$release"
		fi
	done
	rm "$list"
	for path in "${paths[@]}"; do
		[[ ! -d $DESTDIR$path ]] || rmdir --ignore-fail-on-non-empty "$DESTDIR$path"
	done
	echo "Removed rdssd."
}

# Whatever can be foreseen is refused before the first file is copied.
check_steps()
{
	local step

	(($#)) || usage_error "no step given"
	[[ ! $PREFIX || $PREFIX == /* ]] || die "PREFIX is '$PREFIX'; it must start with /"
	for step; do
		case $step in
		tools | uninstall) continue ;;
		module | source | dkms) ;;
		*) usage_error "unknown step '$step'" ;;
		esac
		[[ ! $DESTDIR ]] || continue
		((!EUID)) || die "run this as root; 'make install-tools PREFIX=DIR' needs no root"
		[[ $(dpkg-query -W -f '${db:Status-Status}' rdssd-dkms 2>/dev/null) != installed ]] ||
			die "the package rdssd-dkms provides the module; remove it first"
		[[ $step == dkms ]] || continue
		command -v dkms >/dev/null || die "dkms is missing; install the package dkms"
		[[ -e $KDIR/include/generated/utsrelease.h ]] ||
			die "no kernel headers in $KDIR; install linux-headers-$(uname -r), or set KDIR"
	done
}

cd "$top"
umask 022
check_steps "$@"
if [[ $1 == uninstall ]]; then
	uninstall
	exit
fi

[[ ! $DESTDIR ]] || mkdir -p "$DESTDIR"
trap save_list EXIT
make_directory "$share/rdssd"
for step; do
	"install_$step"
done
