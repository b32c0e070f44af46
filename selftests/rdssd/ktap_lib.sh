# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The runner of every test in shell, on the host and in guests.  A test is a
# function.  It starts in an empty directory, and fails at its first failing command.

readonly KSFT_FAIL=1 KSFT_SKIP=4
script=$(realpath "$0")

skip_all()
{
	echo "KTAP version 1"
	echo "1..0 # SKIP $*"
	exit $KSFT_SKIP
}

need()
{
	local program

	for program; do
		command -v "$program" >/dev/null || skip_all "$program is missing"
	done
}

fail()
{
	echo "$*" >&2
	exit 1
}

quietly()
{
	"$@" &>report || fail "$*: $(<report)"
}

# A script may replace these.  The second runs within the test.
check_machine() { :; }
set_up() { :; }
clean_up() { :; }

run_test()
(
	set -eEu -o pipefail
	shopt -s inherit_errexit
	trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
	trap 'jobs -p >"$scratch/jobs"; kill $(<"$scratch/jobs") 2>/dev/null || true; wait' EXIT
	cd "$work"
	set_up
	$1
)

# run_tests ['FUNCTION [ARG...]'...]: the script's functions named test_*, in order, then these.
# shellcheck disable=SC2120
run_tests()
{
	local names name number=0 status=0 verdict

	mapfile -t names < <(grep -o '^test_\w*' "$script")
	names+=("$@")
	check_machine
	scratch=$(mktemp -d) || exit $KSFT_FAIL
	work=$scratch
	trap 'clean_up; rm -rf --one-file-system "$scratch"' EXIT

	echo "KTAP version 1"
	echo "1..${#names[@]}"
	for name in "${names[@]}"; do
		work=$scratch/$((++number))
		mkdir "$work"
		# Within a condition, "set -e" would have no effect on the test.
		run_test "$name" &>"$scratch/output"
		verdict=$?
		clean_up &>>"$scratch/output" || verdict=1
		[[ ! -s $scratch/output ]] || sed 's/^/# /' "$scratch/output"
		((!verdict)) || { status=$KSFT_FAIL; printf 'not '; }
		name=${name#test_}
		echo "ok $number ${name//_/ }"
		rm -rf --one-file-system "$work"
	done
	return $status
}
