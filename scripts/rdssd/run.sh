#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: run.sh NUMBER
#
# Make one run of the batch whose folder this is, unless it is finished.  runs/NUMBER
# appears whole or not at all, and its status bears the stamp of the batch.

set -uo pipefail

cd -- "$(dirname -- "$0")/.." || exit 1
number=${1-} stamp=STAMP

# The stamp, the name of the output and the first case are filled in: for each run, the
# arguments of env.
case $number in
RUNS) ;;
*)	echo "$0: this sweep has no run '$number'" >&2
	exit 2 ;;
esac

! grep -qsx "[03] $stamp" "runs/$number/status" || exit 0
mkdir -p runs && new=$(mktemp -d "runs/$number.XXXXXX") || exit 1
trap 'rm -rf "$new"; exit 1' HUP INT TERM
(cd "$new" && env "$@" 2>errors | gzip -1 >OUTPUT)
status=$?
echo "$status $stamp" >"$new/status" && chmod '=rwx' "$new" && rm -rf "runs/$number" &&
	mv -T "$new" "runs/$number" && exit "$status"
