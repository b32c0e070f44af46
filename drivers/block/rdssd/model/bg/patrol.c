// SPDX-License-Identifier: GPL-2.0
/*
 * Patrol scans. Each time a block has been read patrol_reads more times, every
 * wordline of its stripe is sensed patrol_senses times to find its best
 * reference voltages, and patrol_final_senses more with the host stalled. A scan
 * writes nothing. Cells with fewer bits are scanned less often.
 *
 * The voltages are kept only while voltage_cache has room. A place there is
 * given up when the stripe is rewritten or erased, and never to another stripe.
 */
#include "bg/bg.h"

static void dequeue(struct rdssd_stripe_work *work)
{
	list_del_init(&work->patrol_link);
	work->stripe->sb.claims &= ~RDSSD_CLAIM_PATROL;
}

static u64 interval_reads(const struct rdssd_bg *bg, const struct rdssd_stripe *stripe)
{
	return bg->cfg->patrol_reads << (bg->cfg->bits_per_cell - stripe->sb.bits);
}

/* Start @stripe afresh: no scan is owed, and the voltages that were learnt no longer hold. */
void rdssd_patrol_reset(struct rdssd_bg *bg, struct rdssd_stripe *stripe)
{
	struct rdssd_stripe_work *work = rdssd_work(bg, stripe);
	u64 reads = 0;
	u32 column;

	for (column = 0; column < bg->geo.stripe_blocks; column++) {
		reads = max(reads, stripe->sb.blocks[column].reads);
		stripe->sb.blocks[column].learnt = 0;
	}
	stripe->sb.report_reads = bg->cfg->patrol_reads ? reads + bg->cfg->patrol_reads : U64_MAX;
	dequeue(work);
	bg->patrol.learnt_stripes -= work->learnt;
	work->learnt = false;
}

/* A block of @stripe has been read @reads times, which is past its report_reads. */
void rdssd_patrol_due(struct rdssd_bg *bg, struct rdssd_stripe *stripe, u64 reads)
{
	u64 host_reads = bg->nand->cells.host_reads, interval = interval_reads(bg, stripe);

	/* The first report was set before it was known how the stripe would be used. */
	stripe->sb.report_reads = reads < interval ? interval : reads + interval;
	if (reads < interval || !bg->cfg->protection || host_reads < bg->patrol.not_before ||
	    stripe->sb.claims & RDSSD_CLAIM_PATROL ||
	    rdssd_written_within(bg, bg->cfg->patrol_idle_ms))
		return;
	bg->patrol.not_before = host_reads + bg->cfg->patrol_gap_reads;
	stripe->sb.claims |= RDSSD_CLAIM_PATROL;
	list_add_tail(&rdssd_work(bg, stripe)->patrol_link, &bg->patrol.queue);
	rdssd_wake(bg->core);
}

/* Plan a round of @senses a wordline. With the host stalled, one operation does all of them. */
static void begin_round(struct rdssd_bg *bg, u32 senses, bool final)
{
	bg->patrol.senses = bg->scrub.share == RDSSD_STALL_SHARE ? senses : 1;
	bg->patrol.steps = bg->geo.wordlines * senses / bg->patrol.senses * bg->geo.dies;
	bg->patrol.final = final;
}

static int next_scan(struct rdssd_bg *bg, u32 cursor, struct rdssd_flash_op *op)
{
	if (cursor >= bg->patrol.steps)
		return -ENOENT;
	op->kind = RDSSD_FLASH_SCAN;
	op->steps = bg->patrol.senses - 1;
	rdssd_count(bg->core, RDSSD_PATROL_PAGE_READS, bg->geo.planes * bg->patrol.senses);
	return 1;
}

static bool finish_scan(struct rdssd_bg *bg)
{
	struct rdssd_stripe *stripe = bg->scrub.stripe;
	struct rdssd_stripe_work *work = rdssd_work(bg, stripe);
	u64 cached_units = (u64)(bg->patrol.learnt_stripes + 1) * bg->geo.stripe_units;
	u32 column;

	if (bg->cfg->patrol_final_senses && !bg->patrol.final) {
		rdssd_scrub_claim(bg, RDSSD_STALL_SHARE);
		begin_round(bg, bg->cfg->patrol_final_senses, true);
		return true;
	}
	rdssd_count(bg->core, RDSSD_PATROLS, 1);
	if (!work->learnt && cached_units << RDSSD_UNIT_SHIFT > bg->cfg->voltage_cache)
		return false;
	bg->patrol.learnt_stripes += !work->learnt;
	work->learnt = true;
	for (column = 0; column < bg->geo.stripe_blocks; column++) {
		struct rdssd_block *block = rdssd_block(bg->nand, &stripe->sb, column);

		block->learnt = block->retention + rdssd_block_drift(block, block->reads);
	}
	return false;
}

const struct rdssd_scrub_ops rdssd_patrol_ops = { .next = next_scan, .finish = finish_scan };

bool rdssd_patrol_begin(struct rdssd_bg *bg)
{
	struct rdssd_stripe_work *work;

	list_for_each_entry(work, &bg->patrol.queue, patrol_link) {
		if (rdssd_stripe_busy(work->stripe))
			continue;
		dequeue(work);
		rdssd_scrub_begin(bg, &rdssd_patrol_ops, work->stripe,
				  rdssd_scrub_share(bg, work->stripe, bg->cfg->patrol_share));
		begin_round(bg, bg->cfg->patrol_senses, false);
		return true;
	}
	return false;
}
