#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# rdssd-sweep.  Other tests run the simulator under the sanitizers.

export RDSSD_SIM=${RDSSD_SIM:-$(realpath "$(dirname "$0")/../../build/rdssd-sim")}
. "$(dirname "$0")/sim_lib.sh"
need parallel rsync gnuplot

readonly SWEEP=$top/build/rdssd-sweep DRIVE=(--set capacity=1G prefill=100)

sweep()
{
	"$SWEEP" "${DRIVE[@]}" --no-plots --jobs 2 "$@"
}

collect()
{
	"$SWEEP" --collect --no-plots "$@"
}

# column FOLDER NAME...: those cells of every run, as words.
column()
{
	/usr/bin/python3 -c 'import csv, sys
print(*(row[name] or "-" for row in csv.DictReader(sys.stdin) for name in sys.argv[1:]))' \
		"${@:2}" <"$1/runs.csv"
}

# With disturb_scale=3000, it retries and reclaims within its two seconds.
reader()
{
	job '[a]' bs=1m iodepth=8 size=32m time_based runtime=2 "$@"
}

# stand_in LINE...: a simulator that runs those lines of shell before each run.
stand_in()
{
	printf '%s\n' '#!/bin/bash' "[[ \$* == *--list-settings ]] || { $(printf '%s; ' "$@") }" \
		"exec $RDSSD_SIM \"\$@\"" >stand-in
	chmod +x stand-in
	export RDSSD_SIM=$PWD/stand-in
}

in_python()
{
	PYTHONPATH=$SWEEP /usr/bin/python3 -
}

test_what_a_skip_cannot_support_is_marked()
{
	job '[a]' rw=randread bs=4k iodepth=8 size=512m time_based runtime=10
	sweep --skip -o skip job.fio >out
	same "$(column skip unsupported | grep -Eow '(p1_|peak_)?mbps' | xargs)" 'p1_mbps peak_mbps'
	same "$(column skip p99.9_us)" -
	same "$(grep -c ',p1_mbps,.*,1$\|,mbps,.*,0$' skip/summary.csv)" 2
	grep -qE '^ *1 +[0-9]+ +[0-9]+\? ' skip/summary.txt
	sweep --exact -o exact job.fio >out
	same "$(cat exact/{runs.csv,summary.*} | grep -c 'unsupported\|?')" 0
}

test_rows_summary_and_plots_are_those_of_the_runs()
{
	local scaled='disturb_scale=3000 pages_per_block=96' last name

	reader
	"$SWEEP" --profiles 'SSD-L, ssd-e' --vary Reclaim_Policy="baseline,PROA*" --seeds 3 \
		"${DRIVE[@]}" "$scaled" --stats-interval 100ms -o r job.fio >out
	same "$(column r run | wc -w)" 12
	same "$(column r profile reclaim_policy seed | cut -d ' ' -f 34-36)" "ssd-e proactive 3"
	"$RDSSD_SIM" --profile ssd-e "${DRIVE[@]}" "$scaled" reclaim_policy=proactive seed=3 \
		--stats-interval 100ms --stats-log log --output-format=json job.fio >out.json
	read -ra last < <(column r mbps p99_us flash_write_bytes erases | cut -d ' ' -f 45-48)
	within ".jobs[0].read.bw_bytes / 1e6 - ${last[0]}" -0.01 0.01
	within ".jobs[0].response_ns.percentile.\"99.000000\" / 1e3 - ${last[1]}" -0.001 0.001
	is '[.rdssd | .nand_write_bytes, .erased_blocks]' "[${last[2]},${last[3]}]"
	within .rdssd.erased_blocks 1 1e9

	# With three values, t is 4.303.
	awk -F, '/ssd-l,baseline,mbps/ { print $6, $7, $8 }' r/summary.csv >found
	column r mbps | cut -d ' ' -f 1-3 | cat - found | xargs | awk '{
		mean = ($1 + $2 + $3) / 3
		half = 4.303 * sqrt((($1 - mean)^2 + ($2 - mean)^2 + ($3 - mean)^2) / 6)
		exit !(half > 0 && ($4 - mean)^2 < 1e-6 && (($6 - $5) / 2 / half - 1)^2 < 1e-6)
	}' || fail "the interval is $(<found)"
	awk -F, '/ssd-e.*,mbps/ { gap = $6 - base; base = $6; diff = $9; low = $10; high = $11 }
		 END { exit !((gap - diff)^2 < 1e-6 && low < diff && diff < high) }' r/summary.csv
	cmp out r/summary.txt
	grep -q '^Ranking of reclaim_policy' out
	for name in bandwidth latency writes; do
		same "$(head -c 4 r/$name.png | tail -c 3)" PNG
	done

	printf '#!/bin/sh\ncat >>script\n' >gnuplot
	chmod +x gnuplot
	PATH=$PWD:$PATH "$SWEEP" --collect --rank profile -o r >out
	same "$(grep -o " title '[^']*" script | cut -d "'" -f2 | sed -n 1,3p | xargs)" \
		"reclaim_policy=baseline ssd-l ssd-e"
	awk '/^[0-9]/ { wide += $2 < $3 && $3 < $4; wrong += $2 > $3 || $3 > $4 }
	     END { exit !wide || wrong }' script
}

# The load keeps its rate.  Four seconds in, a second job makes it wait.
test_the_first_slowdown_is_found_in_latency()
{
	job time_based size=32m rw=randread '[steady]' rate_iops=200 rate_process=poisson runtime=8 \
		'[late]' bs=1m iodepth=16 runtime=100ms "startdelay=\${LATE}"
	sweep --vary LATE=2,6,0 --stats-interval 200ms -o r job.fio >out
	same "$(column r LATE first_slowdown_s | cut -d ' ' -f 1-4)" "2 2 6 6"
	collect --from 3 -o r >out
	same "$(column r first_slowdown_s)" "- 6 -"
	grep -q '^6 .* 6.00 ' out
}

test_what_follows_a_slowdown_does_not_hide_it()
{
	in_python <<-'END'
		import math
		import numpy as np
		from rdssd.sweep.measures import first_slowdown

		def first(*latency):
		    found = first_slowdown(np.arange(len(latency)), np.array(latency))
		    return found.get("first_slowdown_s")

		assert first(*[10] * 6, *[40, 60] * 20) == 6
		assert first(10, 10, *[30] * 20) == 2
		assert first(*[10] * 6, 0, 10.9, 11.1) == 8
		assert first(*[10, 10.5] * 9) == math.inf
		# Noise, and a decline that began at once, are neither a slowdown nor proof of none.
		assert first(*[10, 13] * 9) is None
		assert first(10, *[15] * 9) is None
	END
}

test_rankings_need_more_than_chance_and_every_fit()
{
	in_python <<-'END'
		import math
		from rdssd.sweep.points import Point
		from rdssd.sweep.ranking import GOALS, Ranking
		from rdssd.sweep.tables import shown

		def point(name, values, figure="mbps", **axes):
		    return Point({"policy": name, **axes},
		                 {str(seed): {figure: value} for seed, value in enumerate(values)})

		def rank(*points, goal=0):
		    return Ranking("policy", GOALS[goal], False).lines(list(points))

		def on_fits(*gains):
		    return rank(*(point(name, [100 + gain * (name == "b")] * 2, fit=str(fit))
		                  for fit, gain in enumerate(gains, 1) for name in "ab"))

		# A steady gain counts though the seeds differ by far more; an unsteady or tiny one does not.
		base = point("a", [100, 200, 300])
		assert rank(base, point("b", [110, 211, 310])) == ["b > a"]
		assert rank(base, point("b", [150, 190, 330])) == ["b ~ a"]
		assert rank(base, point("b", [101, 201, 301])) == ["b ~ a"]
		assert rank(point("a", [9], "erases"), point("b", [5], "erases"), goal=3) == ["b > a"]
		assert on_fits(10, 20, 30) == ["b > a", "holds on all 3 fits"]
		assert on_fits(10, -10) == ["fit 1: b > a", "fit 2: a > b",
		                            "does not hold on all fits: a and b change places"]
		assert on_fits(10, 1)[-1].endswith("a and b differ on some fits only")
		assert on_fits(10)[-1] == "not tried on another fit"
		assert rank(*(point(name, [] if name + fit == "b2" else [1, 1], fit=fit)
		              for fit in "12" for name in "ab"))[-1].startswith("not known")
		assert shown(point("a", [5, math.inf, 7]), "mbps", 1) == "in 2 of 3"
	END
}

test_all_fits_are_those_that_a_drive_has()
{
	reader
	sweep --profiles ssd-g,generic --fits all --vary reclaim_policy=baseline,proactive \
		--set disturb_scale=3000 -o r job.fio >out
	same "$(column r fit)" "1 1 2 2 3 3 1 1"
	same "$(jq -r .simulation.settings.fit r/runs/5/report.json)" 3
	same "$(grep -c 'on all.* fits' out) $(grep -c 'not tried on another fit' out)" "4 4"
}

test_a_saved_drive_and_a_trace()
{
	job '[a]' rw=write size=8m
	sim --save-state state job.fio >out 2>err
	printf '%s\n' '0 0 0 8 1' '1500000000 0 999999999 16 1' >trace
	"$SWEEP" --load-state state --vary retention_days=0,3000 --wrap --repeat 3 --trace trace \
		--no-plots -o r >out 2>err
	same "$(column r host_read_bytes host_write_bytes write_mbps)" "36864 0 0 36864 0 0"
	column r mean_us | awk '{ exit !($2 > $1) }'
	ends_with "$SWEEP" 2 randseed --load-state state --seeds 2 -o s job.fio
	ends_with "$SWEEP" 2 capacity --load-state state --vary capacity=1G,2G -o s job.fio

	job '[a]' rw=randread iodepth=8 io_size=1m "randseed=\${SEED}"
	"$SWEEP" --load-state state --seeds 2 --no-plots -o s job.fio >out 2>err
	column s mean_us | awk '{ exit !($2 != $1) }'
}

# Runs 1 to 4 end, and run 5 waits to be killed.  The session holds all that the sweep starts.
test_a_killed_sweep_resumes_to_the_same_results()
{
	local words=(--seeds 6 --set disturb_scale=3000 job.fio) signal session

	reader
	stand_in "echo \$* >>$PWD/started" \
		"[[ \$* != *seed=5* || ! -e $PWD/gate ]] || { echo \$\$ >$PWD/gate; sleep 100; }"
	sweep -o whole "${words[@]}" >out
	for signal in TERM KILL; do
		mkfifo gate
		setsid "$SWEEP" "${DRIVE[@]}" --jobs 1 -o $signal "${words[@]}" 2>err &
		session=$!
		timeout 100 cat gate >out
		if [[ $signal == TERM ]]; then
			kill $session
		else
			ps -o pid= -s $session | xargs kill -KILL 2>/dev/null || true
		fi
		! wait $session 2>err || fail "it ended well"
		rm gate started
		sweep -o $signal "${words[@]}" >out 2>err
		says "4 of 6 runs are finished"
		same "$(grep -o 'seed=.' started | sort | xargs)" "seed=5 seed=6"
		cmp whole/runs.csv $signal/runs.csv
		same "$(cd $signal/runs && echo *)" "1 2 3 4 5 6"
	done
}

test_a_failed_run_loses_no_other()
{
	reader offset=900m
	stand_in "[[ \$* != *=2G* || -e $PWD/mended ]] || kill -KILL \$\$"
	ends_with sweep 1 "run 2 (capacity=512M): failed: " --vary capacity=1G,512M,2G -o r job.fio
	says "run 3 (capacity=2G): failed: "
	same "$(column r status)" "ok failed failed"
	grep -q '2 of 3 runs failed' out
	touch mended
	ends_with sweep 1 512M --vary capacity=1G,512M,2G -o r job.fio
	same "$(column r status)" "ok failed ok"

	truncate -s -9 r/runs/1/stats.csv.gz
	ends_with collect 1 "remove r/runs/1" -o r
	same "$(column r status)" "damaged failed ok"
}

test_a_run_that_the_drive_cut_short_is_not_compared()
{
	reader
	ends_with sweep 1 "run 2 (protection=off): io-error: " --vary protection=on,off \
		--set lifetime_used=200 retention_days=36500 temperature=100 -o r job.fio
	same "$(column r status)" "ok io-error"
	grep -q '^off  *0  *- ' out
}

test_files_as_users_save_them()
{
	printf '%s\n' 'fio version 2 iolog' 'f add' 'f open' 'f read 0 8192' 'f close' >log
	job '[a]' "read_iolog=\${LOG}" '[b]' "size=\${SIZE}"
	sed 's/$/\r/' job.fio | iconv -t UTF-16 >wide.fio
	LOG=log sweep --vary 'SIZE=4k, 8k' -o r job.fio wide.fio >out 2>err
	same "$(column r host_read_bytes)" "12288 16384 12288 16384"
	LOG=log ends_with sweep 2 "LOG is in a read_iolog" --vary LOG=log,other -o s job.fio
}

test_layout_and_ramp_are_left_out()
{
	job '[a]' direct=1 directory=. filesize=64m rate_iops=1000 time_based "ramp_time=\${RAMP}" \
		"runtime=\${RUN}"
	sweep --vary RAMP=0,1500ms --vary RUN=500ms,3 -o r job.fio >out 2>err
	says "laid out"
	same "$(column r write_mbps)" "0 0 0 0"
	same "$(column r kiops | xargs printf '%.2f\n' | xargs)" "1.00 1.00 1.00 1.00"
	same "$(column r peak_mbps | cut -d ' ' -f 2,4 | xargs printf '%.1f ')" "4.1 4.1 "
}

test_other_runs_are_never_mixed_in()
{
	local words=(--seeds 2 job.fio)

	# A sweep that a mistake kept from running gives way.
	job '[a]' size=1m 'include part'
	echo "bs=\${BS}" >part
	ends_with sweep 2 "BS is not set" -o r "${words[@]}"
	export BS=4k
	sweep -o r "${words[@]}" >out
	cp r/runs.csv before

	BS=8k ends_with sweep 2 "its BS is 4k, not 8k" -o r "${words[@]}"
	ends_with sweep 2 "its seed is 1,2, not 1,2,3" -o r --seeds 3 job.fio
	ends_with sweep 2 "its prefill is 100, not 50" -o r --set prefill=50 "${words[@]}"
	ends_with sweep 2 "its options differ" -o r --exact "${words[@]}"
	(stand_in : && ends_with sweep 2 "rdssd-sim has changed" -o r "${words[@]}")
	echo rw=randread >>part
	ends_with sweep 2 "job.fio has changed" -o r "${words[@]}"
	ends_with sweep 2 "neither an empty folder" -o . "${words[@]}"
	ends_with collect 2 "holds no sweep" -o .

	sweep -o other "${words[@]}" >out
	cp other/runs/2/* r/runs/2
	ends_with collect 2 "r/runs/2 is a run of another sweep" -o r
	echo rw=write >>other/input/*/job.fio
	ends_with collect 2 "has changed since the sweep began" -o other
	cmp before r/runs.csv
}

test_a_ranking_says_what_it_turns_on()
{
	job '[a]' bs=1m size=8m "rw=\${RW}"
	sweep --profiles ssd-e,980pro-1t --vary RW=read,write --rank profile -o r job.fio >out
	same "$(column r basis)" "reads fitted writes assumed reads fitted writes fitted"
	grep -qx 'Basis: reads fitted; writes assumed (ssd-e); writes fitted (980pro-1t)' out
	same "$(grep '^RW=\|turns on' out | xargs)" "RW=read RW=write turns on writes assumed (ssd-e)"
}

# It has two runs, and lacks only its copy of the simulator.
test_a_released_folder_gives_the_same_results()
{
	tar -xf "$top/selftests/host/released/sweep.tar.gz"
	cp -r released r
	"$SWEEP" --collect -o r >out
	diff -r -x '*.png' released r
	same "$(column r status) $(head -c 4 r/bandwidth.png | tail -c 3)" "ok ok PNG"
}

test_figures_outlive_their_runs()
{
	job '[a]' size=1m
	sweep --seeds 2 -o r job.fio >out
	cp r/runs.csv before
	rm -r r/runs/2
	ends_with collect 2 "1 runs that are gone, such as r/runs/2; --force" -o r
	rm -r r/runs
	ends_with sweep 2 "2 runs that are gone" --seeds 3 -o r job.fio
	ends_with sweep 2 "neither an empty folder" -o job.fio job.fio
	cmp before r/runs.csv
	sweep --force --seeds 3 -o r job.fio >out
	same "$(column r status)" "ok ok ok"
}

# Names and values that a shell, GNU parallel, a spreadsheet or gnuplot would act on.
test_commands_and_machines_give_the_same_and_text_stays_text()
{
	local text="=a 'b' \"c\" {} {=1=} \$(touch $PWD/ran) \`touch ran\`" name folder words

	name="${text//\//_}, d.fio" folder="-r ${text//\//_}"
	reader "name=\${TAG}"
	mv job.fio "$name"
	words=("${DRIVE[@]}" --vary "TAG=$text,plain" --seeds 2 "./$name")
	"$SWEEP" -o here "${words[@]}" >out
	same "$(jq -r .jobs[0].jobname here/runs/1/report.json)" "$text"
	text=$text name=$name in_python <<-'END'
		import csv, os
		row = next(csv.DictReader(open("here/runs.csv")))
		assert (row["workload"], row["TAG"]) == ("'" + os.environ["name"], "'" + os.environ["text"])
	END

	"$SWEEP" --commands --output="$folder" "${words[@]}" >commands
	sed -n '4p; 2p' commands | (cd / && TAG=other sh)
	ends_with collect 1 "and 1 more: missing" --output="$folder"
	"$SWEEP" --commands --output="$folder" "${words[@]}" | tee left | sh
	same "$(<left)" "$(sed -n '1p; 3p' commands)"
	"$SWEEP" --collect --output="$folder" >out
	cmp here/runs.csv "./$folder/runs.csv"

	mkdir home
	ln -s "$top/selftests/host/far-ssh" ssh
	rm -r "./$folder"
	FAR_HOME=$PWD/home "$SWEEP" --sshlogin "1/$PWD/ssh far.invalid,1/:" --no-plots \
		--output="$folder" "${words[@]}" >out
	cmp here/runs.csv "./$folder/runs.csv"
	same "$(sed 1d "./$folder/joblog" | cut -f2 | grep -o ':$\|far' | sort -u | xargs)" ": far"
	same "$(find . -name ran -o -name '.rdssd-sweep*')" ""
}

test_every_flag_for_traces_is_handed_on()
{
	local flag

	"$SWEEP" --help >out
	for flag in $(sim --help | grep -oE '^  --(trace|repeat|wrap)[-a-z]*'); do
		grep -q -- "^  $flag " out || fail "rdssd-sweep lacks $flag"
	done
	ends_with sweep 2 "unknown trace format" --trace-format punched --trace out -o r
}

test_bad_input_is_refused_before_any_run()
{
	local line

	reader
	while IFS='|' read -r text line; do
		read -ra line <<<"$line"
		ends_with sweep 2 "$text" -o r "${line[@]}"
		[[ ! -e r ]] || fail "'${line[*]}' made a folder"
	done <<-END
		ssd-z|--profiles ssd-e,ssd-z job.fio
		eager|--vary reclaim_policy=baseline,eager --vary lifetime_used=0,80 job.fio
		'wear' is neither|--vary wear=1,2 job.fio
		NAME=VALUE|--vary lifetime_used job.fio
		over no values|--vary lifetime_used=, job.fio
		seed is varied twice|--vary seed=1,2 --seeds 2 job.fio
		--seeds is '0'|--seeds 0 job.fio
		at most|--seeds 99999 --profiles all job.fio
		none.fio does not exist|none.fio
		--wrap needs --trace|--wrap job.fio
		can rank profile|--profiles ssd-e,ssd-l --rank seed job.fio
		give a fio job file|--seeds 2
	END
}

run_tests
