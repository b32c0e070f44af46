/* SPDX-License-Identifier: GPL-2.0 */
/* The state of the cells, and what a read finds in them. */
#ifndef _RDSSD_CELLS_H
#define _RDSSD_CELLS_H

#include "config/config.h"

/* Bit errors per KiB, and factors, are both kept in fixed point. */
#define RDSSD_ERROR_SHIFT	8
#define RDSSD_GAIN_SHIFT	12
#define RDSSD_GAIN_ONE		4096U
/* The cap on the errors that stress or age adds: 16,384 per KiB, twice as many as it has bits. */
#define RDSSD_MAX_DRIFT		BIT(22)
/* Far past the point where any flash is unreadable, and too few for stress to overflow. */
#define RDSSD_MAX_BLOCK_READS	BIT_ULL(56)
#define RDSSD_DAY_SECONDS	86400
#define RDSSD_RETENTION_TICK_NS	(16 * NSEC_PER_MSEC)
#define RDSSD_MAX_COHORTS	16

/* A host read that finds one of these reached is reported. */
struct rdssd_limits {
	u64 reads;
	u64 stress;
	u32 errors;
};

/**
 * struct rdssd_block - the physical block in one column of a superblock
 * @reads: page reads since it was erased
 * @programmed_s: the retention clock when its first page was programmed
 * @id: its identity, which decides its variation and moves with it
 * @erases: by this drive, on top of the pe_cycles and lifetime_used settings
 * @learnt: the drift that a patrol's reference voltages make up for
 * @bad: a program of it has failed
 * @bits: bits per cell, as in its superblock
 * @precharge_cut: percent that AR2's table takes off a retry sense
 * @epoch: the members below, @bits and @precharge_cut are valid while this equals the cells' epoch
 * @gain: its sensitivity to stress and age, where RDSSD_GAIN_ONE is typical
 * @ceiling: where the errors of stress level off, or 0
 * @rest_errors: the errors of fresh, undisturbed data at its wear
 * @retention: errors that the age of its oldest data adds on a typical wordline
 * @first_unit: the flash address of the superblock that it was part of when the drive was new
 * @yearly: the errors that a year's age adds
 * @slope: the errors that a unit of stress adds, x 2^32
 * @limits: the reads, stress and errors at which a read is reported; set by the listener
 */
struct rdssd_block {
	u64 reads;
	u64 programmed_s;
	u32 id, erases;
	u32 learnt;
	bool bad;
	u8 bits, precharge_cut;

	u32 epoch;
	u32 gain, ceiling, rest_errors, retention, first_unit;
	u64 yearly, slope;
	struct rdssd_limits limits;
};

/* The pages of a superblock from @first_page on were programmed at about one time. */
struct rdssd_cohort {
	u64 programmed_s;
	u32 first_page;
};

/**
 * struct rdssd_superblock - one block from every plane, programmed row by row
 * @blocks: by column, which is die x planes + plane
 * @wordline_reads: [wordline][column], with an empty wordline on either side. They are
 *		    shifted right by rdssd_counter_shift().
 * @report_reads: a host read of a block that has had this many is reported too
 * @index: among the superblocks
 * @written: units that have a place in it; the rows beyond them are erased
 * @bits: per cell
 * @reader: the tenant that read it last, while it had no @claims
 * @claims: a bit for each piece of work on it that is queued or running
 * @nr_cohorts: more than one if it stayed open while its data aged
 * @cohorts: oldest first
 */
struct rdssd_superblock {
	struct rdssd_block *blocks;
	u32 *wordline_reads;
	u64 report_reads;
	u32 index, written;
	u8 bits, reader, claims, nr_cohorts;
	struct rdssd_cohort cohorts[RDSSD_MAX_COHORTS];
};

struct rdssd_cells {
	struct rdssd_block *blocks;
	u32 *wordline_reads;
	u32 epoch;
	u32 salt;
	u32 adjacent_gain;	/* the extra stress from a read of an adjacent wordline */
	u32 wordline_spread, weak_cut, weak_gain;
	u16 type_gain[RDSSD_MAX_BITS + 1][RDSSD_MAX_BITS];	/* by bits per cell and page type */
	u8 frailest_type[RDSSD_MAX_BITS + 1];
	u64 host_reads;		/* all page reads of the host's, times disturb_scale */

	/* The retention clock runs in milliseconds spent at 30 C. */
	u64 clock_ms;
	u64 ticked_ns;
	u64 aged_s;		/* what was programmed before then has retention_days added */
};

/* One page as a read finds it. */
struct rdssd_reading {
	u64 stress;
	u32 retention;		/* errors that its age adds, were its wordline typical */
	u32 errors;		/* at the default voltages */
	u32 seen_errors;	/* at the voltages that the controller starts from */
	u8 type;		/* of the page: its row modulo the bits per cell */
	bool probed;		/* it is the frailest page of a wordline beside the one read */
};

/* What it takes to get a page decoded. */
struct rdssd_effort {
	u32 steps;
	bool soft;
	bool beyond;		/* even soft decoding fails */
};

static inline bool rdssd_past_limits(const struct rdssd_limits *limits, u64 reads,
				     const struct rdssd_reading *reading)
{
	return reads >= limits->reads || reading->stress >= limits->stress ||
	       reading->errors >= limits->errors;
}

#endif
