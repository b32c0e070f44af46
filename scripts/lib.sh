# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# Helpers for the scripts that run on the host.  Source this file from bash.

shopt -s inherit_errexit

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
cache=$(realpath -m "${RDSSD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/rdssd}")

# Debian keeps depmod, modprobe and mkfs off an ordinary user's path.
PATH=$PATH:/usr/sbin:/sbin

say()
{
	echo "${0##*/}: $*" >&2
}

die()
{
	say "$@"
	exit 1
}

# Print the comment that opens the calling script.
usage()
{
	sed -n '4,/^$/s/^# \?//p' "$0"
}

usage_error()
{
	say "$@"
	usage >&2
	exit 2
}

# read_options 'NAME NAME= NAME?= NAME+=...' ARGUMENT...
#
# By its form in the list, --NAME sets $NAME to 1, sets it to the value that follows (which
# with "?" may be blank), or adds that to the array NAME; a dash in NAME is an underscore
# there.  Other words go to the array "operands", as do all after "--".  With
# "operands=command" in the list, the first operand ends the options.
read_options()
{
	local known=" ${1//[[:space:]]/ } " option

	operands=()
	while shift && (($#)); do
		option=${1%%=*} option=${option#--}
		if [[ $1 == -h || $1 == --help ]]; then
			usage
			exit
		elif [[ $1 == -- ]]; then
			operands+=("${@:2}")
			return
		elif [[ $1 != -* && $known == *" operands=command "* ]]; then
			operands=("$@")
			return
		elif [[ $1 != -* ]]; then
			operands+=("$1")
		elif [[ $known =~ " $option"[+?]?"= " ]]; then
			[[ $1 != *=* ]] || set -- "--$option" "${1#*=}" "${@:2}"
			[[ ${2-} == *[![:space:]]* || ($# -gt 1 && $known == *" $option?= "*) ]] ||
				usage_error "$1 needs a value"
			shift
			local -n values=${option//-/_}
			[[ $known == *" $option+= "* ]] || values=()
			values+=("$1")
		elif [[ $1 == "--$option" && $known == *" $option "* ]]; then
			printf -v "${option//-/_}" 1
		else
			usage_error "unknown option $1"
		fi
	done
}

# need GROUP PROGRAM...: stop, naming the package group, if a program is absent.
need()
{
	local group=$1 program

	for program in "${@:2}"; do
		command -v "$program" >/dev/null ||
			die "$program is missing; run scripts/install-deps.sh $group"
	done
}

# need_packages [PACKAGE:]PROGRAM...: likewise, for what only the user should install.
need_packages()
{
	local name

	for name; do
		command -v "${name#*:}" >/dev/null ||
			die "${name#*:} is missing; install the package ${name%:*}"
	done
}

# lock FILE: wait for FILE's lock and hold it until this shell or subshell ends.
lock()
{
	local fd

	mkdir -p "$(dirname "$1")"
	exec {fd}>>"$1"
	flock "$fd"
}

# cached DIR FUNCTION [ARG...]
#
# Unless DIR exists, have "FUNCTION NEW ARG..." fill the empty directory NEW,
# which then becomes DIR.  Nobody sees DIR half made, and nobody makes it twice.
cached()
{
	local dir=$1 fill=$2

	[[ ! -d $dir ]] || return 0
	(
		lock "$dir.lock"
		[[ ! -d $dir ]] || exit 0
		rm -rf "$dir.new"
		mkdir "$dir.new"
		"$fill" "$dir.new" "${@:3}"
		mv "$dir.new" "$dir"
	)
}

# digest WORD...: for the name of a directory that holds these.
digest()
{
	cksum <<<"$*" | cut -d' ' -f1
}

# kernel_release KDIR: what "uname -r" says in the kernel that KDIR describes.
kernel_release()
{
	sed -n 's/^#define UTS_RELEASE "\(.*\)"/\1/p' \
		"$1/include/generated/utsrelease.h"
}
