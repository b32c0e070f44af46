// SPDX-License-Identifier: GPL-2.0
/*
 * With timing off, all that a request wants from the model is its status. If
 * that is sure to be success, a lone, small read or write ends without it, and
 * the model gets a copy later, with others. Its code then runs from the CPU's
 * cache, which under emulation saves over a tenth of a request's time.
 *
 * The copies go in one at a time, each when the last has finished, and before
 * anything else looks at the model or changes it. So it ends in the same state.
 */
#include <linux/lockdep.h>
#include <linux/sizes.h>
#include <trace/events/rdssd.h>

#include "engine/engine.h"

/* Larger requests warm the cache for themselves, and many would not fit in one slice. */
#define RDSSD_DEFER_BYTES	SZ_32K

/* A trace shows events as they happen, and the model's latency of each request. */
static bool is_traced(void)
{
	return trace_rdssd_request_enabled() || trace_rdssd_retry_enabled() ||
	       trace_rdssd_reclaim_enabled() || trace_rdssd_gc_enabled();
}

/* Keep a copy of @cmd, if it may end without the model. */
bool rdssd_defer(struct rdssd_engine *engine, const struct rdssd_cmd *cmd)
{
	struct rdssd_deferred *deferred = &engine->deferred;
	const struct rdssd_pacer *pacer = &engine->pacer;

	lockdep_assert_held(&engine->lock);

	if (pacer->clock.scale || cmd->next || cmd->req.length_bytes > RDSSD_DEFER_BYTES ||
	    (cmd->req.op != RDSSD_OP_READ && cmd->req.op != RDSSD_OP_WRITE) || is_traced())
		return false;
	if (deferred->count == RDSSD_DEFERRED_CMDS || deferred->nr_draining ||
	    pacer->nr_cmds || pacer->nr_waiters || rdssd_model_may_fail(engine->model))
		return false;

	deferred->cmds[deferred->count++].req = cmd->req;
	return true;
}

/* The next copy for a model that holds no request, or NULL. */
struct rdssd_cmd *rdssd_defer_next(struct rdssd_engine *engine)
{
	struct rdssd_deferred *deferred = &engine->deferred;

	lockdep_assert_held(&engine->lock);

	if (deferred->admitted < deferred->count)
		return &deferred->cmds[deferred->admitted++];
	if (deferred->count) {
		deferred->count = 0;
		deferred->admitted = 0;
		if (deferred->nr_draining)
			wake_up_all(&deferred->drained);
	}
	return NULL;
}

/* Drop the lock until the model has finished the copies. Workers do what one slice does not. */
void rdssd_defer_drain(struct rdssd_engine *engine)
{
	struct rdssd_deferred *deferred = &engine->deferred;

	if (!deferred->count)
		return;

	deferred->nr_draining++;
	spin_unlock_irq(&engine->lock);
	rdssd_pacer_run(engine);
	spin_lock_irq(&engine->lock);
	wait_event_lock_irq(deferred->drained, !deferred->count, engine->lock);
	deferred->nr_draining--;
}
