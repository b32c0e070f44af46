// SPDX-License-Identifier: GPL-2.0
/*
 * Migration of read-hot data. Once in promote_reads page reads of native
 * cells, the data being read is moved to cells with fewer bits. That sampling
 * finds hot data without a counter for each address.
 *
 * Data goes back to native cells when its stripe is due for reclaim, or is the
 * oldest and promote_limit has been passed.
 */
#include "state.h"

/* @req is making @reads page reads of native cells, at its next unit. */
void rdssd_promote_count(struct rdssd_model *m, const struct rdssd_request *req, u64 reads)
{
	u32 size = m->cfg.promote_size >> RDSSD_UNIT_SHIFT;
	u32 first = req->next_unit - req->next_unit % size;

	m->mover.cold_reads += reads;
	if (m->mover.cold_reads < m->cfg.promote_reads)
		return;
	m->mover.cold_reads = 0;
	rdssd_mover_request(m, &(struct rdssd_move){
		.cause = RDSSD_CAUSE_PROMOTE,
		.logical = true,
		.next = first,
		.end = first + min(size, m->geo.user_units - first),
		.stream = &m->ftl.hot,
		.share = m->cfg.gc_share,
		.tenant = req->tenant_slot,
	});
}

static struct rdssd_stripe *next_to_demote(struct rdssd_model *m)
{
	u64 bytes = (u64)rdssd_use_units(m, RDSSD_USE_HOT) << RDSSD_UNIT_SHIFT;
	struct list_head *head = &m->ftl.by_use[RDSSD_USE_HOT];
	struct rdssd_stripe *first = list_first_entry_or_null(head, struct rdssd_stripe, by_use);

	/* Reclaim puts the stripes that it wants demoted first. */
	if (first &&
	    (first->demote || (m->ftl.in_use[RDSSD_USE_HOT] - 1) * bytes >= m->cfg.promote_limit))
		return first;
	return NULL;
}

bool rdssd_promote_plan(struct rdssd_model *m, struct rdssd_move *move)
{
	struct rdssd_stripe *stripe = next_to_demote(m);

	if (stripe && stripe == m->ftl.hot.stripe)
		rdssd_stream_close(m, &m->ftl.hot);
	if (!stripe || !rdssd_stripe_movable(stripe))
		return false;
	rdssd_move_stripe(m, move, stripe,
			  stripe->demote ? RDSSD_CAUSE_RECLAIM : RDSSD_CAUSE_PROMOTE);
	move->share = min(m->cfg.reclaim_share, RDSSD_STALL_SHARE - 1ULL);
	return true;
}
