# SPDX-License-Identifier: GPL-2.0
#
# Usage: awk -f table.awk ROWS KNOWN-MISSES SAMPLES
#
# Print the medians as a reStructuredText table.  A sample is "ROW ours|peer
# VALUE", in the order of the rounds.  The exit status is 1 unless the misses are
# the known ones.

# Sorts @list, so that its ends are the extremes.
function median(list, n,    i, j, value)
{
	for (i = 2; i <= n; i++) {
		value = list[i]
		for (j = i; j > 1 && list[j - 1] > value; j--)
			list[j] = list[j - 1]
		list[j] = value
	}
	return (list[int((n + 1) / 2)] + list[int(n / 2) + 1]) / 2
}

function number(value,    size)
{
	size = value < 0 ? -value : value
	return sprintf(size >= 100 || size == int(size) ? "%.0f" : size >= 10 ? "%.1f" : "%.2f", value)
}

function figure(row, side,    i, list)
{
	for (i = 1; i <= count[row, side]; i++)
		list[i] = sample[row, side, i]
	return number(median(list, count[row, side])) " " unit[row]
}

function combine(how, ours, theirs)
{
	if (how == "ours")
		return ours
	if (how == "ours-peer")
		return ours - theirs
	return how == "ours/peer" ? ours / theirs : theirs / ours
}

function meets(value, goal,    word)
{
	split(goal, word, " ")
	return word[1] == ">=" ? value >= word[2] + 0 : \
	       word[1] == "<=" ? value <= word[2] + 0 : value < word[2] + 0
}

function surprise(row, text)
{
	notes = notes row ": " text "\n"
	failed = 1
}

# The machine's speed drifts, so a known miss is over only when even its worst round holds.
function compare(row, value, least, most)
{
	if (!(row in floor)) {
		if (!meets(value, target[row]))
			surprise(row, "new miss")
	} else if (meets(least, target[row]) && meets(most, target[row])) {
		surprise(row, "listed as a miss, but now holds")
	} else if (!meets(value, floor[row])) {
		surprise(row, "worse than listed, which is " floor[row])
	} else {
		notes = notes row ": known miss: " cause[row] "\n"
	}
}

function report(row,    i, n, list, value, result, verdict, theirs)
{
	n = count[row, "ours"]
	if (peer[row] != "" && count[row, "peer"] != n) {
		printf FORMAT, row, figure(row, "ours"), peer[row] ": absent", "", target[row], "skipped"
		return
	}
	for (i = 1; i <= n; i++)
		list[i] = combine(formula[row], sample[row, "ours", i], sample[row, "peer", i])
	value = median(list, n)
	result = number(value) (formula[row] ~ /\// ? "x" : "")
	if (number(list[1]) != number(list[n]))
		result = result " (" number(list[1]) " to " number(list[n]) ")"
	if (target[row] != "") {
		verdict = meets(value, target[row]) ? "met" : "MISSED"
		compare(row, value, list[1], list[n])
	}
	if (peer[row] != "")
		theirs = peer[row] ": " figure(row, "peer")
	printf FORMAT, row, figure(row, "ours"), theirs, result, target[row], verdict
}

BEGIN {
	FORMAT = "%-15s %-12s %-28s %-23s %-7s %s\n"
	RULE = "=============== ============ ============================ " \
	       "======================= ======= ======="
}

/^#/ || !split($0, field, /[ \t]*\|[ \t]*/) {
	next
}

FILENAME == ARGV[1] {
	rows[++nr_rows] = $1
	unit[$1] = field[3]
	peer[$1] = field[4]
	formula[$1] = field[5]
	target[$1] = field[6]
}

FILENAME == ARGV[2] {
	floor[$1] = field[2]
	cause[$1] = field[3]
	if (target[$1] == "" || field[3] == "")
		surprise($1, "a known miss needs a row with a target, a floor and a cause")
}

FILENAME == ARGV[3] {
	sample[$1, $2, ++count[$1, $2]] = $3 + 0
}

END {
	print RULE
	printf FORMAT, "Row", "rdssd", "Beside", "Result (range)", "Target", "Verdict"
	print RULE
	for (r = 1; r <= nr_rows; r++)
		if (count[rows[r], "ours"])
			report(rows[r])
	print RULE
	fflush()
	printf "%s", notes >"/dev/stderr"
	exit failed
}
