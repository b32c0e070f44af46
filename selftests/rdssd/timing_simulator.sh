#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The module under real fio, and the simulator, agree on one job file.
# $RDSSD_SIM names the simulator.
#
# Subject: model

. "$(dirname "$0")/lib.sh"

RDSSD_SIM=$(realpath -m "${RDSSD_SIM:-$(dirname "$0")/../../build/rdssd-sim}")

# Little is written, so that a reclaim has few events for the guest to emulate.
readonly DRIVE=(capacity=16G store=none)
readonly READ_BYTES=$((768 * M))

# write_job SIZE.  The second job stands for a pause, in which internal work ends.
# It reads no flash.
write_job()
{
	cat >job.fio <<-END
		[global]
		filename=$dev
		ioengine=libaio
		direct=1
		rw=read
		[reread]
		bs=1M
		iodepth=32
		size=$1
		io_size=$READ_BYTES
		[wait]
		stonewall
		bs=4k
		offset=15G
		size=4k
		thinktime=30s
	END
}

# disturb_scale PERCENT: at which the job takes its blocks so much of the way to
# reclaim; or, on a drive that defers reclaim, to the point where retries begin.
disturb_scale()
{
	local limit reads

	limit=$(<"$sys/reclaim_threshold")
	((limit)) || limit=$(<"$sys/disturb_reads")
	reads=$((READ_BYTES / (16 * K) / $(<"$sys/total_dies") / $(<"$sys/planes")))
	echo $(($1 * limit / (100 * reads)))
}

# close WHAT MODULE SIMULATOR: within 3%.
close()
{
	echo "$1: module $2, simulator $3"
	within "$1" "$2" $(($3 - $3 * 3 / 100)) $(($3 + $3 * 3 / 100))
}

# agree PROFILE TIME_SCALE PERCENT COUNTER [TIMES]: the job must set off the work that COUNTER
# counts.  It rereads TIMES 128 MiB, and on both sides empties its queue after each pass.
agree()
{
	local scale name drive=("${DRIVE[@]}" prefill="${5-1}" time_scale="$2")

	load profile="$1" "${drive[@]}"
	scale=$(disturb_scale "$3")
	put "$sys/disturb_scale" "$scale"
	put "$sys/reset_stats" 1
	write_job $((${5-1} * 128))M
	guard
	fio --output-format=json --output=fio.json --section=reread job.fio
	sleep 30
	"$RDSSD_SIM" --profile "$1" --set "${drive[*]} disturb_scale=$scale" \
		--exact --output-format=json --output sim.json job.fio 2>sim.log ||
		fail "$(<sim.log)"

	counted "$4"
	close "$1 at disturb_scale $scale, bytes a second" "$(result read.bw_bytes)" \
		"$(json_number sim.json jobs.read.bw_bytes)"
	for name in reclaimed_blocks read_retries; do
		close $name "$(counter $name)" "$(json_number sim.json rdssd.$name)"
	done
}

# commits_agree PROFILE OPTION...: of 4 KiB writes, each of which the options make durable.
commits_agree()
{
	local job=(--name=log --ioengine=psync --direct=1 --rw=write --bs=4k --size=1M "${@:2}")

	load profile="$1" "${DRIVE[@]}"
	guard
	fio --filename="$dev" --output-format=json --output=fio.json "${job[@]}"
	"$RDSSD_SIM" --profile "$1" --set "${DRIVE[*]}" --exact --output-format=json \
		--output sim.json "${job[@]}" 2>sim.log || fail "$(<sim.log)"

	close "$* in bytes a second" "$(result write.bw_bytes)" \
		"$(json_number sim.json jobs.write.bw_bytes)"
	# Not all flash writes: the module's drive goes on to fold its SLC buffer after the job.
	close padding_write_bytes "$(counter padding_write_bytes)" \
		"$(json_number sim.json rdssd.padding_write_bytes)"
}

# With the options that the simulator advises, fio sees the latency of the tracepoints.
test_an_iolog_replays_with_true_latency()
{
	local advised traced_ns

	load "${DRIVE[@]}" prefill=1
	seq -f '%.0f000000 0 800 8 1' 200 >trace
	"$RDSSD_SIM" --set "${DRIVE[*]}" --trace trace --to-iolog iolog --device "$dev" 2>sim.log
	read -ra advised < <(sed -n 's/^Replay it with: fio //p' sim.log)
	guard
	start_trace request
	fio "${advised[@]/FILE/iolog}" --output-format=json --output=fio.json
	stop_trace
	equal requests "$(count_traced request)" 200
	traced_ns=$(traced request '{ sum += f["elapsed_ns"] } END { printf "%.0f\n", sum / 200 }')
	echo "tracepoints $traced_ns ns, fio $(result read.clat_ns.mean) ns"
	within "fio's latency above the tracepoints'" $(($(result read.clat_ns.mean) - traced_ns)) \
		-10000 15000
	within "ms of the replay" "$(result read.runtime)" 195 215
}

need_exact_time
[[ -x $RDSSD_SIM ]] || skip_all "no simulator at $RDSSD_SIM; run 'make tools', or set RDSSD_SIM"
run_tests "agree ssd-"{"d 8 250","j 2 130"}" reclaimed_blocks" \
	"agree ssd-"{"l 8 250 read_retries 3","n 2 100 read_retries"} \
	"commits_agree "{"980pro-1t --"{fsync,sync}=1,"ssd-l --fdatasync=1"}
