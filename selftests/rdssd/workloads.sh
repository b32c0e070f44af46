#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The runner of the server workloads, with a fio equivalent and a stand-in for FileBench.
#
# Subject: tools
# Guest: --cpus 1

. "$(dirname "$0")/lib.sh"

RUN=$(realpath -m "$(dirname "$0")/../../scripts/workloads/run.sh")

# figure NAME: from the last run's summary, in tenths.
figure()
{
	awk -v name="$1" '$1 == name { printf "%.0f", 10 * $2 }' out/summary.txt
}

# A slow drive spares the emulated CPU.
test_the_web_server_runs()
{
	load capacity=256M "${SMALL_FLASH[@]}" time_scale=100
	"$RUN" --fio --runtime 2 --output out web-write-small "$dev"
	within "the read bandwidth" "$(figure read_mbps)" 1
	within "the write bandwidth" "$(figure write_mbps)" 1
	grep -q '^rdssd0 ' out/iostat.txt
	grep -q '>write<' out/bandwidth.svg
	equal "what is left on the drive" "$(wipefs "$dev")$(lsblk -nro MOUNTPOINT "$dev")" ""
	invariants_hold
}

# filebench_says TEXT [FILLER]: run a stand-in, which like FileBench fills its file from
# memory that it has not set.  That holds zeroes only if the C library was asked for them.
filebench_says()
{
	cat >filebench <<-EOF
		#!/bin/bash
		((MALLOC_PERTURB_ == 255)) && source="${2:-cat /dev/zero}" || source=yes
		\$source | head -c 16M >"\$(sed -n 's/^set .dir=//p' "\$2")/file"
		eval "sh -c \$(sed -n 's/^system //p' "\$2")"
		dd if=$dev of=/dev/null count=1 iflag=direct status=none
		echo "$1"
	EOF
	chmod +x filebench
	PATH=$PWD:$PATH "$RUN" --runtime 2 --output out video-read-small "$dev"
}

test_filebench_is_judged_by_its_result()
{
	local good=$'Failed to open cvar directory\nRun took 2 seconds...\nIO Summary: 9 ops'

	load capacity=256M ram_limit=12M "${SMALL_FLASH[@]}"
	filebench_says "$good"
	fails_with "the workload failed" filebench_says "${good/2/1}"
	fails_with "take RAM" filebench_says "$good" yes
}

test_only_an_unused_rdssd_is_erased()
{
	local run=("$RUN" --output out web-read-small)

	refuses_other_devices "${run[@]}" --force
	load capacity=16M "${SMALL_FLASH[@]}"
	guard
	mkfs.ext4 -q "$dev"
	fails_with "--force erases" "${run[@]}" "$dev"
	fails_with "too little" "${run[@]}" --force --fio "$dev"
	mount_drive -t ext4
	fails_with "it is mounted" "${run[@]}" --force "$dev"
}

need "$RUN" iostat gnuplot
run_tests
