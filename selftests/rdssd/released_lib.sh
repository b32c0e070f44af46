# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For the tests, on the host and in guests, that what was released is still there.

RELEASED=$(realpath "$(dirname "${BASH_SOURCE[0]}")/released.txt")

# still_offered LIST <NAMES: they include that list of released.txt.
still_offered()
{
	awk -v list="$1" -F '[ \t,]+' '
		FILENAME == "-"	{ for (i = 1; i <= NF; i++) if ($i != "") place[$i] = ++count; next }
		/^#/		{ next }
		/^[^\t]/	{ name = $0; sub(/:.*/, "", name); sub(/^[^:]*:/, "") }
		{
			for (i = 2; i <= NF; i++)
				names[name] = names[name] " " ($i ~ /^@/ ? names[substr($i, 2)] : $i)
		}
		END {
			if (!split(names[list], wanted, " "))
				lost = " its line in released.txt"
			for (i = 1; i in wanted; i++)
				if (!(wanted[i] in place))
					lost = lost " " wanted[i]
				else if (list ~ /^counters|columns$/ && place[wanted[i]] != i && !lost)
					lost = " the place of " wanted[i]
			if (lost)
				print list " has lost" lost >"/dev/stderr"
			exit lost != ""
		}' "$RELEASED" -
}

# json_keys <JSON
json_keys()
{
	grep -o '"[^"]*" *:' | tr -d '":'
}
