#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: run-tests.sh [OPTION...] [NAME...]
#
# Run the tests, or those whose name contains one of the NAMEs.  The host's
# must have been built: "make test" does that first.
#
#   host/*_test      build/host-tests/*_test
#   host/*.sh        selftests/host/*.sh
#   KERNEL/*.sh      TEST_PROGS of selftests/rdssd/Makefile, each in a new guest:
#                    with exact time for timing_*.sh, else with two CPUs
#
#   --full           run the long tests instead: KERNEL/*.sh on debug, rt and 7,
#                    those that the default leaves out on 6.1,
#                    and selftests/rdssd/full/*.sh.  One of those names its
#                    kernels in a comment "Kernels:", and run.sh's options in "Guest:".
#   --blktests DIR   with --full, also run the built copy of blktests in DIR
#   --xfstests DIR   the same for xfstests
#   --kernel KERNEL  run only the guest tests, on this kernel (see guest/run.sh);
#                    may be repeated.  The default is 6.12, 6.1 and the host; but
#                    not 6.1 for a test with a comment "Subject:", which says
#                    that it is about the tools or the model.
#   --jobs N         tests at a time; default 2
#   --timeout S      for each test; default 300, or 3600 with --full
#   --list           print the names and run nothing
#   --verbose        print the output of tests that pass, too
#
# Every KTAP result counts once.  A skip counts as a failure, and so does a
# wrong plan or exit status.  Output is kept under build/test-results/.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"

kernels=() jobs=2 timeout='' list='' verbose='' full=''
# Other projects' test suites, by the test that runs each: the directory, if given.
declare -A suite_of=([blktests.sh]='' [xfstests.sh]='')
results=$top/build/test-results

# The chosen tests in order, and by name the program and kernel of each.
names=()
declare -A program_of kernel_of

# The tests that are running, by process.
declare -A running=()
passed=0 failed=0 failures=()

parse_options()
{
	# shellcheck disable=SC2034
	local name kernel=() blktests xfstests

	read_options 'kernel+= jobs= timeout= blktests= xfstests= full list verbose' "$@"
	: "${timeout:=$((full ? 3600 : 300))}"
	for name in jobs timeout; do
		[[ ${!name} =~ ^[1-9][0-9]*$ ]] || usage_error "--$name needs a positive number"
	done
	for name in blktests xfstests; do
		[[ ${!name-} ]] || continue
		[[ -x ${!name}/check ]] || usage_error "--$name needs a copy of $name"
		suite_of[$name.sh]=$(realpath "${!name}")
	done
	for name in "${kernel[@]}"; do
		[[ ! -d $name ]] || name=$(realpath "$name")
		kernels+=("$name")
	done
}

# add_test PROGRAM [KERNEL]
add_test()
{
	local place=${2:-host} name filter

	name=${place##*/}/${1##*/}
	for filter in "${operands[@]:-}"; do
		[[ $name == *"$filter"* ]] || continue
		names+=("$name")
		program_of[$name]=$1
		kernel_of[$name]=${2-}
		break
	done
}

# declared KEY PROGRAM: the words of its comment "KEY:".
declared()
{
	sed -n "s/^# $1: //p" "$2"
}

# suits PROGRAM KERNEL
suits()
{
	local subject

	case $2 in
	# Its own checks take more time than the timing tests allow a request.
	debug)	[[ ${1##*/} != timing_* ]] ;;
	# A test of a tool or the model, more than of the driver, is left to the long run.
	6.1)	subject=$(declared Subject "$1")
		((${#kernels[@]})) || [[ ${subject:+1} == "$full" ]]
		;;
	esac
}

add_kselftests()
{
	local programs program kernel

	# shellcheck disable=SC2016
	programs=$(MAKEFLAGS='' make -s --no-print-directory -C selftests/rdssd \
		--eval 'test-progs: ; @echo $(TEST_PROGS)' test-progs)
	for program in $programs; do
		for kernel; do
			! suits "selftests/rdssd/$program" "$kernel" ||
				add_test "selftests/rdssd/$program" "$kernel"
		done
	done
}

add_full_tests()
{
	local program kernel

	for program in selftests/rdssd/full/*.sh; do
		[[ ${suite_of[${program##*/}]-none needed} ]] || continue
		for kernel in $(declared Kernels "$program"); do
			[[ ! ${kernels[*]} || " ${kernels[*]} " == *" $kernel "* ]] || continue
			add_test "$program" "${kernel#host}"
		done
	done
}

# Long tests come first, so that short ones fill the gaps at the end.
find_tests()
{
	local program

	((!full)) || add_full_tests
	if ((${#kernels[@]})); then
		add_kselftests "${kernels[@]}"
	elif ((full)); then
		add_kselftests debug rt 7 6.1
	else
		add_kselftests 6.12 6.1
		for program in build/host-tests/*_test selftests/host/*.sh; do
			[[ ! -x $program ]] || add_test "$program"
		done
	fi
}

start_test()
{
	local name=$1 program=${program_of[$1]} kernel=${kernel_of[$1]} options variable
	local suite=${suite_of[${program##*/}]-}
	local out=$results/$name runner=(timeout --verbose --kill-after=5 "$timeout")

	if [[ $kernel ]]; then
		runner=(scripts/guest/run.sh --kernel "$kernel"
			--timeout "$timeout" --out "$out")
		[[ ${program##*/} != timing_* ]] || runner+=(--icount)
		read -ra options <<<"$(declared Guest "$program")"
		runner+=("${options[@]}")
		[[ ! $suite ]] || runner+=(--share "$suite" --env "RDSSD_SUITE=$suite")
		for variable in "${!RDSSD_SOAK_@}" "${!RDSSD_FAULT_@}" "${!RDSSD_MIX_@}"; do
			runner+=(--env "$variable=${!variable}")
		done
	fi
	rm -rf "$out"
	mkdir -p "$out"
	# Not RDSSD_OUT: that tells a script that it is in a guest, where it may mount and load.
	RDSSD_TEST_OUT=$out "${runner[@]}" "$program" </dev/null &>"$out/output" &
	running[$!]="$SECONDS $name"
}

# count_results STATUS < KTAP: print "PASSED FAILED [what else went wrong]".
count_results()
{
	awk -v status="$1" '
		/^1\.\.[0-9]+/		{ plans++; plan = substr($1, 4) + 0 }
		/^Bail out!/		{ bailed = 1 }
		/^(not )?ok( |$)/	{ ran++ }
		/^ *(not )?ok( |$)/ {
			skip = toupper($0) ~ /# *SKIP/
			skipped += skip
			if (skip || $1 == "not")
				failed++
			else if (/^ok/)
				passed++
		}
		END {
			# kselftest exits with 1 after a failure and 4 after a skip.
			if (status && !(status == 1 && failed) &&
			    !(status == 4 && skipped))
				problem = "exit status " status
			else if (bailed)
				problem = "bailed out"
			else if (plans != 1)
				problem = plans ? "several plans" : "no plan"
			else if (ran != plan || !plan)
				problem = "planned " plan ", ran " ran + 0
			print passed + 0, failed + (problem != ""), problem
		}'
}

# Wait for any test to end, and report on it.
finish_test()
{
	local pid status=0 started name output good bad problem verdict=PASS

	# "wait -n" overlooks a process that ended before it was called.
	while :; do
		for pid in "${!running[@]}"; do
			kill -0 "$pid" 2>/dev/null || break 2
		done
		sleep 0.1
	done
	wait "$pid" 2>/dev/null || status=$?
	read -r started name <<<"${running[$pid]}"
	unset "running[$pid]"

	output=$results/$name/output
	read -r good bad problem < <(count_results "$status" <"$output")
	passed=$((passed + good))
	failed=$((failed + bad))
	if ((bad)); then
		verdict=FAIL
		failures+=("$name")
	fi
	printf '%s %-32s %4d s %4d ok %3d not ok%s\n' $verdict "$name" \
		$((SECONDS - started)) "$good" "$bad" "${problem:+ ($problem)}"
	((!bad && !verbose)) || awk '{ print "    " $0 }' "$output"
}

stop_tests()
{
	((!${#running[@]})) || kill "${!running[@]}" 2>/dev/null || true
	wait
}

main()
{
	local name

	parse_options "$@"
	cd "$top"
	find_tests
	((${#names[@]})) || die "no test matches '${operands[*]}'; see --list"
	if ((list)); then
		printf '%s\n' "${names[@]}"
		return
	fi

	trap stop_tests EXIT
	for name in "${names[@]}"; do
		((${#running[@]} < jobs)) || finish_test
		start_test "$name"
	done
	while ((${#running[@]})); do
		finish_test
	done

	echo
	((!failed)) || echo "Failed: ${failures[*]}"
	echo "Ran for $SECONDS s; the logs are in ${results#"$top"/}/."
	echo "$passed passed, $failed failed"
	((!failed))
}

main "$@"
