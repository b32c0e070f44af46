#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Verified I/O races every setting, action and file, while drives come and go.
# Beside that, dies fail and are repaired under an md array that is in use.
# $RDSSD_SOAK_SECONDS and $RDSSD_SOAK_SEED replace 900 and 1.
#
# Kernels: debug

. "$(dirname "$0")/../md_lib.sh"

readonly SOAK=$PWD/build/full/soak SEED=${RDSSD_SOAK_SEED:-1}

# So little is lost that md does not eject the member, even if it reads all of it.
repair_under_load()
{
	local user

	use $((RANDOM % 3))
	random_file data "$(stat -c %s data)"
	{ array_holds before && fill_array data && array_holds data; } &
	user=$!
	ctl fault "$dev" --die $((RANDOM % 8))
	ctl repair "$dev" >/dev/null
	wait $user
	equal "what is lost" "$(<"$debug/lost")" ""
	parity_matches
	invariants_hold
}

test_every_byte_survives_the_soak()
{
	local soak repairs=0

	RANDOM=$SEED
	filled_array --bitmap=internal
	"$SOAK" "${RDSSD_SOAK_SECONDS:-900}" "$SEED" &
	soak=$!
	while :; do
		cp data before
		repair_under_load
		repairs=$((repairs + 1))
		stop_array
		ctl destroy "${MEMBERS[@]}"
		kill -0 $soak 2>/dev/null || break
		sleep 30
		filled_array --bitmap=internal
	done
	wait $soak
	echo "repairs: $repairs"
	equal "ram_used without drives" "$(<$CONTROL/ram_used)" 0
	equal ram_promised "$(<$CONTROL/ram_promised)" 0
}

need "$SOAK"
run_tests
