# SPDX-License-Identifier: GPL-2.0
#
# Draw the demo's "samples" as demo.png, both in the current directory.

set terminal pngcairo size 960,640 font "sans,11"
set output "demo.png"

stats "samples" using 1 nooutput
set xrange [0:STATS_max]
set yrange [0:*]
set offsets 0, 0, graph 0.05, 0
set lmargin 11
set rmargin 3
set border 3
set tics nomirror
set grid ytics front linecolor "#a0a0a0"
set style fill solid 0.25 noborder
set style line 1 linewidth 2 linecolor rgb "#1f5fa8"
set style line 2 linewidth 2 linecolor rgb "#c77700"
set style line 3 linewidth 2 linecolor rgb "#b3261e"
unset key

set multiplot title "Rereading one file on ext4 on /dev/rdssd0, with no writes" font ",13"

set format x ""
set origin 0, 0.52
set size 1, 0.43
set ylabel "read MB/s"
plot "samples" using 1:2 with filledcurves y=0 linestyle 1, \
     "" using 1:2 with lines linestyle 1

set ytics 2
set origin 0, 0.30
set size 1, 0.24
set ylabel "1,000 retries/s"
plot "samples" using 1:($3 / 1000.0) with filledcurves y=0 linestyle 2, \
     "" using 1:($3 / 1000.0) with lines linestyle 2

set ytics 10
set format x "%g"
set origin 0, 0
set size 1, 0.32
set xlabel "seconds"
set ylabel "reclaim MB/s"
plot "samples" using 1:4 with filledcurves y=0 linestyle 3, \
     "" using 1:4 with lines linestyle 3

unset multiplot
