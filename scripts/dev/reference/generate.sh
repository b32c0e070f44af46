#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: generate.sh
#
# Print Documentation/reference.rst.  The tools in build/ supply the model's
# tables of settings, profiles and counters, and rdssdctl's commands.

set -euo pipefail
. "$(dirname "$0")/../../lib.sh"

sim=$top/build/rdssd-sim

# heading CHARACTER TEXT
heading()
{
	printf '\n%s\n%s\n' "$2" "${2//?/$1}"
}

# table HEADING... < ROWS: a row has tabs between its cells, and the first is a name.
table()
{
	local IFS=$'\t'

	echo
	# shellcheck disable=SC2016
	{ echo "$*"; sed 's/^[^\t]*/``&``/'; } | awk -F '\t' -f "$top/scripts/dev/reference/table.awk"
}

settings()
{
	local rows group

	rows=$("$sim" --list-settings)
	cut -f2 <<<"$rows" | uniq | while read -r group; do
		heading - "$group"
		awk -F '\t' -v OFS='\t' -v group="$group" '$2 == group {
			unit = $5 == "-" || $5 == "bytes" ? "" : $5 == "%" ? "%" : " " $5
			# The simulator has a default of its own for this one.
			if ($1 == "capacity")
				$6 = "see above"
			print $1, $6, $3 == "live" ? "yes" : "no", $7 " Allowed: " $4 unit "."
		}' <<<"$rows" | table Setting Default Live Meaning
	done
}

cat <<'END'
.. SPDX-License-Identifier: GPL-2.0
.. "make reference" writes this page from the tables in the source. Do not edit it.

=========
Reference
=========

The commands, profiles, settings and counters. ``ABI/`` describes the files in sysfs and debugfs.
END

heading '=' "Commands of rdssdctl"
cat <<'END'

``rdssdctl COMMAND --help`` and ``man rdssdctl`` give options, examples and exit statuses.
END
"$top/build/rdssdctl" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\)  */\1\t/p' |
	table Command "What it does"

heading '=' Profiles
"$sim" --list-profiles | table Profile Behaviour

heading '=' Settings
cat <<'END'

A setting is a ``KEY=VALUE`` word for ``rdssdctl create``, ``rdssd-sim --set`` and
``/sys/kernel/rdssd/add``; a module parameter for ``rdssd0``; and a file in
``/sys/block/rdssdN/rdssd/``. A *live* one can change while the drive runs, through that file or
``rdssdctl set``.

The first four groups are the settings that users set. The *fit parameters* after them describe a
drive, and a profile has its own values of them. Change those to fit a drive of yours (see
:doc:`drives`), or to ask what another design would do.

Sizes take K, M, G or T (powers of 1,024), with or without ``iB`` or ``B``. Values ignore case. A
bad value is refused, with a message that says what is allowed. The exception is a misspelt *name*
given to ``insmod`` or ``modprobe``: the kernel logs "unknown parameter" and loads the module
anyway.

The defaults are those of ``generic``; ``rdssd-sim --profile NAME --list-settings`` prints another
profile's. ``capacity`` is ``native`` in the simulator. In the module it is 8G, or what
``ram_limit`` has not yet promised to other drives if that is less.
END
settings

heading '=' Counters
cat <<'END'

These are the lines of ``rdssdctl stats``, and the columns of ``rdssdctl record`` and of
``rdssd-sim --stats-log``.
END
"$sim" --list-counters | table Counter Meaning
