// SPDX-License-Identifier: GPL-2.0
/*
 * Deciding that disturbed data has to be reclaimed.
 *
 * Each block is given limits on its read count, and on the stress and errors of
 * its wordlines. The flash reports a host read that finds one of them reached.
 */
#include "bg/bg.h"

static u64 limit_or_none(u64 limit, u32 robust)
{
	return limit ? limit << robust : U64_MAX;
}

/* The errors from which the host is stalled until a rewrite: 15/16 of what can be decoded. */
static u32 danger_errors(const struct rdssd_bg *bg)
{
	return (bg->cfg->soft_errors << RDSSD_ERROR_SHIFT) / 16 * 15;
}

/* The least errors worth a rewrite: those of wear, which it leaves, plus half of ecc_errors. */
static u32 worth_rewriting(const struct rdssd_bg *bg, const struct rdssd_block *block)
{
	return block->rest_errors + (bg->cfg->ecc_errors << RDSSD_ERROR_SHIFT) / 2;
}

static void set_limits(struct rdssd_nand_listener *listener, const struct rdssd_superblock *sb,
		       struct rdssd_block *block)
{
	const struct rdssd_bg *bg = container_of(listener, struct rdssd_bg, nand_listener);
	const struct rdssd_stripe *stripe = rdssd_stripe_of(sb);
	const struct rdssd_config *cfg = bg->cfg;
	u32 robust = cfg->bits_per_cell - stripe->sb.bits;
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
	if (bg->policy->limits)
		bg->policy->limits(bg->model, stripe, block, limits);
	limits->errors = max(min(limits->errors, danger_errors(bg)), worth_rewriting(bg, block));
}

static void reclaim(struct rdssd_bg *bg, struct rdssd_stripe *stripe, u32 column, u32 wordline,
		    const struct rdssd_reading *reading)
{
	struct rdssd_stripe_work *work = rdssd_work(bg, stripe);

	if (work->blocks[column] != RDSSD_BLOCK_IDLE || work->demote || work->marks[column])
		return;
	if (bg->policy->reclaim &&
	    bg->policy->reclaim(bg->model, stripe, column, wordline, reading))
		return;
	if (stripe->use == RDSSD_USE_HOT) {
		work->demote = true;
		list_move(&stripe->by_use, &bg->ftl->by_use[RDSSD_USE_HOT]);
		rdssd_wake(bg->core);
	} else if (bg->cfg->reclaim_unit == RDSSD_RECLAIM_STRIPE) {
		rdssd_rewrite_stripe(bg, stripe, RDSSD_CAUSE_RECLAIM);
	} else {
		rdssd_rewrite_block(bg, stripe, column, RDSSD_CAUSE_RECLAIM);
	}
}

static void make_urgent(struct rdssd_bg *bg, struct rdssd_stripe *stripe, u32 column)
{
	rdssd_rewrite_block(bg, stripe, column, RDSSD_CAUSE_RECLAIM);
	if (rdssd_work(bg, stripe)->urgent)
		return;
	rdssd_work(bg, stripe)->urgent = true;
	rdssd_rewrite_hasten(bg, stripe);
	rdssd_wake(bg->core);
}

/*
 * The probed wordlines stand for the rest of the block. Where a policy picks out pages they may be
 * garbage, so go by what holds data on them; and if they are in danger, in the whole block.
 */
static u32 probe_data(struct rdssd_bg *bg, const struct rdssd_stripe *stripe, u32 column,
		      u32 wordline, struct rdssd_reading *reading)
{
	bool danger = reading->errors >= danger_errors(bg);

	rdssd_worst_page(bg->ftl, stripe, column, wordline, wordline + 1, reading);
	if (!danger || reading->errors >= danger_errors(bg) || rdssd_work(bg, stripe)->urgent)
		return wordline;
	return rdssd_worst_page(bg->ftl, stripe, column, 0, bg->geo.wordlines, reading);
}

/* Act on what a read of the block in @column has found. */
static void judge(struct rdssd_nand_listener *listener, struct rdssd_superblock *sb, u32 column,
		  u32 wordline, const struct rdssd_reading *reading)
{
	struct rdssd_bg *bg = container_of(listener, struct rdssd_bg, nand_listener);
	struct rdssd_stripe *stripe = rdssd_stripe_of(sb);
	const struct rdssd_block *block = &stripe->sb.blocks[column];
	struct rdssd_reading of_data;

	if (reading->probed && bg->policy->select) {
		of_data = *reading;
		wordline = probe_data(bg, stripe, column, wordline, &of_data);
		reading = &of_data;
	}
	if (block->reads >= sb->report_reads)
		rdssd_patrol_due(bg, stripe, block->reads);
	if (!rdssd_past_limits(&block->limits, block->reads, reading))
		return;
	reclaim(bg, stripe, column, wordline, reading);
	if (reading->errors >= max(danger_errors(bg), block->limits.errors))
		make_urgent(bg, stripe, column);
}

void rdssd_reclaim_init(struct rdssd_bg *bg)
{
	bg->nand_listener.updated = set_limits;
	bg->nand_listener.at_limit = judge;
	bg->nand->listener = &bg->nand_listener;
}
