/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The flash translation layer.
 *
 * Space is handed out by the stripe: one block from every plane. A physical
 * address counts 4 KiB units through a page, the planes of a die, the dies,
 * the rows of a stripe, and then the stripes. It names a place in a stripe
 * rather than a physical block, so a block can be swapped for a copy of itself
 * without a change to the map.
 */
#ifndef _RDSSD_FTL_H
#define _RDSSD_FTL_H

#include "cells.h"
#include "flash.h"
#include "table.h"

/* Free stripes that only GC and reclaim may take: one for each. */
#define RDSSD_RESERVED_STRIPES	2
/* Those, the open stripes of the two internal streams, and one stripe of garbage. */
#define RDSSD_MIN_SPARE_STRIPES	(RDSSD_RESERVED_STRIPES + 3)
#define RDSSD_VALID_BUCKETS	64

enum rdssd_stripe_state {
	RDSSD_STRIPE_FREE,
	RDSSD_STRIPE_OPEN,
	RDSSD_STRIPE_FULL,
	RDSSD_STRIPE_RETIRED,	/* its blocks stand in for bad ones */
};

/* What a stripe's cells are used for. All but the first hold fewer bits. */
enum rdssd_stripe_use {
	RDSSD_USE_NATIVE,
	RDSSD_USE_SLC,
	RDSSD_USE_HOT,
	RDSSD_USE_PINNED,
	RDSSD_NR_USES
};

#define RDSSD_MAX_COHORTS	16

/* The pages of a stripe from @first_page on were programmed at about one time. */
struct rdssd_cohort {
	u64 programmed_s;
	u32 first_page;
};

/**
 * struct rdssd_stripe - a unit of allocation and of garbage collection
 * @link: in the free list, or when full in the bucket for its valid count
 * @by_use: among the stripes of its use, oldest first
 * @rewrite_link: queued for a rewrite
 * @patrol_link: queued for a patrol
 * @blocks: one for each plane of each die
 * @wordline_reads: its part of the cells' counters, at wordline 0
 * @index: among the stripes
 * @size: units that it can hold at its @bits
 * @written: units placed so far
 * @durable: how many of them have left the write buffer
 * @appended: how many held data, rather than padding
 * @valid: how many are still mapped
 * @skipped: how many were left out as their die has failed; they are not garbage
 * @bucket_floor: the lowest @valid of its bucket
 * @wear: erases of its most worn block
 * @opened: the FTL's count of units written when it was opened
 * @patrol_at: a block's read count that sets off the next patrol
 * @state: an &enum rdssd_stripe_state
 * @use: an &enum rdssd_stripe_use
 * @bits: per cell
 * @cause: an &enum rdssd_cause, for the queued rewrite
 * @tenant: who read it last before work on it fell due, and pays for that
 * @sequential: above zero if most recent reads of it were; see policy_adaptive.c
 * @busy: a collection, rewrite or patrol has it
 * @urgent: its errors are near the limit of decoding
 * @demote: its read-hot data is to go back to native cells
 * @learnt: it has a place in the cache of reference voltages
 * @nr_cohorts: more than one if it stayed open while its data aged
 * @cohorts: oldest first
 */
struct rdssd_stripe {
	struct list_head link, by_use, rewrite_link, patrol_link;
	struct rdssd_block *blocks;
	u32 *wordline_reads;
	u32 index;
	u32 size, written, durable, appended, valid, skipped, bucket_floor;
	u32 wear;
	u64 opened, patrol_at;
	u8 state, use, bits, cause, tenant;
	s8 sequential;
	bool busy, urgent, demote, learnt;
	u8 nr_cohorts;
	struct rdssd_cohort cohorts[RDSSD_MAX_COHORTS];
};

/* Units are placed in order, and programmed a die's worth at a time. */
struct rdssd_stream {
	struct rdssd_stripe *stripe;	/* open, or NULL */
	struct rdssd_op_pool pool;
	struct list_head programs;	/* in flight, oldest first */
	u32 issued;			/* units of the open stripe sent to flash */
	u64 placed, retired;		/* units ever; the difference is in the buffer */
	u8 use;				/* of its stripes */
	u8 lane, tenant, share;		/* of its programs */
};

struct rdssd_ftl {
	struct rdssd_table l2p;
	struct rdssd_table p2l;		/* an entry counts only if l2p agrees */
	struct rdssd_table_pool tables;
	struct rdssd_stripe *stripes;
	struct rdssd_block *blocks;

	struct list_head free;
	u32 spare;			/* free stripes, and the one on loan to a rewrite */
	struct list_head buckets[RDSSD_VALID_BUCKETS + 1];
	struct list_head by_use[RDSSD_NR_USES];
	u32 in_use[RDSSD_NR_USES];
	u64 units_written;

	struct rdssd_stream host, moved, hot, pinned;
};

/* Which chunks of the map a DRAM-less drive has at hand. */
struct rdssd_map_cache {
	u8 *cached;
	u32 *ring;			/* in the order of their loading */
	u32 size, used, next;
	u64 reads;			/* since the map was last rewritten */
};

/* The mover may empty it. */
static inline bool rdssd_stripe_movable(const struct rdssd_stripe *stripe)
{
	return stripe->state == RDSSD_STRIPE_FULL && !stripe->busy &&
	       stripe->durable == stripe->written;
}

/* stripe.c */
void rdssd_stripes_init(struct rdssd_model *m);
u32 rdssd_use_units(const struct rdssd_model *m, enum rdssd_stripe_use use);
int rdssd_surplus_stripes(const struct rdssd_model *m, u32 failed_dies);
struct rdssd_stripe *rdssd_stripe_borrow(struct rdssd_model *m, bool most_worn);
void rdssd_stripe_return(struct rdssd_model *m, struct rdssd_stripe *stripe);
struct rdssd_stripe *rdssd_stripe_open(struct rdssd_model *m, enum rdssd_stripe_use use);
void rdssd_stripe_close(struct rdssd_model *m, struct rdssd_stripe *stripe);
void rdssd_stripe_invalidate(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 units);
void rdssd_stripe_erase_block(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot);
void rdssd_stripe_swap_block(struct rdssd_model *m, struct rdssd_stripe *stripe,
			     struct rdssd_stripe *spare, u32 slot);
void rdssd_stripe_recount_wear(const struct rdssd_model *m, struct rdssd_stripe *stripe);
void rdssd_stripe_recycle(struct rdssd_model *m, struct rdssd_stripe *stripe);

/* map.c */
void rdssd_map_set(struct rdssd_model *m, u32 unit, u32 address, u32 count);
u32 rdssd_map_append(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 unit, u32 count);
u32 rdssd_map_owner(const struct rdssd_model *m, u32 address, u32 *count);
u32 rdssd_map_valid_planes(const struct rdssd_model *m, u32 address, u32 count, u32 *units);

/* prefill.c */
int rdssd_prefill(struct rdssd_model *m);

/* stream.c */
void rdssd_stream_init(struct rdssd_stream *stream, enum rdssd_lane lane,
		       enum rdssd_stripe_use use);
void rdssd_stream_open(struct rdssd_model *m, struct rdssd_stream *stream,
		       enum rdssd_stripe_use use);
u32 rdssd_stream_write(struct rdssd_model *m, struct rdssd_stream *stream, u32 unit, u32 count,
		       enum rdssd_counter counter);
bool rdssd_stream_flush(struct rdssd_model *m, struct rdssd_stream *stream);
bool rdssd_stream_close(struct rdssd_model *m, struct rdssd_stream *stream);

/* map_cache.c */
bool rdssd_map_cache_miss(struct rdssd_model *m, u32 chunk);

#endif
