#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: demo.sh [KERNEL]
#
# Boot a guest, reread a file on an rdssd drive, and watch the drive slow down
# and recover.  The samples and their plot are left in build/demo/.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../lib.sh"

case ${1-} in
-h | --help)	usage; exit ;;
esac
(($# <= 1)) || usage_error "expected at most one argument"
need plot gnuplot

out=$top/build/demo
rm -rf "$out"

echo "Building the module and booting a guest."
"$top/scripts/guest/run.sh" ${1:+--kernel "$1"} --out "$out" scripts/demo/in-guest.sh

(cd "$out" && gnuplot "$top/scripts/demo/plot.gp")
echo "The plot is ${out#"$PWD"/}/demo.png."
