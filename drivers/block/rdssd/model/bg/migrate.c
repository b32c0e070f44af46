// SPDX-License-Identifier: GPL-2.0
/*
 * A page migration relocates those pages of a block that the policy selects,
 * and leaves the rest. One pass over a stripe serves all its blocks that are marked by then.
 * A stripe that is left without data is erased. If there is no room for the
 * pages, the blocks are rewritten in their places instead.
 */
#include "bg/bg.h"

static void enqueue(struct rdssd_bg *bg, struct rdssd_stripe_work *work)
{
	if (list_empty(&work->migration_link))
		list_add_tail(&work->migration_link, &bg->migration_queue);
	rdssd_wake(bg->core);
}

/* Ask for the block in @column to have pages migrated. False if its stripe cannot be. */
bool rdssd_sift_block(struct rdssd_bg *bg, struct rdssd_stripe *stripe, u32 column)
{
	struct rdssd_stripe_work *work = rdssd_work(bg, stripe);

	if (!rdssd_can_migrate(stripe))
		return false;
	work->marks[column] |= RDSSD_MIGRATION_DUE;
	enqueue(bg, work);
	return true;
}

/* Take the next stripe off the queue. An open one is closed, lest its pages move within it. */
struct rdssd_stripe *rdssd_migration_next(struct rdssd_bg *bg)
{
	struct rdssd_stripe_work *work;
	struct rdssd_stream *stream;

	work = list_first_entry_or_null(&bg->migration_queue, typeof(*work), migration_link);
	if (!work)
		return NULL;
	rdssd_assert(rdssd_can_migrate(work->stripe));
	for (stream = bg->ftl->streams; stream < bg->ftl->streams + RDSSD_NR_STREAMS; stream++)
		if (stream->stripe == work->stripe && !rdssd_stream_close(stream))
			return NULL;
	list_del_init(&work->migration_link);
	return work->stripe;
}

/* Turn @move, which would empty @stripe, into a page migration, unless that is all garbage. */
void rdssd_migration_begin(struct rdssd_bg *bg, struct rdssd_stripe *stripe,
			   struct rdssd_move *move)
{
	u32 share = min(bg->cfg->reclaim_share, RDSSD_STALL_SHARE - 1ULL), column;
	u8 *marks = rdssd_work(bg, stripe)->marks;
	bool empty = rdssd_stripe_is_garbage(stripe);

	for (column = 0; column < bg->geo.stripe_blocks; column++)
		marks[column] = marks[column] && !empty ? RDSSD_MIGRATION_RUNS : 0;
	if (empty)
		return;
	if (bg->policy->share)
		share = bg->policy->share(bg->model, stripe, share);
	move->stripe = NULL;
	move->by_page = true;
	move->share = clamp_t(u32, share, 1, RDSSD_STALL_SHARE);
}

/* Return the planes whose pages in the die's row at @place are to move, and their valid @units. */
u32 rdssd_migration_planes(struct rdssd_bg *bg, const struct rdssd_place *place, u32 *units)
{
	const u8 *marks = rdssd_work(bg, place->stripe)->marks;
	u32 planes = 0, plane;

	*units = 0;
	for (plane = 0; plane < bg->geo.planes; plane++) {
		u32 column = place->die * bg->geo.planes + plane, valid;
		struct rdssd_page page;

		if (!(marks[column] & RDSSD_MIGRATION_RUNS))
			continue;
		page = rdssd_page_at(bg->ftl, place->stripe, column, place->row);
		valid = rdssd_page_valid(bg->ftl, &page);
		if (valid && (!bg->policy->select || bg->policy->select(bg->model, &page))) {
			planes |= 1 << plane;
			*units += valid;
		}
	}
	return planes;
}

void rdssd_migration_end(struct rdssd_bg *bg, struct rdssd_stripe *stripe, bool gave_up)
{
	struct rdssd_stripe_work *work = rdssd_work(bg, stripe);
	u32 column;

	for (column = 0; column < bg->geo.stripe_blocks; column++) {
		if (!(work->marks[column] & RDSSD_MIGRATION_RUNS))
			continue;
		work->marks[column] &= RDSSD_MIGRATION_DUE;
		stripe->sb.blocks[column].epoch = 0;
		if (gave_up)
			rdssd_rewrite_block(bg, stripe, column, RDSSD_CAUSE_RECLAIM);
	}
	bg->migrations++;
	if (rdssd_stripe_is_garbage(stripe))
		enqueue(bg, work);
}
