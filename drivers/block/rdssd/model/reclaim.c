// SPDX-License-Identifier: GPL-2.0
/*
 * Deciding that disturbed data has to be reclaimed.
 *
 * Every host read compares its block's read count, and its wordline's stress
 * and errors, with the block's limits. Rereading one page harms only wordlines
 * that nobody reads, so now and then the two beside it are judged as well.
 */
#include "state.h"

static u64 limit_or_none(u64 limit, u32 robust)
{
	return limit ? limit << robust : U64_MAX;
}

/* The errors from which the host is stalled until the block is rewritten. */
static u32 danger_errors(const struct rdssd_model *m)
{
	return (m->cfg.soft_errors << RDSSD_ERROR_SHIFT) / 16 * 15;
}

/* A rewrite leaves the errors of wear, so it is pointless unless there are others to remove. */
static u32 worth_rewriting(const struct rdssd_model *m, const struct rdssd_block *block)
{
	return block->rest_errors + (m->cfg.ecc_errors << RDSSD_ERROR_SHIFT) / 2;
}

void rdssd_reclaim_limits(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			  struct rdssd_block *block)
{
	const struct rdssd_config *cfg = &m->cfg;
	u32 robust = cfg->bits_per_cell - stripe->bits;
	struct rdssd_limits *limits = &block->limits;

	if (!cfg->protection) {
		*limits = (struct rdssd_limits){ U64_MAX, U64_MAX, U32_MAX };
		return;
	}
	limits->reads = limit_or_none(cfg->reclaim_threshold, robust);
	if (stripe->use == RDSSD_USE_HOT && cfg->demote_reads)
		limits->reads = cfg->demote_reads;
	limits->stress = limit_or_none(cfg->reclaim_stress, robust);
	limits->errors = min_t(u64, limit_or_none(cfg->reclaim_errors, RDSSD_ERROR_SHIFT), U32_MAX);
	if (m->policy->limits)
		m->policy->limits(m, stripe, block, limits);
	limits->errors = max(min(limits->errors, danger_errors(m)), worth_rewriting(m, block));
}

static void reclaim(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot, u32 wordline,
		    const struct rdssd_reading *reading)
{
	const struct rdssd_block *block = &stripe->blocks[slot];

	if (block->due || block->copying || stripe->demote)
		return;
	if (m->policy->reclaim && m->policy->reclaim(m, stripe, slot, wordline, reading))
		return;
	if (stripe->use == RDSSD_USE_HOT) {
		stripe->demote = true;
		list_move(&stripe->by_use, &m->ftl.by_use[RDSSD_USE_HOT]);
		rdssd_chores_due(m);
	} else if (m->cfg.reclaim_unit == RDSSD_RECLAIM_STRIPE) {
		rdssd_rewrite_stripe(m, stripe, RDSSD_CAUSE_RECLAIM);
	} else {
		rdssd_rewrite_block(m, stripe, slot, RDSSD_CAUSE_RECLAIM);
	}
}

static void make_urgent(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot)
{
	rdssd_rewrite_block(m, stripe, slot, RDSSD_CAUSE_RECLAIM);
	if (stripe->urgent)
		return;
	stripe->urgent = true;
	rdssd_rewrite_hasten(m, stripe);
	rdssd_chores_due(m);
}

/* Act on what a read of the block at @slot has found. */
void rdssd_reclaim_judge(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot,
			 u32 wordline, const struct rdssd_reading *reading)
{
	const struct rdssd_block *block = &stripe->blocks[slot];

	if (block->reads >= stripe->patrol_at)
		rdssd_patrol_due(m, stripe, block->reads);
	if (!rdssd_past_limits(&block->limits, block->reads, reading))
		return;
	reclaim(m, stripe, slot, wordline, reading);
	if (reading->errors >= max(danger_errors(m), block->limits.errors))
		make_urgent(m, stripe, slot);
}

/* Judge the wordlines on either side of one that is being read. */
void rdssd_reclaim_probe(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot,
			 u32 wordline)
{
	struct rdssd_reading reading;
	u32 beside;

	for (beside = wordline ? wordline - 1 : 1;
	     beside <= wordline + 1 && beside < m->geo.wordlines; beside += 2) {
		rdssd_wordline_read(m, stripe, slot, beside, &reading);
		rdssd_reclaim_judge(m, stripe, slot, beside, &reading);
	}
}
