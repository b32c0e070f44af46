#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# "make shell KERNEL=um", as Documentation/user-mode.rst has it.
#
# Kernels: host

. "$(dirname "$0")/../lib.sh"

top=$(realpath "$(dirname "$0")/../../..")

# Nothing here touches this machine's kernel.
check_machine() { :; }
set_up() { :; }
clean_up() { :; }

shell()
{
	MAKEFLAGS='' make -s -C "$top" shell OUT="$PWD/the results" "$@"
}

test_fio_reads_ssd_l_at_its_peak()
{
	local peak

	peak=$(awk -F , '$1 == "ssd-l" { print $11 }' "$top/scripts/validate/drives.csv")
	shell KERNEL=um VIRTUAL_TIME=1 PROFILE=ssd-l COMMAND='findmnt -no SOURCE,FSTYPE /mnt
		fio --name=read --directory=/mnt --size=512M --loops=4 --bs=1M --iodepth=32 \
			--ioengine=libaio --direct=1 --output-format=json --output=/out/fio.json' >out
	equal "the mount" "$(xargs <out)" "/dev/rdssd0 ext4"
	cd "the results"
	within "MB/s" $(($(result read.bw_bytes) / 1000000)) $((peak * 98 / 100)) $((peak * 102 / 100))
}

# shellcheck disable=SC2016
test_a_server_is_measured_around_a_fast_forward()
{
	shell VIRTUAL_TIME=1 COMMAND='scripts/workloads/run.sh --fio --runtime 2 --fast-forward 100s \
		--output /out video-write-small $(rdssdctl create capacity=256M time_scale=10)'
	cd "the results"
	# shellcheck disable=SC2046
	local $(awk '{ printf "%s=%d\n", $1, $2 }' summary.txt)
	within "read MB/s" "${read_mbps:?}" 100 700
	within "later read MB/s" "${later_read_mbps:?}" 100 $((read_mbps + read_mbps / 10))
	grep -q waits fast-forward.txt
}

# shellcheck disable=SC2016
test_a_drive_of_13t_is_fast_forwarded()
{
	printf '%s\n' [read] ioengine=libaio direct=1 bs=1M iodepth=8 size=1G >job.fio
	shell KERNEL=um MEMORY=8G OUT="$PWD" COMMAND='rdssdctl fast-forward --job /out/job.fio --by 10s \
		$(rdssdctl create capacity=13T prefill=90 store=none) --json >/out/report.json'
	within "the bytes read" "$(json_number report.json host_read_bytes)" $((10 * G))
}

# Every page that is only read is a mapping of its own.
test_a_lack_of_mappings_is_named()
{
	local pages=$(($(</proc/sys/vm/max_map_count) + 1000))

	fails_with "raise vm.max_map_count" shell KERNEL=um MEMORY=8G COMMAND="python3 -c 'import mmap
mmap.mmap(-1, $pages * 4096, mmap.MAP_PRIVATE, mmap.PROT_READ).find(b\"x\")'"
}

# A request has two context switches: one for its turn, and one for the drive.
test_fio_sleeps_between_paced_requests()
{
	shell VIRTUAL_TIME=1 COMMAND='fio --name=paced --filename=/dev/rdssd0 --rw=randread --direct=1 \
		--ioengine=libaio --iodepth=64 --rate_iops=50000 --runtime=100ms --time_based \
		--output-format=json --output=/out/fio.json'
	cd "the results"
	within IOPS "$(result read.iops)" 49000 51000
	within "context switches" "$(result ctx)" 9000 11000
}

test_a_command_keeps_its_quotes_streams_and_status()
{
	# shellcheck disable=SC2016
	if shell KERNEL=um COMMAND='x="it'\''s $(uname -r)"; echo "$x"; echo bad >&2; exit 3' >out 2>err; then
		fail "a failure was lost"
	fi
	grep -qx "it's 6.*-um" out
	grep -qx bad err
	grep -q 'Error 3' err
	equal "piped input" "$(echo 'ls /dev/rdssd*' | shell KERNEL=um)" /dev/rdssd0
}

test_guests_claim_a_cpu_each()
{
	# shellcheck disable=SC2034
	local cache=. cpu i

	. "$top/scripts/guest/um.sh"
	for ((i = 0; i < $(nproc); i++)); do
		um_claim_cpu
		echo "${cpu:?}"
	done >claimed
	equal "different CPUs" "$(sort -u claimed | wc -l)" "$(nproc)"
}

has_ended()
{
	! grep -qs '^State:\s*[^Z] ' "/proc/$1/status"
}

test_a_guest_ends_when_its_runner_is_killed()
{
	local runner guest

	TMPDIR=$PWD "$top/scripts/guest/run.sh" --kernel um --no-module --out out \
		sh -c 'touch /out/up; sleep 200' &
	runner=$!
	eventually test -e out/up
	guest=$(cat rdssd-guest.*/um/pid)
	! has_ended "$guest" || fail "the guest is not process $guest"
	kill -KILL $runner
	eventually has_ended "$guest"
}

test_bad_requests_are_named()
{
	fails_with "needs the kernel um" shell KERNEL=6.1 VIRTUAL_TIME=1
	fails_with "must be 0 or 1" shell VIRTUAL_TIME=yes
	fails_with "no setting 'colour'" shell KERNEL=um SETTINGS=colour=red COMMAND=true
	fails_with nonesuch shell KERNEL=um PROFILE=nonesuch COMMAND=true
}

# script(1) lends it a terminal.  Unpaced, the guest would see days go by in that wait.
test_virtual_time_is_no_faster_than_real_at_a_prompt()
{
	local start=$SECONDS

	mkdir out
	echo 'touch /out/waiting; read -r; cat /proc/uptime >/out/uptime' >out/wait.sh
	{
		eventually test -e out/waiting
		sleep 2
		echo
		eventually test -s out/uptime
	} | script -qec "'$top/scripts/guest/run.sh' --virtual-time --no-module --out out --interactive \
		bash /out/wait.sh" /dev/null >log
	within "the guest's uptime" "$(cut -d. -f1 out/uptime)" 0 $((SECONDS - start))
}

run_tests
