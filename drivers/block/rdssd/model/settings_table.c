// SPDX-License-Identifier: GPL-2.0
/*
 * Every setting: its name, what it allows, its value in the generic profile,
 * and what it means. A new one is a row here and a field in rdssd_config.
 */
#include "state.h"

#define KIB	BIT_ULL(10)
#define MIB	BIT_ULL(20)
#define GIB	BIT_ULL(30)
#define TIB	BIT_ULL(40)
#define READS	1000000000000ULL

static const char *pick(const char *const *words, u64 value)
{
	for (; *words && value; value--)
		words++;
	return *words;
}

#define PICK(value, ...)	pick((const char *const []){ __VA_ARGS__, NULL }, value)

static const char *capacities(u64 value)
{
	return PICK(value, "native");
}

static const char *stores(u64 value)
{
	return PICK(value, "ram", "none");
}

static const char *gc_policies(u64 value)
{
	return PICK(value, "greedy", "cost-benefit");
}

static const char *slc_ends(u64 value)
{
	return PICK(value, "newest", "oldest");
}

static const char *retry_schemes(u64 value)
{
	return PICK(value, "regular", "pr2", "ar2", "pnar2", "none");
}

static const char *isolations(u64 value)
{
	return PICK(value, "off", "cgroup");
}

static const char *reclaim_units(u64 value)
{
	return PICK(value, "block", "stripe");
}

static const char *profiles(u64 value)
{
	return rdssd_profile(value) ? rdssd_profile(value)->name : NULL;
}

static const char *policies(u64 value)
{
	return rdssd_policy(value) ? rdssd_policy(value)->name : NULL;
}

#define FIXED	false
#define LIVE	true

#define ROW(field, when, first, text, ...) {				\
	.name = #field, .group = GROUP,					\
	.offset = offsetof(struct rdssd_config, field),			\
	.live = when, .initial = first, .help = text, __VA_ARGS__	\
}

#define NUMBER(field, when, low, high, units, first, text) \
	ROW(field, when, first, text, .type = RDSSD_NUMBER, .min = low, .max = high, .unit = units)
#define SIZE(field, when, low, high, first, text) \
	ROW(field, when, first, text, .type = RDSSD_SIZE, .min = low, .max = high, .unit = "bytes")
#define SCALED(field, when, low, high, first, text)					\
	ROW(field, when, first, text " A profile's value scales with capacity.",	\
	    .type = RDSSD_SIZE, .min = low, .max = high, .unit = "bytes", .scales = true)
#define SWITCH(field, when, first, text) \
	ROW(field, when, first, text, .type = RDSSD_SWITCH, .max = 1)
#define CHOICE(field, when, words, first, text) \
	ROW(field, when, first, text, .type = RDSSD_CHOICE, .word = words)

const struct rdssd_setting rdssd_settings[] = {
#define GROUP "The drive"
	CHOICE(profile, FIXED, profiles, "generic", "The drive to start from."),
	ROW(capacity, FIXED, "native",
	    "What the host sees. A smaller drive has fewer blocks. With its spare, at most 16T.",
	    .type = RDSSD_SIZE, .min = MIB, .max = 16 * TIB, .unit = "bytes", .word = capacities),
	NUMBER(prefill, FIXED, 0, 100, "%", "0",
	       "How much starts out written, in order. It reads as zeroes and takes no RAM."),
	CHOICE(store, FIXED, stores, "ram", "Keep the data, or drop it and model the timing only."),
	NUMBER(seed, FIXED, 0, U64_MAX, NULL, "1", "Decides which blocks and wordlines are weak."),
	SIZE(logical_block_size, FIXED, 512, 4 * KIB, "512", "The sector size: 512 or 4096."),
	NUMBER(queue_depth, FIXED, 4, 4096, "requests", "256", "The depth of each hardware queue."),
	NUMBER(poll_queues, FIXED, 0, 256, "queues", "0",
	       "Further queues for polled I/O, which completes without an interrupt."),
	SWITCH(timing, LIVE, "on",
	       "When off, requests complete at once while the model still runs."),
	NUMBER(time_scale, LIVE, 1, 10000, "times", "1",
	       "Makes every modelled duration longer, so that a slow machine can keep up."),
	NUMBER(disturb_scale, LIVE, 1, 1000000, "times", "1",
	       "One flash read disturbs as this many do. It inflates tail latency."),
#undef GROUP

#define GROUP "Age and conditions"
	NUMBER(lifetime_used, LIVE, 0, 200, "%", "0", "Wear, as a part of rated_pe_cycles."),
	NUMBER(pe_cycles, LIVE, 0, 100000, "cycles", "0", "Wear, added to that of lifetime_used."),
	NUMBER(retention_days, LIVE, 0, 36500, "days", "0",
	       "Writing it makes all that is stored now this old, as if kept at 30 C."),
	NUMBER(retention_scale, LIVE, 1, 10000000, "times", "1", "Makes data age faster."),
	NUMBER(temperature, LIVE, 0, 100, "C", "30",
	       "Data ages twice as fast for every 10 C more; cold reads show a few more errors."),
#undef GROUP

#define GROUP "Geometry"
	SIZE(native_capacity, FIXED, MIB, 16 * TIB, "512110190592", "What capacity=native means."),
	NUMBER(spare_percent, FIXED, 1, 400, "%", "7",
	       "Flash beyond the capacity. A drive gets at least five stripes of it."),
	NUMBER(channels, FIXED, 1, 32, NULL, "8", "Buses between the controller and the dies."),
	NUMBER(dies_per_channel, FIXED, 1, 32, NULL, "1", "Dies that share each channel."),
	NUMBER(planes, FIXED, 1, RDSSD_MAX_PLANES, NULL, "4", "Planes of a die."),
	NUMBER(pages_per_block, FIXED, 4, 16384, NULL, "2112", "Pages of a block."),
	SIZE(page_size, FIXED, 4 * KIB, 32 * KIB, "16K", "A flash page."),
	NUMBER(bits_per_cell, FIXED, 1, RDSSD_MAX_BITS, NULL, "3", "3 is TLC and 4 is QLC."),
	NUMBER(sub_blocks, FIXED, 1, 16, NULL, "4", "Strings that share each wordline layer."),
#undef GROUP

#define GROUP "Timing"
	NUMBER(sense_setup_ns, LIVE, 0, 1000000, "ns", "19000", "The fixed part of a page read."),
	NUMBER(sense_ns, LIVE, 100, 1000000, "ns", "9000",
	       "Added for each reference voltage: 2, 3 and 2 for the pages of TLC."),
	NUMBER(program_ns, LIVE, 1000, 20000000, "ns", "400000",
	       "A program; less in proportion with fewer bits a cell."),
	NUMBER(erase_ns, LIVE, 1000, 100000000, "ns", "3500000", "An erase."),
	NUMBER(suspend_ns, LIVE, 0, 1000000, "ns", "20000", "Suspending a program or erase."),
	NUMBER(max_suspends, LIVE, 0, 100, NULL, "4", "How often reads may suspend each."),
	SWITCH(cache_read, LIVE, "on", "A die senses the next page while it transfers the last."),
	SWITCH(independent_planes, LIVE, "on", "Planes read together even at different pages."),
	NUMBER(channel_mbps, FIXED, 10, 100000, "MB/s", "1600", "The rate of a channel."),
	NUMBER(link_mbps, FIXED, 10, 1000000, "MB/s", "7000", "The host link's rate, each way."),
	NUMBER(firmware_ns, LIVE, 0, 1000000, "ns", "1000",
	       "Controller time for each request, one at a time: the limit on IOPS."),
	NUMBER(decode_ns, LIVE, 0, 1000000, "ns", "5000", "Hard decoding, after each transfer."),
#undef GROUP

#define GROUP "Translation"
	SIZE(write_buffer, FIXED, 4 * KIB, GIB, "32M", "Volatile memory for writes."),
	CHOICE(gc_policy, LIVE, gc_policies, "greedy", "How garbage collection picks a stripe."),
	NUMBER(gc_share, LIVE, 1, 99, "%", "50",
	       "Die time that GC and other moves claim while the host wants it too."),
	NUMBER(wear_gap, LIVE, 0, 100000, "cycles", "100",
	       "How far a stripe's wear may lag before its data is moved; 0 is never."),
	SIZE(map_cache, FIXED, 0, 16 * GIB, "0",
	     "How much of the map a DRAM-less drive has at hand; 0 is all of it."),
	NUMBER(map_rewrite_reads, LIVE, 0, READS, "reads", "0",
	       "Map reads after which the map is rewritten; 0 is never."),
	SCALED(slc_buffer, LIVE, 0, TIB, "0", "Writes that go to SLC before it is full."),
	SCALED(slc_keep, LIVE, 0, TIB, "0", "How much of them stays there."),
	CHOICE(slc_keeps, LIVE, slc_ends, "newest", "Which data stays."),
	NUMBER(slc_idle_ms, LIVE, 0, 3600000, "ms", "1000",
	       "The pause in writes after which the rest is folded."),
	NUMBER(promote_reads, LIVE, 0, READS, "reads", "0",
	       "Once in this many page reads, the data read moves to faster cells; 0 is never."),
	SIZE(promote_size, LIVE, 4 * KIB, GIB, "16M", "How much moves each time."),
	NUMBER(promote_bits, FIXED, 1, RDSSD_MAX_BITS, NULL, "1", "Bits per cell where it goes."),
	SCALED(promote_limit, LIVE, MIB, TIB, "4G",
	       "Beyond this, the oldest promoted data goes back."),
	NUMBER(demote_reads, LIVE, 0, READS, "reads", "0",
	       "Reads of a block that send promoted data back; 0 follows reclaim_threshold."),
#undef GROUP

#define GROUP "Errors"
	NUMBER(rated_pe_cycles, FIXED, 1, 100000, "cycles", "3000", "The wear at 100% of life."),
	NUMBER(fresh_errors, LIVE, 0, 1000, "per KiB", "10",
	       "Bit errors of new data in new cells."),
	NUMBER(wear_errors, LIVE, 0, 1000, "per KiB", "10", "Added by every 1,000 cycles."),
	NUMBER(retention_errors, LIVE, 0, 1000, "per KiB", "80", "Added by a year at 30 C."),
	NUMBER(retention_wear_percent, LIVE, 0, 1000, "%", "10",
	       "How much every 1,000 cycles add to that."),
	NUMBER(disturb_reads, LIVE, 100, READS, "reads", "440000",
	       "The stress that adds ecc_errors to a typical wordline, before it levels off."),
	NUMBER(disturb_ceiling, LIVE, 0, 10000, "per KiB", "0",
	       "Where errors from disturbance level off; 0 is nowhere."),
	NUMBER(disturb_wear_percent, LIVE, 0, 10000, "%", "20",
	       "How much every 1,000 cycles speed disturbance up."),
	NUMBER(adjacent_percent, FIXED, 100, 10000, "%", "840",
	       "Stress on the two adjacent wordlines, against that on the rest."),
	NUMBER(block_variation, FIXED, 0, 90, "%", "10", "How far blocks differ, either way."),
	NUMBER(wordline_variation, FIXED, 0, 90, "%", "35",
	       "How far wordlines differ, either way."),
	NUMBER(weak_percent, FIXED, 0, 100, "%", "0", "The part of the flash in weak regions."),
	SIZE(weak_size, FIXED, 4 * KIB, TIB, "64M", "How much data a weak region holds."),
	NUMBER(weak_gain_percent, FIXED, 100, 10000, "%", "200",
	       "Errors from disturbance there, against elsewhere."),
#undef GROUP

#define GROUP "Decoding"
	NUMBER(ecc_errors, LIVE, 1, 1000, "per KiB", "72", "What hard decoding corrects."),
	NUMBER(retry_step_errors, LIVE, 1, 1000, "per KiB", "16",
	       "What a retry step makes up for."),
	NUMBER(max_retry_steps, LIVE, 0, 100, "steps", "5", "The length of the retry table."),
	NUMBER(soft_errors, LIVE, 1, 100000, "per KiB", "168", "What soft decoding corrects."),
	NUMBER(soft_senses, LIVE, 0, 32, NULL, "2", "Further senses that it takes."),
	NUMBER(soft_decode_ns, LIVE, 0, 1000000, "ns", "10000",
	       "Its time for 4 KiB, on one decoder that all dies share."),
	CHOICE(retry_scheme, LIVE, retry_schemes, "regular",
	       "pr2 pipelines steps, ar2 shortens them, pnar2 does both; none makes them free."),
	SWITCH(voltage_reuse, LIVE, "off",
	       "Start a retry from what worked for similar data (PSO)."),
	NUMBER(reset_ns, LIVE, 0, 1000000, "ns", "5000", "Cutting off a surplus pipelined step."),
	NUMBER(set_timing_ns, LIVE, 0, 1000000, "ns", "1000", "Changing a die's precharge time."),
#undef GROUP

#define GROUP "Protection"
	SWITCH(protection, LIVE, "on", "When off, nothing is reclaimed and reads can fail."),
	CHOICE(reclaim_policy, LIVE, policies, "baseline", "When and how data is reclaimed."),
	CHOICE(isolation, LIVE, isolations, "off",
	       "Share die time among cgroups, and charge internal work to the one that caused it."),
	NUMBER(reclaim_threshold, LIVE, 0, READS, "reads", "400000",
	       "Page reads of a block that set off reclaim; 0 is no limit."),
	NUMBER(reclaim_stress, LIVE, 0, READS, "reads", "0",
	       "The stress on a wordline that does; 0 is no limit."),
	NUMBER(reclaim_errors, LIVE, 0, 100000, "per KiB", "136",
	       "The errors that do; 0 waits until they are near soft_errors."),
	CHOICE(reclaim_unit, LIVE, reclaim_units, "block", "What is rewritten."),
	NUMBER(reclaim_share, LIVE, 1, RDSSD_STALL_SHARE, "%", "85",
	       "Die time that reclaim claims: 100 stalls the host, and a little hides it."),
	NUMBER(reclaim_depth, FIXED, 1, 16, NULL, "2", "Its operations in flight for each die."),
	NUMBER(patrol_reads, FIXED, 0, READS, "reads", "0",
	       "Reads of a block between patrol scans of its stripe; 0 is never."),
	NUMBER(patrol_gap_reads, LIVE, 0, READS, "reads", "0",
	       "A scan that falls due within this many page reads of the last is left out."),
	NUMBER(patrol_senses, LIVE, 1, 10000, NULL, "16", "Senses of each wordline in a scan."),
	NUMBER(patrol_share, LIVE, 1, RDSSD_STALL_SHARE, "%", "50", "Die time that a scan claims."),
	SCALED(voltage_cache, FIXED, 0, 16 * TIB, "0",
	       "For how much data the voltages that scans learn are kept."),
	NUMBER(wear_urgency, LIVE, 0, 1000, "%", "0",
	       "The part of the host's die time that reclaim and scans also take at full life."),
	NUMBER(refresh_days, LIVE, 0, 36500, "days", "0",
	       "Rewrite data past this age; 0 is never."),
#undef GROUP

#define GROUP "Faults"
	NUMBER(read_faults, LIVE, 0, 1000000, "per million", "0",
	       "Host page reads that end in a medium error. The data is still there."),
	NUMBER(program_faults, LIVE, 0, 1000000, "per million", "0",
	       "Programs of new or moved data that fail, and so retire their block."),
	NUMBER(erase_faults, LIVE, 0, 1000000, "per million", "0", "Erases that do."),
	SWITCH(power_fault, FIXED, "off",
	       "Keep what buffered writes replace, so that the power can be cut."),
#undef GROUP
};
