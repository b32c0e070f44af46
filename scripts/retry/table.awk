# SPDX-License-Identifier: GPL-2.0
#
# Turn the runs of compare.sh into tables.  The averages over the workloads also go
# to the file "means", and as a grid for "rdssdctl plot" to the file "plot".  The run
# of "regular" comes first among the schemes, and that of "none" last.

BEGIN { FS = "\t" }

NR > 1 {
	condition = $2 FS $3
	if (!(condition in known_condition))
		conditions[known_condition[condition] = ++nr_conditions] = condition
	if (!($5 in known_scheme))
		schemes[known_scheme[$5] = ++nr_schemes] = $5
	runs[condition, $4, $5]++
	sum_us["mean", condition, $4, $5] += $6
	sum_us["P99", condition, $4, $5] += $7

	if ($5 == "regular")
		regular_us = $6
	if ($5 == "pnar2")
		pnar2_us = $6
	if ($5 == "none")
		over_ideal[$4] += pnar2_us / $6
	gain = 100 * (1 - $6 / regular_us)
	if (!nr_gains[$4, $5]++ || gain > best_gain[$4, $5])
		best_gain[$4, $5] = gain
	sum_gain[$4, $5] += gain
}

function average_us(measure, condition, reuse, scheme)
{
	return sum_us[measure, condition, reuse, scheme] / runs[condition, reuse, scheme]
}

function print_times(measure, reuse,	c, s, us, part)
{
	printf "Response time, %s, in us; voltage_reuse=%s\n%6s %5s", measure, reuse,
	       "cycles", "days"
	printf "pe_cycles\tretention_days" > means
	for (s = 1; s <= nr_schemes; s++) {
		printf " %9s", schemes[s]
		printf "\t%s", schemes[s] > means
	}
	for (c = 1; c <= nr_conditions; c++) {
		split(conditions[c], part)
		printf "\n%6s %5s", part[1], part[2]
		printf "\n%s", conditions[c] > means
		for (s = 1; s <= nr_schemes; s++) {
			us = average_us(measure, conditions[c], reuse, schemes[s])
			printf " %9.1f", us
			printf "\t%.1f", us > means
		}
	}
	print "\n"
	print "\n\n" > means
}

function plot_times(measure, reuse,	c, s)
{
	# The right panel keeps the scale of the left, so that the two compare.
	printf "panel\t%s response time, voltage reuse %s\t%s\tmilliseconds\t%s\n", measure, reuse,
	       "program/erase cycles, and days since writing", reuse == "on" ? "same-scale" : "" > plot
	for (s = 1; s <= nr_schemes; s++) {
		print "bars\t" schemes[s] > plot
		for (c = 1; c <= nr_conditions; c++)
			print conditions[c] FS average_us(measure, conditions[c], reuse, schemes[s]) / 1000 > plot
	}
}

function print_gains(reuse,	s, key)
{
	printf "Mean response time saved against regular; voltage_reuse=%s\n", reuse
	for (s = 2; s <= nr_schemes; s++) {
		key = reuse SUBSEP schemes[s]
		printf "  %-6s %5.1f%% on average, %5.1f%% at most\n", schemes[s],
		       sum_gain[key] / nr_gains[key], best_gain[key]
	}
	printf "  pnar2 takes %.2f times as long as none\n",
	       over_ideal[reuse] / nr_gains[reuse, "none"]
}

END {
	for (n = 0; n < 4; n++) {
		print_times(n < 2 ? "mean" : "P99", n % 2 ? "on" : "off")
		plot_times(n < 2 ? "mean" : "P99", n % 2 ? "on" : "off")
	}
	print_gains("off")
	print ""
	print_gains("on")
}
