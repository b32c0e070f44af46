#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The simulator's rows.  It takes their names, and prints "ROW ours|peer VALUE"
# for each of $ROUNDS rounds.  $MQSIM is the peer's directory, if there is one.
#
# The cost of a request is the user time of a long run, less that of a run of 100
# requests, over the requests.  Both simulators get a map in DRAM and depth 32.  To
# read, they get 16 KiB pages and about 512 GB, of which they use a hundredth.
#
# To write, they get 32 planes of 256 blocks of 96 pages, 70% of them the host's, and
# start in the steady state of greedy GC.  A page has 4 KiB: MQSim maps whole pages,
# and its GC aborts among writes to parts of them.

set -euo pipefail
shopt -s inherit_errexit
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../../lib.sh"

readonly SHORT_RUN=100

# timed FORMAT COMMAND...: what GNU time says of it.
timed()
{
	/usr/bin/time --format="$1" --output=time "${@:2}" </dev/null &>log ||
		die "$2 failed: $(tail -n 5 log)"
	cat time
}

# collected WHO REQUESTS PAGES_MOVED: a long run of writes must have kept GC busy.
collected()
{
	local amplification

	(($2 > SHORT_RUN)) || return 0
	amplification=$(awk "BEGIN { printf \"%.2f\", 1 + $3 / $2 }")
	((2 * $3 >= $2)) || die "$1 hardly collected: its write amplification is $amplification"
	say "$row: the write amplification of $1 is $amplification"
}

# ours FORMAT REQUESTS RW KIB [DEPTH CAPACITY SIZE]
ours()
{
	local kind=${3#rand}s drive="capacity=${6-native} prefill=100 queue_depth=512"

	[[ $kind == reads ]] ||
		drive+=" prefill_pattern=random page_size=4096 pages_per_block=96 spare_percent=42"
	printf '%s\n' "[job]" ioengine=libaio norandommap "rw=$3" "bs=$4k" "iodepth=${5-32}" \
		"size=${7-5G}" "io_size=$(($2 * $4))k" >job.fio
	timed "$1" "$top/build/rdssd-sim" --exact --output-format=json --set "$drive" job.fio
	grep -q "\"host_$kind\" *: $2,\?\$" log || die "rdssd-sim did not make $2 $kind"
	[[ $kind == reads ]] ||
		collected rdssd-sim "$2" $(($(grep '"gc_write_bytes"' log | tr -dc 0-9) / 4096))
}

# elements NAME=VALUE...
elements()
{
	local pair

	for pair; do
		echo "<${pair%%=*}>${pair#*=}</${pair%%=*}>"
	done
}

# peer_drive NAME=VALUE...: MQSim's own drive, but for these.
peer_drive()
{
	local pair edits=

	for pair in Ideal_Mapping_Table=true "$@"; do
		edits+="s/(<${pair%%=*}>)[^<]*/\\1${pair#*=}/;"
	done
	sed -E "$edits" "$MQSIM/ssdconfig.xml" >drive.xml
}

peer_pages_moved()
{
	grep -o 'Total_GC_Executions=.*' job_scenario_1.xml | awk -F '"' '{ printf "%d", $2 * $4 }'
}

# peer FORMAT REQUESTS RW KIB
peer()
{
	local kind=${3#rand}s order=STREAMING flow

	[[ $3 == read ]] || order=RANDOM_UNIFORM
	if [[ $kind == reads ]]; then
		peer_drive Page_Capacity=16384 Page_No_Per_Block=128
		flow=("Chip_IDs=0,1,2,3" "Die_IDs=0,1" "Plane_IDs=0,1"
		      Working_Set_Percentage=1 Read_Percentage=100)
	else
		# It hangs unless GC starts at more than 20 free blocks in a plane.
		peer_drive Page_Capacity=4096 Page_No_Per_Block=96 Block_No_Per_Plane=256 \
			Plane_No_Per_Die=4 Die_No_Per_Chip=1 Chip_No_Per_Channel=1 \
			Overprovisioning_Ratio=0.3 Data_Cache_Capacity=$((32 << 20)) \
			GC_Block_Selection_Policy=GREEDY GC_Exec_Threshold=0.1 \
			Enabled_Preconditioning=true
		flow=(Chip_IDs=0 Die_IDs=0 "Plane_IDs=0,1,2,3"
		      Working_Set_Percentage=100 Read_Percentage=0)
	fi
	{
		echo '<?xml version="1.0" encoding="us-ascii"?>'
		echo "<MQSim_IO_Scenarios><IO_Scenario><IO_Flow_Parameter_Set_Synthetic>"
		elements Priority_Class=HIGH Device_Level_Data_Caching_Mode=WRITE_CACHE \
			Channel_IDs=0,1,2,3,4,5,6,7 "${flow[@]}" Initial_Occupancy_Percentage=100 \
			Synthetic_Generator_Type=QUEUE_DEPTH Average_No_of_Reqs_in_Queue=32 \
			Address_Distribution=$order Seed=1 \
			Generated_Aligned_Addresses=true Address_Alignment_Unit=$((2 * $4)) \
			Request_Size_Distribution=FIXED Average_Request_Size=$((2 * $4)) \
			Stop_Time=0 Total_Requests_To_Generate="$2"
		echo "</IO_Flow_Parameter_Set_Synthetic></IO_Scenario></MQSim_IO_Scenarios>"
	} >job.xml
	timed "$1" "$MQSIM/MQSim" -i drive.xml -w job.xml
	grep -q "serviced: *$2\$" log || die "MQSim did not make $2 $kind"
	[[ $kind == reads ]] || collected MQSim "$2" "$(peer_pages_moved)"
}

# cost ours|peer REQUESTS ARGUMENT...: nanoseconds for each.
cost()
{
	local short long

	short=$("$1" %U $SHORT_RUN "${@:3}")
	long=$("$1" %U "${@:2}")
	awk "BEGIN { print ($long - $short) * 1e9 / $2 }"
}

mebibytes()
{
	local kib

	kib=$("$@")
	awk "BEGIN { print $kib / 1024 }"
}

# sample ours|peer COMMAND...
sample()
{
	local value

	[[ $* != *" peer "* || ${MQSIM-} ]] || return 0
	value=$("${@:2}")
	echo "$row $1 $value"
}

# long_run SECONDS LOAD [OPTION...]: the CPU's seconds. It leaves report.json.
long_run()
{
	local -A load=(
		[zipf]="rw=randread bs=4k size=4g random_distribution=zipf:1.1"
		[mix]="rw=randrw rwmixread=95 bs=4k size=4g" [sequential]="rw=read bs=1m size=1g"
		[cycles]="rw=read bs=1m size=256m" [month]="rw=randread bs=8k size=100g"
		[jobs]="rw=randread bs=4k size=4g iodepth=1 numjobs=1000 group_reporting"
		[commits]="rw=randrw rwmixread=70 norandommap bs=8k iodepth=8 size=2g
			   [log] rw=write bs=8k iodepth=1 fdatasync=1 offset=2g size=1g")

	xargs -n 1 <<<"[global] ioengine=libaio direct=1 iodepth=32 time_based runtime=$1
		       [job] ${load[$2]}" >job.fio
	timed %U+%S "$top/build/rdssd-sim" --set prefill=90 --output-format=json \
		--output=report.json "${@:3}" job.fio | awk -F + '{ print $1 + $2 }'
}

# by_the_second SECONDS EXACT_SECONDS LOAD [OPTION...]: --exact runs for less, and is scaled up.
by_the_second()
{
	sample ours long_run "$1" "${@:3}"
	echo "$row peer $(awk "BEGIN { print $(long_run "${@:2}" --exact) * $1 / $2 }")"
}

# against_exact SECONDS LOAD: --exact runs once, as it takes minutes. The results have to agree.
against_exact()
{
	local name off

	((round)) || { exact_seconds=$(long_run "$@" --exact) && mv report.json exact.json; }
	echo "$row peer $exact_seconds"
	echo "$row ours $(long_run "$@" --skip)"
	((!round)) || return 0
	for name in host_{read,write}_bytes nand_{page_reads,write_bytes} erased_blocks; do
		off=$(jq -s "map(.rdssd.$name + 1) | (.[0] / .[1] - 1) * 1000 | round / 10" \
			report.json exact.json)
		say "$row: $name is $off% from --exact"
		jq -en "$off | fabs <= 3" >/dev/null || die "$row: skipping is wrong"
	done
}

one_round()
{
	case $row in
	sim-random)
		sample ours cost ours 8000000 randread 4
		sample peer cost peer 400000 randread 4
		;;
	sim-sequential)
		sample ours cost ours 600000 read 1024
		sample peer cost peer 40000 read 1024
		;;
	sim-write)
		sample ours cost ours 4000000 randwrite 4 32 2150M 100%
		sample peer cost peer 400000 randwrite 4
		;;
	sim-memory)
		# rdssd-sim reads all over the drive, which touches all its counters.
		sample ours mebibytes ours %M 2000000 randread 4 32 native 100%
		sample peer mebibytes peer %M 100 randread 4
		;;
	sim-capacity)
		sample ours cost ours 4000000 randread 4 32 480G 100%
		sample peer cost ours 4000000 randread 4 32 48G 100%
		;;
	skip-zipf)
		against_exact 1800 zipf
		;;
	skip-mix)
		against_exact 200 mix
		;;
	skip-cycles)
		by_the_second 86400 160 cycles
		;;
	skip-month)
		by_the_second 2592000 60 month --profile ssd-l
		;;
	skip-commits)
		by_the_second 86400 200 commits --profile ssd-l
		;;
	skip-jobs)
		sample ours long_run 10 jobs --skip
		sample peer long_run 10 jobs --exact
		;;
	skip-day)
		sample ours long_run 86400 zipf
		;;
	skip-log)
		sample ours long_run 30000 sequential --profile ssd-l --stats-log stats.csv
		sample peer long_run 30000 sequential --profile ssd-l
		;;
	sim-depth)
		sample ours cost ours 4000000 randread 4 320
		sample peer cost ours 4000000 randread 4 32
		;;
	esac
}

[[ -x /usr/bin/time ]] || die "GNU time is missing; run scripts/install-deps.sh bench"
[[ ${MQSIM-} ]] || say "skipping MQSim, which is absent; see MQSIM in 'make help'"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
for row; do
	for ((round = 0; round < ROUNDS; round++)); do
		one_round
	done
done
