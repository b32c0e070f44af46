# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Completion for rdssdctl, rdssd-sim, rdssd-sweep and rdssd-compare.  It asks the
# programs for their commands, options, profiles and settings.

# _rdssd_offer PREFIX WORDS
_rdssd_offer()
{
	mapfile -t COMPREPLY < <(compgen -W "$2" -- "$1")
	[[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null || true
}

# _rdssd_options COMMAND...: the long options in its help.
_rdssd_options()
{
	"$@" --help 2>/dev/null | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p'
}

# _rdssd_setting PROGRAM LIVE|FIXED-REGEX: a KEY=, or after one the words that it allows.
_rdssd_setting()
{
	local sim=${1%rdssd*}rdssd-sim word=${COMP_WORDS[COMP_CWORD]} key=''

	# The shell breaks words at "=".
	if [[ $word == = ]]; then
		key=${COMP_WORDS[COMP_CWORD - 1]} word=''
	elif [[ ${COMP_WORDS[COMP_CWORD - 1]} == = ]]; then
		key=${COMP_WORDS[COMP_CWORD - 2]}
	fi
	_rdssd_offer "$word" "$("$sim" --list-settings 2>/dev/null |
		awk -F '\t' -v key="$key" -v when="$2" '
			key == "" && $3 ~ when	{ print $1 "=" }
			$1 == key		{ sub(/.* to [^,]*/, "", $4); gsub(",", "", $4); print $4 }')"
}

_rdssd_drives()
{
	"$1" list 2>/dev/null | awk 'NR > 1 { print $1 }'
}

_rdssdctl()
{
	local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}
	local command=${COMP_WORDS[1]}

	# Where nothing is offered, the shell offers files.
	COMPREPLY=()
	if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
		_rdssd_offer "$word" "$("$1" --help |
			sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\).*/\1/p')"
	elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
		[[ $before != -- ]] || mapfile -t COMPREPLY < <(compgen -c -- "$word")
	elif [[ $word == -* ]]; then
		_rdssd_offer "$word" "$(_rdssd_options "$1" "$command")"
	elif [[ $before == @(-o|--output|--heat|--job|--trace|--save-load|--stats-log|-m|--module|-s|--state) ]]; then
		return 0
	elif [[ $command == create ]]; then
		_rdssd_setting "$1" .
	elif [[ $command == set && $word != /* ]]; then
		_rdssd_setting "$1" live
	elif [[ $command == get && $word != /* ]]; then
		_rdssd_setting "$1" .
		COMPREPLY=("${COMPREPLY[@]%=}")
	elif [[ $command != @(list|profiles|plot) ]]; then
		_rdssd_offer "$word" "$(_rdssd_drives "$1")"
	fi
}

_rdssd_sim()
{
	local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}

	COMPREPLY=()
	if [[ $word == -* ]]; then
		_rdssd_offer "$word" "$(_rdssd_options "$1")"
	elif [[ $before == --profile?(s) ]]; then
		_rdssd_offer "$word" "$("${1%rdssd*}rdssd-sim" --list-profiles | cut -f1)"
	elif [[ $before == @(--set|--vary|=) || $word == = ]]; then
		_rdssd_setting "$1" .
	fi
}

complete -o default -F _rdssdctl rdssdctl
complete -o default -F _rdssd_sim rdssd-sim rdssd-sweep rdssd-compare
