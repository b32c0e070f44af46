#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Verified I/O races every setting, action and file, while drives come and go.
# $RDSSD_SOAK_SECONDS and $RDSSD_SOAK_SEED replace 900 and 1.
#
# Kernels: debug

# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

readonly SOAK=$PWD/build/full/soak

every_byte_survives_the_soak()
{
	load capacity=16M
	"$SOAK" "${RDSSD_SOAK_SECONDS:-900}" "${RDSSD_SOAK_SEED:-1}"
	equal "ram_used without drives" "$(<$CONTROL/ram_used)" 0
	equal ram_promised "$(<$CONTROL/ram_promised)" 0
}

need "$SOAK"
run_tests every_byte_survives_the_soak
