#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The lock's rows.  It takes their names, and prints "ROW ours VALUE" for each of
# $ROUNDS rounds.  A thread must not be preempted with the lock, so there is at
# most one for each CPU.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../lib.sh"

for ((round = 0; round < ROUNDS; round++)); do
	for row; do
		threads=$(($(nproc) < 16 ? $(nproc) : 16)) settings=
		[[ $row != lock-alone ]] || threads=1
		[[ $row != lock-million ]] || settings=dies_per_channel=4
		# As from 16 submitters at depth 16.
		report=$("$top/build/bench-lock" $threads 256 1000000 "$settings")
		echo "$row ours ${report%% *}"
		((round)) || say "$row: $report"
	done
done
