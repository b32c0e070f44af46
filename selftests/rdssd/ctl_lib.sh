# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For the tests of rdssdctl, which $RDSSDCTL names.

# shellcheck source=selftests/rdssd/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
# shellcheck source=selftests/rdssd/released_lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/released_lib.sh"

RDSSDCTL=$(realpath -m "${RDSSDCTL:-$(dirname "${BASH_SOURCE[0]}")/../../build/rdssdctl}")
RDSSD_SIM=${RDSSD_SIM:-${RDSSDCTL%/*}/rdssd-sim}
need "$RDSSDCTL" "$RDSSD_SIM"

ctl()
{
	"$RDSSDCTL" "$@"
}

create()
{
	dev=$(ctl create --module "$RDSSD_KO" "$@")
	use "${dev#/dev/rdssd}"
	settle
}

# exits STATUS MESSAGE COMMAND...
exits()
{
	local output status=0

	output=$("${@:3}" 2>&1) || status=$?
	[[ $status == "$1" && $output == *"$2"* ]] ||
		fail "'${*:3}' gave $status and '$output', not $1 and '$2'"
}

# query ARGUMENT...: leave the values of a JSON answer in the array "got"; of a
# key that repeats, the first.  This spares an emulated CPU starting jq.
query()
{
	local text

	text=$(ctl "$@" --json)
	declare -gA got=()
	while [[ $text =~ \"([a-z_0-9]+)\":\ ?\"?([^\",{}[:space:]]+)(.*) ]]; do
		: "${got[${BASH_REMATCH[1]}]:=${BASH_REMATCH[2]}}"
		text=${BASH_REMATCH[3]}
	done
}

# answered KEY=VALUE...
answered()
{
	local pair

	for pair; do
		equal "${pair%%=*}" "${got[${pair%%=*}]-}" "${pair#*=}"
	done
}
