#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The simulator's rows.  It takes their names, and prints "ROW ours|peer VALUE"
# for each of $ROUNDS rounds.  $MQSIM is the peer's directory, if there is one.
#
# The cost of a request is the user time of a long run, less that of a run of 100
# requests, over the requests.  Both simulators get 16 KiB pages, a map in DRAM,
# depth 32, and about 512 GB, of which they read a hundredth.

set -euo pipefail
# shellcheck source=scripts/lib.sh
. "$(dirname "$0")/../lib.sh"

# timed FORMAT COMMAND...: what GNU time says of it.
timed()
{
	/usr/bin/time --format="$1" --output=time "${@:2}" </dev/null &>log ||
		die "$2 failed: $(tail -n 5 log)"
	cat time
}

# ours FORMAT REQUESTS RW KIB [DEPTH CAPACITY SIZE]
ours()
{
	printf '%s\n' "[job]" ioengine=libaio norandommap "rw=$3" "bs=$4k" "iodepth=${5-32}" \
		"size=${7-5G}" "io_size=$(($2 * $4))k" >job.fio
	timed "$1" "$top/build/rdssd-sim" --exact --output-format=json \
		--set "capacity=${6-native} prefill=100 queue_depth=512" job.fio
	grep -q "\"host_reads\" *: $2,\?\$" log || die "rdssd-sim did not make $2 reads"
}

# elements NAME=VALUE...
elements()
{
	local pair

	for pair; do
		echo "<${pair%%=*}>${pair#*=}</${pair%%=*}>"
	done
}

# peer FORMAT REQUESTS RW KIB
peer()
{
	local order=STREAMING

	[[ $3 == read ]] || order=RANDOM_UNIFORM
	sed -E 's/(<Page_Capacity>)[^<]*/\116384/; s/(<Page_No_Per_Block>)[^<]*/\1128/
		s/(<Ideal_Mapping_Table>)[^<]*/\1true/' "$MQSIM/ssdconfig.xml" >drive.xml
	{
		echo '<?xml version="1.0" encoding="us-ascii"?>'
		echo "<MQSim_IO_Scenarios><IO_Scenario><IO_Flow_Parameter_Set_Synthetic>"
		elements Priority_Class=HIGH Device_Level_Data_Caching_Mode=WRITE_CACHE \
			Channel_IDs=0,1,2,3,4,5,6,7 Chip_IDs=0,1,2,3 Die_IDs=0,1 Plane_IDs=0,1 \
			Initial_Occupancy_Percentage=100 Working_Set_Percentage=1 \
			Synthetic_Generator_Type=QUEUE_DEPTH Average_No_of_Reqs_in_Queue=32 \
			Read_Percentage=100 Address_Distribution=$order Seed=1 \
			Generated_Aligned_Addresses=true Address_Alignment_Unit=$((2 * $4)) \
			Request_Size_Distribution=FIXED Average_Request_Size=$((2 * $4)) \
			Stop_Time=0 Total_Requests_To_Generate="$2"
		echo "</IO_Flow_Parameter_Set_Synthetic></IO_Scenario></MQSim_IO_Scenarios>"
	} >job.xml
	timed "$1" "$MQSIM/MQSim" -i drive.xml -w job.xml
	grep -q "serviced: *$2\$" log || die "MQSim did not make $2 reads"
}

# cost ours|peer REQUESTS ARGUMENT...: nanoseconds for each.
cost()
{
	local short long

	short=$("$1" %U 100 "${@:3}")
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
	sim-memory)
		# rdssd-sim reads all over the drive, which touches all its counters.
		sample ours mebibytes ours %M 2000000 randread 4 32 native 100%
		sample peer mebibytes peer %M 100 randread 4
		;;
	sim-capacity)
		sample ours cost ours 4000000 randread 4 32 480G 100%
		sample peer cost ours 4000000 randread 4 32 48G 100%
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
