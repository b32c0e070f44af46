// SPDX-License-Identifier: GPL-2.0
/*
 * Progressive reclaim: the same work as the profile's, a little at a time and
 * behind the host's requests. It starts early to make up for its pace, speeds up
 * if it falls behind, and uses pauses to rewrite blocks that are halfway there.
 */
#include "state.h"

/* Reclaim begins at this percentage of a block's limits, with this percentage of die time. */
#define EARLY_PERCENT	90
#define GENTLE_SHARE	4
/* Once a block has this percentage of its limit of reads, reclaim takes its usual share. */
#define LATE_PERCENT	200
#define PAUSE_NS	(100 * NSEC_PER_MSEC)

struct search {
	u32 cursor;	/* the stripe that it has reached in this pause */
};

static const struct rdssd_fact search_facts[] = {
	RDSSD_FACT("cursor", struct search, cursor, .index = RDSSD_STRIPE_INDEX),
	{}
};

static u32 *idle_cursor(const struct rdssd_model *m)
{
	struct search *search = rdssd_policy_state(m, &rdssd_progressive_policy);

	return &search->cursor;
}

static void progressive_limits(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			       const struct rdssd_block *block, struct rdssd_limits *limits)
{
	limits->reads = rdssd_limit_part(limits->reads, EARLY_PERCENT);
	limits->stress = rdssd_limit_part(limits->stress, EARLY_PERCENT);
}

static u32 progressive_share(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			     u32 usual)
{
	u32 column = m->bg.scrub.cursor % m->geo.stripe_blocks;
	const struct rdssd_block *block = &stripe->sb.blocks[column];

	/* Each step looks at one block, so a few steps cover the whole stripe. */
	if (block->reads > rdssd_limit_part(block->limits.reads, LATE_PERCENT) &&
	    rdssd_work(&m->bg, stripe)->blocks[column] == RDSSD_BLOCK_COPYING)
		return usual;
	return min_t(u32, usual, GENTLE_SHARE);
}

static void progressive_read(struct rdssd_model *m, const struct rdssd_request *req)
{
	rdssd_timer_set(&m->core, RDSSD_TIMER_POLICY, m->core.now_ns + PAUSE_NS);
	*idle_cursor(m) = 0;
}

/* No read has come for a while: look at one stripe after another. */
static void progressive_timer(struct rdssd_model *m)
{
	struct rdssd_stripe *stripe = &m->ftl.stripes[*idle_cursor(m)];
	u32 column;

	for (column = 0; stripe->valid && column < m->geo.stripe_blocks; column++) {
		const struct rdssd_block *block = rdssd_block(&m->nand, &stripe->sb, column);

		if (block->reads > min(block->limits.reads, block->limits.stress) / 2)
			rdssd_rewrite_block(&m->bg, stripe, column, RDSSD_CAUSE_RECLAIM);
	}
	if (stripe->sb.index + 1 < m->geo.stripes) {
		++*idle_cursor(m);
		rdssd_timer_set(&m->core, RDSSD_TIMER_POLICY, m->core.now_ns + NSEC_PER_USEC);
	}
}

const struct rdssd_policy rdssd_progressive_policy = {
	.name = "progressive",
	.skipping = RDSSD_CAN_SKIP,
	.state_bytes = sizeof(struct search),
	.facts = search_facts,
	.limits = progressive_limits,
	.share = progressive_share,
	.read = progressive_read,
	.timer = progressive_timer,
};
