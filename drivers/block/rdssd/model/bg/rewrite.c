// SPDX-License-Identifier: GPL-2.0
/*
 * Rewriting blocks, for read reclaim, refresh and wear levelling. Each page
 * with valid data is read and programmed at the same row of a fresh block on
 * the same plane. The two blocks then change places, and the old one is erased.
 * Addresses stay as they are, so sequential data stays spread over all planes.
 */
#include "bg/bg.h"

/* A block with this many sixteenths of the reads of a due one goes with it. */
#define COMPANION_SIXTEENTHS	15
/* Stripes whose wear is looked at for each that is erased. */
#define WEAR_SCAN		4

void rdssd_rewrite_block(struct rdssd_bg *bg, struct rdssd_stripe *stripe, u32 column,
			 enum rdssd_cause cause)
{
	struct rdssd_stripe_work *work = rdssd_work(bg, stripe);

	rdssd_assert(stripe->state == RDSSD_STRIPE_OPEN || stripe->state == RDSSD_STRIPE_FULL);
	if (work->blocks[column] == RDSSD_BLOCK_COPYING)
		return;
	work->blocks[column] = RDSSD_BLOCK_DUE;
	if (!(stripe->sb.claims & RDSSD_CLAIM_REWRITE)) {
		stripe->sb.claims |= RDSSD_CLAIM_REWRITE;
		work->cause = cause;
		list_add_tail(&work->rewrite_link, &bg->rewrite.queue);
		rdssd_wake(bg->core);
	} else if (cause == RDSSD_CAUSE_RECLAIM) {
		work->cause = cause;
	}
}

void rdssd_rewrite_stripe(struct rdssd_bg *bg, struct rdssd_stripe *stripe, enum rdssd_cause cause)
{
	u32 column;

	for (column = 0; column < bg->geo.stripe_blocks; column++)
		rdssd_rewrite_block(bg, stripe, column, cause);
}

/* Move @stripe to the head of the queue of rewrites, but ahead of an urgent one only if urgent. */
void rdssd_rewrite_hasten(struct rdssd_bg *bg, struct rdssd_stripe *stripe)
{
	struct rdssd_stripe_work *work = rdssd_work(bg, stripe);
	struct list_head *queue = &bg->rewrite.queue;

	if (stripe->sb.claims & RDSSD_CLAIM_REWRITE &&
	    (work->urgent || !list_first_entry(queue, typeof(*work), rewrite_link)->urgent))
		list_move(&work->rewrite_link, queue);
}

/*
 * Data that is never overwritten keeps its blocks young. Once they are wear_gap
 * behind a stripe that was just erased, the data is rewritten into worn blocks.
 */
void rdssd_wear_level(struct rdssd_bg *bg, const struct rdssd_stripe *erased)
{
	u32 i;

	for (i = 0; bg->cfg->wear_gap && i < WEAR_SCAN; i++) {
		struct rdssd_stripe *stripe = &bg->ftl->stripes[bg->rewrite.wear_cursor];

		bg->rewrite.wear_cursor = (bg->rewrite.wear_cursor + 1) % bg->geo.stripes;
		if (stripe->state == RDSSD_STRIPE_FULL && !rdssd_stripe_busy(stripe) &&
		    stripe->wear + bg->cfg->wear_gap <= erased->wear) {
			rdssd_rewrite_stripe(bg, stripe, RDSSD_CAUSE_WEAR);
			return;
		}
	}
}

static bool is_copying(const struct rdssd_bg *bg, u32 column)
{
	return rdssd_work(bg, bg->scrub.stripe)->blocks[column] == RDSSD_BLOCK_COPYING;
}

static u32 copying_planes(const struct rdssd_bg *bg, u32 die)
{
	u32 plane, planes = 0;

	for (plane = 0; plane < bg->geo.planes; plane++)
		planes |= is_copying(bg, die * bg->geo.planes + plane) << plane;
	return planes;
}

static int next_erase(struct rdssd_bg *bg, u32 cursor, struct rdssd_flash_op *op)
{
	if (cursor == bg->geo.dies)
		return -ENOENT;
	op->kind = RDSSD_FLASH_ERASE;
	return copying_planes(bg, op->die) != 0;
}

static bool finish_erase(struct rdssd_bg *bg)
{
	struct rdssd_move_event *report = &bg->rewrite.report;
	u32 column;

	for (column = 0; column < bg->geo.stripe_blocks; column++) {
		if (!is_copying(bg, column))
			continue;
		rdssd_stripe_erase_block(bg->ftl, bg->rewrite.copy, column);
		rdssd_work(bg, bg->scrub.stripe)->blocks[column] = RDSSD_BLOCK_IDLE;
	}
	rdssd_stripe_return(bg->ftl, bg->rewrite.copy);
	if (report->cause != RDSSD_CAUSE_WEAR)
		rdssd_wear_level(bg, bg->rewrite.copy);
	bg->rewrite.copy = NULL;

	if (report->cause == RDSSD_CAUSE_RECLAIM)
		rdssd_count(bg->core, RDSSD_RECLAIMED_BLOCKS, report->blocks);
	report->duration_ns = bg->core->now_ns - bg->scrub.started_ns;
	rdssd_move_ended(bg, report);
	return false;
}

const struct rdssd_scrub_ops rdssd_erase_ops = { .next = next_erase, .finish = finish_erase };

/* Lose what cannot be read of @count addresses on @planes. False if that waits for a table. */
static bool lose_unreadable(struct rdssd_ftl *ftl, u32 address, u32 count, u32 planes)
{
	u32 end = address + count;

	for (; address < end; address += count) {
		u32 unit;

		count = min(end - address, ftl->geo.page_units - address % ftl->geo.page_units);
		unit = rdssd_map_owner(ftl, address, &count);
		if (unit == RDSSD_UNMAPPED ||
		    !(planes & rdssd_plane_mask(ftl, address % ftl->geo.die_units, 1)) ||
		    !rdssd_unreadable(ftl, address, &count))
			continue;
		count = rdssd_lose_units(ftl, unit, count);
		if (!count)
			return false;
	}
	return true;
}

/* An open stripe is copied as far as it has been written by the time the copy gets there. */
static int next_copy(struct rdssd_bg *bg, u32 cursor, struct rdssd_flash_op *op)
{
	const struct rdssd_stripe *stripe = bg->scrub.stripe;
	u32 offset = cursor * bg->geo.die_units;
	u32 address, count, valid;

	if (offset >= stripe->durable)
		return -ENOENT;
	address = rdssd_address(bg->ftl, stripe, offset);
	count = min(bg->geo.die_units, stripe->durable - offset);
	op->planes = copying_planes(bg, op->die);
	if (op->planes)
		op->planes &= rdssd_map_valid_planes(bg->ftl, address, count, &valid);
	if (!bg->cfg->protection && !lose_unreadable(bg->ftl, address, count, op->planes))
		return -EAGAIN;
	op->kind = RDSSD_FLASH_READ;
	op->units = hweight8(op->planes) * bg->geo.page_units;
	return op->planes != 0;
}

static bool follow_copy(struct rdssd_bg *bg, struct rdssd_flash_op *op)
{
	struct rdssd_move_event *report = &bg->rewrite.report;

	if (op->kind != RDSSD_FLASH_READ)
		return false;
	op->kind = RDSSD_FLASH_PROGRAM;
	rdssd_count_write(bg->core, rdssd_cause_counter(report->cause), op->units);
	report->moved_bytes += op->units << RDSSD_UNIT_SHIFT;
	return true;
}

static bool finish_copy(struct rdssd_bg *bg)
{
	struct rdssd_stripe *stripe = bg->scrub.stripe;
	u32 column;

	for (column = 0; column < bg->geo.stripe_blocks; column++) {
		if (!is_copying(bg, column))
			continue;
		rdssd_own_erase_block(bg, stripe, column);
		rdssd_stripe_swap_block(bg->ftl, stripe, bg->rewrite.copy, column);
	}
	rdssd_stripe_recount_wear(bg->ftl, stripe);
	rdssd_stripe_recount_wear(bg->ftl, bg->rewrite.copy);
	if (!(stripe->sb.claims & RDSSD_CLAIM_REWRITE))
		rdssd_work(bg, stripe)->urgent = false;
	rdssd_patrol_reset(bg, stripe);
	bg->scrub.ops = &rdssd_erase_ops;
	return true;
}

const struct rdssd_scrub_ops rdssd_copy_ops = {
	.next = next_copy,
	.follow = follow_copy,
	.finish = finish_copy,
};

static void choose_blocks(struct rdssd_bg *bg, struct rdssd_stripe_work *work,
			  struct rdssd_move_event *report)
{
	const struct rdssd_block *blocks = work->stripe->sb.blocks;
	u32 column;

	for (column = 0; column < bg->geo.stripe_blocks; column++)
		if (work->blocks[column] == RDSSD_BLOCK_DUE)
			report->reads = max(report->reads, blocks[column].reads);

	for (column = 0; column < bg->geo.stripe_blocks; column++) {
		if (work->blocks[column] != RDSSD_BLOCK_DUE &&
		    blocks[column].reads * 16 <= report->reads * COMPANION_SIXTEENTHS)
			continue;
		work->blocks[column] = RDSSD_BLOCK_COPYING;
		report->blocks++;
	}
}

/* A stripe that is being emptied needs no rewrite: it leaves the queue when it is freed. */
static struct rdssd_stripe_work *next_to_rewrite(struct rdssd_bg *bg)
{
	struct rdssd_stripe_work *work;

	list_for_each_entry(work, &bg->rewrite.queue, rewrite_link)
		if (!rdssd_stripe_busy(work->stripe))
			return work;
	return NULL;
}

bool rdssd_rewrite_begin(struct rdssd_bg *bg)
{
	struct rdssd_stripe_work *work = next_to_rewrite(bg);
	u32 share = bg->cfg->gc_share;

	if (!work)
		return false;
	list_del_init(&work->rewrite_link);
	work->stripe->sb.claims &= ~RDSSD_CLAIM_REWRITE;
	bg->rewrite.copy = rdssd_stripe_borrow(bg->ftl, work->cause == RDSSD_CAUSE_WEAR);
	bg->rewrite.report = (struct rdssd_move_event){
		.cause = work->cause, .stripe = work->stripe->sb.index,
	};
	choose_blocks(bg, work, &bg->rewrite.report);
	if (work->cause == RDSSD_CAUSE_RECLAIM)
		share = rdssd_scrub_share(bg, work->stripe, bg->cfg->reclaim_share);
	else if (work->cause == RDSSD_CAUSE_WEAR && bg->cfg->wear_share)
		share = bg->cfg->wear_share;
	rdssd_scrub_begin(bg, &rdssd_copy_ops, work->stripe, share);
	return true;
}
