#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# rdssdctl against the module.  selftests/host/ctl.sh has what needs no drive.
#
# Subject: tools

. "$(dirname "$0")/ctl_lib.sh"

readonly DRIVE=(capacity=16M prefill=100 "${SMALL_FLASH[@]}")

# column FILE NAME: its value in the last row.
column()
{
	awk -F , -v name="$2" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) n = i }
			       END { print $n }' "$1"
}

as_nobody()
{
	setpriv --reuid=65534 --regid=65534 --clear-groups "/proc/self/fd/3" "$@" 3<"$RDSSDCTL"
}

without_debugfs()
{
	# shellcheck disable=SC2016
	unshare --mount sh -c 'umount -l /sys/kernel/debug && exec "$0" "$@"' "$RDSSDCTL" "$@"
}

test_drives_come_and_go()
{
	exits 3 "module is not loaded" ctl list
	exits 3 "module is not loaded" ctl stats /dev/rdssd0
	exits 4 "as root" as_nobody create
	exits 1 "is not a module for Linux" ctl create --module "$RDSSDCTL"
	create id=3 profile=ssd-l capacity=64M
	equal "the first drive" "$dev" /dev/rdssd3
	equal "its profile" "$(ctl get profile)" ssd-l
	create "${DRIVE[@]}"
	equal "the list" "$(ctl list --json | jq -c 'map(.drive, .capacity_bytes)')" \
		'["/dev/rdssd0",16777216,"/dev/rdssd3",67108864]'
	exits 0 "/dev/rdssd3  ssd-l         64M" ctl list
	exits 2 "several drives" ctl stats
	exits 1 "rdssd3 exists" ctl create id=3
	exits 0 "writes may fail" ctl create id=4 capacity=1T

	exits 3 "there is no rdssd9" ctl destroy 3 9
	exits 1 "rdssd3 is in use" ctl destroy 3 <"/dev/rdssd3"
	ln -s /dev/rdssd3 link
	ctl destroy link
	[[ ! -e /sys/block/rdssd3 && -e /sys/block/rdssd0 ]]
	ctl destroy --all
	exits 3 "there is no drive" ctl smart
}

# simulate LINE... -- ARGUMENT...: run a job of those lines, and leave its report in sim.json.
simulate()
{
	printf '[job]\nioengine=libaio\niodepth=8\n' >job.fio
	for (( ; $#; )); do
		[[ $1 != -- ]] || break
		echo "$1" >>job.fio
		shift
	done
	"$RDSSD_SIM" --output-format=json --output=sim.json "${@:2}" job.fio 2>err ||
		fail "$(<err)"
}

test_a_state_goes_from_the_simulator_to_the_module_and_back()
{
	local reader=(rw=read bs=64k size=4M loops=2 startdelay=1) name before
	# The search for partitions is to set off no reclaim.
	local calm=(disturb_scale=1 protection=off)

	simulate rw=randrw bs=16k loops=3 -- --set "${DRIVE[@]}" disturb_scale=30000 seed=7 \
		--save-state worn
	create --state worn id=2 queue_depth=16 "${calm[@]}"
	equal "its settings" "$(cat "$sys"/{seed,queue_depth} | xargs)" "7 16"
	for name in host_writes erased_blocks reclaimed_blocks; do
		within "$name" "$(counter $name)" "$(json_number sim.json rdssd.$name)"
		counted $name
	done
	invariants_hold
	ctl save back

	simulate "${reader[@]}" -- --load-state worn --set "${calm[@]}"
	before=$(json_number sim.json jobs.read.bw)
	simulate "${reader[@]}" -- --load-state back
	within "the bandwidth" "$(json_number sim.json jobs.read.bw)" $((before * 99 / 100)) \
		$((before * 101 / 100))

	ctl age --reads 100
	ctl fault 2 --corrupt --offset 1M --length 8K
	ctl save 2 faulty
	before=$(range_field 4M 1M worst_stress)
	create --state faulty
	# The search for partitions adds a little.
	within "the stress" "$(range_field 4M 1M worst_stress)" "$before" $((before + 99))
	equal "what is lost" "$(<"$debug/lost")" "$M 8192"
}

test_a_version_1_file_still_makes_its_drive()
{
	create --state "${script%/*/*}/host/released/version1.rdssd"
	equal "the data" "$(read_at $M 4096 | grep -cx rdssd)" 682
	equal "what is lost" "$(<"$debug/lost")" "$((2 * M)) 8192"
	equal "the pin" "$(tail -n 1 "$debug/pins")" "$((3 * M)) 65536"
	equal "the retired blocks" "$(health retired_blocks)" 1
	equal "the pages in SLC" "$(range_field 3M 1M slc_pages)" 4
}

# Release 1.0 saved it with time_scale=2000, part of the way through the reclaim of a stripe.
test_a_released_drive_has_its_data_and_ends_its_reclaim()
{
	local unit

	truncate --size=16M data
	for unit in {0..15}; do
		seq -f "unit $unit %09g" 999 >lines
		dd if=lines of=data bs=4k count=1 seek=$((unit * 97)) conv=notrunc status=none
	done
	create --state "${script%/*/*}/host/released/reclaiming.rdssd" time_scale=1
	eventually grep -qx "erased_blocks 8" "$debug/stats"
	equal "the bytes reclaimed" "$(counter reclaim_write_bytes)" $((3 * M))
	equal "the bytes written" "$(counter host_write_bytes)" $((6 * M))
	holds 0 data
	invariants_hold
}

test_data_is_saved_as_at_one_moment()
{
	local before

	create "${DRIVE[@]}"
	random_file old $M
	random_file new $((2 * M))
	write_at $M old
	write_at $((8 * M)) old
	before=$(<"$debug/stats")
	ctl save --data image
	equal "the counters" "$(<"$debug/stats")" "$before"
	within "the file's size" "$(stat -c %s image)" $((2 * M)) $((2 * M + 64 * K))

	before=$(<$CONTROL/ram_used)
	{
		write_at 0 new
		discard $((8 * M)) $M
		write_at $((8 * M)) new
		cat >image
	} <"$debug/image"
	discard 0 $((16 * M))
	within "the RAM in use" "$(<$CONTROL/ram_used)" 0 $((before - 2 * M))
	create --state image
	cmp <(read_at 0 $((16 * M))) <(head -c 1M /dev/zero; cat old; head -c 6M /dev/zero
				       cat old; head -c 7M /dev/zero)

	# An opener may outlast the drive.
	exec 3<"$debug/image" 4<>"$debug/state"
	write_at $M new
	ctl destroy "$dev"
	fails_with "Input/output error" cat <&3
	exec 3<&- 4<&-
}

test_no_data_is_lost_without_a_flag()
{
	create "${DRIVE[@]}" timing=off
	ctl save file
	guard
	mkfs.ext4 -q "$dev"
	exits 2 "is formatted (ext4)" ctl save file
	ctl save --no-data state
	exits 0 "state has no data" ctl create --state state

	ctl save --data 0 file
	equal "the mode of a file that gains data" "$(stat -c %a file)" 600
	chmod 640 file
	chown 7:8 file
	ctl save --data 0 file
	cp file copy
	exits 1 "file holds a drive's data" ctl save 1 file
	exits 125 "file exists and is not a recording" ctl record 1 -o file -- true
	exits 125 "file exists and is not a heat map" ctl record 1 --heat file -- true
	exits 125 "/dev/rdssd0 exists and is not" ctl record 1 -o /dev/rdssd0 -- true
	cmp file copy
	ctl save --force 1 file
	equal "its mode and owner" "$(stat -c '%a %u:%g' file)" "640 7:8"

	refused "$INVALID" "would leave out the saved data" offer copy store=none
	equal "the third drive" "$(ctl create --state copy store=none --force)" /dev/rdssd2
	quietly ctl record 1 -o copy --heat heat.csv --force -- true
	quietly ctl record 1 -o copy --heat heat.csv -- true
	exits 1 "copy exists and is not a saved drive" ctl save --data 0 copy
}

create_with_ext4()
{
	create "${DRIVE[@]}" timing=off "$@"
	guard
	echo , | quietly sfdisk "$dev"
	mkfs.ext4 -q "${dev}p1"
	mkdir -p mnt
}

# stall_save FILE [REGEX]: start a save, $saver, and see from its stack that a slow read holds it up.
stall_save()
{
	sync -f mnt
	ctl set timing=on time_scale=10000
	dd if="$dev" of=/dev/null bs=16M count=1 iflag=direct status=none &
	eventually is_reading
	"$RDSSDCTL" save --data "$1" &
	saver=$!
	eventually grep -qE "${2:-rdssd_drive_pause}" /proc/$saver/stack
}

test_a_killed_save_leaves_nothing_behind()
{
	create_with_ext4
	exits 2 "is formatted (dos)" ctl save file
	dev=${dev}p1 mount_drive -t ext4
	mkdir folder
	stall_save folder/file 'freeze|rdssd_drive_pause'
	kill -KILL $saver
	ctl set timing=off
	wait
	equal "what is left" "$(ls -A folder)" ""
	fails_with "$INVALID" fsfreeze --unfreeze mnt
}

test_a_save_and_fsfreeze_leave_each_other_alone()
{
	local step

	create_with_ext4
	dev=${dev}p1 mount_drive -t ext4
	fsfreeze --freeze mnt
	: <"$debug/image"
	fsfreeze --unfreeze mnt
	fails_with "$INVALID" fsfreeze --unfreeze mnt

	# Read-only, it thaws and unmounts without I/O, which would wait behind the slow read.
	mount -o remount,ro mnt
	for step in true umount; do
		stall_save file
		fsfreeze --unfreeze mnt
		$step mnt
		ctl set timing=off
		wait $saver
		wait
		[[ $step == umount ]] || umount mnt
		dev=${dev}p1 mount_drive -t ext4 -o ro
	done
}

test_a_failed_writeback_leaves_nothing_frozen()
{
	create_with_ext4 power_fault=on
	dev=${dev}p1 mount_drive -t ext4 -o ro
	put "$sys/power" off
	dd if=/dev/zero of="${dev}p1" bs=4K seek=3000 count=1 status=none
	: <"$debug/image"
	put "$sys/power" on
	fails_with "$INVALID" fsfreeze --unfreeze mnt
}

# A mount holds the device for an instant before it is refused, and a thaw must meet that
# instant.  Busybox tries every type of a list, so one process makes many attempts.
test_refused_mounts_leave_no_device_frozen()
{
	local opener types

	create_with_ext4
	printf -v types 'ext4,%.0s' {1..50}
	while [[ ! -e stop ]]; do : <"$debug/image"; done &
	opener=$!
	for _ in {1..8}; do
		! "${BUSYBOX[@]}" mount -r -t "${types%,}" "${dev}p1" mnt 2>/dev/null ||
			"${BUSYBOX[@]}" umount mnt
	done
	: >stop
	wait $opener
	dev=${dev}p1 mount_drive -t ext4
	fails_with "$INVALID" fsfreeze --unfreeze mnt
}

# A frozen device refuses a mount, so the mounts may fail. The last one must not.
test_an_image_is_opened_amid_mounts_and_removal()
{
	local opener

	create_with_ext4
	while : <"$debug/image"; do sleep 0.02; done 2>/dev/null &
	opener=$!
	for _ in {1..8}; do
		mount -t ext4 "${dev}p1" mnt 2>/dev/null || continue
		echo line >>mnt/file
		umount mnt
	done
	eventually mount -t ext4 "${dev}p1" mnt
	echo last >>mnt/file
	umount mnt
	kill -0 $opener
	eventually put $CONTROL/remove 0
	wait $opener
	[[ ! -e $debug ]]
}

# A full pipe shows that rdssdctl is loading the drive, and so is following the log.
test_the_error_of_another_command_is_not_taken()
{
	create "${DRIVE[@]}"
	random_file bytes $M
	write_at 0 bytes
	ctl save --data image
	{
		head -c 512K image
		put "$sys/time_scale" 0 2>/dev/null || true
		tail -c +$((512 * K + 1)) image
	} | exits 1 "standard input: id is 0, but rdssd0 exists" ctl create --state - id=0
	logged "time_scale"
}

# offer FILE [SETTING]: straight to the module, which rdssdctl would not bother with it.
offer()
{
	{ echo "${2-}" && cat "$1"; } >"$debug/../load"
}

test_a_bad_state_changes_nothing()
{
	local used

	exits 2 "not a saved drive" ctl create --module "$RDSSD_KO" --state "$script"
	[[ ! -d /sys/module/rdssd ]]
	create "${DRIVE[@]}"
	random_file bytes $M
	write_at 0 bytes
	ctl save state
	ctl save --data image
	used=$(<$CONTROL/ram_used)

	head -c -1 image >short
	exits 2 "the saved data is cut off" ctl create --state short
	offer short
	logged "cut off, so no drive was added"
	{ head -c 999 state; echo -n '!'; tail -c +1001 state; } >damaged
	refused "$INVALID" "checksum is wrong" offer damaged
	{ head -c -9000 image; echo -n '!!'; tail -c 8998 image; } >damaged
	refused "$INVALID" "saved data is damaged" offer damaged
	exits 2 "planes is fixed" ctl create --state state planes=1
	exits 1 "rdssd0 exists" ctl create --state image id=0
	for room in 512 $((used / K - 512)); do
		put $CONTROL/ram_limit $((used + room * K))
		exits 1 "ram_limit is" ctl create --state image
	done
	equal "the RAM in use" "$(<$CONTROL/ram_used)" "$used"
	equal "the drives" "$(echo /sys/block/rdssd*)" /sys/block/rdssd0
}

test_a_running_drive_takes_another_state()
{
	local pages=$((M / 16 / K))

	create "${DRIVE[@]}" prefill=0 power_fault=on
	random_file bytes $M
	write_at 0 bytes
	write_at $((2 * M)) bytes
	exec 3<>"$debug/state"
	refused "busy" "about to replace" put "$debug/state" ""
	cat <&3 >before
	simulate rw=trim bs=1M size=1M '[more]' rw=write bs=1M offset=4M size=2M \
		'[again]' stonewall bs=1M offset=2M size=1M loops=9 -- --load-state before \
		--set disturb_scale=1000 --save-state after
	discard $((2 * M)) $((M / 2))
	discard $((5 * M)) $M
	write_at $((8 * M)) bytes
	run_fio --offset=12M --size=4M --rw=randwrite --bs=16k --iodepth=4 --verify=crc32c \
		--loops=3 &
	eventually has_written 10
	cat after >&3
	exec 3<&-
	wait $!

	equal "the pages of each MiB" "$(ask_ranges "0 16M 16" | awk -v all=$pages '
		NR > 1 { printf "%d", ($3 >= all) + ($3 > 0) }')" 2010200020002222
	within "the reads of a block" "$(range_field 2M 1M most_reads)" 9000
	equal disturb_scale "$(<"$sys/disturb_scale")" 1
	equal "the bytes written" "$(counter host_write_bytes)" $(((3 + 2 + 12) * M))
	holds 0 bytes
	holds $((8 * M)) bytes
	invariants_hold

	exec 3<>"$debug/state"
	ctl set temperature=40
	refused "Stale" "changed it meanwhile" sh -c 'cat after >&3'
}

has_written()
{
	(($(counter host_writes) > $1))
}

test_refusals_name_cause_and_cure()
{
	create "${DRIVE[@]}"
	exits 4 "as root" as_nobody set time_scale=2
	exits 4 "as root" as_nobody stats
	exits 3 "mount -t debugfs" without_debugfs stats
	exits 2 "multiple of 4K" ctl reclaim --offset 1000

	modprobe loop
	exits 2 "not an rdssd" ctl age /dev/loop0 --life 5
	guard
	echo , | sfdisk -q "$dev"
	exits 2 "name the whole drive" ctl destroy "${dev}p1"
	[[ -d $sys ]]
}

test_settings_change_all_or_not_at_all()
{
	create "${DRIVE[@]}"
	ctl set time_scale=3 Retry_Scheme=PR2
	query get time_scale retry_scheme capacity
	answered time_scale=3 retry_scheme=pr2 capacity=$((16 * M))
	equal "total_dies" "$(ctl get "$dev" total_dies)" 4

	exits 2 "allowed: 0 to 100" ctl set time_scale=5 temperature=200
	exits 2 "more than slc_buffer" ctl set time_scale=5 slc_keep=1M
	exits 2 "is fixed" ctl set time_scale=5 planes=1
	exits 2 "multiple of 4K" ctl age --life 50 --reads 1 --length 5
	exits 2 "unknown setting" ctl get colour
	ctl get | sed '/^# Fit parameters/q' >first
	grep -qE '^pages_per_block +24$' first
	within "settings before the fit parameters" "$(grep -c '^[a-z]' first)" 20 30
	equal "time_scale and lifetime_used" "$(<"$sys/time_scale") $(<"$sys/lifetime_used")" "3 0"
}

test_ageing_shows_and_reclaim_clears_it()
{
	create "${DRIVE[@]}" spare_percent=200
	ctl age --life 50 --reads 1000 --length 3M
	query smart
	answered life_used_percent=50.00 write_amplification=null
	within most_block_reads "${got[most_block_reads]}" 24000 24100
	query top -n 1 -i 0.01
	within "the reads of the nearest block" "${got[reads]}" 24000 24100

	ctl reclaim --length 3M
	random_file data $M
	write_at $((8 * M)) data conv=fsync
	query smart
	answered reclaim_write_bytes=$((3 * M)) write_amplification=4.00
	within most_block_reads "${got[most_block_reads]}" 0 100
	query stats --reset
	answered host_write_bytes=$M
	within write_p50_ns "${got[write_p50_ns]}" 1
	equal "host_write_bytes" "$(counter host_write_bytes)" 0

	ctl hold --ms 0
	ctl pin --offset 4M --length 64K
	grep -qx "$((4 * M)) $((64 * K))" "$debug/pins"
	ctl pin --undo --offset 4M --length 64K
	equal "the lines of pins" "$(wc -l <"$debug/pins")" 1
}

test_record_follows_a_command()
{
	local reread="dd if=/dev/rdssd0 of=/dev/null bs=1M count=3 iflag=direct status=none"

	create "${DRIVE[@]}" reclaim_threshold=100000
	$reread
	ctl age --reads 5000 --length 3M
	exits 7 "6M read" ctl record -i 0.05 -o run.csv --heat heat.csv -- \
		sh -c "$reread; sleep 0.3; $RDSSDCTL reclaim; $reread; exit 7"
	equal "host_read_bytes" "$(column run.csv host_read_bytes)" $((6 * M))
	within "reclaimed_blocks" "$(column run.csv reclaimed_blocks)" 8
	equal "reclaimed_blocks" "$(column run.csv reclaimed_blocks)" "$(counter reclaimed_blocks)"
	within "the first region's reads at the start" "$(head -n 2 heat.csv | column - most_reads)" \
		120000
	within "and at the end" "$(grep -E '^(time_s|[0-9.]+,0),' heat.csv | column - most_reads)" 0 999
	ctl plot --script run.csv heat.csv >script
	grep -q "title 'reclaim'" script
	grep -q "linecolor palette" script

	exits 0 "no request reached" ctl record -- true
	exits 127 "cannot run" ctl record -- ./absent
	exits 125 "cannot write" ctl record -o /dev/full -- true
	exits 125 "cannot write" ctl record -o absent/run.csv -- touch ran
	[[ ! -e ran ]]
	# shellcheck disable=SC2016
	exits 143 "rdssd.csv has" ctl record -- sh -c 'kill $PPID; exec sleep 60'
}

test_top_and_record_warn_of_slc_and_the_minimum_spare()
{
	local load="dd if=/dev/rdssd0 of=/dev/rdssd0 bs=1M count=4 iflag=direct oflag=direct,sync"

	create profile=ssd-l capacity=2G slc_keep=1G store=none timing=off
	$load 2>/dev/null
	exits 0 "came from SLC" ctl record -o run.csv -- sh -c "$load 2>/dev/null"
	equal "the last columns" "$(head -n 1 run.csv | grep -o 'write_p99.*')" write_p99_ns,time_scale
	exits 0 "replaces spare_percent" ctl record -o run.csv -- sh -c "$load 2>/dev/null"
	while [[ ! -e stop ]]; do $load 2>/dev/null; done &
	ctl top -n 4 -i 0.5 --json >top.json
	touch stop
	wait
	grep -q "came from SLC" top.json
	grep -q "replaces spare_percent" top.json
}

test_top_draws_on_a_terminal()
{
	create "${DRIVE[@]}"
	ctl age --reads 10000 --length 3M
	TERM=vt100 script -qec "$RDSSDCTL top -n 1 -i 0.05" screen </dev/null >/dev/null
	grep -q "nearest its limit" screen
	grep -q "240000" screen
	equal "top's lines" "$(ctl top -n 2 -i 0.02 | wc -l)" 3
}

test_released_names_are_still_offered()
{
	local name

	create "${DRIVE[@]}"
	modinfo --field parm "$RDSSD_KO" | cut -d: -f1 | still_offered parameters
	dir $CONTROL | still_offered "control files"
	dir "$sys" | still_offered "sysfs files"
	dir "$debug" | still_offered "debugfs files"
	cut -d' ' -f1 "$debug/stats" | still_offered counters
	cut -d' ' -f1 "$debug/health" | still_offered health
	for name in blocks dies cgroups pins read_latency retry_steps; do
		head -n 1 "$debug/$name" | still_offered "$name columns"
	done
	for name in request retry reclaim gc; do
		grep -o '[a-z_]*=%' "/sys/kernel/tracing/events/rdssd/rdssd_$name/format" |
			tr -d '=%' | still_offered "rdssd_$name columns"
	done
	ctl age --reads 1000
	for name in list stats smart "top -n 1 -i 0.01"; do
		# shellcheck disable=SC2086
		ctl $name --json | json_keys | still_offered "${name%% *} keys"
	done
	ctl record --heat heat.csv -- true 2>/dev/null
	head -n 1 rdssd.csv | still_offered "record names"
	head -n 1 heat.csv | still_offered "heat columns"
}

need setpriv unshare script sfdisk
run_tests
