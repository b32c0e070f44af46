// SPDX-License-Identifier: GPL-2.0
/*
 * Rewriting blocks, for read reclaim, refresh and wear levelling. Each page
 * with valid data is read and programmed at the same row of a fresh block on
 * the same plane. The two blocks then change places, and the old one is erased.
 * Addresses stay as they are, so sequential data stays spread over all planes.
 */
#include "state.h"

/* A block with this many sixteenths of the reads of a due one goes with it. */
#define COMPANION_SIXTEENTHS	15

void rdssd_rewrite_block(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot,
			 enum rdssd_cause cause)
{
	if (stripe->blocks[slot].copying)
		return;
	stripe->blocks[slot].due = true;
	if (list_empty(&stripe->rewrite_link)) {
		stripe->cause = cause;
		list_add_tail(&stripe->rewrite_link, &m->sweeper.rewrites);
		rdssd_chores_due(m);
	} else if (cause == RDSSD_CAUSE_RECLAIM) {
		stripe->cause = cause;
	}
}

void rdssd_rewrite_stripe(struct rdssd_model *m, struct rdssd_stripe *stripe,
			  enum rdssd_cause cause)
{
	u32 slot;

	for (slot = 0; slot < m->geo.stripe_blocks; slot++)
		rdssd_rewrite_block(m, stripe, slot, cause);
}

/* If @stripe is queued, it goes next; but nothing gets ahead of the urgent except the urgent. */
void rdssd_rewrite_hasten(struct rdssd_model *m, struct rdssd_stripe *stripe)
{
	struct list_head *queue = &m->sweeper.rewrites;

	if (!list_empty(&stripe->rewrite_link) &&
	    (stripe->urgent || !list_first_entry(queue, struct rdssd_stripe, rewrite_link)->urgent))
		list_move(&stripe->rewrite_link, queue);
}

static u32 copying_planes(const struct rdssd_model *m, u32 die)
{
	const struct rdssd_block *blocks = &m->sweeper.stripe->blocks[die * m->geo.planes];
	u32 plane, planes = 0;

	for (plane = 0; plane < m->geo.planes; plane++)
		planes |= blocks[plane].copying << plane;
	return planes;
}

static int next_erase(struct rdssd_model *m, u32 cursor, struct rdssd_flash_op *op)
{
	if (cursor == m->geo.dies)
		return -ENOENT;
	op->kind = RDSSD_FLASH_ERASE;
	return copying_planes(m, op->die) != 0;
}

static bool finish_erase(struct rdssd_model *m)
{
	struct rdssd_sweeper *sweeper = &m->sweeper;
	u32 slot;

	for (slot = 0; slot < m->geo.stripe_blocks; slot++) {
		if (sweeper->stripe->blocks[slot].copying)
			rdssd_stripe_erase_block(m, sweeper->spare, slot);
		sweeper->stripe->blocks[slot].copying = false;
	}
	rdssd_stripe_return(m, sweeper->spare);
	if (sweeper->report.cause != RDSSD_CAUSE_WEAR)
		rdssd_wear_level(m, sweeper->spare);
	sweeper->spare = NULL;

	if (sweeper->report.cause == RDSSD_CAUSE_RECLAIM)
		rdssd_count(m, RDSSD_RECLAIMED_BLOCKS, sweeper->report.blocks);
	sweeper->report.duration_ns = m->now_ns - sweeper->started_ns;
	if (m->observer.move)
		m->observer.move(m->observer.context, &sweeper->report);
	return false;
}

static const struct rdssd_sweep_ops erase_ops = { .next = next_erase, .finish = finish_erase };

/* An open stripe is copied as far as it has been written by the time the copy gets there. */
static int next_copy(struct rdssd_model *m, u32 cursor, struct rdssd_flash_op *op)
{
	const struct rdssd_stripe *stripe = op->stripe;
	u32 offset = cursor * m->geo.die_units;
	u32 valid;

	if (offset >= stripe->durable)
		return -ENOENT;
	op->planes = copying_planes(m, op->die);
	if (op->planes)
		op->planes &= rdssd_map_valid_planes(m, rdssd_address(m, stripe, offset),
						     min(m->geo.die_units,
							 stripe->durable - offset),
						     &valid);
	op->kind = RDSSD_FLASH_READ;
	op->units = hweight8(op->planes) * m->geo.page_units;
	return op->planes != 0;
}

static bool follow_copy(struct rdssd_model *m, struct rdssd_flash_op *op)
{
	struct rdssd_move_event *report = &m->sweeper.report;

	if (op->kind != RDSSD_FLASH_READ)
		return false;
	op->kind = RDSSD_FLASH_PROGRAM;
	rdssd_count_write(m, rdssd_cause_counter(report->cause), op->units);
	report->moved_bytes += op->units << RDSSD_UNIT_SHIFT;
	return true;
}

static bool finish_copy(struct rdssd_model *m)
{
	struct rdssd_sweeper *sweeper = &m->sweeper;
	struct rdssd_stripe *stripe = sweeper->stripe;
	u32 slot;

	for (slot = 0; slot < m->geo.stripe_blocks; slot++)
		if (stripe->blocks[slot].copying)
			rdssd_stripe_swap_block(m, stripe, sweeper->spare, slot);
	rdssd_stripe_recount_wear(m, stripe);
	rdssd_stripe_recount_wear(m, sweeper->spare);
	if (list_empty(&stripe->rewrite_link))
		stripe->urgent = false;
	rdssd_patrol_reset(m, stripe);
	sweeper->ops = &erase_ops;
	return true;
}

static const struct rdssd_sweep_ops copy_ops = {
	.next = next_copy,
	.follow = follow_copy,
	.finish = finish_copy,
};

static void choose_blocks(struct rdssd_model *m, struct rdssd_stripe *stripe,
			  struct rdssd_move_event *report)
{
	u32 slot;

	for (slot = 0; slot < m->geo.stripe_blocks; slot++)
		if (stripe->blocks[slot].due)
			report->reads = max(report->reads, stripe->blocks[slot].reads);

	for (slot = 0; slot < m->geo.stripe_blocks; slot++) {
		struct rdssd_block *block = &stripe->blocks[slot];

		block->copying = block->due ||
				 block->reads * 16 > report->reads * COMPANION_SIXTEENTHS;
		block->due = false;
		report->blocks += block->copying;
	}
}

/* A stripe that the mover is emptying needs no rewrite: it leaves the queue when it is freed. */
static struct rdssd_stripe *next_to_rewrite(struct rdssd_model *m)
{
	struct rdssd_stripe *stripe;

	list_for_each_entry(stripe, &m->sweeper.rewrites, rewrite_link)
		if (!stripe->busy)
			return stripe;
	return NULL;
}

bool rdssd_rewrite_begin(struct rdssd_model *m)
{
	struct rdssd_stripe *stripe = next_to_rewrite(m);
	struct rdssd_sweeper *sweeper = &m->sweeper;
	u32 share = m->cfg.gc_share;

	if (!stripe)
		return false;
	list_del_init(&stripe->rewrite_link);
	sweeper->spare = rdssd_stripe_borrow(m, stripe->cause == RDSSD_CAUSE_WEAR);
	sweeper->report = (struct rdssd_move_event){ .cause = stripe->cause,
						     .stripe = stripe->index };
	choose_blocks(m, stripe, &sweeper->report);
	if (stripe->cause == RDSSD_CAUSE_RECLAIM)
		share = rdssd_sweep_share(m, stripe, m->cfg.reclaim_share);
	rdssd_sweep_begin(m, &copy_ops, stripe, share);
	return true;
}
