# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Runs jobs through fio on the module, in a guest with exact time, and through the simulator.
# A job is a line of options.  Each has a new drive, whose counters show what reached it.

# shellcheck source=selftests/host/sim_lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/sim_lib.sh"

# A drive whose time follows from the job's requests and depth, and not from luck:
# - So slow that neither the guest's CPU nor fio's whole milliseconds count.
# - One plane.  Reads on several share a sense if they are there as the die comes free.  A job
#   that refills its queue arrives at just that time, so jitter would decide at any time_scale.
# - Each write is a page, programmed at once.  Otherwise chance decides whether a read finds
#   its data in the write buffer, on the flash, or behind a program.
readonly DRIVE=(capacity=64M prefill=100 store=none seed=1 time_scale=50 write_delay_ns=60000
		discard_firmware_ns=10000000 planes=1 page_size=4096 bits_per_cell=1
		program_ns=1000 erase_ns=1000)

# Print a job with a choice from each kind of option.  A request costs the emulated guest a
# millisecond, so a job is small, unless chance splits its requests.
generate_job()
{
	local rw engine queue='' sizes spread amount pace='' extra='' copies kib=512
	local zones='zonemode=strided zonesize=128k zoneskip=1m'

	pick rw {,rand}{read,write,trim,rw,trimwrite} {,rand}{read,write}
	pick engine psync sync pvsync2 vsync posixaio libaio{,,,} io_uring{,}
	[[ $engine == *sync* ]] ||
		pick queue '' iodepth={4,16}{,} 'iodepth=16 iodepth_low=4' \
			'iodepth=8 iodepth_batch=8' 'iodepth=16 iodepth_batch_complete=4' \
			'iodepth=16 iodepth_batch=8 iodepth_batch_complete_max=16' \
			'iodepth=8 serialize_overlap=1'
	[[ $engine != vsync ]] || pick queue '' 'iodepth=8 iodepth_batch=8'
	pick sizes bs=4k{,,} bs=8k bs=4k,8k bsrange=4k-12k bssplit=4k/60:8k/30:12k/
	[[ $rw != *rw && $sizes == bs=* ]] || kib=1024
	if [[ $rw == rand* ]]; then
		# A seed keeps fio repeatable.  An odd one may give its LFSR a state that it rejects.
		pick spread '' '' norandommap{,} blockalign=8k \
			{random_generator=lfsr,randrepeat=0}' randseed=2' \
			random_distribution={zipf:0.5,zoned:60/30:40/70} \
			'percentage_random=60 norandommap' "$zones"
	else
		pick spread '' '' '' '' "rw=$rw:8k" "$zones"
	fi
	pick amount '' loops=2 io_size={$((kib / 2)),$((kib * 5 / 2))}k number_ios=100 \
		"io_size=$((kib / 2))k loops=3" "io_size=$((kib * 3 / 2))k loops=2" \
		offset=$((65536 - kib))k 'time_based runtime=400ms' runtime=250ms
	pick pace '' '' '' '' rate=2m rate_iops=400 'rate_iops=400 rate_process=poisson' \
		thinktime=2ms 'thinktime=20ms thinktime_blocks=24' \
		'thinktime=20ms thinktime_blocks=10 thinktime_blocks_type=issue'
	[[ $rw != *@(write|rw) ]] ||
		pick extra '' '' '' fsync=16 fdatasync=32 end_fsync=1 verify=null{,} \
			'verify=null verify_backlog=32'
	# With trimwrite, these are refused whatever else the job says.
	[[ $rw != *trimwrite || $extra != @(fsync|fdatasync)=* ]] || extra=''
	[[ $rw != *rw ]] || pick extra "$extra" "$extra rwmixread=70"
	pick copies '' '' '' '' '' '' '' 'numjobs=2 offset_increment=16m'
	[[ $amount != offset* ]] || copies=''
	# shellcheck disable=SC2086
	echo rw=$rw ioengine=$engine size=${kib}k $queue $sizes $spread $amount $pace $extra $copies
}

# In the guest: run the job files N.fio, many to each fio, as that is slow to start.
# shellcheck disable=SC2154
run_in_guest()
{
	local files file

	. selftests/rdssd/lib.sh
	set -e
	cp -r "$RDSSD_OUT" /tmp/jobs
	cd /tmp/jobs
	preload_fio
	load capacity=1M
	while mapfile -t -n 50 files && ((${#files[@]})); do
		for file in "${files[@]}"; do
			add_drive "id=${file%.fio} $1"
			use "${file%.fio}"
			# Linux has looked for partitions.
			put "$sys/reset_stats" 1
		done
		cat "${files[@]}" >all
		# With io_submit_mode=offload, fio 3.33 waits for ever for a new thread that runs
		# before its creator has marked it idle.  Real-time threads run in their turn.
		# The worker that sends a waiting flush has to outrank them, as it does others.
		pgrep '^kworker/0:[0-9]+H' | xargs -n 1 chrt --fifo --pid 2
		LD_PRELOAD=$PWD/direct_open.so chrt --fifo 1 \
			fio --output-format=json --output="$file.report" all
		for file in "${files[@]}"; do
			use "${file%.fio}"
			echo "$(<"$debug/stats")" >"${file%.fio}.stats"
			remove_drive "${file%.fio}"
		done
		mv ./*.report ./*.stats "$RDSSD_OUT"
	done < <(printf '%s\n' [0-9]*.fio)
}

# simulate_jobs JOB...: leave N.fio and N.json for each, or a line in the file "refused".
simulate_jobs()
{
	local i status dev

	: >refused
	for ((i = 1; i <= $#; i++)); do
		dev=/dev
		# For direct_open.c.
		[[ ${!i} != *trimwrite* ]] || dev=/dev/.
		# shellcheck disable=SC2086
		printf '%s\n' "[$i]" "filename=$dev/rdssd$i" direct=1 stonewall group_reporting \
			thread clocksource=clock_gettime disk_util=0 verify_state_save=0 ${!i} >$i.fio
		status=0
		"$RDSSD_SIM" --exact --set "${DRIVE[*]}" --output-format=json $i.fio >$i.json 2>err ||
			status=$?
		((status)) || continue
		((status == 2)) || fail "${!i}: status $status: $(<err)"
		echo "${!i}: $(tail -n 1 err)" >>refused
		rm $i.fio $i.json
	done
}

# Lines of "SIDE JOB FIGURE VALUE".
figures()
{
	# shellcheck disable=SC2016
	local of_job='.jobname as $job | ("read", "write", "trim") as $op | .[$op] |
		"\($side) \($job) \($op)_" + ("ios \(.total_ios)", "bytes \(.io_bytes)", "ms \(.runtime)")'

	grep -h '^[ {}]' ./*.report | jq -r --arg side fio ".jobs[] | $of_job"
	awk '/^host_/ { print "fio", FILENAME + 0, $0 }' [0-9]*.stats
	jq -r --arg side sim '(.jobs[] | '"$of_job"'), (.jobs[0].jobname as $job | .rdssd |
		to_entries[] | "sim \($job) \(.key) \(.value)")' [0-9]*.json
}

# compare_jobs JOB...: none that the simulator takes may differ from fio.
compare_jobs()
{
	simulate_jobs "$@"
	cc -D_GNU_SOURCE -shared -fPIC -o direct_open.so "$top/selftests/host/direct_open.c"
	quietly "$top/scripts/guest/run.sh" --icount --timeout 3000 --out "$PWD" \
		bash -c "$(declare -f run_in_guest); run_in_guest '${DRIVE[*]}'"
	printf '%s\n' "$@" >list
	figures | awk -f "$top/selftests/host/fio_compare.awk" list - >differences
	echo "$# jobs: $(wc -l <refused) refused, $(wc -l <differences) differ," \
		"$(($# - $(cat refused differences | wc -l))) agree"
	[[ ! -s differences ]] || fail "$(<differences)"
}

# jobs_agree COUNT [JOB...]: so many generated jobs, of which a quarter may be refused, and
# these, which may not.
jobs_agree()
{
	local seed=${RDSSD_JOB_SEED:-1} i list

	for ((i = 0; i < $1; i++)); do
		generate_job
	done >generated
	mapfile -t list <generated
	compare_jobs "${list[@]}" "${@:2}"
	(($(wc -l <refused) <= $1 / 4)) || fail "$(<refused)"
	for ((i = $1 + 1; i < $1 + $#; i++)); do
		[[ -e $i.fio ]] || fail "$(<refused)"
	done
}
