/* SPDX-License-Identifier: GPL-2.0 */
/* The state of the cells, the errors that follow, and what decoding them takes. */
#ifndef _RDSSD_CELLS_H
#define _RDSSD_CELLS_H

#include <rdssd/model.h>

/* Bit errors per KiB, and factors, are both kept in fixed point. */
#define RDSSD_ERROR_SHIFT	8
#define RDSSD_GAIN_SHIFT	12
#define RDSSD_GAIN_ONE		4096U
#define RDSSD_MAX_DRIFT		BIT(22)
#define RDSSD_DAY_SECONDS	86400
#define RDSSD_RETENTION_TICK_NS	(16 * NSEC_PER_MSEC)

struct rdssd_die;
struct rdssd_stripe;

/* Where the reclaim policy steps in. */
struct rdssd_limits {
	u64 reads;
	u64 stress;
	u32 errors;
};

/**
 * struct rdssd_block - the physical block at one place in a stripe
 * @reads: page reads since it was erased
 * @programmed_s: the retention clock when it was opened
 * @id: its identity, which decides its variation and moves with it
 * @erases: by this drive, on top of the pe_cycles and lifetime_used settings
 * @learnt: the drift that a patrol's reference voltages make up for
 * @due: it waits for a rewrite
 * @copying: it is being rewritten
 * @bad: a program of it has failed
 * @precharge_cut: percent that AR2's table takes off a retry sense
 * @epoch: the following, and @precharge_cut, hold while this equals the cells'
 * @gain: its sensitivity
 * @rest_errors: of fresh, undisturbed data at its wear
 * @yearly: errors that a year adds on a typical wordline
 * @retention: those that the age of its oldest data adds
 * @slope: errors that a unit of stress adds there, x 2^32
 * @limits: from the reclaim policy
 */
struct rdssd_block {
	u64 reads;
	u64 programmed_s;
	u32 id, erases;
	u32 learnt;
	bool due, copying, bad;
	u8 precharge_cut;

	u32 epoch;
	u32 gain, rest_errors, retention;
	u64 yearly, slope;
	struct rdssd_limits limits;
};

struct rdssd_cells {
	u32 *wordline_reads;	/* [stripe][1 + wordline][block], with an empty layer each side */
	u32 epoch;
	u32 salt;		/* from the seed */
	u32 adjacent_gain;	/* extra stress from next door */
	u32 wordline_spread, weak_cut, weak_gain;

	/* The retention clock runs in milliseconds spent at 30 C. */
	u64 clock_ms;
	u64 ticked_ns;
	u64 aged_s;		/* what was programmed before then has retention_days added */
};

/* One wordline as a read finds it. */
struct rdssd_reading {
	u64 stress;
	u32 retention;		/* errors that its age adds, were it typical */
	u32 errors;		/* at the default voltages */
	u32 seen_errors;	/* at the voltages that the controller starts from */
};

/* What it takes to get a page decoded. */
struct rdssd_effort {
	u32 steps;
	bool soft, lost;
};

/* cells.c */
void rdssd_cells_init(struct rdssd_model *m);
void rdssd_cells_outdate(struct rdssd_model *m);
void rdssd_block_update(struct rdssd_model *m, const struct rdssd_stripe *stripe,
			struct rdssd_block *block);
void rdssd_block_program(struct rdssd_model *m, struct rdssd_block *block);
void rdssd_block_clear(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot);
u32 rdssd_block_cycles(const struct rdssd_model *m, const struct rdssd_block *block);
u32 rdssd_block_life_percent(const struct rdssd_model *m, const struct rdssd_block *block);
u32 rdssd_block_drift(const struct rdssd_model *m, const struct rdssd_block *block, u64 stress);
u32 rdssd_wordline_gain(const struct rdssd_model *m, const struct rdssd_block *block, u32 wordline);
bool rdssd_wordline_weak(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			 u32 wordline);
void rdssd_wordline_errors(const struct rdssd_model *m, const struct rdssd_block *block,
			   u32 wordline, bool weak, struct rdssd_reading *reading);
void rdssd_wordline_read(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot,
			 u32 wordline, struct rdssd_reading *reading);

/* retention.c */
void rdssd_retention_advance(struct rdssd_model *m, u64 ms);
void rdssd_retention_catch_up(struct rdssd_model *m);
void rdssd_retention_restart(struct rdssd_model *m);
u64 rdssd_retention_wait_ns(const struct rdssd_model *m, u64 seconds);
u64 rdssd_block_age_s(const struct rdssd_model *m, const struct rdssd_block *block);
u32 rdssd_retention_factor(u64 age_s);
u32 rdssd_retention_errors(const struct rdssd_block *block, u64 age_s);
void rdssd_retention_stamp(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 offset);
u64 rdssd_page_age_s(const struct rdssd_model *m, const struct rdssd_stripe *stripe, u32 slot,
		     u32 row);
u32 rdssd_log2(u64 gain);

/* retry.c */
struct rdssd_effort rdssd_decode_effort(const struct rdssd_model *m, u32 errors);
u32 rdssd_precharge_cut(const struct rdssd_model *m, const struct rdssd_block *block);
u32 rdssd_last_step_errors(const struct rdssd_model *m, const struct rdssd_block *block,
			   u32 wordline, u64 stress);
bool rdssd_short_retry_works(const struct rdssd_model *m, const struct rdssd_block *block,
			     u32 wordline, u64 stress);
u32 rdssd_reuse_voltages(const struct rdssd_model *m, struct rdssd_die *die,
			 const struct rdssd_block *block, u32 steps);

#endif
