#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: check-layers.sh OBJECTS POLICY-HEADER HEADER...
#
# OBJECTS is a build of drivers/block/rdssd with an object for each source.  Fail
# if a folder uses one that is not below it, if the driver uses more of the model
# than the HEADERs declare, if a policy uses more than POLICY-HEADER names, or if
# more than six files form a circle.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"

# From the top down.  Folders that a comma joins do not use each other.
readonly LAYERS=". abi blk engine store model/saved model model/hostif,model/policy model/bg model/ftl
	model/nand model/config model/core" MAX_CIRCLE=6

(($# >= 3)) || usage_error "expected OBJECTS, POLICY-HEADER and HEADER"
offered=$(grep -ow 'rdssd_\w*' "$2" | xargs)
public=$(sed -E 's,/\*.*,,; /^\s*\*/d' "${@:3}" | grep -ow 'rdssd_\w*')
cd "$1"
find . -name '*.o' -printf '%P\n' | sort | xargs nm -APg | sed 's/\.o:/.c/' |
	awk -v layers="${LAYERS//$'\n'/}" -v public="${public//$'\n'/ }" \
		-v offered="$offered" -v most=$MAX_CIRCLE '
function folder(file) { return sub("/[^/]*$", "", file) ? file : "." }
function is_policy(file) { return folder(file) == "model/policy" && file !~ /\/policy\.c$/ }
function fail(text) { print text; failed = 1 }

BEGIN {
	for (i = split(layers, layer); i; i--)
		for (j = split(layer[i], sibling, ","); j; j--)
			depth[sibling[j]] = i
}
!seen[$1]++ {
	files[++nr_files] = $1
	if (!(folder($1) in depth))
		fail($1 " is in no layer")
}
# A tracepoint is an event, which any layer may raise.
$2 ~ /^__(tracepoint_|traceiter_|SCK__tp_func_|SCT__)/ { next }
$3 == "U" { user[++uses] = $1; used[uses] = $2; next }
{ home[$2] = $1 }

END {
	for (i = 1; i <= uses; i++) {
		if (!(used[i] in home))
			continue
		a = user[i]; b = home[used[i]]
		reaches[a, b] = 1
		if (folder(a) != folder(b) && depth[folder(a)] >= depth[folder(b)])
			fail(a " uses " used[i] " of " b ", which is not below it")
		else if (a !~ "^model/" && b ~ "^model/" && !index(" " public " ", " " used[i] " "))
			fail(a " uses " used[i] " of " b ", which is not public")
		else if (is_policy(a) && !is_policy(b) && b != "model/config/slots.c" &&
			 !index(" " offered " ", " " used[i] " "))
			fail(a " uses " used[i] " of " b ", which is not for policies")
	}
	for (b in seen)
		for (a in seen)
			if ((a, b) in reaches)
				for (c in seen)
					if ((b, c) in reaches)
						reaches[a, c] = 1
	for (a in seen) {
		circle = ""; size = 0
		for (i = 1; i <= nr_files; i++)
			if ((a, files[i]) in reaches && (files[i], a) in reaches) {
				circle = circle " " files[i]
				size++
			}
		if (size > most && !told[circle]++)
			fail(size " files form a circle:" circle)
	}
	exit failed
}'
