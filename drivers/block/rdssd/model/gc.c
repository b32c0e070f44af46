// SPDX-License-Identifier: GPL-2.0
/*
 * Garbage collection and static wear levelling: which stripe, and when.
 *
 * GC runs while the host has no stripe to go on to. Until it has made one, the
 * host may write only as many units as GC has found garbage, so writes slow
 * down evenly rather than stop at the end of the stripe.
 */
#include "state.h"

/* Stripes looked at: in the best bucket by greedy, in each bucket by cost-benefit. */
#define GREEDY_WINDOW		32
#define COST_BENEFIT_WINDOW	4
/* Stripes whose wear is looked at for each that is erased. */
#define WEAR_SCAN		4

/* Garbage gained for the reading and writing that it costs, times the age of the data. */
static u64 benefit(const struct rdssd_model *m, const struct rdssd_stripe *stripe)
{
	u64 age = min(m->ftl.units_written - stripe->opened, 1ULL << 40) + 1;
	u32 garbage = m->geo.stripe_units - stripe->valid - stripe->skipped;

	if (m->cfg.gc_policy == RDSSD_GC_GREEDY)
		return garbage;
	return age * div_u64((u64)garbage << 16, 2 * stripe->valid + 1);
}

/*
 * Pinned data gives up its room only when half of it has been overwritten, or
 * may have been unpinned, or all else fails. It is moved back afterwards, so any
 * looser rule could keep an idle drive busy for ever.
 */
static bool is_candidate(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			 bool last_resort)
{
	return rdssd_stripe_movable(stripe) &&
	       (stripe->use != RDSSD_USE_PINNED || stripe->valid <= stripe->appended / 2 ||
		stripe->opened < m->pins.unpinned || last_resort);
}

static struct rdssd_stripe *pick_victim(struct rdssd_model *m, bool last_resort)
{
	bool greedy = m->cfg.gc_policy == RDSSD_GC_GREEDY;
	struct rdssd_stripe *stripe, *best = NULL;
	u64 best_benefit = 0;
	u32 bucket;

	for (bucket = 0; bucket < RDSSD_VALID_BUCKETS && !(greedy && best); bucket++) {
		u32 window = greedy ? GREEDY_WINDOW : COST_BENEFIT_WINDOW;

		list_for_each_entry(stripe, &m->ftl.buckets[bucket], link) {
			if (!is_candidate(m, stripe, last_resort))
				continue;
			if (!best || benefit(m, stripe) > best_benefit) {
				best = stripe;
				best_benefit = benefit(m, stripe);
			}
			if (!--window)
				break;
		}
	}
	return best;
}

bool rdssd_gc_plan(struct rdssd_model *m, struct rdssd_move *move)
{
	struct rdssd_stripe *victim;

	if (m->ftl.spare > RDSSD_RESERVED_STRIPES)
		return false;
	victim = pick_victim(m, false);
	if (!victim && !m->ftl.host.stripe && !list_empty(&m->host.intake))
		victim = pick_victim(m, true);
	if (victim)
		rdssd_move_stripe(m, move, victim, RDSSD_CAUSE_GC);
	return victim;
}

/* Units that the host may write now; U32_MAX when GC is not holding it back. */
u32 rdssd_gc_allowance(const struct rdssd_model *m)
{
	const struct rdssd_mover *mover = &m->mover;

	return mover->active && mover->move.cause == RDSSD_CAUSE_GC ? mover->gc_credit : U32_MAX;
}

/*
 * Data that is never overwritten keeps its blocks young. Once they are wear_gap
 * behind a stripe that was just erased, the data is rewritten into worn blocks.
 */
void rdssd_wear_level(struct rdssd_model *m, const struct rdssd_stripe *erased)
{
	u32 i;

	for (i = 0; m->cfg.wear_gap && i < WEAR_SCAN; i++) {
		struct rdssd_stripe *stripe = &m->ftl.stripes[m->mover.wear_cursor];

		m->mover.wear_cursor = (m->mover.wear_cursor + 1) % m->geo.stripes;
		if (stripe->state == RDSSD_STRIPE_FULL && !stripe->busy &&
		    stripe->wear + m->cfg.wear_gap <= erased->wear) {
			rdssd_rewrite_stripe(m, stripe, RDSSD_CAUSE_WEAR);
			return;
		}
	}
}
