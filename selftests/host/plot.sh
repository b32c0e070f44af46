#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# rdssdctl plot.  logs/ has files as users bring them.

. "$(dirname "$0")/sim_lib.sh"

program=$top/build/asan/rdssdctl

ctl()
{
	"$program" "$@"
}

exits()
{
	ends_with ctl "$@"
}

# plotted NAME ARG...: the rows of one block of the plot's data, on one line.
plotted()
{
	ctl plot --script "${@:2}" >script 2>err || fail "$(<err)"
	sed -n "/^\$$1 /,/^END/p" script | sed '1d; $d' | paste -sd ,
}

# line TITLE: what the last plot has under that title, as FROM-TO:VALUE for each level.
line()
{
	local name

	name=$(sed 's/, \$/\n$/g; s/^plot //' script | grep -F " title '$1'" | cut -d ' ' -f 1)
	awk -v name="$name" '
		$1 == name && $2 == "<<" { inside = 1; next }
		!inside || !NF	{ next }
		{ value = $1 == "END" ? "" : sprintf("%.6g", $3) }
		value != level	{ if (level != "") printf "%s%s-%s:%s", count++ ? " " : "", from, to, level
				  from = $1; level = value }
		{ to = $2; inside = $1 != "END" }' script
}

# draws TITLE LEVELS ARG...
draws()
{
	plotted none "${@:3}" >/dev/null
	same "$(line "$1")" "$2"
}

# log FILE LINE...
log()
{
	mkdir -p "$(dirname "$1")"
	printf '%s\n' "${@:2}" >"$1"
}

set_up()
{
	cp "$top"/selftests/host/logs/* .
}

recording()
{
	printf '%s,' time_s host_{read,write}_bytes read_retries patrol_page_reads \
		{nand,user,padding}_write_bytes
	printf '%s\n' reclaim_write_bytes "$@"
}

test_recording_becomes_rates()
{
	recording 0,0,0,0,0,0,0,0,0 1,4000000,0,0,0,0,0,0,0 3,6000000,0,10,0,9000000,0,0,8000000 \
		4,6000000,0,10,0,9000000,0,0,8000000 4.01,7000000,0,10,0,9000000,0,0,8000000 >run.csv
	same "$(plotted series0 run.csv)" "0 1 4,1 3 1,3 4 0"
	same "$(plotted series1 run.csv)" "0 1 0,1 3 5,3 4 0"
	same "$(plotted series2 run.csv)" "0 1 0,1 3 4,3 4 0"
	same "$(plotted series3 run.csv)" "0 1 0,1 3 0.5,3 4 0"
	same "$(plotted spans2 run.csv)" "1 3"
	same "$(plotted series0 --window 4 run.csv)" "0 3 2,3 4.01 0.99009901"
	sed '1s/[^,]*/"&"/g; s/$/\r/' run.csv >saved.csv
	same "$(plotted series0 saved.csv)" "0 1 4,1 3 1,3 4 0"
}

test_fio_logs_add_up()
{
	printf '%s\n' '1000, 1000, 0, 0, 0' '2000, 500, 0, 0, 0' '3000, 500, 0, 0, 0' >a_bw.1.log
	printf '%s\n' '10, 9, 0, 1000000, 0' '20, 9, 2, 4096, 0' '2500, 9, 0, 2000000, 0' >a_bw.2.log
	same "$(plotted series0 a_bw.1.log)" "0 1 1.024,1 2 0.512,2 3 0.512"
	same "$(plotted series0 a_bw.?.log)" "0 1 2.024,1 2 0.512,2 3 2.512"
	printf '%s\n' '100, 1000000, 1, 4096, 0' '1000, 3000000, 1, 4096, 0' >a_clat.1.log
	same "$(plotted series0 a_clat.1.log)" "0 1 2"
	# No line joins the two sides of a stall.
	echo '4000, 9000000, 1, 4096, 0' >>a_clat.1.log
	same "$(plotted series0 a_clat.1.log)" "0 1 2,,3 4 9"
}

test_a_size_beside_a_rate()
{
	draws read 0-4:838.861 old_bw.1.log
	says "rates from fio 2"
	log old_iops.log '500, 800, 0, 4096' '1000, 800, 0, 4096'
	draws read 0-1:800 old_iops.log
	# Single requests, as slow but from a later fio, and as old but quicker.
	sed 's/$/, 0/' old_bw.1.log >slow_bw.log
	draws read 0-4:2.09715 slow_bw.log
	seq -f '%g, 819200, 0, 1000000' 100 100 2000 >quick_bw.log
	draws read 0-2:10 quick_bw.log
	log old_lat.log '10, 90, 0, 4096'
	plotted none old_lat.log >/dev/null
	says "fio 2 wrote microseconds"
}

test_a_line_covers_only_its_own_window()
{
	draws read 0-4:104.858 epoch_bw.log
	same "$(line write)" "0-4:0 4-8:52.4288"
	seq -f '%g, 1000, 2, 0, 0' 1000 1000 9000 | sed 4,5d >stall_bw.log
	draws trim "0-3:1.024 3-5:0 5-9:1.024" stall_bw.log
	same "$(<err)" ""
	seq -f '%g, 1000, 0, 0, 0' 1000 3000 7000 >bursts_bw.log
	draws read "0-1:1.024 1-3:0 3-4:1.024 4-6:0 6-7:1.024" bursts_bw.log
	says "each is taken to cover 1000 ms"
	seq -f '%g, 1000, 0, 0, 0' 600 600 3000 >odd_bw.log
	draws read 0-3:1.024 odd_bw.log
}

test_times_since_1970_place_the_jobs()
{
	head -4 epoch_bw.log >e_bw.2.log
	tail -4 epoch_bw.log >e_bw.1.log
	draws write "0-4:0 4-8:52.4288" e_bw.?.log
	same "$(line read) $(<err)" "0-4:104.858 "
	cat e_bw.?.log >shared_bw.log
	draws write "0-4:0 4-8:52.4288" shared_bw.log
	cat epoch_bw.log stonewall_bw.1.log >mixed_bw.log
	exits 2 "mixed_bw.log:9: some times count from 1970" plot mixed_bw.log
}

test_latency_has_its_mean_and_maximum()
{
	draws "read, mean" 0-4:0.1 both_lat.1.log
	same "$(line "read, max")" 0-4:0.9
	draws "read, max" 0-4:0.9 stonewall_bw.1.log both_lat.1.log
	log each_clat.1.log '1, 100000, 1, 4096, 0, 0x0000' '9, 99900000, 1, 4096, 4096, 0x0000'
	draws "write, mean clat" 0-0.009:50 each_clat.1.log
	same "$(line "write, max clat")" 0-0.009:99.9
	# A late line stays in its second.
	log late_lat.log '1001, 100000, 0, 0, 0' '2002, 90000000, 0, 0, 0' '3000, 100000, 0, 0, 0'
	draws "read, mean" "0-1:0.1 1-2:90 2-3:0.1" late_lat.log
	grep -q '^set logscale y' script
}

test_no_log_is_left_out_in_silence()
{
	log idle_lat.1.log '1000, 0, 0, 0, 0'
	log idle_clat_hist.1.log '1000, 0, 4096, 0, 0'
	recording 1,0,0,0,0,0,0,0,0 >idle.csv
	: >idle_slat.1.log
	plotted none stonewall_bw.1.log idle* >/dev/null
	says "idle_lat.1.log has no value"
	says "idle_slat.1.log is empty"
	says "idle_clat_hist.1.log is left out"
	says "idle.csv has no read or write"
	: >empty_bw.1.log
	exits 2 "empty_bw.1.log is empty" plot empty_bw.1.log
	! grep 'spaced\|no value' err || fail "it spoke of lines that there are not"
	log odd_bw.log '1000, 5, 0, 0, 0' '2000, 5, 7, 0, 0'
	exits 2 "odd_bw.log:2: the direction is not" plot odd_bw.log
}

test_jobs_that_took_turns()
{
	draws read 0-4:314.573 stonewall_bw.*.log
	says "see --stonewall"
	draws read "0-4:104.858 4-8:209.715" --stonewall all stonewall_bw.*.log
	same "$(<err)" ""
	cat stonewall_bw.?.log >shared_bw.log
	draws read "0-4:104.858 4-8:209.715" --stonewall 2 shared_bw.log
	sort -n shared_bw.log >sorted_bw.log
	draws read 0-4:314.573 sorted_bw.log
	# Job 10 comes after job 2, and its latency goes with it.
	cp stonewall_bw.1.log stonewall_bw.10.log
	cp both_lat.1.log stonewall_lat.10.log
	draws read "0-4:314.573 4-8:104.858" --stonewall 10 stonewall_*
	same "$(line "read, mean")" 4-8:0.1
	exits 2 "a job of --stonewall is 'x'" plot --stonewall 2,x shared_bw.log
}

test_the_end_of_a_name_tells_the_kind()
{
	draws read 0-4:5000 peak_bw.run_iops.1.log
	grep -q "ylabel 'IOPS'" script
	cp stonewall_bw.1.log A_IOPS.RUN_BW.1.LOG
	draws read 0-4:104.858 A_IOPS.RUN_BW.1.LOG
	draws read 0-4:104.858 --log-kind bw - <stonewall_bw.1.log
	exits 2 "not a bandwidth log" plot --log-kind bw peak_bw.run_iops.1.log
	cp sheet.csv my_bw.csv
	draws "my_bw.csv: read" 0-4:100 my_bw.csv stonewall_bw.1.log
}

test_runs_are_overlaid()
{
	local label="it's \`touch ran\`"

	mkdir new worn
	cp stonewall_bw.?.log new
	cp stonewall_bw.1.log sheet.csv worn
	draws "new/stonewall: read" 0-4:314.573 new/*.log worn/*.log
	same "$(line "worn/stonewall: read")" 0-4:104.858
	draws "worn/sheet.csv: read" 0-4:100 sheet.csv worn/sheet.csv

	# In one directory, two prefixes are two runs only if they share a job's number.
	cp stonewall_bw.2.log other_bw.2.log
	draws read 0-4:314.573 stonewall_bw.1.log other_bw.2.log
	draws "other: read" 0-4:209.715 stonewall_bw.?.log other_bw.2.log
	draws read 0-4:524.288 --labels all,all stonewall_bw.?.log other_bw.2.log
	draws "b: read" 0-4:100 --labels 'a, b' new/*.log sheet.csv
	same "$(line "a: read")" 0-4:314.573
	exits 2 "--labels has too many" plot --labels a,b new/*.log
	exits 2 "is named twice" plot new/*.log new/*.1.log

	ctl plot -o runs.svg --labels "$label" new/*.log worn/*.log >out 2>err
	grep -qF ">$label: read<" runs.svg
	[[ ! -e ran ]]
}

test_files_as_a_spreadsheet_saves_them()
{
	local edit

	# shellcheck disable=SC2016
	for edit in '' 's/;/\t/g' 's/;/,/g; 1s/.*/\U&/' '1s/^/\xef\xbb\xbf/; s/$/;\r/; 2a;;;' \
		    '1s/time_s/Time (s)/; 1s/_/ /g; 1iMy run;;\nsep=;' '2,$s/;/,000;/' \
		    's/;/\t/g; 1s/$/\tnote/; 3s/$/\t"a\tb\nc"/' 's/[^;]*/"&"/g; s/;/, /g'; do
		sed "$edit" sheet.csv >saved.csv
		draws read 0-4:100 saved.csv
	done
	for edit in 's/, /;/g' 's/, /\t/g; 1iMy run' 's/$/,/; 2a# a remark, 5'; do
		sed "$edit" stonewall_bw.1.log >saved_bw.1.csv
		draws read 0-4:104.858 saved_bw.1.csv
	done
	sed '2,$s/;\(.\)0*;/;\1.23457E+13;/' sheet.csv >saved.csv
	plotted none saved.csv >/dev/null
	says "saved.csv:2: '1.23457E+13' has lost its last digits"
}

# spoils FILE EDIT MESSAGE
spoils()
{
	sed "$2" "$1" >"bad$1"
	exits 2 "bad$1:$3" plot "bad$1"
}

test_what_a_spreadsheet_spoils_is_named()
{
	local log=stonewall_bw.1.log

	spoils sheet.csv '3s/;0;/;1.400;/' "3: column 3 is '1.400': thousands, or a fraction?"
	spoils sheet.csv 's/;/\t/g; 3s/^2//' "3: column 1 is ''"
	spoils sheet.csv 's/;/,/g; 3s/200/&,/' "3: 10 columns, where the heading has 9"
	spoils sheet.csv '3s/;/;"/' "3: a quote is not closed"
	spoils sheet.csv '1s/host_write/host_read/' "1: columns 2 and 3 are both host_read_bytes"
	spoils $log '1s/1000/#DIV\/0!/' "1: column 1 is '#DIV/0!'"
	spoils $log '3s/3000/#N\/A/' "3: column 1 is '#N/A'"
	spoils $log '1iseconds,MB/s,direction' "1: a recording's heading has time_s"
	spoils $log '3s/102/&,/' "3: 6 columns, where the first line has 5"
	spoils $log 's/102400/902,400/' "1: column 3 is no direction or maximum"
}

# Held whole, each would take over 100 MB.
test_long_files_take_little_memory()
{
	program=$top/build/rdssdctl
	# Where NumPy has OpenBLAS, each of its threads would reserve addresses.
	export OPENBLAS_NUM_THREADS=1
	ulimit -v 100000
	seq 3000000 | sed 's/$/000,1000,0/' | draws read 0-3000000:1.024 --log-kind bw -
	says "averaged over 32 s"
	{ recording; seq 500000 | sed 's/.*/&,&000000,0,0,0,0,0,0,0/'; } | draws read 0-500000:1 -
	says "is long, so it is averaged"
}

test_heat_map_merges_equal_regions()
{
	printf '%s\n' time_s,offset_bytes,length_bytes,pages,worst_stress 2,0,1048576,1,7 \
		2,1048576,1048576,1,7 2,2097152,1048576,0,0 5,0,1048576,1,9 >heat.csv
	same "$(plotted heat heat.csv)" "0 2 0 2 7,2 5 0 1 9"
	exits 2 "no column most_reads" plot --heat-of most_reads heat.csv
	ctl plot heat.csv >/dev/null
	same "$(head -c 4 heat.png | tail -c 3)" PNG
}

test_plots_of_the_simulator()
{
	local title="it's \`touch ran\` \"x_y\""

	job '[reread]' rw=read bs=1m iodepth=8 size=64m time_based runtime=2 write_bw_log=job \
		log_avg_msec=500
	run --set time_scale=4 disturb_scale=1000 --stats-log run.csv job.fio
	LC_ALL=C ctl plot -o run.svg --title "$title" run.csv job_bw.1.log >out 2>err
	same "$(<out)$(<err)" run.svg
	grep -qF "$title" run.svg
	grep -q '>reclaim<' run.svg
	grep -q '>fio: read<' run.svg
	[[ ! -e ran ]]
	ctl plot -o - run.csv | grep 'retry steps/s' >/dev/null
	ctl plot -o both.pdf run.csv - < <(cat run.csv) >/dev/null
	same "$(head -c 4 both.pdf)" %PDF
}

test_a_grid_of_panels()
{
	local text="it's \`touch ran\` @x"

	printf '%b\n' "panel\t$text 1\tx\ty" "line\t$text 2" '1\t1\t2\t3' '2\t1\t2\t4' \
		"level\t$text 3\t2" 'panel\tb\tx\ty\tsame-scale' bars '10\t77\t1' '20\t88\t2' >grid
	ctl plot --grid 2 -o grid.svg grid >out 2>err
	same "$(grep -oE "$text [123]" grid.svg | sort -u | wc -l) $(grep -cE '>(77|88)<' grid.svg) $(<err)" "3 2 "
	[[ ! -e ran ]]
	printf '30\tsystem("x")\t1\n' >>grid
	exits 2 "grid:10: column 2 is 'system" plot --grid 2 grid
	exits 2 "starts with a panel" plot --grid 2 - <<<line
	exits 2 "nothing to plot" plot --grid 2 - <<<panel
}

test_a_grid_of_many_short_or_flat_lines()
{
	{
		printf 'panel\ta\tx\ty\n'
		printf 'line\tpolicy %d\n0.1\t1\t2\t3\n0.3\t1\t2\t3\n' {1..10}
		printf '%b\n' 'panel\tb\tx\ty' 'line\tdot' '0\t1\t2\t3' \
			'panel\tc\tx\ty' 'line\tflat' '1\t0\t0\t0' '2\t0\t0\t0'
	} >grid
	ctl plot --grid 2 -o grid.svg grid >out 2>err
	same "$(<err)" ""
	grep -q '>0.2<' grid.svg
	same "$(grep -o 'href=.#gpPt[0-9]*. transform' grid.svg | sort -u | wc -l)" 10
	ctl plot --grid 2 --script grid | grep 'c11 using 1:3:2:4 with yerrorbars' >/dev/null
	same "$(ctl plot --grid 2 --script grid | grep -o "'#[0-9a-f]*' title" | sort -u | wc -l)" 10
}

test_bad_input_to_plot_loses_nothing()
{
	echo older >run.png
	exits 2 "cannot read run.csv" plot run.csv
	: >run.csv
	exits 2 "run.csv is empty" plot run.csv
	recording 1,5,0,0,0,0,0,0,0 2,x,0,0,0,0,0,0,0 >run.csv
	exits 2 "run.csv:3: column 2 is 'x'" plot run.csv
	recording 1,5,0 >run.csv
	exits 2 "3 columns, where the heading has 9" plot run.csv
	recording 2,5,0,0,0,0,0,0,0 1,6,0,0,0,0,0,0,0 >run.csv
	exits 2 "time_s goes back" plot run.csv
	recording 1,0,0,0,0,0,0,0,0 >run.csv
	exits 2 "nothing to plot" plot run.csv
	echo 1000,5,0,0 >run.csv
	exits 2 "not named as fio names logs" plot run.csv
	echo 99999999999999,5,0,0 >a_bw.log
	exits 2 "not in milliseconds" plot a_bw.log
	exits 2 "overwrite its input" plot run.png
	exits 2 "must end in .png" plot -o run.gif run.csv
	recording 1,5,0,0,0,0,0,0,0 >run.csv
	! PATH=/nowhere ctl plot run.csv 2>err || fail "it plotted without gnuplot"
	says "gnuplot-nox"
	same "$(<run.png)" older
}

test_only_a_plot_is_replaced()
{
	local name

	for name in mine.{png,svg,pdf,txt}; do
		printf '%s\n' '%PDF-1.7' '<svg>A paper</svg>' >"$name"
		exits 2 "$name exists, and is not a plot; --force" plot -o "$name" sheet.csv
		grep -q 'A paper' "$name"
		ctl plot --force -o "$name" sheet.csv >out
		ctl plot -o "$name" stonewall_bw.1.log >out
	done
	exits 2 "must end in .png" plot --force -o pair.fio sheet.csv
	cmp pair.fio "$top/selftests/host/logs/pair.fio"
}

# Past its first block, a log is read by a quicker way, which must find the same.
test_a_long_log_is_read_alike_throughout()
{
	seq -f '%g, 1000, 0, 0, 0' 1000 1000 999000 >job
	cat job job job job job job job job job job >ten_bw.log
	draws read 0-9990:1.024 --stonewall all ten_bw.log
	spoils ten_bw.log '9000s/1000,/1,000,/' "9000: 6 columns"
	spoils ten_bw.log '9000s/1000,/-1,/' "9000: column 2 is '-1'"
	spoils ten_bw.log '9000s/ 0,/ 3,/' "9000: the direction"
}

test_a_recording_needs_no_numpy()
{
	mkdir numpy
	echo 'raise ModuleNotFoundError("no numpy", name="numpy")' >numpy/__init__.py
	PYTHONPATH=$PWD draws read 0-4:100 sheet.csv
	PYTHONPATH=$PWD exits 3 python3-numpy plot stonewall_bw.1.log
}

test_damaged_files_are_drawn_or_refused()
{
	PYTHONPATH=$top/scripts /usr/bin/python3 -W error::RuntimeWarning \
		"$top/selftests/host/plot_fuzz.py" 2>err || fail "$(tail -n 20 err)"
}

run_tests
