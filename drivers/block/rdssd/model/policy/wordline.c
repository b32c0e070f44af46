// SPDX-License-Identifier: GPL-2.0
/*
 * Wordline reclaim: rewrite only the wordlines that are stressed. A block's
 * read count has to assume the worst pattern, so a limit that is always safe is
 * eight times too early for most. Knowing where the reads went removes that.
 *
 * The controller has GROUPS counters for a block, however many wordlines it has,
 * each for a run of adjacent ones. The sums below stand for those counters. Not
 * knowing which wordline of a group was read, it assumes the worst.
 */
#include "state.h"

#define GROUPS		64
/* Wordlines at this percentage of the limit move. If they span over 1/8, the block is rewritten. */
#define NEAR_PERCENT	94
#define BLOCK_DIVISOR	8
/* A block that finds another move waiting asks again after this many reads, while that is safe. */
#define WAIT_READS	16

struct survey {
	u64 worst;		/* the stress bound of the wordlines that can stay */
	u32 first, end;		/* the span of the wordlines that must move */
	u64 worst_due;		/* the stress bound of those wordlines */
};

static u64 stress_limit(const struct rdssd_model *m, const struct rdssd_stripe *stripe)
{
	const struct rdssd_config *cfg = &m->cfg;

	return (cfg->reclaim_stress ?: max(cfg->reclaim_threshold, cfg->disturb_reads)) <<
	       (cfg->bits_per_cell - stripe->sb.bits);
}

static u64 group_reads(const struct rdssd_model *m, const struct rdssd_stripe *stripe, u32 column,
		       u32 group, u32 size)
{
	u32 at, end = min((group + 1) * size, m->geo.wordlines);
	u64 reads = 0;

	for (at = group * size; at < end; at++)
		reads += rdssd_wordline_reads(&m->nand, &stripe->sb, column, at);
	return reads;
}

/* The address of the block's first page on @wordline. */
static u32 first_page(const struct rdssd_model *m, const struct rdssd_stripe *stripe, u32 column,
		      u32 wordline)
{
	u32 offset = wordline * rdssd_wordline_units(&m->nand, &stripe->sb) +
		     column * m->geo.page_units;

	return rdssd_address(&m->ftl, stripe, min(offset, stripe->sb.written));
}

static bool holds_data(const struct rdssd_model *m, const struct rdssd_stripe *stripe, u32 column,
		       u32 wordline)
{
	u32 end = first_page(m, stripe, column, wordline + 1), address, valid;

	for (address = first_page(m, stripe, column, wordline); address < end;
	     address += min(m->geo.row_units, end - address))
		if (rdssd_map_valid_planes(&m->ftl, address, m->geo.page_units, &valid))
			return true;
	return false;
}

/* Add the wordlines @first to @end, which have the stress bound @bound, to @survey. */
static void survey_run(const struct rdssd_model *m, const struct rdssd_stripe *stripe, u32 column,
		       u32 first, u32 end, u64 bound, struct survey *survey)
{
	if (first >= end)
		return;
	if (bound < rdssd_limit_part(stress_limit(m, stripe), NEAR_PERCENT)) {
		survey->worst = max(survey->worst, bound);
		return;
	}
	while (first < end && !holds_data(m, stripe, column, first))
		first++;
	if (first == end)
		return;
	while (!holds_data(m, stripe, column, end - 1))
		end--;
	survey->first = min(survey->first, first);
	survey->end = end;
	survey->worst_due = max(survey->worst_due, bound);
}

/* The most stress that a wordline can have, if all of the @near reads were adjacent to it. */
static u64 stress_bound(const struct rdssd_model *m, const struct rdssd_block *block, u64 near)
{
	return block->reads + mul_u64_u64_shr(near, m->nand.cells.adjacent_gain, RDSSD_GAIN_SHIFT);
}

/* Find the wordlines that must move. A group's first and last also suffer a neighbour's reads. */
static struct survey survey_block(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
				  u32 column)
{
	u32 wordlines = m->geo.wordlines, size = DIV_ROUND_UP(wordlines, GROUPS), group;
	u64 below = 0, own = group_reads(m, stripe, column, 0, size);
	const struct rdssd_block *block = &stripe->sb.blocks[column];
	struct survey survey = { .first = wordlines };

	for (group = 0; group * size < wordlines; group++) {
		u32 first = group * size, last = min(first + size, wordlines) - 1;
		u64 above = group_reads(m, stripe, column, group + 1, size);

		survey_run(m, stripe, column, first, first + 1,
			   stress_bound(m, block, below + own + (first == last ? above : 0)),
			   &survey);
		survey_run(m, stripe, column, first + 1, last, stress_bound(m, block, own),
			   &survey);
		survey_run(m, stripe, column, max(last, first + 1), last + 1,
			   stress_bound(m, block, own + above), &survey);
		below = own;
		own = above;
	}
	return survey;
}

/* The read count before which no pattern can take a wordline to the limit. */
static u64 next_survey(const struct rdssd_model *m, const struct rdssd_stripe *stripe, u32 column,
		       const struct survey *survey)
{
	return stripe->sb.blocks[column].reads + 1 +
	       div_u64((stress_limit(m, stripe) - survey->worst) * 100, m->cfg.adjacent_percent);
}

static void wordline_limits(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			    const struct rdssd_block *block, struct rdssd_limits *limits)
{
	u32 column = block - stripe->sb.blocks;
	struct survey survey = {};

	if (block->reads)
		survey = survey_block(m, stripe, column);
	limits->reads = survey.end ? 0 : next_survey(m, stripe, column, &survey);
	limits->stress = U64_MAX;
}

static bool move_wordlines(struct rdssd_model *m, const struct rdssd_stripe *stripe, u32 column,
			   const struct survey *survey)
{
	return rdssd_move_request(&m->bg, &(struct rdssd_move){
		.cause = RDSSD_CAUSE_RECLAIM,
		.one_block = true,
		.next = first_page(m, stripe, column, survey->first),
		.end = first_page(m, stripe, column, survey->end),
		.stream = &m->ftl.streams[RDSSD_STREAM_MOVED],
		.share = m->cfg.gc_share,
		.tenant = stripe->sb.reader,
	});
}

static bool can_wait(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
		     const struct survey *survey)
{
	return survey->worst_due + div_u64(WAIT_READS * m->cfg.adjacent_percent, 100) <
	       stress_limit(m, stripe);
}

static bool wordline_reclaim(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 column,
			     u32 wordline, const struct rdssd_reading *reading)
{
	struct rdssd_block *block = &stripe->sb.blocks[column];
	struct survey survey;

	if (reading->errors >= block->limits.errors)
		return false;
	survey = survey_block(m, stripe, column);
	block->limits.reads = next_survey(m, stripe, column, &survey);
	if (!survey.end)
		return true;
	if (survey.end - survey.first <= m->geo.wordlines / BLOCK_DIVISOR &&
	    stripe->use == RDSSD_USE_NATIVE) {
		if (move_wordlines(m, stripe, column, &survey))
			return true;
		if (can_wait(m, stripe, &survey)) {
			block->limits.reads = min(block->limits.reads, block->reads + WAIT_READS);
			return true;
		}
	}
	rdssd_rewrite_block(&m->bg, stripe, column, RDSSD_CAUSE_RECLAIM);
	return true;
}

const struct rdssd_policy rdssd_wordline_policy = {
	.name = "wordline",
	.limits = wordline_limits,
	.reclaim = wordline_reclaim,
};
