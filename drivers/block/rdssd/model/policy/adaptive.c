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
/* Hot wordlines have over 1/8 of the hottest one's reads, and span at most 1/4 of the block. */
#define HOT_READS_DIVISOR	8
#define HOT_SPAN_DIVISOR	4
#define READERS			8

/* The units at which the latest sequential readers would go on; a ring. */
struct readers {
	u32 ends[READERS];
	u32 next;
};

struct pattern {
	s8 score;	/* above zero if most recent reads of the stripe were sequential */
};

static const struct rdssd_fact reader_facts[] = {
	RDSSD_FACTS("reader_ends", struct readers, ends),
	RDSSD_FACT("next_reader", struct readers, next, .most = READERS - 1),
	{}
};

static const struct rdssd_fact pattern_facts[] = {
	RDSSD_FACT("score", struct pattern, score, .most = MAX_SCORE),
	{}
};

static s8 *score(const struct rdssd_model *m, const struct rdssd_stripe *stripe)
{
	struct pattern *pattern = rdssd_policy_stripe(m, &rdssd_adaptive_policy, stripe);

	return &pattern->score;
}

static bool continues_a_reader(struct readers *state, const struct rdssd_request *req)
{
	u32 i;

	for (i = 0; i < READERS; i++) {
		if (state->ends[i] == req->next_unit) {
			state->ends[i] = req->end_unit;
			return true;
		}
	}
	state->ends[state->next] = req->end_unit;
	state->next = (state->next + 1) % READERS;
	return false;
}

static void adaptive_read(struct rdssd_model *m, const struct rdssd_request *req)
{
	bool sequential = continues_a_reader(rdssd_policy_state(m, &rdssd_adaptive_policy), req) ||
			  req->length_bytes >= LARGE_READ_BYTES;
	u32 address = rdssd_table_get(&m->ftl.l2p, req->next_unit), column;
	struct rdssd_stripe *stripe;
	bool before;

	/* Where reads have been left out, it cannot tell whether a small one follows another. */
	if (!rdssd_is_address(address) || (!sequential && req->stands_for > 1))
		return;
	stripe = &m->ftl.stripes[address / m->geo.stripe_units];
	before = *score(m, stripe) > 0;
	*score(m, stripe) = clamp_t(int, *score(m, stripe) + (sequential ? 1 : -1), -MAX_SCORE,
				    MAX_SCORE);
	if (before == (*score(m, stripe) > 0))
		return;
	for (column = 0; column < m->geo.stripe_blocks; column++)
		stripe->sb.blocks[column].epoch = 0;
}

static void adaptive_limits(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			    const struct rdssd_block *block, struct rdssd_limits *limits)
{
	if (*score(m, stripe) > 0)
		rdssd_proactive_policy.limits(m, stripe, block, limits);
}

/* The wordlines that take a block's reads, and the one on each side that suffers them. */
static void find_hot_span(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			  u32 column, u32 *first, u32 *end)
{
	u64 most = 0;
	u32 wordline;

	for (wordline = 0; wordline < m->geo.wordlines; wordline++)
		most = max(most, rdssd_wordline_reads(&m->nand, &stripe->sb, column, wordline));
	*first = m->geo.wordlines;
	*end = 0;
	for (wordline = 0; wordline < m->geo.wordlines; wordline++) {
		if (rdssd_wordline_reads(&m->nand, &stripe->sb, column, wordline) <= most /
		    HOT_READS_DIVISOR)
			continue;
		*first = min(*first, max(wordline, 1U) - 1);
		*end = min(wordline + 2, m->geo.wordlines);
	}
}

static bool promote(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 column, u32 wordline)
{
	u64 promoted = (u64)m->ftl.in_use[RDSSD_USE_HOT] * rdssd_use_units(&m->ftl, RDSSD_USE_HOT);
	u32 wordline_units = rdssd_wordline_units(&m->nand, &stripe->sb);
	struct rdssd_stream *hot = &m->ftl.streams[RDSSD_STREAM_HOT];
	u32 first, end;

	if (m->bg.wanted.stream || (m->bg.relocation.active && m->bg.relocation.move.stream == hot))
		return true;
	find_hot_span(m, stripe, column, &first, &end);
	if (wordline < first || wordline >= end || first * wordline_units >= stripe->sb.written ||
	    end - first > m->geo.wordlines / HOT_SPAN_DIVISOR ||
	    promoted << RDSSD_UNIT_SHIFT >= m->cfg.promote_limit)
		return false;
	return rdssd_move_request(&m->bg, &(struct rdssd_move){
		.cause = RDSSD_CAUSE_PROMOTE,
		.next = rdssd_address(&m->ftl, stripe, first * wordline_units),
		.end = rdssd_address(&m->ftl, stripe,
				     min(end * wordline_units, stripe->sb.written)),
		.stream = hot,
		.share = m->cfg.gc_share,
		.tenant = stripe->sb.reader,
	});
}

static bool adaptive_reclaim(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 column,
			     u32 wordline, const struct rdssd_reading *reading)
{
	if (stripe->use == RDSSD_USE_NATIVE && promote(m, stripe, column, wordline))
		return true;
	if (stripe->use != RDSSD_USE_HOT && *score(m, stripe) <= 0)
		return false;
	rdssd_rewrite_block(&m->bg, stripe, column, RDSSD_CAUSE_RECLAIM);
	if (*score(m, stripe) > 0)
		rdssd_rewrite_hasten(&m->bg, stripe);
	return true;
}

const struct rdssd_policy rdssd_adaptive_policy = {
	.name = "adaptive",
	.skipping = RDSSD_CAN_SKIP,
	.state_bytes = sizeof(struct readers),
	.stripe_bytes = sizeof(struct pattern),
	.facts = reader_facts,
	.stripe_facts = pattern_facts,
	.limits = adaptive_limits,
	.reclaim = adaptive_reclaim,
	.read = adaptive_read,
};
