// SPDX-License-Identifier: GPL-2.0
/* Setting up background work, and choosing what runs next. */
#include "bg/bg.h"

/* A relocation's reads in flight for each die. */
#define RELOCATION_DEPTH	2

void rdssd_bg_arrays(struct rdssd_bg *bg, struct rdssd_arrays *arrays)
{
	rdssd_array(arrays, bg->work, bg->geo.stripes);
	rdssd_array(arrays, bg->block_work, bg->geo.blocks);
	rdssd_array(arrays, bg->migration_marks, bg->geo.blocks);
	rdssd_array(arrays, bg->policy_state, bg->all_rooms.state + 1);
	rdssd_array(arrays, bg->policy_stripes, (u64)bg->geo.stripes * bg->all_rooms.stripe + 1);
	rdssd_array(arrays, bg->policy_blocks, (u64)bg->geo.blocks * bg->all_rooms.block + 1);
	rdssd_op_pool_arrays(&bg->relocation.pool, RELOCATION_DEPTH * bg->geo.dies, arrays);
	rdssd_op_pool_arrays(&bg->scrub.pool, bg->cfg->reclaim_depth * bg->geo.dies, arrays);
}

static void copy_out(struct rdssd_ftl_listener *listener, struct rdssd_stripe *stripe, u32 column)
{
	rdssd_rewrite_block(container_of(listener, struct rdssd_bg, ftl_listener), stripe, column,
			    RDSSD_CAUSE_RETIRE);
}

void rdssd_bg_init(struct rdssd_bg *bg)
{
	u32 i;

	bg->ftl_listener.bad_block = copy_out;
	bg->ftl->listener = &bg->ftl_listener;
	rdssd_reclaim_init(bg);
	rdssd_op_pool_init(&bg->relocation.pool);
	rdssd_op_pool_init(&bg->scrub.pool);
	INIT_LIST_HEAD(&bg->relocation.reading);
	INIT_LIST_HEAD(&bg->rewrite.queue);
	INIT_LIST_HEAD(&bg->patrol.queue);
	INIT_LIST_HEAD(&bg->migration_queue);
	for (i = 0; i < bg->geo.stripes; i++) {
		struct rdssd_stripe_work *work = &bg->work[i];

		work->stripe = &bg->ftl->stripes[i];
		work->blocks = &bg->block_work[i * bg->geo.stripe_blocks];
		work->marks = &bg->migration_marks[i * bg->geo.stripe_blocks];
		INIT_LIST_HEAD(&work->migration_link);
		INIT_LIST_HEAD(&work->rewrite_link);
		INIT_LIST_HEAD(&work->patrol_link);
		rdssd_patrol_reset(bg, work->stripe);
	}
	rdssd_refresh_restart(bg);
	rdssd_grant_streams(bg);
}

static bool plan_migration(struct rdssd_bg *bg, struct rdssd_move *move)
{
	struct rdssd_stripe *stripe = rdssd_migration_next(bg);

	if (!stripe)
		return false;
	rdssd_move_stripe(bg, move, stripe, RDSSD_CAUSE_RECLAIM);
	rdssd_migration_begin(bg, stripe, move);
	return true;
}

/* Choose the next relocation by importance. Under steady writes, migrations alternate with GC. */
static bool plan_move(struct rdssd_bg *bg, struct rdssd_move *move, bool write_waits)
{
	if (move->cause == RDSSD_CAUSE_GC && !rdssd_bg_is_held(bg) &&
	    !rdssd_short_of_stripes(bg->ftl) && plan_migration(bg, move))
		return true;
	if (rdssd_gc_plan(bg, move, write_waits))
		return true;
	if (rdssd_bg_is_held(bg))
		return false;
	if (rdssd_promote_plan(bg, move) || plan_migration(bg, move))
		return true;
	if (bg->wanted.stream) {
		*move = bg->wanted;
		bg->wanted.stream = NULL;
		return true;
	}
	return rdssd_pins_plan(bg, move) || rdssd_fold_plan(bg, move);
}

/* A hold yields to a write that waits for GC, and to data that is near loss. */
static bool may_relocate(const struct rdssd_bg *bg, bool write_waits)
{
	const struct rdssd_stripe *stripe = bg->relocation.active ?
					    bg->relocation.move.stripe : NULL;

	return !rdssd_bg_is_held(bg) ||
	       (write_waits && (rdssd_short_of_stripes(bg->ftl) || rdssd_gc_runs(bg))) ||
	       (!bg->power_off && stripe && rdssd_work(bg, stripe)->urgent);
}

static bool may_scrub(const struct rdssd_bg *bg)
{
	return !rdssd_bg_is_held(bg) || (!bg->power_off && rdssd_scrub_is_urgent(bg));
}

/* Start or continue the relocation and the scrub. The event loop calls this at every wake. */
void rdssd_bg_run(struct rdssd_bg *bg, bool write_waits)
{
	if (bg->policy->streams || bg->ftl->own.busy)
		rdssd_grant_streams(bg);
	if (may_relocate(bg, write_waits)) {
		if (!bg->relocation.active && plan_move(bg, &bg->relocation.move, write_waits))
			rdssd_relocation_begin(bg);
		if (bg->relocation.active)
			rdssd_relocation_run(bg);
	}
	if (may_scrub(bg) && (bg->scrub.ops || rdssd_rewrite_begin(bg) ||
			      rdssd_map_rewrite_begin(bg) || rdssd_patrol_begin(bg)))
		rdssd_scrub_run(bg);
	else
		rdssd_nand_stall(bg->nand, 0);
}

/* Whether a rewrite or a pin has yet to be carried out. */
bool rdssd_bg_busy(const struct rdssd_bg *bg)
{
	u32 i;

	for (i = 0; i < bg->pins.count; i++)
		if (bg->pins.pin[i].stray_end)
			return true;
	return bg->rewrite.copy || !list_empty(&bg->rewrite.queue) ||
	       (bg->relocation.active && bg->relocation.move.cause == RDSSD_CAUSE_PIN);
}
