/* SPDX-License-Identifier: GPL-2.0 */
/* The calls that the drive makes on a policy. Documentation/policies.rst explains them. */
#ifndef _RDSSD_POLICY_OPS_H
#define _RDSSD_POLICY_OPS_H

#include "core/field.h"
#include "ftl/ftl.h"

struct rdssd_move;

enum rdssd_skipping {
	RDSSD_SKIPPING_UNSAID,	/* it needs --exact if it has .read or .timer */
	RDSSD_CAN_SKIP,
	RDSSD_NEEDS_EXACT,
};

/**
 * struct rdssd_policy - where data goes, and when and how it is reclaimed
 * @name: the value of the reclaim_policy setting
 * @skipping: whether it acts the same when the simulator skips ahead
 * @streams: how many write streams of its own it wants, from RDSSD_STREAM_OWN on
 * @state_bytes: the size of its own state, which starts zeroed: see rdssd_policy_state()
 * @stripe_bytes: the size of its state for each stripe, which freeing the stripe zeroes again
 * @block_bytes: the size of its state for each block, which erasing the block zeroes again
 * @facts: the fields of its own state that a saved drive keeps
 * @stripe_facts: the fields of its state for a stripe that a saved drive keeps
 * @block_facts: the fields of its state for a block that a saved drive keeps
 * @limits: change a block's limits from those of the profile. It is called
 *	    again when the block's wear or a setting changes, and after a migration.
 * @reclaim: a read found @wordline of the block in @column past a limit. Return
 *	     true if that is taken care of, false to have the profile's reclaim.
 * @select: whether a migration is to move @page, which holds data. Without it, all are moved.
 * @share: the die time that the reclaim or patrol of @stripe claims, in place of @usual
 * @place_write: the stream for *@units of a host write, from @unit on: RDSSD_STREAM_HOST or one
 *		 of its own. If it lowers *@units, it is asked again about the rest.
 * @place_moved: the stream for @units from @unit on, which @move takes out of the page @from:
 *		 RDSSD_STREAM_MOVED or one of its own; for a migration, also RDSSD_STREAM_HOT
 * @victim: the stripe that GC is to empty, in place of @usual. One that
 *	    rdssd_gc_can_take() refuses is ignored.
 * @moved: a relocation or rewrite has ended
 * @erased: the block in @column is being erased; its counts and state are still there
 * @read: a host read has arrived, which stands for req->stands_for of them
 * @timer: RDSSD_TIMER_POLICY has expired
 *
 * Every call is optional. Whatever a policy does, a block whose errors near the
 * limit of decoding is rewritten at once.
 */
struct rdssd_policy {
	const char *name;
	enum rdssd_skipping skipping;
	u32 streams;
	size_t state_bytes, stripe_bytes, block_bytes;
	const struct rdssd_field *facts, *stripe_facts, *block_facts;

	void (*limits)(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
		       const struct rdssd_block *block, struct rdssd_limits *limits);
	bool (*reclaim)(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 column,
			u32 wordline, const struct rdssd_reading *reading);
	bool (*select)(struct rdssd_model *m, const struct rdssd_page *page);
	u32 (*share)(const struct rdssd_model *m, const struct rdssd_stripe *stripe, u32 usual);
	u32 (*place_write)(struct rdssd_model *m, const struct rdssd_request *req, u32 unit,
			   u32 *units);
	u32 (*place_moved)(struct rdssd_model *m, const struct rdssd_move *move,
			   const struct rdssd_page *from, u32 unit, u32 units);
	struct rdssd_stripe *(*victim)(struct rdssd_model *m, struct rdssd_stripe *usual);
	void (*moved)(struct rdssd_model *m, const struct rdssd_move_event *event);
	void (*erased)(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 column);
	void (*read)(struct rdssd_model *m, const struct rdssd_request *req);
	void (*timer)(struct rdssd_model *m);
};

#endif
