/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every setting: its name, what it allows, its value in the generic profile,
 * and what it means. Whoever includes this defines ROW(): settings.h to make the
 * fields of struct rdssd_config, and model/settings.c, which knows the policies,
 * to make the table. A help text must make sense on its own.
 *
 *	NUMBER(name, FIXED or LIVE, least, most, unit, value, help)
 *	SIZE(name, FIXED or LIVE, least, most, value, help); SCALED follows the capacity
 *	SWITCH(name, FIXED or LIVE, value, help)
 *	CHOICE(name, FIXED or LIVE, a list of WORDS() in model/settings.c, value, help)
 *
 * A LIVE setting can change while the drive runs. The settings that users set come first. The
 * others are fit parameters: they describe a drive, and its profile has their values.
 */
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
	ROW(field, when, first, text, .type = RDSSD_CHOICE, .word = words##_word)

#define GROUP "The drive"
	CHOICE(profile, FIXED, profiles, "generic", "The drive to start from."),
	NUMBER(fit, FIXED, 1, 3, NULL, "1",
	       "Some profiles have other inner parameters that match the same measurements."),
	CHOICE(disturbance, FIXED, lenders, "own",
	       "Borrow a profile's read disturbance, and what its firmware does about it."),
	ROW(capacity, FIXED, "native",
	    "What the host sees. A smaller drive has fewer blocks. With its spare, at most 16T.",
	    .type = RDSSD_SIZE, .min = MIB, .max = 16 * TIB, .unit = "bytes",
	    .word = capacities_word),
	NUMBER(prefill, FIXED, 0, 100, "%", "0",
	       "How much starts out written. It reads as zeroes, and its data takes no RAM."),
	CHOICE(prefill_pattern, FIXED, patterns, "sequential",
	       "Prefill in order, or as endless random 4 KiB writes would leave the drive."),
	CHOICE(store, FIXED, stores, "ram", "Keep the data, or drop it and model the timing only."),
	NUMBER(seed, FIXED, 0, U64_MAX, NULL, "1",
	       "Decides which blocks and wordlines are weak. By default rdssdN has N + 1."),
	SIZE(logical_block_size, FIXED, 512, 4 * KIB, "512", "The sector size: 512 or 4096."),
	NUMBER(poll_queues, FIXED, 0, 256, "queues", "0",
	       "Extra hardware queues for polled I/O, which completes without an interrupt."),
	SWITCH(timing, LIVE, "on",
	       "When off, requests complete at once while the model still runs."),
	NUMBER(time_scale, LIVE, 1, 10000, "times", "1",
	       "Makes every modelled duration longer, so that a slow machine can keep up."),
	NUMBER(disturb_scale, LIVE, 1, 1000000, "times", "1",
	       "One flash read disturbs as this many do. It inflates tail latency."),
	NUMBER(serial, FIXED, 0, RDSSD_MAX_SERIAL, NULL, "0",
	       "The number in the drive's serial and WWID; 0 lets the module pick one."),
#undef GROUP

#define GROUP "Age and conditions"
	NUMBER(lifetime_used, LIVE, 0, 200, "%", "0", "Wear, as a part of rated_pe_cycles."),
	NUMBER(pe_cycles, LIVE, 0, 100000, "cycles", "0",
	       "Wear in cycles, added to that of lifetime_used."),
	NUMBER(retention_days, LIVE, 0, 36500, "days", "0",
	       "Writing it makes all that is stored now this old, as if kept at 30 C."),
	NUMBER(retention_scale, LIVE, 1, 10000000, "times", "1",
	       "Makes stored data age so many times faster."),
	NUMBER(temperature, LIVE, 0, 100, "C", "30",
	       "Data ages twice as fast for every 10 C more; cold reads show a few more errors."),
#undef GROUP

#define GROUP "Design choices"
	NUMBER(spare_percent, FIXED, 1, 400, "%", "7",
	       "Flash beyond the capacity. A drive gets at least five stripes of it."),
	NUMBER(pages_per_block, FIXED, 4, 16384, NULL, "2112", "Pages of a block."),
	SWITCH(protection, LIVE, "on", "When off, nothing is reclaimed and reads can fail."),
	CHOICE(reclaim_policy, LIVE, policies, "baseline",
	       "The one policy in force: when and how data is reclaimed, and where it is placed."),
	NUMBER(reclaim_threshold, LIVE, 0, READS, "reads", "400000",
	       "Page reads of a block that set off reclaim; 0 is no limit."),
	CHOICE(retry_scheme, LIVE, retry_schemes, "regular",
	       "pr2 pipelines retry steps, ar2 shortens them, pnar2 does both; none is free."),
	CHOICE(isolation, LIVE, isolations, "off",
	       "Share die time among cgroups, and charge internal work to the one that caused it."),
#undef GROUP

#define GROUP "Faults"
	NUMBER(read_faults, LIVE, 0, 1000000, "per million", "0",
	       "Host page reads that end in a medium error. The data is still there."),
	NUMBER(program_faults, LIVE, 0, 1000000, "per million", "0",
	       "Programs of new or moved data that fail, and so retire their block."),
	NUMBER(erase_faults, LIVE, 0, 1000000, "per million", "0",
	       "Erases that fail, and so retire their block."),
	SWITCH(power_fault, FIXED, "off",
	       "Keep what buffered writes replace, so that the power can be cut."),
#undef GROUP

#define GROUP "Fit parameters: geometry"
	SIZE(native_capacity, FIXED, MIB, 16 * TIB, "512110190592", "What capacity=native means."),
	NUMBER(channels, FIXED, 1, 32, NULL, "8", "Buses between the controller and the dies."),
	NUMBER(dies_per_channel, FIXED, 1, 32, NULL, "1", "Dies that share each channel."),
	NUMBER(planes, FIXED, 1, RDSSD_MAX_PLANES, NULL, "4", "Planes of a die."),
	SIZE(page_size, FIXED, 4 * KIB, 32 * KIB, "16K", "The size of a flash page."),
	NUMBER(bits_per_cell, FIXED, 1, RDSSD_MAX_BITS, NULL, "3",
	       "Bits in a cell: 3 is TLC, 4 is QLC."),
	NUMBER(sub_blocks, FIXED, 1, 16, NULL, "4", "Strings that share each wordline layer."),
#undef GROUP

#define GROUP "Fit parameters: timing"
	NUMBER(sense_setup_ns, LIVE, 0, 1000000, "ns", "19000",
	       "The fixed part of a sense's time."),
	NUMBER(sense_ns, LIVE, 100, 1000000, "ns", "9000",
	       "Sense time for each reference voltage: 2, 3 and 2 for the pages of TLC."),
	NUMBER(program_ns, LIVE, 1000, 20000000, "ns", "400000",
	       "The time of a program of native cells. A profile's value follows bits_per_cell."),
	NUMBER(slc_program_ns, LIVE, 0, 20000000, "ns", "0",
	       "The time of a program of SLC; 0 is program_ns over bits_per_cell."),
	NUMBER(erase_ns, LIVE, 1000, 100000000, "ns", "3500000", "The time of an erase."),
	NUMBER(suspend_ns, LIVE, 0, 1000000, "ns", "20000",
	       "The time that suspending a program or erase takes."),
	NUMBER(suspend_step_ns, LIVE, 0, 10000000, "ns", "0",
	       "A program or erase can be suspended only at points this far apart; 0 is anywhere."),
	NUMBER(max_suspends, LIVE, 0, 100, NULL, "4",
	       "How often reads may suspend one program or erase."),
	SWITCH(suspend_writes, LIVE, "on",
	       "Reads suspend the host's programs too, and not only the drive's own work."),
	SWITCH(cache_read, LIVE, "on", "A die senses the next page while it transfers the last."),
	SWITCH(independent_planes, LIVE, "on", "Planes read together even at different pages."),
	NUMBER(sense_planes, LIVE, 1, RDSSD_MAX_PLANES, NULL, "8",
	       "The most planes of a die that sense native cells at once; others wait their turn."),
	NUMBER(channel_mbps, FIXED, 10, 100000, "MB/s", "1600", "The rate of a channel."),
	NUMBER(link_mbps, FIXED, 10, 1000000, "MB/s", "7000", "The host link's rate, each way."),
	NUMBER(firmware_ns, LIVE, 0, 1000000, "ns", "1000",
	       "Controller time for each request, one at a time: the limit on IOPS."),
	NUMBER(decode_ns, LIVE, 0, 1000000, "ns", "5000",
	       "The time of hard decoding, after each transfer."),
#undef GROUP

#define GROUP "Fit parameters: the controller"
	NUMBER(read_firmware_ns, LIVE, 0, 1000000, "ns", "0",
	       "Controller time that a read takes on top of firmware_ns."),
	NUMBER(write_firmware_ns, LIVE, 0, 1000000, "ns", "200",
	       "Controller time that a write takes on top of firmware_ns."),
	NUMBER(flush_firmware_ns, LIVE, 0, 100000000, "ns", "10000",
	       "Controller time that a flush takes on top of firmware_ns."),
	NUMBER(discard_firmware_ns, LIVE, 0, 10000000, "ns", "4000",
	       "Controller time for each MiB of a discard, on top of firmware_ns."),
	NUMBER(write_delay_ns, LIVE, 0, 1000000, "ns", "14000",
	       "Latency of a write, or a read from the read buffer, that holds up no other."),
	NUMBER(queue_depth, FIXED, 4, 4096, "requests", "256", "The depth of each hardware queue."),
	NUMBER(max_commands, FIXED, 1, 1000000, NULL, "512",
	       "Commands that the controller has in service at once, for each isolated tenant."),
	SIZE(command_size, FIXED, 4 * KIB, GIB, "128K",
	     "A larger read or write counts as several commands against max_commands."),
	CHOICE(arbitration, LIVE, arbitrations, "in-order",
	       "Which waiting command the controller takes into service next."),
	NUMBER(write_share, LIVE, 1, 99, "%", "50",
	       "Die time that the host's programs claim against its reads."),
	NUMBER(flush_commit_ns, LIVE, 0, 100000000, "ns", "1100000",
	       "The time to make the map's changes durable, once a flush has its data in flash."),
	NUMBER(fua_commit_ns, LIVE, 0, 100000000, "ns", "3450000",
	       "The time to make the map's changes durable, once a FUA write is in flash."),
	SIZE(read_ahead, LIVE, 0, 4 * MIB, "2M",
	     "How far sequential reads are read ahead; 0 turns the read buffer off."),
	NUMBER(scatter_delay_ns, LIVE, 0, 1000000, "ns", "0",
	       "Latency that a read gains if its data is not in one piece in the flash."),
	NUMBER(scatter_piece_ns, LIVE, 0, 1000000, "ns", "0",
	       "The time for which each piece of such a read holds its channel, to be set up."),
#undef GROUP

#define GROUP "Fit parameters: translation"
	SIZE(write_buffer, FIXED, 4 * KIB, GIB, "32M",
	     "Volatile memory that holds writes until they are programmed."),
	SWITCH(buffer_protected, FIXED, "off",
	       "The write buffer survives a loss of power, so the host sends no flush or FUA."),
	CHOICE(gc_policy, LIVE, gc_policies, "greedy", "How garbage collection picks a stripe."),
	NUMBER(gc_share, LIVE, 1, 99, "%", "50",
	       "Die time that GC and other moves claim while the host wants it too."),
	SIZE(gc_spell, FIXED, 0, GIB, "0",
	     "Room that GC gains in one spell before writes may use it; 0 is no spells."),
	SIZE(gc_lead, LIVE, 0, GIB, "0", "Room that writes have left when a spell of GC begins."),
	NUMBER(gc_unit_ns, LIVE, 0, 1000000, "ns", "0",
	       "Firmware time for each unit that a spell of GC moves: the limit on its speed."),
	NUMBER(wear_gap, LIVE, 0, 100000, "cycles", "100",
	       "How far a stripe's wear may lag before its data is moved; 0 is never."),
	NUMBER(wear_share, LIVE, 0, RDSSD_STALL_SHARE, "%", "0",
	       "Die time that wear levelling claims; 0 follows gc_share."),
	SIZE(map_cache, FIXED, 0, 16 * GIB, "0",
	     "How much of the map a DRAM-less drive has at hand; 0 is all of it."),
	NUMBER(map_rewrite_reads, LIVE, 0, READS, "reads", "0",
	       "Map reads after which the map is rewritten; 0 is never."),
	SCALED(slc_buffer, LIVE, 0, TIB, "0",
	       "How much written data the SLC buffer of an empty drive takes."),
	NUMBER(slc_full_percent, LIVE, 0, 100, "%", "100",
	       "The part of slc_buffer that is left once the drive has filled up."),
	SCALED(slc_keep, LIVE, 0, TIB, "0",
	       "How much data stays in the SLC buffer when the rest is folded."),
	CHOICE(slc_keeps, LIVE, slc_ends, "newest", "Which data stays in the SLC buffer."),
	NUMBER(slc_idle_ms, LIVE, 0, 3600000, "ms", "1000",
	       "The pause in writes after which the SLC buffer is folded."),
	NUMBER(promote_reads, LIVE, 0, READS, "reads", "0",
	       "Once in this many page reads, the data read moves to faster cells; 0 is never."),
	NUMBER(promote_idle_ms, LIVE, 0, 3600000, "ms", "0",
	       "No read-hot data is promoted until the host has not written for this long."),
	SIZE(promote_size, LIVE, 4 * KIB, GIB, "16M",
	     "How much read-hot data each promotion moves."),
	NUMBER(promote_bits, FIXED, 1, RDSSD_MAX_BITS, NULL, "1",
	       "Bits in the cells that promoted data goes to."),
	SCALED(promote_limit, LIVE, MIB, TIB, "4G",
	       "How much data may be promoted before the oldest goes back to native cells."),
	NUMBER(demote_reads, LIVE, 0, READS, "reads", "0",
	       "Reads of a block that send promoted data back; 0 follows reclaim_threshold."),
#undef GROUP

#define GROUP "Fit parameters: errors"
	NUMBER(rated_pe_cycles, FIXED, 1, 100000, "cycles", "3000", "The wear at 100% of life."),
	NUMBER(fresh_errors, LIVE, 0, 1000, "per KiB", "10",
	       "Bit errors of new data in new cells."),
	NUMBER(wear_errors, LIVE, 0, 1000, "per KiB", "10",
	       "Bit errors that every 1,000 cycles add."),
	NUMBER(retention_errors, LIVE, 0, 1000, "per KiB", "80",
	       "Bit errors that a year at 30 C adds."),
	NUMBER(retention_wear_percent, LIVE, 0, 1000, "%", "10",
	       "How much every 1,000 cycles add to retention_errors."),
	NUMBER(disturb_reads, LIVE, 100, READS, "reads", "440000",
	       "The stress that adds ecc_errors to a typical wordline, before it levels off."),
	NUMBER(disturb_ceiling, LIVE, 0, 10000, "per KiB", "0",
	       "Where errors from disturbance level off; 0 is nowhere."),
	NUMBER(disturb_wear_percent, LIVE, 0, 10000, "%", "20",
	       "How much every 1,000 cycles speed disturbance up."),
	NUMBER(adjacent_percent, FIXED, 100, 10000, "%", "840",
	       "Stress on the two adjacent wordlines, against that on the rest."),
	NUMBER(block_variation, FIXED, 0, 90, "%", "10",
	       "How far the errors of blocks differ, either way."),
	NUMBER(wordline_variation, FIXED, 0, 90, "%", "35",
	       "How far the errors of wordlines differ, either way."),
	NUMBER(page_type_percent, FIXED, 0, 200, "%", "0",
	       "How far the errors of page types follow their senses: at 100, in proportion."),
	NUMBER(weak_percent, FIXED, 0, 100, "%", "0", "The part of the flash in weak regions."),
	SIZE(weak_size, FIXED, 4 * KIB, TIB, "64M", "How much data a weak region holds."),
	NUMBER(weak_gain_percent, FIXED, 100, 10000, "%", "200",
	       "Errors from disturbance in a weak region, against those elsewhere."),
#undef GROUP

#define GROUP "Fit parameters: decoding"
	NUMBER(ecc_errors, LIVE, 1, 1000, "per KiB", "72",
	       "Bit errors that hard decoding corrects."),
	NUMBER(retry_step_errors, LIVE, 1, 1000, "per KiB", "16",
	       "Bit errors that one retry step makes up for."),
	NUMBER(max_retry_steps, LIVE, 0, 100, "steps", "5", "The length of the retry table."),
	NUMBER(soft_errors, LIVE, 1, 100000, "per KiB", "168",
	       "Bit errors that soft decoding corrects."),
	NUMBER(soft_senses, LIVE, 0, 32, NULL, "2", "Further senses that soft decoding takes."),
	NUMBER(soft_decode_ns, LIVE, 0, 1000000, "ns", "10000",
	       "Soft decoding time for 4 KiB, on one decoder that all dies share."),
	SWITCH(voltage_reuse, LIVE, "off",
	       "Start a retry from what worked for similar data (PSO)."),
	NUMBER(reset_ns, LIVE, 0, 1000000, "ns", "5000",
	       "The time to cut off a surplus pipelined retry step."),
	NUMBER(set_timing_ns, LIVE, 0, 1000000, "ns", "1000",
	       "The time to change a die's precharge time, for ar2."),
#undef GROUP

#define GROUP "Fit parameters: protection"
	NUMBER(reclaim_stress, LIVE, 0, READS, "reads", "0",
	       "The stress on a wordline that sets off reclaim; 0 is no limit."),
	NUMBER(reclaim_errors, LIVE, 0, 100000, "per KiB", "136",
	       "Bit errors that set off reclaim; 0 waits until they are near soft_errors."),
	CHOICE(reclaim_unit, LIVE, reclaim_units, "block", "What reclaim rewrites."),
	NUMBER(reclaim_share, LIVE, 1, RDSSD_STALL_SHARE, "%", "85",
	       "Die time that reclaim claims: 100 stalls the host, and a little hides it."),
	NUMBER(reclaim_depth, FIXED, 1, 16, NULL, "2",
	       "Operations of a reclaim or patrol in flight for each die."),
	NUMBER(patrol_reads, FIXED, 0, READS, "reads", "0",
	       "Reads of a block between patrol scans of its stripe; 0 is never."),
	NUMBER(patrol_gap_reads, LIVE, 0, READS, "reads", "0",
	       "A patrol scan that falls due within this many page reads of the last is left out."),
	NUMBER(patrol_idle_ms, LIVE, 0, 3600000, "ms", "0",
	       "A patrol scan that falls due within this long of a write is left out."),
	NUMBER(patrol_senses, LIVE, 1, 10000, NULL, "16",
	       "Senses of each wordline in a patrol scan."),
	NUMBER(patrol_final_senses, LIVE, 0, 10000, NULL, "0",
	       "Senses of each wordline that end a patrol scan, with the host stalled."),
	NUMBER(patrol_share, LIVE, 1, RDSSD_STALL_SHARE, "%", "50",
	       "Die time that a patrol scan claims."),
	SCALED(voltage_cache, FIXED, 0, 16 * TIB, "0",
	       "For how much data the voltages that patrol scans learn are kept."),
	NUMBER(wear_urgency, LIVE, 0, 1000, "%", "0",
	       "The part of the host's die time that reclaim and patrols also take at full life."),
	NUMBER(refresh_days, LIVE, 0, 36500, "days", "0",
	       "Rewrite data past this age; 0 is never."),
#undef GROUP

#undef ROW
#undef NUMBER
#undef SIZE
#undef SCALED
#undef SWITCH
#undef CHOICE
