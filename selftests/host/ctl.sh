#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What rdssdctl does without a drive: help, man pages and completion.

. "$(dirname "$0")/sim_lib.sh"

ctl()
{
	"$top/build/asan/rdssdctl" "$@"
}

exits()
{
	ends_with ctl "$@"
}

commands()
{
	ctl --help | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\).*/\1/p'
}

test_bad_command_lines()
{
	exits 2 Usage:
	exits 2 "unknown command 'lsit'" lsit
	exits 2 "unknown option --jsno" list --jsno
	exits 2 "--count needs a value" top --count
	exits 2 "from 0.01 to 86400 seconds" top --interval nan
	exits 2 "unexpected 'b'" stats a b
	exits 2 "name a drive" destroy
	exits 2 "name the drive" repair
	exits 2 "give one of" fault 0 --die 1 --power off
	exits 2 'unknown setting "colour"' create colour=red
	exits 2 "not a multiple of 4K" create capacity=1048577
	exits 125 "no command follows" record --
	touch file
	exits 2 "not an rdssd" reclaim ./file
	! ctl profiles >/dev/full 2>err || fail "a full disk went unnoticed"
	says "cannot write standard output"
}

test_profiles_are_the_simulators()
{
	same "$(ctl profiles --json | jq -r '.[] | [.profile, .summary] | @tsv')" \
		"$("$RDSSD_SIM" --list-profiles)"
}

test_man_pages_have_every_command_and_option()
{
	local command option page

	for command in $(commands); do
		ctl "$command" --help >help
		grep -A1 ^Examples: help | grep -q rdssdctl
		grep -q "^\.SS .*rdssdctl ${command//-/..} " "$top/build/man/rdssdctl.8"
		grep -oE '^  (-., )?--[a-z-]+' help | sed 's/.*--//; /^help$/d' | while read -r option; do
			grep -F -- "\\-\\-${option//-/\\-}" "$top/build/man/rdssdctl.8" | grep -q '^\.B '
		done
	done
	for page in "$top"/build/man/rdssd*; do
		same "$(grep -cE '^\.SH (EXAMPLES|EXIT STATUS)' "$page")" 2
	done
}

# completes EXPECTED WORD...
completes()
{
	COMP_WORDS=("$top/build/$2" "${@:3}") COMP_CWORD=$(($# - 2))
	"_${2/-/_}" "${COMP_WORDS[0]}"
	same "${COMPREPLY[*]}" "$1"
}

test_completion()
{
	. "$top/scripts/ctl/completion.bash"
	set +o pipefail
	completes "record reclaim" rdssdctl rec
	completes "--heat --help" rdssdctl record --he
	completes "capacity=" rdssdctl create capa
	completes "" rdssdctl set capa
	completes "pr2 pnar2" rdssdctl set retry_scheme = p
	completes "time_scale" rdssdctl get time_
	completes "retry-study" rdssd-sim --profile re
}

run_tests
