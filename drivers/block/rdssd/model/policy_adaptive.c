// SPDX-License-Identifier: GPL-2.0
/*
 * Adaptive reclaim. Retries hurt sequential readers most, so the stripes that
 * they read are reclaimed as early as the proactive policy would, and before
 * any others. When only a small part of such a stripe is being read, that part
 * moves to SLC, which endures more reads, and the rest is left alone.
 *
 * Two guards keep it from thrashing: nothing is promoted once promote_limit is
 * reached, so nothing is pushed out; and promoted data that falls due is
 * rewritten where it is, rather than sent back to be promoted again.
 */
#include "state.h"

#define LARGE_READ_BYTES	(128 * 1024)
#define MAX_SCORE		16
/* Hot wordlines have this part of the reads of the hottest, and span at most this part. */
#define HOT_READS_DIVISOR	8
#define HOT_SPAN_DIVISOR	4

static bool continues_a_stream(struct rdssd_policy_state *state, const struct rdssd_request *req)
{
	u32 i;

	for (i = 0; i < RDSSD_READ_STREAMS; i++) {
		if (state->stream_ends[i] == req->next_unit) {
			state->stream_ends[i] = req->end_unit;
			return true;
		}
	}
	state->stream_ends[state->next_stream++ % RDSSD_READ_STREAMS] = req->end_unit;
	return false;
}

static void adaptive_read(struct rdssd_model *m, const struct rdssd_request *req)
{
	bool sequential = continues_a_stream(&m->policy_state, req) ||
			  req->length_bytes >= LARGE_READ_BYTES;
	u32 address = rdssd_table_get(&m->ftl.l2p, req->next_unit), slot;
	struct rdssd_stripe *stripe;
	bool before;

	if (!rdssd_is_address(address))
		return;
	stripe = &m->ftl.stripes[address / m->geo.stripe_units];
	before = stripe->sequential > 0;
	stripe->sequential = clamp_t(int, stripe->sequential + (sequential ? 1 : -1), -MAX_SCORE,
				     MAX_SCORE);
	for (slot = 0; before != (stripe->sequential > 0) && slot < m->geo.stripe_blocks; slot++)
		stripe->blocks[slot].epoch = 0;
}

static void adaptive_limits(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			    const struct rdssd_block *block, struct rdssd_limits *limits)
{
	if (stripe->sequential > 0)
		rdssd_proactive_policy.limits(m, stripe, block, limits);
}

/* The wordlines that take a block's reads, and the one on each side that suffers them. */
static void find_hot_span(const struct rdssd_model *m, const struct rdssd_stripe *stripe, u32 slot,
			  u32 *first, u32 *end)
{
	u32 most = 0, wordline;

	for (wordline = 0; wordline < m->geo.wordlines; wordline++)
		most = max(most, *rdssd_wordline_counter(m, stripe, slot, wordline));
	*first = m->geo.wordlines;
	*end = 0;
	for (wordline = 0; wordline < m->geo.wordlines; wordline++) {
		if (*rdssd_wordline_counter(m, stripe, slot, wordline) <= most / HOT_READS_DIVISOR)
			continue;
		*first = min(*first, max(wordline, 1U) - 1);
		*end = min(wordline + 2, m->geo.wordlines);
	}
}

static bool promote(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot, u32 wordline)
{
	u64 promoted = (u64)m->ftl.in_use[RDSSD_USE_HOT] * rdssd_use_units(m, RDSSD_USE_HOT);
	u32 layer_units = rdssd_layer_units(m, stripe);
	u32 first, end;

	if (m->mover.wanted.stream || (m->mover.active && m->mover.move.stream == &m->ftl.hot))
		return true;
	find_hot_span(m, stripe, slot, &first, &end);
	if (wordline < first || wordline >= end || first * layer_units >= stripe->written ||
	    end - first > m->geo.wordlines / HOT_SPAN_DIVISOR ||
	    promoted << RDSSD_UNIT_SHIFT >= m->cfg.promote_limit)
		return false;
	return rdssd_mover_request(m, &(struct rdssd_move){
		.cause = RDSSD_CAUSE_PROMOTE,
		.next = rdssd_address(m, stripe, first * layer_units),
		.end = rdssd_address(m, stripe, min(end * layer_units, stripe->written)),
		.stream = &m->ftl.hot,
		.share = m->cfg.gc_share,
		.tenant = stripe->tenant,
	});
}

static bool adaptive_reclaim(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot,
			     u32 wordline, const struct rdssd_reading *reading)
{
	if (stripe->use == RDSSD_USE_NATIVE && promote(m, stripe, slot, wordline))
		return true;
	if (stripe->use != RDSSD_USE_HOT && stripe->sequential <= 0)
		return false;
	rdssd_rewrite_block(m, stripe, slot, RDSSD_CAUSE_RECLAIM);
	if (stripe->sequential > 0)
		rdssd_rewrite_hasten(m, stripe);
	return true;
}

const struct rdssd_policy rdssd_adaptive_policy = {
	.name = "adaptive",
	.limits = adaptive_limits,
	.reclaim = adaptive_reclaim,
	.read = adaptive_read,
};
