// SPDX-License-Identifier: GPL-2.0
/*
 * Promotion of read-hot data. Once in promote_reads page reads of native
 * cells, the data being read is moved to cells with fewer bits. That sampling
 * finds hot data without a counter for each address. Writes come first: a turn
 * that falls within promote_idle_ms of one is lost.
 *
 * Data goes back to native cells when its stripe is due for reclaim, or is the
 * oldest and promote_limit has been passed.
 */
#include "bg/bg.h"

/* Count @reads page reads of native cells at @unit, and promote the data there when it is time. */
void rdssd_promote_count(struct rdssd_bg *bg, u32 unit, u32 tenant, u64 reads)
{
	u32 size = bg->cfg->promote_size >> RDSSD_UNIT_SHIFT;
	u32 first = unit - unit % size;

	bg->cold_reads += reads;
	if (bg->cold_reads < bg->cfg->promote_reads)
		return;
	bg->cold_reads = 0;
	if (rdssd_written_within(bg, bg->cfg->promote_idle_ms))
		return;
	rdssd_move_request(bg, &(struct rdssd_move){
		.cause = RDSSD_CAUSE_PROMOTE,
		.logical = true,
		.next = first,
		.end = first + min(size, bg->geo.user_units - first),
		.stream = &bg->ftl->streams[RDSSD_STREAM_HOT],
		.share = bg->cfg->gc_share,
		.tenant = tenant,
	});
}

static struct rdssd_stripe *next_to_demote(struct rdssd_bg *bg)
{
	u64 bytes = (u64)rdssd_use_units(bg->ftl, RDSSD_USE_HOT) << RDSSD_UNIT_SHIFT;
	struct list_head *head = &bg->ftl->by_use[RDSSD_USE_HOT];
	struct rdssd_stripe *first = list_first_entry_or_null(head, struct rdssd_stripe, by_use);

	/* Reclaim puts the stripes that it wants demoted first. */
	if (first && (rdssd_work(bg, first)->demote ||
		      (bg->ftl->in_use[RDSSD_USE_HOT] - 1) * bytes >= bg->cfg->promote_limit))
		return first;
	return NULL;
}

bool rdssd_promote_plan(struct rdssd_bg *bg, struct rdssd_move *move)
{
	struct rdssd_stripe *stripe = next_to_demote(bg);

	if (stripe && stripe == bg->ftl->streams[RDSSD_STREAM_HOT].stripe)
		rdssd_stream_close(&bg->ftl->streams[RDSSD_STREAM_HOT]);
	if (!stripe || !rdssd_stripe_movable(stripe))
		return false;
	rdssd_move_stripe(bg, move, stripe,
			  rdssd_work(bg, stripe)->demote ?
			  RDSSD_CAUSE_RECLAIM : RDSSD_CAUSE_PROMOTE);
	move->share = min(bg->cfg->reclaim_share, RDSSD_STALL_SHARE - 1ULL);
	return true;
}
