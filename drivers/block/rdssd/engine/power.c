// SPDX-License-Identifier: GPL-2.0
/* The power switch, which has to act on the model and the undo log as one. */
#include <linux/delay.h>

#include "engine/engine.h"

u64 rdssd_engine_programmed(struct rdssd_engine *engine)
{
	u64 programmed;

	rdssd_engine_lock(engine);
	programmed = rdssd_model_programmed(engine->model);
	rdssd_engine_unlock(engine);
	return programmed;
}

struct rdssd_health rdssd_engine_health(struct rdssd_engine *engine)
{
	struct rdssd_health health;

	rdssd_engine_lock(engine);
	rdssd_model_health(engine->model, &health);
	rdssd_engine_unlock(engine);
	return health;
}

/* Old data that the flash has lost, before the write or since, must not come back from the log. */
static void lose_again(void *arg, u32 unit, u32 origin)
{
	struct rdssd_engine *engine = arg;

	rdssd_engine_lock(engine);
	while (rdssd_model_origin_lost(engine->model, origin) &&
	       !rdssd_model_corrupt(engine->model, unit, 1)) {
		/* The map needs a table from the pool, so wait for the refill worker. */
		rdssd_refill_check(engine);
		rdssd_engine_unlock(engine);
		fsleep(USEC_PER_MSEC);
		rdssd_engine_lock(engine);
	}
	rdssd_engine_unlock(engine);
}

/* Switch the drive's power. Writes that are under way at a cut fail, and are undone too. */
int rdssd_engine_power(struct rdssd_engine *engine, struct rdssd_undo_log *log, bool on,
		       struct rdssd_error *why)
{
	u64 programmed;
	int err;

	mutex_lock(&log->mutex);
	rdssd_engine_lock(engine);
	programmed = rdssd_model_programmed(engine->model);
	err = rdssd_model_power(engine->model, on, why);
	rdssd_engine_unlock(engine);

	if (!err && !on)
		rdssd_undo_cut(log, programmed, lose_again, engine);
	mutex_unlock(&log->mutex);
	return err;
}
