#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The most extreme settings leave the machine usable, even with one CPU.
#
# Kernels: 6.12
# Guest: --icount

. "$(dirname "$0")/../lib.sh"

readonly SLOWEST=(time_scale=10000 sense_setup_ns=1000000 sense_ns=1000000 firmware_ns=1000000
		  decode_ns=1000000 program_ns=20000000 erase_ns=100000000 channel_mbps=10
		  link_mbps=10)
# More events a second than any CPU can handle, without end.
readonly BUSIEST=(sense_setup_ns=0 sense_ns=100 program_ns=1000 erase_ns=1000 decode_ns=0
		  channel_mbps=100000 refresh_days=1 retention_scale=10000000 temperature=100
		  retention_errors=0)

milliseconds()
{
	local start=${EPOCHREALTIME/./}

	"$@"
	echo $(((${EPOCHREALTIME/./} - start) / 1000))
}

# takes_at_most MILLISECONDS COMMAND...
takes_at_most()
{
	milliseconds "${@:2}" >taken
	within "the time of '${*:2}' in ms" "$(<taken)" 0 "$1"
}

# A wait for the host takes any amount of the guest's time, so run no program of the host's.
use_local_programs()
{
	local program

	mkdir bin
	for program in dd insmod rmmod sleep; do
		ln -s /boot/busybox bin/$program
	done
	PATH=$PWD/bin:$PATH
}

test_the_slowest_drive_loads_at_once()
{
	use_local_programs
	takes_at_most 1000 load capacity=64M prefill=100 "${SLOWEST[@]}"
	takes_at_most 1000 unload
}

count_to()
{
	local i

	for ((i = 0; i < $1; i++)); do :; done
}

test_the_busiest_drive_leaves_time_for_others()
{
	local idle_ms

	use_local_programs
	idle_ms=$(milliseconds count_to 2000)
	load capacity=8G store=none prefill=100 dies_per_channel=4 pages_per_block=96 \
		"${BUSIEST[@]}"
	takes_at_most 1000 sleep 0.6
	takes_at_most $((3 * idle_ms)) count_to 2000
	takes_at_most 200 dd if="$dev" of=zeroes bs=64k count=4 iflag=direct status=none
	counted refresh_write_bytes late_completions
	takes_at_most 1000 unload
}

# interruptible COMMAND...: it would take far longer than it is given.
interruptible()
{
	local status=0

	"$@" >output &
	sleep 0.1
	kill $!
	wait $! || status=$?
	equal "the status of '$*'" $status $((128 + 15))
}

test_long_actions_and_files_yield_to_a_signal()
{
	local file

	use_local_programs
	load capacity=8T prefill=100 store=none page_size=32K pages_per_block=16384 sub_blocks=16
	echo 0 8T 1 >disturb
	echo 0 8T | tee reclaim >corrupt
	for file in disturb reclaim corrupt; do
		takes_at_most 300 interruptible dd if=$file of="$sys/$file" status=none
	done
	for file in check ranges lost; do
		takes_at_most 300 interruptible dd if="$debug/$file" status=none
	done
	takes_at_most 2000 unload
}

need_exact_time
run_tests
