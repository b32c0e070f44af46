# SPDX-License-Identifier: GPL-2.0
#
# Usage: awk -v names='NAME...' -f columns.awk FILE.csv
#
# Print those columns of a CSV file with a heading, with tabs between them.  A cell that is
# empty or in quotes becomes "-".  Of two columns with one name, the later counts.

BEGIN { FS = ","; count = split(names, wanted, " ") }

/^#/ { next }

{ gsub(/"[^"]*"/, "") }

!named++ { for (i = 1; i <= NF; i++) column[$i] = i; next }

{
	for (i = 1; i <= count; i++)
		printf "%s%s", $column[wanted[i]] == "" ? "-" : $column[wanted[i]],
		       i < count ? "\t" : "\n"
}
