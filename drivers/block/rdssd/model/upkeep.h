/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The drive's own work, done by two workers that can run side by side.
 *
 * The mover (mover.c) gives valid units new addresses: for garbage collection,
 * for folding the SLC buffer, and for moving read-hot data.
 *
 * The sweeper (sweep.c) goes through a stripe row by row and changes no
 * address: it rewrites blocks into fresh ones, or patrols them.
 */
#ifndef _RDSSD_UPKEEP_H
#define _RDSSD_UPKEEP_H

#include "ftl.h"
#include "policy.h"

/* How many places a worker looks at before it lets other events in. */
#define RDSSD_SLICE		32

/**
 * struct rdssd_move - what the mover is asked to do
 * @cause: why
 * @stripe: to empty and erase; NULL to move the range @next..@end only
 * @logical: that range is of the host's units, not of addresses
 * @one_block: only the page at @next of each row is moved
 * @next: where it has got to
 * @end: where it stops
 * @stream: where the data goes
 * @share: percent of die time
 * @tenant: who pays for it
 */
struct rdssd_move {
	enum rdssd_cause cause;
	struct rdssd_stripe *stripe;
	bool logical, one_block;
	u32 next, end;
	struct rdssd_stream *stream;
	u32 share, tenant;
};

struct rdssd_mover {
	struct rdssd_move move;
	struct rdssd_move wanted;	/* a range to move next, if it has a stream */
	bool active, erasing;
	struct rdssd_op_pool pool;
	struct list_head reading;	/* reads whose units have no new place yet */
	u64 started_ns, moved_units;

	u32 gc_credit;			/* units that the host may write: see gc.c */
	u32 wear_cursor;
	u64 last_write_ns;
	u64 cold_reads;			/* since the last promotion */
};

/* A range that the host wants in SLC, and the part of it that may not be there. */
struct rdssd_pin {
	u32 first, end;
	u32 stray_first, stray_end;
};

struct rdssd_pins {
	struct rdssd_pin pin[RDSSD_MAX_PINS];
	u32 count;
	u32 stripes;	/* of the spare that they may come to take */
	u64 unpinned;	/* the FTL's count of units written at the last unpinning */
};

/**
 * struct rdssd_sweep_ops - one kind of sweep
 * @next: fill in @op for step @cursor, and return 1; or return 0 if that step
 *	  has nothing to do, or -ENOENT past the last
 * @follow: turn a finished @op into the one that follows it, or return false
 * @finish: all steps are done; return true to go round again from step 0
 */
struct rdssd_sweep_ops {
	int (*next)(struct rdssd_model *m, u32 cursor, struct rdssd_flash_op *op);
	bool (*follow)(struct rdssd_model *m, struct rdssd_flash_op *op);
	bool (*finish)(struct rdssd_model *m);
};

struct rdssd_sweeper {
	const struct rdssd_sweep_ops *ops;	/* NULL when idle */
	struct rdssd_stripe *stripe;
	struct rdssd_op_pool pool;
	u32 cursor, share;
	u32 usual_share;			/* before the policy has its say */
	u64 started_ns;

	/* rewrite.c */
	struct list_head rewrites;
	struct rdssd_stripe *spare;
	struct rdssd_move_event report;

	/* patrol.c */
	struct list_head patrols;
	u64 patrol_gap;		/* page reads still to come before another scan */
	u32 scan_senses;	/* in each operation */
	u32 learnt_stripes;

	/* refresh.c */
	u32 refresh_cursor;
	u64 oldest_s;
};

/* mover.c */
void rdssd_mover_run(struct rdssd_model *m);
bool rdssd_mover_request(struct rdssd_model *m, const struct rdssd_move *move);
void rdssd_move_stripe(struct rdssd_model *m, struct rdssd_move *move,
		       struct rdssd_stripe *stripe, enum rdssd_cause cause);

/* gc.c */
bool rdssd_gc_plan(struct rdssd_model *m, struct rdssd_move *move);
u32 rdssd_gc_allowance(const struct rdssd_model *m);
void rdssd_wear_level(struct rdssd_model *m, const struct rdssd_stripe *erased);

/* slc.c */
enum rdssd_stripe_use rdssd_slc_host_use(const struct rdssd_model *m);
bool rdssd_slc_plan(struct rdssd_model *m, struct rdssd_move *move);

/* promote.c */
void rdssd_promote_count(struct rdssd_model *m, const struct rdssd_request *req, u64 reads);
bool rdssd_promote_plan(struct rdssd_model *m, struct rdssd_move *move);

/* pin.c */
void rdssd_pins_touch(struct rdssd_model *m, u32 unit, u32 units);
bool rdssd_pins_plan(struct rdssd_model *m, struct rdssd_move *move);

/* sweep.c */
void rdssd_sweeper_run(struct rdssd_model *m);
void rdssd_sweep_begin(struct rdssd_model *m, const struct rdssd_sweep_ops *ops,
		       struct rdssd_stripe *stripe, u32 share);
u32 rdssd_sweep_share(const struct rdssd_model *m, const struct rdssd_stripe *stripe, u32 share);

/* rewrite.c */
void rdssd_rewrite_block(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot,
			 enum rdssd_cause cause);
void rdssd_rewrite_stripe(struct rdssd_model *m, struct rdssd_stripe *stripe,
			  enum rdssd_cause cause);
void rdssd_rewrite_hasten(struct rdssd_model *m, struct rdssd_stripe *stripe);
bool rdssd_rewrite_begin(struct rdssd_model *m);

/* patrol.c */
extern const struct rdssd_sweep_ops rdssd_patrol_ops;
void rdssd_patrol_due(struct rdssd_model *m, struct rdssd_stripe *stripe, u64 reads);
u32 rdssd_patrol_steps(const struct rdssd_model *m);
bool rdssd_patrol_begin(struct rdssd_model *m);
void rdssd_patrol_reset(struct rdssd_model *m, struct rdssd_stripe *stripe);

/* map_cache.c */
bool rdssd_map_rewrite_begin(struct rdssd_model *m);

/* refresh.c */
void rdssd_refresh_restart(struct rdssd_model *m);
void rdssd_refresh_scan(struct rdssd_model *m);

/* reclaim.c */
void rdssd_reclaim_limits(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			  struct rdssd_block *block);
void rdssd_reclaim_judge(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot,
			 u32 wordline, const struct rdssd_reading *reading);
void rdssd_reclaim_probe(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot,
			 u32 wordline);

static inline void rdssd_patrol_count(struct rdssd_sweeper *sweeper, u64 reads)
{
	sweeper->patrol_gap -= min(sweeper->patrol_gap, reads);
}

static inline bool rdssd_past_limits(const struct rdssd_limits *limits, u64 reads,
				     const struct rdssd_reading *reading)
{
	return reads >= limits->reads || reading->stress >= limits->stress ||
	       reading->errors >= limits->errors;
}

#endif
