// SPDX-License-Identifier: GPL-2.0
/* Bringing the model to a stand, so that it can be saved or replaced without the lock. */
#include "engine/engine.h"

static bool has_requests(struct rdssd_engine *engine)
{
	bool has;

	rdssd_engine_lock(engine);
	has = engine->pacer.nr_cmds;
	rdssd_engine_unlock(engine);
	return has;
}

/* Stop the model, unless it still has a request. The caller keeps new requests away. */
bool rdssd_engine_try_pause(struct rdssd_engine *engine)
{
	flush_delayed_work(&engine->recover);
	rdssd_pacer_run(engine);
	if (has_requests(engine))
		return false;

	/* The timer may have had reads from the inbox in hand. */
	rdssd_pacer_stop(engine);
	if (!has_requests(engine))
		return true;
	rdssd_engine_resume(engine);
	return false;
}

void rdssd_engine_resume(struct rdssd_engine *engine)
{
	rdssd_engine_lock(engine);
	engine->pacer.stopped = false;
	engine->pacer.armed_ns = RDSSD_NEVER;
	engine->pacer.behind_ns = RDSSD_NEVER;
	rdssd_engine_unlock(engine);
	rdssd_pacer_run(engine);
}

/*
 * Under the lock of a paused engine, put @model in the place of one with the same
 * settings. Its RAM becomes the engine's charge; the old one's is the caller's.
 */
struct rdssd_model *rdssd_engine_swap(struct rdssd_engine *engine, struct rdssd_model *model)
{
	struct rdssd_pacer *pacer = &engine->pacer;
	struct rdssd_model *old = engine->model;

	lockdep_assert_held(&engine->lock);

	engine->model = model;
	engine->cfg = rdssd_model_config(model);
	engine->charged_bytes += rdssd_model_bytes(model) - rdssd_model_bytes(old);
	pacer->clock.wall_ns = ktime_get_ns();
	pacer->clock.model_ns = rdssd_model_now(model);
	pacer->last_arrival_ns = pacer->clock.model_ns;
	return old;
}
