#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# The host can reclaim and pin a range, hold internal work, and see who and what is disturbed.
#
# Subject: model

. "$(dirname "$0")/lib.sh"

bandwidth()
{
	run_fio --rw=read --bs=1M --size=128M --iodepth=16
	result read.bw_bytes
}

test_reclaim_restores_a_slow_range()
{
	local fresh slow healed

	# Left alone, this drive reclaims only what it is about to lose.
	load capacity=1G prefill=100 time_scale=16 reclaim_threshold=0 reclaim_errors=0
	random_file data $((16 * M))
	put "$sys/timing" off
	write_at 0 data conv=fsync
	put "$sys/timing" on
	fresh=$(bandwidth)

	put "$sys/disturb" "0 128M 1500"
	slow=$(bandwidth)
	within "retry steps ahead" "$(range_field 0 128M retry_steps)" 1
	equal reclaimed_blocks "$(counter reclaimed_blocks)" 0

	put "$sys/reclaim" "0 128M"
	equal "retry steps ahead" "$(range_field 0 128M retry_steps)" 0
	counted reclaimed_blocks
	healed=$(bandwidth)

	echo "of fresh bandwidth: $((100 * slow / fresh))% disturbed," \
		"$((100 * healed / fresh))% reclaimed"
	within "percent before" $((100 * slow / fresh)) 1 80
	within "percent after" $((100 * healed / fresh)) 95
	holds 0 data
	invariants_hold
}

test_reclaim_ends_with_timing_off()
{
	load capacity=256M prefill=100 store=none timing=off "${SMALL_FLASH[@]}"
	put "$sys/disturb" "0 256M 10"
	put "$sys/reclaim" "48M 24M"
	equal "reads in the range" "$(range_field 48M 24M most_reads)" 0
	equal "reads beside it" "$(range_field 72M 4K most_reads)" 240
	equal reclaim_write_bytes "$(counter reclaim_write_bytes)" $((24 * M))
}

test_a_hold_puts_reclaim_off()
{
	local status=0

	load capacity=64M prefill=100 store=none "${SMALL_FLASH[@]}"
	put "$sys/disturb" "0 64M 10"
	put "$sys/time_scale" 100
	put "$sys/hold" 60000
	# Not timeout(1): its time can run out while the host serves the program.
	put "$sys/reclaim" "0 3M" &
	sleep 5
	kill $!
	wait $! || status=$?
	equal "exit status of the interrupted wait" $status 143
	equal reclaim_write_bytes "$(counter reclaim_write_bytes)" 0

	put "$sys/hold" 0
	put "$sys/time_scale" 1
	sleep 1
	equal reclaim_write_bytes "$(counter reclaim_write_bytes)" $((3 * M))
}

test_a_hold_runs_out()
{
	local start

	load capacity=64M prefill=100 store=none "${SMALL_FLASH[@]}"
	put "$sys/disturb" "0 64M 10"
	# A hold starts now, however long the drive has been idle.
	sleep 10
	start=${EPOCHREALTIME/./}
	put "$sys/hold" 2000
	put "$sys/reclaim" "0 3M"
	within milliseconds $(((${EPOCHREALTIME/./} - start) / 1000)) 2000 2100
}

test_removal_ends_a_waiting_reclaim()
{
	local job

	load capacity=64M prefill=100 store=none time_scale=10000 "${SMALL_FLASH[@]}"
	put "$sys/disturb" "0 64M 10"
	fails_with "No such device" put "$sys/reclaim" "0 64M" &
	job=$!
	eventually grep -q ' busy ' "$debug/blocks"
	remove_drive 0
	wait $job
}

test_a_pinned_range_moves_to_slc()
{
	load capacity=64M prefill=100 spare_percent=100 "${SMALL_FLASH[@]}"
	random_file data $((2 * M))
	write_at $((8 * M)) data conv=fsync
	put "$sys/pin" "8M 2M"
	equal pins "$(tail -n +2 "$debug/pins")" "$((8 * M)) $((2 * M))"
	sleep 1
	equal "pages in SLC" "$(range_field 8M 2M slc_pages)" $((2 * M / (16 * K)))
	equal "pages in SLC beside it" "$(range_field 10M 2M slc_pages)" 0
	holds $((8 * M)) data

	refused "File exists" overlaps put "$sys/pin" "9M 2M"
	refused "No space left" spare_percent put "$sys/pin" "16M 48M"
	refused "No such file" "no such range" put "$sys/unpin" "8M 1M"
	put "$sys/unpin" "8M 2M"
	equal pins "$(tail -n +2 "$debug/pins")" ""
	invariants_hold
}

test_ranges_cover_the_drive()
{
	load capacity=3001M prefill=50 store=none "${SMALL_FLASH[@]}"
	put "$sys/disturb" "300M 3M 1000"
	cat "$debug/ranges" >report
	equal regions "$(awk 'NR > 1 && $1 == end + 0 { end += $2; n++ }
			      END { printf "%d %.0f", n, end }' report)" "1001 $((3001 * M))"
	equal "disturbed regions" "$(awk 'NR > 1 && $6 > 10000 { print $1, $3, $6 }' report)" \
		"$((300 * M)) 192 24000"
	equal "pages beyond the prefill" "$(range_field 2G 512M pages)" 0
	equal "three regions" "$(ask_ranges "297M 9M 3" | awk 'NR > 1 { print $6 }' | xargs)" \
		"0 24000 0"
}

test_bad_arguments_are_refused()
{
	local action

	load capacity=64M
	for action in reclaim pin unpin; do
		refused "$INVALID" "$action takes OFFSET LENGTH" put "$sys/$action" 0
		refused "$INVALID" "$action: length is '2M'" put "$sys/$action" "63M 2M"
	done
	refused "$INVALID" "hold: .*'60001'.*60000" put "$sys/hold" 60001
	refused "$INVALID" "hold takes" put "$sys/hold" ""
	refused "$INVALID" "ranges: offset is '1'" ask_ranges "1 4K"
	refused "$INVALID" "ranges: regions is '0'" ask_ranges "0 4K 0"
}

test_cgroups_are_counted_apart()
{
	local id

	load capacity=64M prefill=100 store=none isolation=cgroup
	id=$(read_in_cgroup 0 $((3 * M)))
	read_at 0 $M >/dev/null
	equal "the group's bytes" "$(awk -v id="$id" '$1 == id && $5 { print $2, $3 }' \
		"$debug/cgroups")" "$((3 * M)) 0"
}

need_exact_time
run_tests
