// SPDX-License-Identifier: GPL-2.0
/*
 * Spreading read-hot pages. Well before a block is due, the few wordlines that
 * take most of its reads move out, so that its cold data need never move. They
 * go to a stream of hot data alone, which lays them over all blocks of a stripe.
 */
#include "state.h"

RDSSD_POLICY_NUMBER(hot_spread_early_percent, 1, 100, "%", "50",
		    "The part of its limits at which a block's hot pages are moved out.");
RDSSD_POLICY_NUMBER(hot_spread_hot_percent, 1, 100000, "%", "400",
		    "A wordline is hot from this part of an even share of its block's reads.");
RDSSD_POLICY_COUNTER(hot_spread_moved_bytes, "Bytes of hot data that hot-spread moved out.");

struct watch {
	bool examined;
};

static const struct rdssd_fact watch_facts[] = {
	RDSSD_FLAG("examined", struct watch, examined),
	{}
};

static struct watch *watch_of(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			      u32 column)
{
	return rdssd_policy_block(m, &rdssd_hot_spread_policy, stripe, column);
}

static void hot_spread_limits(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			      const struct rdssd_block *block, struct rdssd_limits *limits)
{
	u32 percent = rdssd_policy_setting(m, hot_spread_early_percent);

	if (watch_of(m, stripe, block - stripe->sb.blocks)->examined)
		return;
	limits->reads = rdssd_limit_part(limits->reads, percent);
	limits->stress = rdssd_limit_part(limits->stress, percent);
	limits->errors = rdssd_limit_part(limits->errors, percent);
}

/* The first call for a block is for the early limits. An open stripe has few pages to rewrite. */
static bool hot_spread_reclaim(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 column,
			       u32 wordline, const struct rdssd_reading *reading)
{
	struct watch *watch = watch_of(m, stripe, column);

	if (watch->examined)
		return false;
	watch->examined = true;
	stripe->sb.blocks[column].epoch = 0;
	if (stripe->state == RDSSD_STRIPE_FULL && stripe->use == RDSSD_USE_NATIVE &&
	    rdssd_block_is_skewed(&m->nand, stripe, column,
				  rdssd_policy_setting(m, hot_spread_hot_percent)))
		rdssd_sift_block(&m->bg, stripe, column);
	return true;
}

static bool hot_spread_select(struct rdssd_model *m, const struct rdssd_page *page)
{
	return rdssd_page_is_hot(&m->nand, page, rdssd_policy_setting(m, hot_spread_hot_percent));
}

static u32 hot_spread_place(struct rdssd_model *m, const struct rdssd_move *move,
			    const struct rdssd_page *from, u32 unit, u32 units)
{
	if (!move->by_page)
		return RDSSD_STREAM_MOVED;
	rdssd_policy_count(m, hot_spread_moved_bytes, units * RDSSD_UNIT_BYTES);
	return RDSSD_STREAM_OWN;
}

const struct rdssd_policy rdssd_hot_spread_policy = {
	.name = "hot-spread",
	.streams = 1,
	.block_bytes = sizeof(struct watch),
	.block_facts = watch_facts,
	.limits = hot_spread_limits,
	.reclaim = hot_spread_reclaim,
	.select = hot_spread_select,
	.place_moved = hot_spread_place,
};
