// SPDX-License-Identifier: GPL-2.0
/*
 * Cocktail. Rewriting a block keeps its hot pages together, so the copy is soon
 * due again. Instead, a block whose reads are skewed is dealt out over several
 * open stripes, row by row, and so is the cold data that GC and folding move.
 * Each new block gets a little of the hot data, among cold.
 */
#include "state.h"

RDSSD_POLICY_NUMBER(cocktail_streams, 1, 4, NULL, "4",
		    "The open stripes over which hot and cold data are dealt.");
RDSSD_POLICY_NUMBER(cocktail_hot_percent, 1, 100000, "%", "400",
		    "A wordline is hot from this part of an even share of its block's reads.");
RDSSD_POLICY_COUNTER(cocktail_hot_bytes, "Bytes of hot data that cocktail mixed with cold.");

/* An open stripe is still being mixed, and has few pages to rewrite. */
static bool cocktail_reclaim(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 column,
			     u32 wordline, const struct rdssd_reading *reading)
{
	return stripe->state == RDSSD_STRIPE_FULL && stripe->use == RDSSD_USE_NATIVE &&
	       rdssd_block_is_skewed(&m->nand, stripe, column,
				     rdssd_policy_setting(m, cocktail_hot_percent)) &&
	       rdssd_sift_block(&m->bg, stripe, column);
}

static u32 cocktail_place(struct rdssd_model *m, const struct rdssd_move *move,
			  const struct rdssd_page *from, u32 unit, u32 units)
{
	if (rdssd_page_is_hot(&m->nand, from, rdssd_policy_setting(m, cocktail_hot_percent)))
		rdssd_policy_count(m, cocktail_hot_bytes, units * RDSSD_UNIT_BYTES);
	return RDSSD_STREAM_OWN + from->row % (u32)rdssd_policy_setting(m, cocktail_streams);
}

const struct rdssd_policy rdssd_cocktail_policy = {
	.name = "cocktail",
	.streams = 4,
	.reclaim = cocktail_reclaim,
	.place_moved = cocktail_place,
};
