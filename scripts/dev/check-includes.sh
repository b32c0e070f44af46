#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: check-includes.sh SCRIPTS
#
# Check the layers of the host's programs in the folder SCRIPTS.  Fail if a file includes
# a header of a layer that is not below its own, or if a program includes more of the
# simulator than engine.h.  No function can be called without its header.

set -euo pipefail
. "$(dirname "$0")/../lib.sh"

# From the top down.  Folders that a comma joins do not use each other.
readonly LAYERS="neighbour ctl,sim/cli sim sim/report sim/skip sim/engine sim/model,sim/trace
	sim/jobs common"

(($# == 1)) || usage_error "expected SCRIPTS"
cd "$1"
# shellcheck disable=SC2016
find common sim ctl neighbour -name '*.[ch]' | sort |
	xargs awk -F '"' -v layers="${LAYERS//$'\n'/}" '
function folder(file) { return sub("/[^/]*$", "", file) ? file : "." }
function layer(file) {
	return file == "sim/engine.h" ? "sim/engine" : file ~ "^ctl/" ? "ctl" : folder(file)
}
function fail(text) { print FILENAME " " text; failed = 1 }

BEGIN {
	for (i = split(layers, row, /[ \t]+/); i; i--)
		for (j = split(row[i], sibling, ","); j; j--)
			depth[sibling[j]] = i
	for (i = 1; i < ARGC; i++)
		exists[ARGV[i]] = 1
}
FNR == 1 && !(layer(FILENAME) in depth) { fail("is in no layer") }
/^#include "/ {
	name = $2
	gsub(/\.\.\//, "", name)
	# The compiler looks in this order. What is nowhere here belongs to the model.
	header = (folder(FILENAME) "/" name) in exists ? folder(FILENAME) "/" name : \
		 name in exists ? name : "sim/" name
	if (!(header in exists) || layer(header) == layer(FILENAME))
		next
	if (depth[layer(header)] <= depth[layer(FILENAME)])
		fail("includes " header ", which is not below it")
	else if (FILENAME !~ "^sim/" && header ~ "^sim/" && header != "sim/engine.h")
		fail("includes " header ", which is not public")
}
END { exit failed }'
