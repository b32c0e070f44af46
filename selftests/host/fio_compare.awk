# SPDX-License-Identifier: GPL-2.0
#
# Print a line for each job on which fio and the simulator differ.  The first file has a job a
# line, and the second "SIDE JOB FIGURE VALUE".  What chance does not touch has to be equal,
# and a time within 3%.  The sides draw different random numbers, so what chance does touch
# gets four standard deviations of a difference more.

# check(FIGURE, SHARE, SLACK): the sides may differ by SHARE of the larger, and by SLACK.
function check(name, share, slack,	theirs, ours)
{
	theirs = value["fio", job, name]
	ours = value["sim", job, name]
	if (theirs == "" || ours == "" || (theirs - ours) ^ 2 > (share * max(theirs, ours) + slack) ^ 2)
		found = found "; " name " " theirs " in fio, " ours " here"
}

function max(a, b)
{
	return a > b ? a : b
}

function has(pattern)
{
	return options[job] ~ pattern
}

# The number that follows PATTERN among the job's options, or 0.
function number(pattern)
{
	return match(options[job], pattern) ? substr(options[job], RSTART + RLENGTH) + 0 : 0
}

# Four standard deviations of the difference between two draws with this variance.
function spread(variance)
{
	return 4 * sqrt(2 * variance)
}

# How far chance moves a sum over so many requests, as a share.
function chance(requests,	variance)
{
	# A direction with a share p of the requests has a variance of 1 - p, and p is 30% or more.
	variance = 0.7 * has("rw=(rand)?rw")
	# The generator's sizes deviate by under half their mean.
	variance += 0.25 * has("bsrange|bssplit")
	variance += has("poisson") * timed
	# Blocks that were written twice are verified once.
	variance += 0.3 * (has("verify=") && has("norandommap|distribution|blockalign"))
	# Up to three passes may repeat the same draws.
	return spread(variance * (has("loops|io_size") ? 3 : 1) / (requests + 1))
}

# By how many requests the merging of batches may move the drive's count.
function merges(requests, bytes,	mean)
{
	if (!has("batch=") || !requests)
		return 0
	# Each request follows the last, or arrives with it, by the toss of a coin at worst.
	if (has("percentage_random|poisson"))
		return spread(requests / 4)
	# Linux joins a random request to the last if it is one of the two blocks beside that.
	# The simulator never does, and refuses a range so small that this would pass 3%.
	mean = has("rw=rand") * 2 * bytes / (1024 * number(" size="))
	return mean + 4 * sqrt(mean)
}

# Each read between a write that calls for a flush and the next write flushes again.  With r
# reads to a write, the length of such a run has a variance of r * (1 + r).
function repeated_flushes(	writes, r)
{
	writes = value["fio", job, "write_ios"]
	# If every write flushes then so does every read, however they fall.
	if (!has("rw=(rand)?rw") || number("f(data)?sync=") <= 1 || !writes)
		return 0
	r = value["fio", job, "read_ios"] / writes
	return spread(writes / number("f(data)?sync=") * r * (1 + r))
}

function check_direction(op, counter,	requests, share, slack, merged)
{
	requests = value["fio", job, op "_ios"]
	share = chance(requests) + timed * time_share
	# A runtime may end just before or after the deepest queue is refilled.
	slack = timed ? 16 : 0
	check(op "_ios", share, slack)
	check(op "_bytes", share, slack * 4096)
	check("host_" counter "_bytes", share, slack * 4096)
	merged = merges(requests, value["fio", job, op "_bytes"])
	if (op != "trim")
		check("host_" op "s", share, slack + merged)
	# With a backlog, fio 3.33 times only the reads that are left at the end; 3.42 times all.
	if (op == "read" && has("verify_backlog") && !has("rw=(rand)?rw"))
		value["fio", job, "read_ms"] += value["fio", job, "write_ms"]
	# fio rounds up to a millisecond, and its time includes opening the drive for each pass.
	check(op "_ms", time_share + chance(all) * !has("time_based"), 2 + overrun)
}

function check_job()
{
	timed = has("runtime")
	# fio 3.33 sleeps to the end of a thinktime in which runtime ends.  The simulator stops
	# at once, as 3.42 does.
	overrun = timed * number("thinktime=")
	all = value["fio", job, "read_ios"] + value["fio", job, "write_ios"]
	all = max(all, value["fio", job, "trim_ios"])
	# Random requests meet on a die by chance, and random arrivals take their time by chance.
	time_share = 0.03 + spread((0.1 * has("rw=rand") + has("poisson") * !timed) / (all + 1))
	found = ""
	check_direction("read", "read")
	check_direction("write", "write")
	check_direction("trim", "discard")
	# Where the number of writes may differ, the last flush may fall either side of the end.
	check("host_flushes", chance(all) + timed * time_share,
	      repeated_flushes() + (timed || chance(all)))
	# However chance splits them, the bytes add up, to within the last request of each pass.
	# But sizes decide how many holes a range has, and what a number of requests comes to.
	if (!timed && !has("verify=|number_ios") && !(has("rw=[a-z]*:") && has("bsrange|bssplit")))
		check("bytes", 0, chance(all) ? 65536 : 0)
	if (found)
		print job ": " options[job] found
}

NR == FNR {
	options[NR] = $0
	next
}

{
	value[$1, $2, $3] = $4
	if ($3 ~ /^(read|write|trim)_bytes/)
		value[$1, $2, "bytes"] += $4
}

END {
	for (job = 1; job in options; job++)
		if (("sim", job, "bytes") in value || ("fio", job, "bytes") in value)
			check_job()
}
