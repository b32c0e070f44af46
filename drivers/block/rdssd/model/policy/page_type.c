// SPDX-License-Identifier: GPL-2.0
/*
 * Page-type-aware reclaim. The profile's limits have to suit the frailest type of
 * page. So when a block reaches them, only the pages of that type move, and the
 * rest stay until the limits that their own errors allow.
 *
 * Moved data that is read often goes to a stream of its own, in which cold data
 * takes the frail pages whenever there is some to hand.
 */
#include "state.h"

RDSSD_POLICY_NUMBER(page_type_hot_percent, 1, 100000, "%", "400",
		    "A wordline is hot from this part of an even share of its block's reads.");
RDSSD_POLICY_COUNTER(page_type_early_bytes, "Bytes of frail pages that page-type moved early.");

struct stage {
	bool frail_gone;
};

static const struct rdssd_fact stage_facts[] = {
	RDSSD_FLAG("frail_gone", struct stage, frail_gone),
	{}
};

static struct stage *stage_of(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			      u32 column)
{
	return rdssd_policy_block(m, &rdssd_page_type_policy, stripe, column);
}

/* How long the other types last, in percent of the frailest; 100 if all are alike. */
static u32 endurance_percent(const struct rdssd_model *m, u32 bits)
{
	const u16 *gain = m->nand.cells.type_gain[bits];
	u32 frail = gain[m->nand.cells.frailest_type[bits]], robust = 0, type;

	for (type = 0; type < bits; type++)
		if (gain[type] < frail)
			robust = max_t(u32, robust, gain[type]);
	return robust ? frail * 100 / robust : 100;
}

static bool is_frail(const struct rdssd_model *m, u32 bits, u32 type)
{
	const u16 *gain = m->nand.cells.type_gain[bits];

	return gain[type] == gain[m->nand.cells.frailest_type[bits]];
}

static void page_type_limits(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			     const struct rdssd_block *block, struct rdssd_limits *limits)
{
	u32 percent = endurance_percent(m, stripe->sb.bits);

	if (!stage_of(m, stripe, block - stripe->sb.blocks)->frail_gone)
		return;
	limits->reads = rdssd_limit_part(limits->reads, percent);
	limits->stress = rdssd_limit_part(limits->stress, percent);
}

/* An open stripe would fill more frail pages afterwards, so it gets the profile's reclaim. */
static bool page_type_reclaim(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 column,
			      u32 wordline, const struct rdssd_reading *reading)
{
	struct stage *stage = stage_of(m, stripe, column);

	if (stage->frail_gone || stripe->state != RDSSD_STRIPE_FULL ||
	    endurance_percent(m, stripe->sb.bits) == 100)
		return false;
	stage->frail_gone = rdssd_sift_block(&m->bg, stripe, column);
	return stage->frail_gone;
}

static bool page_type_select(struct rdssd_model *m, const struct rdssd_page *page)
{
	return is_frail(m, page->stripe->sb.bits, page->type);
}

static u32 page_type_place(struct rdssd_model *m, const struct rdssd_move *move,
			   const struct rdssd_page *from, u32 unit, u32 units)
{
	const struct rdssd_stripe *open = m->ftl.streams[RDSSD_STREAM_OWN].stripe;
	u32 bits = m->cfg.bits_per_cell;

	if (move->by_page)
		rdssd_policy_count(m, page_type_early_bytes, units * RDSSD_UNIT_BYTES);
	if (endurance_percent(m, bits) == 100)
		return RDSSD_STREAM_MOVED;
	if (rdssd_page_is_hot(&m->nand, from, rdssd_policy_setting(m, page_type_hot_percent)) ||
	    (open && is_frail(m, bits, open->sb.written / m->geo.row_units % bits)))
		return RDSSD_STREAM_OWN;
	return RDSSD_STREAM_MOVED;
}

const struct rdssd_policy rdssd_page_type_policy = {
	.name = "page-type",
	.streams = 1,
	.block_bytes = sizeof(struct stage),
	.block_facts = stage_facts,
	.limits = page_type_limits,
	.reclaim = page_type_reclaim,
	.select = page_type_select,
	.place_moved = page_type_place,
};
