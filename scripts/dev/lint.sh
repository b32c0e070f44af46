#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: lint.sh [FILE|DIRECTORY...]
#
# Run the static checks on the whole tree, or on the files given.
#
#   C        checkpatch --strict
#   shell    shellcheck
#   Python   flake8, and mypy outside selftests/
#   Kbuild   a clean build of the module with W=1 and sparse, on 6.1 and 6.12,
#            check-layers.sh on its objects, and check-includes.sh
#
# Any warning is a failure.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"

c_files=() shell_files=() python_files=() typed_files=() module=''
passed=0 failed=0

# checkpatch_ignores FILE: print the checks that cannot apply to FILE.
checkpatch_ignores()
{
	case $1 in
	include/trace/*)
		# Trace events have a layout of their own throughout the kernel.
		echo OPEN_ENDED_LINE PARENTHESIS_ALIGNMENT
		;;
	*/core/field.h)
		# The name of a member is never evaluated.
		echo MACRO_ARG_REUSE
		;;
	*/skip/skipper.h | */forward/forward.h | */forward/load.h)
		# A loop's macro repeats its cursor, and a member's name takes no parentheses.
		echo MACRO_ARG_REUSE MACRO_ARG_PRECEDENCE
		;;
	selftests/fuzz/*)
		# libFuzzer chose the names of its entry points.
		echo CAMELCASE
		;;
	scripts/um/pace.c)
		# No header of the kernel declares the host's C library.
		echo AVOID_EXTERNS
		;;
	scripts/*/linux/*.h)
		# Stand-ins for kernel headers must define u32, list_for_each() and their kin.
		echo NEW_TYPEDEFS PREFER_KERNEL_TYPES MACRO_ARG_REUSE
		;;
	esac
}

classify()
{
	local file=$1 first=''

	IFS= read -r -n 80 first <"$file" || true
	[[ $first == '#!'* ]] || first=''
	case $file:$first in
	Kbuild:*)
		module=1
		;;
	*.[ch]:*)
		c_files+=("$file")
		;;
	*.sh:* | *:'#!'*sh)
		shell_files+=("$file")
		;;
	*.py:* | *:'#!'*python3)
		python_files+=("$file")
		[[ $file == selftests/* ]] || typed_files+=("$file")
		;;
	esac
}

# check NAME COMMAND...: passes if COMMAND succeeds without a word.
check()
{
	local name=$1 output

	if output=$("${@:2}" 2>&1) && [[ ! $output ]]; then
		echo "PASS $name"
		passed=$((passed + 1))
	else
		echo "FAIL $name"
		echo "    ${output//$'\n'/$'\n'    }"
		failed=$((failed + 1))
	fi
}

# checkpatch SOURCE-TREE FILE...
checkpatch()
{
	local file

	for file in "${@:2}"; do
		printf '%s\0' --ignore "$(checkpatch_ignores "$file" | tr ' \n' ,)" "$file"
	done | xargs -0 -n 3 -P "$(nproc)" "$1/scripts/checkpatch.pl" --no-tree \
		--strict --terse --no-summary --show-types --color=never --file
}

# build_module KERNEL [KBUILD-ARGUMENT...]: into $build.
build_module()
{
	RDSSD_BUILD=$build/$1 MAKEFLAGS='' scripts/guest/build-module.sh \
		"$(scripts/guest/fetch.sh "$1" 2>&3)/build" /dev/null -s -k W=1 C=2 "${@:2}" 2>&1 |
		sed "s|$top/$build/$1/kernel-[^/]*/||g"
}

# An object left from an earlier build would hide its warnings.
check_module()
{
	mkdir -p build
	build=$(mktemp -d build/lint.XXXXXX)
	trap 'rm -rf "$build"' EXIT
	check "W=1 and sparse on 6.1" build_module 6.1
	check "W=1 and sparse on 6.12" build_module 6.12
	check layers scripts/dev/check-layers.sh "$build"/6.12/kernel-*/drivers/block/rdssd \
		drivers/block/rdssd/model/policy/state.h include/rdssd/*.h
	check "layers of the programs" scripts/dev/check-includes.sh scripts
} 3>&2

find_files()
{
	local path paths=() file

	for path; do
		[[ -e $path ]] || usage_error "no such file: $path"
		paths+=("$(realpath --relative-base="$top" -- "$path")")
	done
	cd "$top"
	while IFS= read -r -d '' file; do
		classify "${file#./}"
	done < <(find "${paths[@]:-.}" \( -path ./build -o -name .git \) -prune \
		 -o -type f -print0 | sort -z)
}

main()
{
	local dir

	read_options '' "$@"
	need lint perl shellcheck flake8 mypy sparse
	find_files "$@"

	if ((${#c_files[@]})); then
		dir=$(scripts/guest/fetch.sh source)
		check checkpatch checkpatch "$dir" "${c_files[@]}"
	fi
	((!${#shell_files[@]})) ||
		check shellcheck shellcheck --external-sources \
			--source-path=SCRIPTDIR --format=gcc "${shell_files[@]}"
	((!${#python_files[@]})) ||
		check flake8 flake8 "${python_files[@]}"
	# Debian's SciPy has no type stubs.
	((!${#typed_files[@]})) ||
		check mypy mypy --cache-dir build/mypy --no-error-summary \
			--ignore-missing-imports --check-untyped-defs \
			--scripts-are-modules "${typed_files[@]}"
	[[ ! $module ]] || check_module

	echo "$passed passed, $failed failed"
	((!failed))
}

main "$@"
