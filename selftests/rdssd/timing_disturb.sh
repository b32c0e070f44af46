#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Reading alone makes the drive slow down, reclaim and recover, and nothing else does.
#
# Subject: model

. "$(dirname "$0")/lib.sh"

# Leaves the guest's CPU half idle at the drive's full speed.
readonly TIME_SCALE=4

# load_drive DISTURB_SCALE CAPACITY
load_drive()
{
	load capacity="$2" prefill=100 store=none time_scale=$TIME_SCALE disturb_scale="$1"
}

# With 128 MiB written, a reclaim has an eighth of the events for the guest to emulate.
load_small_drive()
{
	load_drive "$1" 128M
}

# reread FIO-OPTION...: the 1 GB range, sequentially.
reread()
{
	run_fio --rw=read --bs=1M --iodepth=32 --size=1G "$@"
}

# Every 200 ms, print the time, the sectors read, the retry steps and the bytes
# reclaimed.  It starts no process, which would take the CPU from fio.
sample_while()
{
	local fields stats

	mkfifo silence
	while kill -0 "$1" 2>/dev/null; do
		read -ra fields </sys/block/rdssd0/stat
		read -rd '' stats <"$debug/stats" || true
		[[ $stats =~ reclaim_write_bytes\ ([0-9]+).*read_retries\ ([0-9]+) ]]
		echo "$EPOCHREALTIME ${fields[2]} ${BASH_REMATCH[2]} ${BASH_REMATCH[1]}"
		read -rt 0.2 <>silence || true
	done
}

# Print a letter for each interval between samples: P at the peak, S for a sag
# with retries, D for a drop to under half during reclaim, and "." otherwise.
classify()
{
	awk 'NR > 1 {
		n++
		read[n] = ($2 - last[2]) / ($1 - last[1])
		retried[n] = $3 > last[3]
		moved[n] = $4 > last[4]
		if (read[n] > peak)
			peak = read[n]
	}
	{ split($0, last) }
	END {
		for (i = 1; i <= n; i++)
			if (moved[i])
				printf "%s", (read[i] < 0.5 * peak ? "D" : ".")
			else if (read[i] > 0.97 * peak)
				printf "P"
			else
				printf "%s", (retried[i] && read[i] < 0.9 * peak ? "S" : ".")
		print ""
	}'
}

test_bandwidth_sags_drops_and_recovers()
{
	local job course

	load_drive 140 2G
	reread --io_size=6700M &
	job=$!
	sample_while $job >samples
	wait $job

	course=$(classify <samples)
	echo "time_scale $TIME_SCALE, 200 ms a letter: $course"
	[[ $course =~ (P.*S.*D.*){3}P ]] || fail "there are not three cycles"
	equal host_write_bytes "$(counter host_write_bytes)" 0
	equal uncorrectable_reads "$(counter uncorrectable_reads)" 0
	# The course is the model's if the guest kept up, though its kernel may hold up a request.
	within "late completions of 6,700" "$(counter late_completions)" 0 6
}

# period_ms MIB_PER_SECOND: the mean time in which every block is reclaimed once.
period_ms()
{
	local blocks

	# At this rate and scale, a reclaim is short beside the period.
	load_small_drive 1000
	put "$sys/time_scale" 1
	blocks=$(($(<"$sys/total_dies") * $(<"$sys/planes")))
	start_trace reclaim
	reread --size=128M --io_size=512M --rate="$1"m --iodepth=1
	sleep 5
	stop_trace
	unload
	awk -v blocks=$blocks '
		match($0, /[0-9.]+: rdssd_reclaim/) {
			seconds = substr($0, RSTART) + 0
			for (i = substr($0, index($0, "blocks=") + 7) + 0; i; i--)
				at[n++] = seconds
		}
		END {
			for (i = blocks; i < n; i++)
				sum += at[i] - at[i - blocks]
			if (n >= 2 * blocks)
				printf "%.0f\n", 1000 * sum / (n - blocks)
		}' trace.txt
}

test_half_the_rate_doubles_the_period()
{
	local fast slow

	fast=$(period_ms 20)
	slow=$(period_ms 10)
	echo "period: $fast ms at 20 MiB/s, $slow ms at 10 MiB/s"
	within "period" "$fast" 1
	within "ratio in percent" $((100 * slow / fast)) 190 210
}

test_an_idle_drive_does_nothing()
{
	load_small_drive 1
	watch_wakeups
	# Reclaim, once it has begun, runs to its end by itself.
	put "$sys/disturb" "0 128M 1600"
	read_at 0 $M >/dev/null
	within "wake-ups during reclaim" "$(wakeups_in 0.1)" 1
	sleep 30
	counted reclaimed_blocks

	# The drive is now left one pass short of the next.
	put "$sys/disturb" "0 128M 1562"
	cat "$debug/stats" >before
	equal "wake-ups in 100 idle seconds" "$(wakeups_in 100)" 0
	diff before "$debug/stats"
}

test_a_measured_drive_slows_down_on_a_file()
{
	local job=(mnt/file --bs=1M --iodepth=32 --size=64M) fresh
	local checksums=(--rw=write --verify=crc32c)

	load profile=ssd-l capacity=1G time_scale=10
	mkfs.ext4 -q -E lazy_itable_init=0,lazy_journal_init=0 "$dev"
	mount_drive -t ext4
	fio_on "${job[@]}" "${checksums[@]}" --do_verify=0 --end_fsync=1
	sleep 30
	fio_on "${job[@]}" --rw=read
	fresh=$(result read.bw_bytes)
	equal read_retries "$(counter read_retries)" 0

	put "$sys/disturb_scale" 200000
	fio_on "${job[@]}" --rw=read --loops=4
	put "$sys/disturb_scale" 1
	# Patrols would slow the reader too, so let them end.
	sleep 60
	fio_on "${job[@]}" --rw=read
	echo "bytes a second: $fresh fresh, $(result read.bw_bytes) disturbed"
	within "the bandwidth" "$(result read.bw_bytes)" 1 $((fresh / 2))
	counted read_retries
	fio_on "${job[@]}" "${checksums[@]}" --verify_only
}

need_exact_time
run_tests
