// SPDX-License-Identifier: GPL-2.0
/*
 * One scrub runs at a time, with reclaim_depth operations in flight for each
 * die. Step N of a scrub is for die N modulo the number of dies.
 */
#include "bg/bg.h"

/* The most die time that a scrub takes while a request is overdue. */
#define YIELDING_SHARE	10U

/* @share, raised for worn blocks: wear_urgency takes up to 95% of the die time left to the host. */
u32 rdssd_scrub_share(const struct rdssd_bg *bg, const struct rdssd_stripe *stripe, u32 share)
{
	u32 life_percent = rdssd_block_life_percent(bg->nand, stripe->sb.blocks);
	u32 urgency = (u32)bg->cfg->wear_urgency * life_percent / 100;

	return share + (RDSSD_STALL_SHARE - share) * min(urgency, 95U) / 100;
}

bool rdssd_scrub_is_urgent(const struct rdssd_bg *bg)
{
	const struct list_head *queue = &bg->rewrite.queue;

	return (bg->scrub.stripe && rdssd_work(bg, bg->scrub.stripe)->urgent) ||
	       (!list_empty(queue) &&
		list_first_entry(queue, struct rdssd_stripe_work, rewrite_link)->urgent);
}

/*
 * The scrub's share of die time. Near the limit of decoding the host waits, whatever the policy;
 * but never for so long that it would reset the drive.
 */
static u32 current_share(const struct rdssd_bg *bg)
{
	const struct rdssd_scrub *scrub = &bg->scrub;

	if (bg->host_overdue)
		return min(scrub->usual_share, YIELDING_SHARE);
	if (rdssd_scrub_is_urgent(bg))
		return RDSSD_STALL_SHARE;
	if (bg->policy->share && scrub->stripe)
		return clamp_t(u32, bg->policy->share(bg->model, scrub->stripe, scrub->usual_share),
			       1, RDSSD_STALL_SHARE);
	return scrub->usual_share;
}

static u32 payer(const struct rdssd_scrub *scrub)
{
	return scrub->stripe ? scrub->stripe->sb.reader : 0;
}

static u32 tenants_to_stall(const struct rdssd_bg *bg)
{
	const struct rdssd_scrub *scrub = &bg->scrub;

	if (scrub->share < RDSSD_STALL_SHARE)
		return 0;
	return payer(scrub) && !rdssd_scrub_is_urgent(bg) ? BIT(payer(scrub)) : RDSSD_ALL_TENANTS;
}

/* From now on the scrub asks for @share, and gets what the policy makes of that. */
void rdssd_scrub_claim(struct rdssd_bg *bg, u32 share)
{
	bg->scrub.usual_share = share;
	bg->scrub.share = current_share(bg);
}

void rdssd_scrub_begin(struct rdssd_bg *bg, const struct rdssd_scrub_ops *ops,
		       struct rdssd_stripe *stripe, u32 share)
{
	struct rdssd_scrub *scrub = &bg->scrub;

	rdssd_assert(!scrub->ops && !(stripe && rdssd_stripe_busy(stripe)));
	scrub->ops = ops;
	scrub->stripe = stripe;
	scrub->cursor = 0;
	scrub->started_ns = bg->core->now_ns;
	if (stripe)
		stripe->sb.claims |= RDSSD_CLAIM_BUSY;
	rdssd_scrub_claim(bg, share);
}

static void op_done(struct rdssd_flash_op *op)
{
	struct rdssd_bg *bg = container_of(op->pool, struct rdssd_bg, scrub.pool);
	struct rdssd_scrub *scrub = &bg->scrub;

	if (scrub->ops->follow && !bg->nand->dies[op->die].failed && scrub->ops->follow(bg, op)) {
		rdssd_nand_submit(bg->nand, op);
		return;
	}
	rdssd_op_put(op);
	rdssd_wake(bg->core);
}

/* Start the scrub's next steps while it has free operations. True once none is left to start. */
static bool start_steps(struct rdssd_bg *bg)
{
	struct rdssd_scrub *scrub = &bg->scrub;
	u32 i;

	for (i = 0; rdssd_op_available(&scrub->pool); i++) {
		struct rdssd_flash_op *op;
		int found;

		if (i == RDSSD_SLICE) {
			rdssd_wake_soon(bg->core);
			break;
		}
		op = rdssd_op_get(&scrub->pool);
		op->lane = RDSSD_LANE_INTERNAL;
		op->tenant = payer(scrub);
		op->share = scrub->share;
		op->sb = scrub->stripe ? &scrub->stripe->sb : NULL;
		op->die = scrub->cursor % bg->geo.dies;
		op->row = scrub->cursor / bg->geo.dies;
		op->done = op_done;
		found = scrub->ops->next(bg, scrub->cursor, op);
		if (found > 0 && !bg->nand->dies[op->die].failed)
			rdssd_nand_submit(bg->nand, op);
		else
			rdssd_op_put(op);
		if (found < 0)
			return found == -ENOENT;
		scrub->cursor++;
	}
	return false;
}

/* Take the scrub as far as it can go now, and finish it once all its steps have ended. */
void rdssd_scrub_run(struct rdssd_bg *bg)
{
	struct rdssd_scrub *scrub = &bg->scrub;

	scrub->share = current_share(bg);
	rdssd_nand_stall(bg->nand, tenants_to_stall(bg));

	if (!start_steps(bg) || scrub->pool.used)
		return;
	scrub->cursor = 0;
	rdssd_wake(bg->core);
	if (scrub->ops->finish(bg))
		return;
	if (scrub->stripe)
		scrub->stripe->sb.claims &= ~RDSSD_CLAIM_BUSY;
	scrub->stripe = NULL;
	scrub->ops = NULL;
}
