#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# What rdssdctl does without a drive: help, plots, man pages and completion.

. "$(dirname "$0")/sim_lib.sh"

ctl()
{
	"$top/build/asan/rdssdctl" "$@"
}

exits()
{
	ends_with ctl "$@"
}

commands()
{
	ctl --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p'
}

# plotted NAME ARG...: the rows of one block of the plot's data, on one line.
plotted()
{
	ctl plot --script "${@:2}" | sed -n "/^\$$1 /,/^END/p" | sed '1d; $d' | paste -sd ,
}

recording()
{
	printf '%s,' time_s host_{read,write}_bytes read_retries patrol_page_reads \
		{nand,user,padding}_write_bytes
	printf '%s\n' reclaim_write_bytes "$@"
}

test_bad_command_lines()
{
	exits 2 Usage:
	exits 2 "unknown command 'lsit'" lsit
	exits 2 "unknown option '--jsno'" list --jsno
	exits 2 "--count needs a value" top --count
	exits 2 "from 0.01 to 86400 seconds" top --interval nan
	exits 2 "unexpected 'b'" stats a b
	exits 2 "name a drive" destroy
	exits 2 "name the drive" repair
	exits 2 "give one of" fault 0 --die 1 --power off
	exits 2 'unknown setting "colour"' create colour=red
	exits 2 "not a multiple of 4K" create capacity=1048577
	exits 125 "no command follows" record --
	touch file
	exits 2 "not an rdssd" reclaim ./file
	! ctl profiles >/dev/full 2>err || fail "a full disk went unnoticed"
	says "cannot write standard output"
}

test_profiles_are_the_simulators()
{
	same "$(ctl profiles --json | jq -r '.[] | [.profile, .summary] | @tsv')" \
		"$("$RDSSD_SIM" --list-profiles)"
}

test_man_pages_have_every_command_and_option()
{
	local command option

	for command in $(commands); do
		ctl "$command" --help >help
		grep -A1 ^Examples: help | grep -q rdssdctl
		grep -q "^\.SS .*rdssdctl $command " "$top/build/man/rdssdctl.8"
		grep -oE '^  (-., )?--[a-z-]+' help | sed 's/.*--//; /^help$/d' | while read -r option; do
			grep -F -- "\\-\\-${option//-/\\-}" "$top/build/man/rdssdctl.8" | grep -q '^\.B '
		done
	done
	same "$(grep -h '^\.SH' "$top"/build/man/rdssd* | grep -cE 'EXAMPLES|EXIT STATUS')" 4
}

# completes EXPECTED WORD...
completes()
{
	COMP_WORDS=("$top/build/$2" "${@:3}") COMP_CWORD=$(($# - 2))
	"_${2/-/_}" "${COMP_WORDS[0]}"
	same "${COMPREPLY[*]}" "$1"
}

test_completion()
{
	. "$top/scripts/ctl/completion.bash"
	set +o pipefail
	completes "record reclaim" rdssdctl rec
	completes "--heat --help" rdssdctl record --he
	completes "capacity=" rdssdctl create capa
	completes "" rdssdctl set capa
	completes "pr2 pnar2" rdssdctl set retry_scheme = p
	completes "time_scale" rdssdctl get time_
	completes "retry-study" rdssd-sim --profile re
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
	printf '%s\n' '1000, 1000, 0, 0, 0' '3000, 500, 0, 0, 0' >a_bw.1.log
	printf '%s\n' '10, 9, 0, 1000000, 0' '20, 9, 2, 4096, 0' '2500, 9, 0, 2000000, 0' >a_bw.2.log
	same "$(plotted series0 a_bw.1.log)" "0 1 1.024,1 2 0.512,2 3 0.512"
	same "$(plotted series0 a_bw.?.log)" "0 1 2.024,1 2 0.512,2 3 2.512"
	printf '%s\n' '100, 1000000, 1, 4096, 0' '1000, 3000000, 1, 4096, 0' >a_clat.1.log
	same "$(plotted series0 a_clat.1.log)" "0 1 2"
	# No line joins the two sides of a stall.
	echo '4000, 9000000, 1, 4096, 0' >>a_clat.1.log
	same "$(plotted series0 a_clat.1.log)" "0 1 2,,3 4 9"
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
	echo 99999999999,5,0,0 >a_bw.log
	exits 2 "raise --window" plot a_bw.log
	exits 2 "overwrite its input" plot run.png
	exits 2 "must end in .png" plot -o run.gif run.csv
	recording 1,5,0,0,0,0,0,0,0 >run.csv
	! PATH=/nowhere ctl plot run.csv 2>err || fail "it plotted without gnuplot"
	says "gnuplot-nox"
	same "$(<run.png)" older
}

run_tests
