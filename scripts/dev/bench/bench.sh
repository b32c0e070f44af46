#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: bench.sh [OPTION...] [ROW...]
#
# Measure the rows of scripts/dev/bench/rows, or those that start with one of the
# ROWs, and print the table.  Documentation/speed.rst explains them.  The exit
# status is 1 unless the sure misses are those of known-misses.txt: see table.py.
# "make bench" builds what is needed first.
#
#   --nvmevirt DIR  has nvmev.ko: NVMeVirt's 970 Pro model, built for the 6.12 guest
#   --mqsim DIR     has the program MQSim, and its ssdconfig.xml
#   --native        measure "timed" and the um- rows on this machine's kernel
#                   instead.  This loads rdssd.ko and null_blk, as root.
#   --rounds N      default 5
#
# The samples and the table are left in build/bench/.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../lib.sh"

out=$top/build/bench nvmevirt='' mqsim='' native='' rounds=5

parse_options()
{
	local name

	read_options 'nvmevirt= mqsim= rounds= native' "$@"
	[[ $rounds =~ ^[1-9][0-9]?$ ]] || usage_error "--rounds must be from 1 to 99"
	for name in nvmevirt mqsim; do
		[[ ${!name} ]] || continue
		[[ -d ${!name} ]] || usage_error "--$name is '${!name}'; it must be a directory"
		printf -v $name %s "$(realpath "${!name}")"
	done
	[[ ! $nvmevirt || -f $nvmevirt/nvmev.ko ]] || die "there is no nvmev.ko in $nvmevirt"
	[[ ! $mqsim || (-x $mqsim/MQSim && -f $mqsim/ssdconfig.xml) ]] ||
		die "$mqsim lacks MQSim or ssdconfig.xml"
}

# rows PART PREFIX...: the names of rows.  An empty PART or PREFIX matches any.
rows()
{
	local name part prefix

	while read -r name _ part _; do
		[[ $name != '#'* && $part == "${1:-$part}" ]] || continue
		for prefix in "${@:2}"; do
			[[ $name != "$prefix"* ]] || { echo "$name" && break; }
		done
	done <scripts/dev/bench/rows
}

# in_guest PART ROWS [OPTION...]
in_guest()
{
	scripts/guest/run.sh --timeout 1800 --out "$out" "${@:3}" \
		bash -c "ROUNDS=$rounds scripts/dev/bench/$1.sh $2"
}

# measure PART ROW...: print their samples.
measure()
{
	local part=$1 as_root=()

	shift
	case $part in
	throughput | um)
		((EUID == 0)) || as_root=(sudo)
		if ((native)); then
			"${as_root[@]}" env ROUNDS="$rounds" scripts/dev/bench/throughput.sh "$@"
		else
			in_guest throughput "$*" --memory 3G --kernel "${part/throughput/6.12}"
		fi
		;;
	nvmevirt)
		if [[ ! $nvmevirt ]]; then
			say "skipping NVMeVirt, which is absent; see NVMEVIRT in 'make help'"
			return
		fi
		cp "$nvmevirt/nvmev.ko" "$out"
		in_guest nvmevirt "$*" --cpus 3 --memory 5G --append "memmap=1G\$4G"
		;;
	exact)
		in_guest exact "$*" --icount
		;;
	*)
		ROUNDS=$rounds MQSIM=$mqsim "scripts/dev/bench/$part.sh" "$@"
		;;
	esac
}

main()
{
	local filter part chosen status=0

	parse_options "$@"
	cd "$top"
	for filter in "${operands[@]}"; do
		[[ $(rows '' "$filter") ]] ||
			die "no row starts with '$filter'; there are: $(rows '' '' | xargs)"
	done

	rm -rf "$out"
	mkdir -p "$out"
	touch "$out/samples"
	for part in lock simulator throughput um nvmevirt exact forward; do
		mapfile -t chosen < <(rows $part "${operands[@]:-}")
		((${#chosen[@]})) || continue
		say "measuring ${chosen[*]}"
		# The other parts still run after a failure.
		if measure $part "${chosen[@]}" >"$out/part"; then
			cat "$out/part" >>"$out/samples"
		else
			status=1
		fi
	done

	echo "$(sed -n 's/^model name\s*: //p;T;q' /proc/cpuinfo), $(nproc) CPUs;" \
		"means of $rounds rounds; ran for $SECONDS s"
	scripts/dev/bench/table.py scripts/dev/bench/{rows,known-misses.txt} "$out/samples" |
		tee "$out/table.rst"
	((!status)) || die "some rows could not be measured; see above"
}

main "$@"
