# SPDX-License-Identifier: GPL-2.0
#
# Turn rows of cells, of which the first row is the heading, into a table in
# reStructuredText.  The last column wraps.

function rule(	i, text)
{
	for (i = 1; i <= columns; i++)
		text = text sprintf("%" width[i] "s|", "")
	gsub(/ /, "=", text)
	gsub(/\|/, " ", text)
	print substr(text, 1, length(text) - 1)
}

function print_row(row,	i, line, count, words)
{
	for (i = 1; i < columns; i++)
		line = line sprintf("%-" width[i] "s ", cell[row, i])
	count = split(cell[row, columns], words, " ")
	line = line words[1]
	for (i = 2; i <= count; i++) {
		if (length(line " " words[i]) <= PAGE_WIDTH) {
			line = line " " words[i]
		} else {
			print line
			line = sprintf("%" indent "s%s", "", words[i])
		}
	}
	print line
}

BEGIN { PAGE_WIDTH = 100 }

{
	columns = NF
	for (i = 1; i <= NF; i++) {
		cell[NR, i] = $i
		if (length($i) > width[i])
			width[i] = length($i)
	}
}

END {
	for (i = 1; i < columns; i++)
		indent += width[i] + 1
	if (indent + width[columns] > PAGE_WIDTH)
		width[columns] = PAGE_WIDTH - indent
	rule()
	print_row(1)
	rule()
	for (row = 2; row <= NR; row++)
		print_row(row)
	rule()
}
