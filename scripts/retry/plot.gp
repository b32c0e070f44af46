# SPDX-License-Identifier: GPL-2.0
#
# Plot means.tsv from table.awk.  Its blocks are the mean and then P99, each
# with voltage reuse off and then on.

set terminal pngcairo size 1300,800 font ",11" noenhanced
set output "retry.png"
set style data histograms
set style histogram clustered gap 1.5
set style fill solid noborder
set border 3
set tics nomirror
set xtics scale 0
set grid ytics linetype 1 linecolor "#e4e4e4"
set key top left reverse Left
set xlabel "program/erase cycles, and days since writing" offset 0,-1
set bmargin 5
colours = "#d55e00 #e69f00 #56b4e9 #0072b2 #999999"

set multiplot layout 2,2
do for [block = 0:3] {
	measure = block < 2 ? "Mean" : "P99"
	set title measure . " response time, voltage reuse " . (block % 2 ? "on" : "off")
	set ylabel "milliseconds"
	# The right panel keeps the scale of the left, so that the two compare.
	if (block % 2) { set yrange [0:GPVAL_Y_MAX] } else { set yrange [0:*] }
	plot for [n = 3:7] "means.tsv" index block \
		using (column(n) / 1000):xtic(strcol(1) . "\n" . strcol(2)) \
		title columnhead(n) linecolor rgb word(colours, n - 2)
}
unset multiplot
