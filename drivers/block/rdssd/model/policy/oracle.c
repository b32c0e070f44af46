// SPDX-License-Identifier: GPL-2.0
/*
 * The oracle knows the true errors of every page, which no controller does, and
 * moves each one only when it is about to need a retry. A little before the first
 * page of a block gets there, the hot wordlines that do the harm move out.
 * Data that is being read goes to SLC while there is room, and the rest apart.
 *
 * It does not know the reads to come, so it reckons with the worst: a page's
 * headroom is the reads of its block that it would survive if all were beside it.
 */
#include "state.h"

RDSSD_POLICY_NUMBER(oracle_lead_reads, 1, 1000000, "reads", "24",
		    "The host reads of a block that may come before a move takes effect.");

/* The lead is at least this part of a fresh page's headroom, so that pages move in batches. */
#define LEAD_DIVISOR	200
/* The headroom, in leads, at which a page is due, moves along with others, or evicts hot pages. */
#define DUE		2
#define NEAR		3
#define EVICT		5
/* In percent of an even share of its block's reads: a hot wordline, and one that is being read. */
#define HOT_PERCENT	400
#define READ_PERCENT	50

struct stage {
	bool evicted;
};

static const struct rdssd_fact stage_facts[] = {
	RDSSD_FLAG("evicted", struct stage, evicted),
	{}
};

static struct stage *stage_of(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			      u32 column)
{
	return rdssd_policy_block(m, &rdssd_oracle_policy, stripe, column);
}

/* The reads that a page with @errors survives. Cells too worn for hard decoding get a few still. */
static u64 headroom(const struct rdssd_model *m, const struct rdssd_block *block, u32 errors)
{
	const struct rdssd_cells *cells = &m->nand.cells;
	u32 ecc = m->cfg.ecc_errors << RDSSD_ERROR_SHIFT;
	u32 limit = max(ecc, block->rest_errors + ecc / 4);
	u64 reads = div64_u64((u64)(limit - min(limit, errors)) << 32, block->slope ?: 1);
	u32 gains[] = {
		block->gain,
		RDSSD_GAIN_ONE + cells->wordline_spread,
		cells->type_gain[block->bits][cells->frailest_type[block->bits]],
		cells->weak_cut ? cells->weak_gain : RDSSD_GAIN_ONE,
		RDSSD_GAIN_ONE + cells->adjacent_gain,
	};
	u32 i;

	for (i = 0; i < ARRAY_SIZE(gains); i++)
		reads = div_u64(min(reads, BIT_ULL(48)) << RDSSD_GAIN_SHIFT, gains[i]);
	return reads;
}

/* The lead: a block's reads before a move takes effect. It is capped, so no fresh page is due. */
static u64 lead(const struct rdssd_model *m, const struct rdssd_block *block)
{
	u64 fresh = headroom(m, block, block->rest_errors);

	return clamp_t(u64, rdssd_policy_setting(m, oracle_lead_reads) * m->cfg.disturb_scale,
		       div_u64(fresh, LEAD_DIVISOR), div_u64(fresh, 2 * EVICT));
}

/* The read count at which to look at the block again; 0 if the time to act has come. */
static u64 next_look(const struct rdssd_model *m, const struct rdssd_stripe *stripe, u32 column)
{
	const struct rdssd_block *block = &stripe->sb.blocks[column];
	bool evicts = stripe->use != RDSSD_USE_HOT && !stage_of(m, stripe, column)->evicted;
	u32 leads = evicts ? EVICT : DUE;
	u64 step = lead(m, block), left;
	struct rdssd_reading worst;

	rdssd_worst_page(&m->ftl, stripe, column, 0, m->geo.wordlines, &worst);
	left = headroom(m, block, worst.errors);
	return left <= leads * step ? 0 : block->reads + left - (leads - 1) * step;
}

/* A limit of 0 reads has a block's first read call oracle_reclaim(), so unread ones are free. */
static void oracle_limits(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			  const struct rdssd_block *block, struct rdssd_limits *limits)
{
	*limits = (struct rdssd_limits){ 0, U64_MAX, U32_MAX };
}

static bool oracle_reclaim(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 column,
			   u32 wordline, const struct rdssd_reading *reading)
{
	struct rdssd_block *block = &stripe->sb.blocks[column];

	block->limits.reads = next_look(m, stripe, column);
	if (block->limits.reads)
		return true;
	stage_of(m, stripe, column)->evicted = true;
	/* Promoted data is better rewritten in SLC than sent back. */
	if ((stripe->use == RDSSD_USE_HOT && !rdssd_stream_available(&m->bg, RDSSD_STREAM_HOT)) ||
	    !rdssd_sift_block(&m->bg, stripe, column))
		rdssd_rewrite_block(&m->bg, stripe, column, RDSSD_CAUSE_RECLAIM);
	return true;
}

static bool oracle_select(struct rdssd_model *m, const struct rdssd_page *page)
{
	const struct rdssd_block *block = &page->stripe->sb.blocks[page->column];
	struct rdssd_reading reading;

	if (page->stripe->use != RDSSD_USE_HOT && rdssd_page_is_hot(&m->nand, page, HOT_PERCENT))
		return true;
	rdssd_page_read(&m->nand, &page->stripe->sb, page->column, page->row, &reading);
	return headroom(m, block, reading.errors) <= NEAR * lead(m, block);
}

/* A move stalls the host, as reads that overtook it would use up the lead. */
static u32 oracle_share(const struct rdssd_model *m, const struct rdssd_stripe *stripe, u32 usual)
{
	bool patrol = m->bg.scrub.ops == &rdssd_patrol_ops && m->bg.scrub.stripe == stripe;

	return patrol ? usual : RDSSD_STALL_SHARE;
}

static u32 oracle_place(struct rdssd_model *m, const struct rdssd_move *move,
			const struct rdssd_page *from, u32 unit, u32 units)
{
	if (!move->by_page || !rdssd_page_is_hot(&m->nand, from, READ_PERCENT))
		return RDSSD_STREAM_MOVED;
	if (rdssd_stream_available(&m->bg, RDSSD_STREAM_HOT))
		return RDSSD_STREAM_HOT;
	return rdssd_stream_available(&m->bg, RDSSD_STREAM_OWN) ? RDSSD_STREAM_OWN :
								  RDSSD_STREAM_MOVED;
}

const struct rdssd_policy rdssd_oracle_policy = {
	.name = "oracle",
	.skipping = RDSSD_NEEDS_EXACT,
	.streams = 1,
	.block_bytes = sizeof(struct stage),
	.block_facts = stage_facts,
	.limits = oracle_limits,
	.reclaim = oracle_reclaim,
	.select = oracle_select,
	.share = oracle_share,
	.place_moved = oracle_place,
};
