// SPDX-License-Identifier: GPL-2.0
/*
 * The sweeper runs one sweep at a time, with reclaim_depth operations in flight
 * for each die. Step N of a sweep is for die N modulo the number of dies.
 */
#include "state.h"

/* Firmware is less patient with worn blocks: wear_urgency takes from the host's part. */
u32 rdssd_sweep_share(const struct rdssd_model *m, const struct rdssd_stripe *stripe, u32 share)
{
	u32 urgency = (u32)m->cfg.wear_urgency * rdssd_block_life_percent(m, stripe->blocks) / 100;

	return share + (RDSSD_STALL_SHARE - share) * min(urgency, 95U) / 100;
}

static bool urgent(const struct rdssd_sweeper *sweeper)
{
	const struct list_head *queue = &sweeper->rewrites;

	return (sweeper->stripe && sweeper->stripe->urgent) ||
	       (!list_empty(queue) &&
		list_first_entry(queue, struct rdssd_stripe, rewrite_link)->urgent);
}

/* Near the limit of decoding, the host waits until the data is safe, whatever the policy. */
static u32 current_share(const struct rdssd_model *m)
{
	const struct rdssd_sweeper *sweeper = &m->sweeper;

	if (urgent(sweeper))
		return RDSSD_STALL_SHARE;
	if (m->policy->share && sweeper->stripe)
		return clamp_t(u32, m->policy->share(m, sweeper->stripe, sweeper->usual_share), 1,
			       RDSSD_STALL_SHARE);
	return sweeper->usual_share;
}

static u32 payer(const struct rdssd_sweeper *sweeper)
{
	return sweeper->stripe ? sweeper->stripe->tenant : 0;
}

static u32 tenants_to_stall(const struct rdssd_model *m)
{
	const struct rdssd_sweeper *sweeper = &m->sweeper;

	if (sweeper->share < RDSSD_STALL_SHARE)
		return 0;
	return payer(sweeper) && !urgent(sweeper) ? BIT(payer(sweeper)) : RDSSD_ALL_TENANTS;
}

void rdssd_sweep_begin(struct rdssd_model *m, const struct rdssd_sweep_ops *ops,
		       struct rdssd_stripe *stripe, u32 share)
{
	struct rdssd_sweeper *sweeper = &m->sweeper;

	sweeper->ops = ops;
	sweeper->stripe = stripe;
	sweeper->usual_share = share;
	sweeper->cursor = 0;
	sweeper->started_ns = m->now_ns;
	if (stripe)
		stripe->busy = true;
	sweeper->share = current_share(m);
}

static void op_done(struct rdssd_model *m, struct rdssd_flash_op *op)
{
	struct rdssd_sweeper *sweeper = &m->sweeper;

	if (sweeper->ops->follow && !m->flash.dies[op->die].failed && sweeper->ops->follow(m, op)) {
		rdssd_flash_submit(m, op);
		return;
	}
	rdssd_op_put(&sweeper->pool, op);
	rdssd_chores_due(m);
}

/* True once there is no step left to start. */
static bool start_steps(struct rdssd_model *m)
{
	struct rdssd_sweeper *sweeper = &m->sweeper;
	u32 i;

	for (i = 0; rdssd_op_available(&sweeper->pool); i++) {
		struct rdssd_flash_op *op;
		int found;

		if (i == RDSSD_SLICE) {
			rdssd_chores_later(m);
			break;
		}
		op = rdssd_op_get(&sweeper->pool);
		op->lane = RDSSD_LANE_INTERNAL;
		op->tenant = payer(sweeper);
		op->share = sweeper->share;
		op->stripe = sweeper->stripe;
		op->die = sweeper->cursor % m->geo.dies;
		op->row = sweeper->cursor / m->geo.dies;
		op->done = op_done;
		found = sweeper->ops->next(m, sweeper->cursor, op);
		if (found > 0 && !m->flash.dies[op->die].failed)
			rdssd_flash_submit(m, op);
		else
			rdssd_op_put(&sweeper->pool, op);
		if (found < 0)
			return true;
		sweeper->cursor++;
	}
	return false;
}

/* Called from the chores: do whatever can be done now. */
void rdssd_sweeper_run(struct rdssd_model *m)
{
	struct rdssd_sweeper *sweeper = &m->sweeper;

	if (m->faults.power_off || (rdssd_work_is_held(m) && !urgent(sweeper)) ||
	    (!sweeper->ops && !rdssd_rewrite_begin(m) && !rdssd_map_rewrite_begin(m) &&
	     !rdssd_patrol_begin(m))) {
		rdssd_flash_stall(m, 0);
		return;
	}
	sweeper->share = current_share(m);
	rdssd_flash_stall(m, tenants_to_stall(m));

	if (!start_steps(m) || sweeper->pool.used)
		return;
	sweeper->cursor = 0;
	rdssd_chores_due(m);
	if (sweeper->ops->finish(m))
		return;
	if (sweeper->stripe)
		sweeper->stripe->busy = false;
	sweeper->stripe = NULL;
	sweeper->ops = NULL;
}
