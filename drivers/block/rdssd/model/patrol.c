// SPDX-License-Identifier: GPL-2.0
/*
 * Patrol scans. Each time a block has been read patrol_reads more times, every
 * wordline of its stripe is sensed patrol_senses times to find its best
 * reference voltages. A scan writes nothing.
 *
 * The voltages are kept only while voltage_cache has room. A place there is
 * given up when the stripe is rewritten or erased, and never to another stripe.
 */
#include "state.h"

/* The stripe starts afresh: no scan is owed, and what was learnt no longer holds. */
void rdssd_patrol_reset(struct rdssd_model *m, struct rdssd_stripe *stripe)
{
	u64 reads = 0;
	u32 slot;

	for (slot = 0; slot < m->geo.stripe_blocks; slot++) {
		reads = max(reads, stripe->blocks[slot].reads);
		stripe->blocks[slot].learnt = 0;
	}
	stripe->patrol_at = m->cfg.patrol_reads ? reads + m->cfg.patrol_reads : U64_MAX;
	list_del_init(&stripe->patrol_link);
	m->sweeper.learnt_stripes -= stripe->learnt;
	stripe->learnt = false;
}

/* A block of @stripe has been read @reads times, which is past its patrol_at. */
void rdssd_patrol_due(struct rdssd_model *m, struct rdssd_stripe *stripe, u64 reads)
{
	struct rdssd_sweeper *sweeper = &m->sweeper;

	stripe->patrol_at = reads + m->cfg.patrol_reads;
	if (!m->cfg.protection || sweeper->patrol_gap || !list_empty(&stripe->patrol_link))
		return;
	sweeper->patrol_gap = m->cfg.patrol_gap_reads;
	list_add_tail(&stripe->patrol_link, &sweeper->patrols);
	rdssd_chores_due(m);
}

u32 rdssd_patrol_steps(const struct rdssd_model *m)
{
	return m->geo.wordlines * (u32)m->cfg.patrol_senses / m->sweeper.scan_senses * m->geo.dies;
}

static int next_scan(struct rdssd_model *m, u32 cursor, struct rdssd_flash_op *op)
{
	if (cursor >= rdssd_patrol_steps(m))
		return -ENOENT;
	op->kind = RDSSD_FLASH_SCAN;
	op->steps = m->sweeper.scan_senses - 1;
	rdssd_count(m, RDSSD_PATROL_PAGE_READS, m->geo.planes * m->sweeper.scan_senses);
	return 1;
}

static bool finish_scan(struct rdssd_model *m)
{
	struct rdssd_sweeper *sweeper = &m->sweeper;
	struct rdssd_stripe *stripe = sweeper->stripe;
	u64 cached_units = (u64)(sweeper->learnt_stripes + 1) * m->geo.stripe_units;
	u32 slot;

	rdssd_count(m, RDSSD_PATROLS, 1);
	if (!stripe->learnt && cached_units << RDSSD_UNIT_SHIFT > m->cfg.voltage_cache)
		return false;
	sweeper->learnt_stripes += !stripe->learnt;
	stripe->learnt = true;
	for (slot = 0; slot < m->geo.stripe_blocks; slot++) {
		struct rdssd_block *block = rdssd_block(m, stripe, slot);

		block->learnt = block->retention + rdssd_block_drift(m, block, block->reads);
	}
	return false;
}

const struct rdssd_sweep_ops rdssd_patrol_ops = { .next = next_scan, .finish = finish_scan };

bool rdssd_patrol_begin(struct rdssd_model *m)
{
	struct rdssd_stripe *stripe;

	list_for_each_entry(stripe, &m->sweeper.patrols, patrol_link) {
		if (stripe->busy)
			continue;
		list_del_init(&stripe->patrol_link);
		rdssd_sweep_begin(m, &rdssd_patrol_ops, stripe,
				  rdssd_sweep_share(m, stripe, m->cfg.patrol_share));
		/* With the host stalled, there is nothing to yield to between senses. */
		m->sweeper.scan_senses = m->sweeper.share == RDSSD_STALL_SHARE ?
					 m->cfg.patrol_senses : 1;
		return true;
	}
	return false;
}
