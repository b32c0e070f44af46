// SPDX-License-Identifier: GPL-2.0
/*
 * Progressive reclaim: the same work as the profile's, a little at a time and
 * behind the host's requests. It starts early to make up for its pace, speeds up
 * if it falls behind, and uses pauses to rewrite blocks that are halfway there.
 */
#include "state.h"

#define EARLY_PERCENT	90
#define GENTLE_SHARE	4
/* With a block this far past its limit, gentleness is over. */
#define LATE_PERCENT	200
#define PAUSE_NS	(100 * NSEC_PER_MSEC)

static void progressive_limits(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			       const struct rdssd_block *block, struct rdssd_limits *limits)
{
	limits->reads = rdssd_limit_part(limits->reads, EARLY_PERCENT);
	limits->stress = rdssd_limit_part(limits->stress, EARLY_PERCENT);
}

static u32 progressive_share(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			     u32 usual)
{
	const struct rdssd_block *block = &stripe->blocks[m->sweeper.cursor % m->geo.stripe_blocks];

	/* One block is looked at for each step, so all of them are within a few. */
	if (block->reads > rdssd_limit_part(block->limits.reads, LATE_PERCENT) && block->copying)
		return usual;
	return min_t(u32, usual, GENTLE_SHARE);
}

static void progressive_read(struct rdssd_model *m, const struct rdssd_request *req)
{
	m->due_ns[RDSSD_TIMER_POLICY] = m->now_ns + PAUSE_NS;
	m->policy_state.idle_cursor = 0;
}

/* No read has come for a while: look at one stripe after another. */
static void progressive_timer(struct rdssd_model *m)
{
	struct rdssd_stripe *stripe = &m->ftl.stripes[m->policy_state.idle_cursor];
	u32 slot;

	for (slot = 0; stripe->valid && slot < m->geo.stripe_blocks; slot++) {
		const struct rdssd_block *block = rdssd_block(m, stripe, slot);

		if (block->reads > min(block->limits.reads, block->limits.stress) / 2)
			rdssd_rewrite_block(m, stripe, slot, RDSSD_CAUSE_RECLAIM);
	}
	if (stripe->index + 1 < m->geo.stripes) {
		m->policy_state.idle_cursor++;
		m->due_ns[RDSSD_TIMER_POLICY] = m->now_ns + NSEC_PER_USEC;
	}
}

const struct rdssd_policy rdssd_progressive_policy = {
	.name = "progressive",
	.limits = progressive_limits,
	.share = progressive_share,
	.read = progressive_read,
	.timer = progressive_timer,
};
