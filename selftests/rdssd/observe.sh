#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Counters, histograms, tracepoints, the log and the standard tools tell what the drive is and did.

. "$(dirname "$0")/lib.sh"

top=$(realpath "$(dirname "$0")/../..")

# The number of samples in a histogram.
samples()
{
	awk 'NR > 1 { sum += $3 } END { print sum + 0 }' "$debug/$1"
}

test_counters_count_and_reset()
{
	local name

	load capacity=64M
	put "$sys/reset_stats" 1
	random_file data $((8 * M))
	write_at 0 data conv=fsync
	read_at 0 $((10 * M)) >/dev/null

	equal host_write_bytes "$(counter host_write_bytes)" $((8 * M))
	equal host_read_bytes "$(counter host_read_bytes)" $((10 * M))
	equal unmapped_read_bytes "$(counter unmapped_read_bytes)" $((2 * M))
	equal nand_page_reads "$(counter nand_page_reads)" $((8 * M / (16 * K)))
	equal "read latencies" "$(samples read_latency)" "$(counter host_reads)"
	equal "write latencies" "$(samples write_latency)" "$(counter host_writes)"
	within "lateness samples" "$(samples lateness)" 18

	put "$sys/reset_stats" 1
	equal "counters that are not 0" "$(awk '$2' "$debug/stats")" ""
	for name in read_latency write_latency retry_steps lateness; do
		equal "samples in $name" "$(samples $name)" 0
	done
}

test_blocks_and_dies_are_all_listed()
{
	load capacity=64M prefill=100 "${SMALL_FLASH[@]}"
	read_at 0 $((6 * M)) >/dev/null

	equal dies "$(<"$sys/total_dies")" 4
	equal "dies that worked" "$(awk 'NR > 1 && $5 > 0' "$debug/dies" | wc -l)" 4
	equal "blocks in order" "$(awk '$1 == NR - 2 && NF == 12' "$debug/blocks" | wc -l)" \
		"$(<"$sys/total_blocks")"
	equal "reads of blocks" "$(block_reads)" "$(counter nand_page_reads)"
}

test_listings_read_the_same_in_pieces_and_from_an_offset()
{
	local file

	load capacity=64M prefill=100 "${SMALL_FLASH[@]}"
	put "$sys/corrupt" "0 4K"
	put "$sys/corrupt" "65532K 4K"
	for file in blocks ranges lost; do
		cat "$debug/$file" >whole
		dd if="$debug/$file" bs=7 status=none | cmp - whole
		dd if="$debug/$file" iflag=skip_bytes skip=9 status=none | cmp - whole 0 9
	done
	fails_with "$INVALID" put "$debug/blocks" "0 4K"
}

test_tracepoints_agree_with_the_counters()
{
	load capacity=48M prefill=100 spare_percent=7 disturb_scale=4000 time_scale=2 \
		"${SMALL_FLASH[@]}"
	put "$sys/reset_stats" 1
	start_trace request retry reclaim gc
	run_fio --rw=read --bs=256k --size=6M --loops=8 --iodepth=8
	run_fio --rw=randrw --bs=64k --io_size=40M --iodepth=8
	# With timing off, an idle drive stands still.
	put "$sys/timing" off
	stop_trace

	equal "reads traced" "$(count_traced request 'f["op"] == "read"')" "$(counter host_reads)"
	equal "retry steps traced" "$(traced retry '{ n += f["steps"] } END { print n }')" \
		"$(counter read_retries)"
	within reclaims "$(count_traced reclaim 'f["cause"] == "reclaim" && f["moved_bytes"]')" 1
	within collections "$(count_traced gc 'f["cause"] == "gc" && f["moved_bytes"]')" 1

	equal "early requests" "$(count_traced request \
		'f["elapsed_ns"] < 2 * f["latency_ns"] || f["late_ns"] < 0')" 0
	equal "splits that do not add up" "$(count_traced request 'f["queue_ns"] < 0 ||
		f["queue_ns"] + f["flash_ns"] + f["retry_ns"] + f["internal_ns"] != \
		f["latency_ns"]')" 0
	within "requests that retried" "$(count_traced request 'f["retry_ns"] > 0')" 1
	within "requests behind internal work" "$(count_traced request 'f["internal_ns"] > 0')" 1
}

test_a_request_names_its_cgroup()
{
	local id

	load capacity=64M
	start_trace request
	id=$(read_in_cgroup $M $((4 * K)))
	read_at $((2 * M)) $((4 * K)) >/dev/null
	stop_trace
	equal "the group's requests" "$(traced request "f[\"tenant\"] == $id { print f[\"offset\"] }")" $M
}

# No machine copies a megabyte in the time that this link takes.
test_a_slow_host_is_told_of_time_scale_once()
{
	load capacity=64M link_mbps=1000000 firmware_ns=0
	run_fio --rw=read --bs=1M --io_size=1100M
	counted late_completions
	equal "lines about time_scale" "$(new_log | grep -c 'rdssd0: .*too slow.*time_scale')" 1
}

# shows FILE REGEX...: each matches a whole line, once runs of blanks are one space.
shows()
{
	local line text

	text=$'\n'$(tr -s ' \t' '  ' <"$1" | sed 's/ $//')$'\n'
	for line in "${@:2}"; do
		[[ $text =~ $'\n'$line$'\n' ]] || fail "$1 lacks '$line': $text"
	done
}

# total COUNTER: from the vendor log.
total()
{
	nvme get-log "$dev" --log-id=0xc0 --log-len=1024 --raw-binary | od -An -v -w8 -t u8 |
		paste "$debug/stats" - | awk -v name="$1" '$1 == name { print $3 }'
}

test_the_standard_tools_know_the_drive()
{
	local version units

	version=$(sed -n 's/^VERSION := //p' "$top/scripts/ctl/targets.mk")
	load profile=ssd-l capacity=64M prefill=100 serial=258 temperature=41 lifetime_used=37 \
		logical_block_size=4096 power_fault=on
	put "$sys/power" off
	fails_with "Input/output error" nvme smart-log "$dev"
	put "$sys/power" on
	random_file data $((8 * M))
	write_at 0 data conv=fsync
	read_at 0 $((20 * M)) >/dev/null
	units=$((($(counter host_read_bytes) + 511999) / 512000))
	set -- "$(counter host_reads)" "$(counter host_writes)" "$(counter nand_write_bytes)"
	put "$sys/reset_stats" 1
	put "$sys/corrupt" "$((40 * M + 8 * K)) $((4 * K))"
	fails_with "No data" read_at $((40 * M)) $M

	lsblk --noheadings -o MODEL,SERIAL,REV "$dev" >listed
	shows listed "rdssd ssd-l RDSSD00000258 $version"
	equal wwid "$(<"$sys/../wwid")" eui.0252445300000102
	nvme id-ctrl "$dev" >ctrl
	shows ctrl "mn : rdssd ssd-l" "sn : RDSSD00000258" "fr : $version" "mdts : 8" "nn : 1" \
		"ver : 0x10400" "tnvmcap : $((64 * M))" "elpe : 15" "wctemp : 343" "vwc : 0x5"
	nvme id-ns "$dev" >ns
	shows ns "nsze : 0x4000" "ncap : 0x4000" "eui64 : 0252445300000102" \
		"lbaf 0 : ms:0 lbads:12 rp:0 .in use."
	nvme smart-log "$dev" >smart
	shows smart "critical_warning : 0" "temperature : 41.*" "available_spare : 100%" \
		"percentage_used : 37%" "Data Units Read : $units .*" "Data Units Written : 17 .*" \
		"host_read_commands : $1" "host_write_commands : $2" "power_cycles : 2" \
		"unsafe_shutdowns : 1" "media_errors : 1" "num_err_log_entries : 1"
	smartctl -d nvme -a "$dev" >all || fail "$(<all)"
	shows all "Model Number: rdssd ssd-l" "Serial Number: RDSSD00000258" \
		"Firmware Version: $version" "Namespace 1 Size/Capacity: 67,108,864 .*" \
		"SMART overall-health .*: PASSED" "Temperature: 41 Celsius" "Percentage Used: 37%" \
		"Data Units Written: 17 .*" " 0 1 1 0x0000 0x8502 - $((40 * 256 + 2)) 1 -"
	within "flash writes" "$3" $((8 * M))
	equal "flash writes in its life" "$(total nand_write_bytes)" $(($3 + $(counter nand_write_bytes)))
	fails_with "Invalid Command Opcode" nvme get-feature "$dev" --feature-id=7
}

test_smart_shows_wear_and_damage()
{
	load capacity=48M prefill=100 spare_percent=100 rated_pe_cycles=2 timing=off temperature=75 \
		disturb_scale=20000 "${SMALL_FLASH[@]}"
	read_at 0 $((48 * M)) >/dev/null
	counted reclaimed_blocks read_retries
	set -- "$(counter reclaimed_blocks)" "$(counter read_retries)"
	put "$sys/reset_stats" 1
	equal "reclaims and retries" "$(total reclaimed_blocks) $(total read_retries)" "$*"

	put "$sys/fail_die" 1
	nvme smart-log "$dev" >smart
	shows smart "critical_warning : 0x6" "available_spare : [1-9][0-9]%" "percentage_used : $(
		awk 'NR > 1 { n++; cycles += $7 } END { print int(50 * cycles / n) }' "$debug/blocks")%"
}

test_the_serial_and_the_totals_survive_in_a_saved_state()
{
	load capacity=64M prefill=100 serial=77 timing=off
	put "$sys/corrupt" "$((40 * M)) $((4 * K))"
	fails_with "No data" read_at $((40 * M)) $((4 * K))
	read_at 0 $((8 * M)) >/dev/null
	set -- "$(counter host_reads)"
	put "$sys/reset_stats" 1
	"$top/build/rdssdctl" save "$dev" young.rdssd
	remove_drive 0

	printf '%s\n' [hourly] size=4k loops=3 thinktime=3700s >job.fio
	quietly "$top/build/rdssd-sim" --load-state young.rdssd --save-state old.rdssd \
		--set timing=on job.fio
	quietly "$top/build/rdssdctl" create --state old.rdssd id=5
	use 5
	equal serial "$(<"$sys/../device/serial")" RDSSD00000077
	nvme smart-log "$dev" >smart
	shows smart "power_on_hours : [23]" "media_errors : 1" \
		"host_read_commands : $(($1 + $(counter host_reads)))"
	nvme error-log "$dev" >errors
	shows errors "lba : 0x14000"
}

test_bad_ioctls_are_refused()
{
	load capacity=64M
	"$top/build/guest/nvme_ioctl" "$dev"
}

# In a mount namespace, so that no rule of the host's takes part and nothing is left behind.
test_udev_links_drives_by_their_names()
{
	local uuid=10000000-0000-4000-8000-000000000000

	load capacity=64M serial=2
	add_drive profile=ssd-a capacity=64M serial=2
	logged "rdssd1: another drive has serial 2, so this one gets 3"
	guard
	printf '%s\n' "label: gpt" "uuid=$uuid, name=first" | quietly sfdisk "$dev"
	mkfs.ext4 -q -L files -U "${uuid/1/2}" "${dev}p1"
	mkfs.ext4 -q -L whole /dev/rdssd1

	mkdir -p etc/udev/rules.d links
	cp "$top/scripts/package/60-rdssd.rules" etc/udev/rules.d/
	# shellcheck disable=SC2016
	unshare --mount sh -ec '
		mkdir -p /dev/disk /run/udev
		mount --bind links /dev/disk
		mount --bind etc /etc
		mount -t tmpfs none /run/udev
		[ ! -d /usr/lib/udev ] || mount -t tmpfs none /usr/lib/udev
		for name in rdssd0 rdssd0p1 rdssd1; do
			udevadm test /sys/class/block/$name
		done >log 2>&1
		lsblk --noheadings -o MODEL,SERIAL,REV,WWN /dev/rdssd1 >listed
		find /dev/disk -type l -printf "%P %l\n" >made'
	equal "the link for nvme-cli 3" "$(readlink /dev/nvme-1n1-rdssd1)" rdssd1
	rm /dev/nvme-1n1-rdssd[01]
	rmdir --ignore-fail-on-non-empty /run/udev
	shows listed "rdssd ssd-a RDSSD00000003 [0-9.]+ eui.0252445300000003"
	shows made by-id/{rdssd-generic_RDSSD00000002,wwn-eui.0252445300000002}" ../../rdssd0" \
		{by-id/rdssd-ssd-a_RDSSD00000003,by-label/whole}" ../../rdssd1" \
		{by-id/rdssd-generic_RDSSD00000002-part1,by-label/files}" ../../rdssd0p1" \
		{"by-uuid/${uuid/1/2}",by-partuuid/$uuid,by-partlabel/first}" ../../rdssd0p1"
}

run_tests
