// SPDX-License-Identifier: GPL-2.0
/* An engine's life, and the long jobs that a user waits for, a slice at a time. */
#include <linux/delay.h>
#include <linux/sched/signal.h>

#include "engine/engine.h"

/* The units of a range that are visited in one hold of the lock. */
#define RDSSD_WALK_UNITS	2048U
/* How often an action looks whether its internal work is done. */
#define RDSSD_WAIT_MS		2

/* The workqueue of all drives. Writeback can wait on it, and completions are late until it runs. */
struct workqueue_struct *rdssd_wq;

/* Be slower for @ms from now, or until a pause. It ends even if the program that asked has. */
void rdssd_engine_slow(struct rdssd_engine *engine, unsigned int ms)
{
	rdssd_engine_lock(engine);
	engine->pacer.slowed = ms;
	if (ms)
		mod_delayed_work(rdssd_wq, &engine->recover, msecs_to_jiffies(ms));
	rdssd_engine_unlock(engine);
	rdssd_pacer_retime(engine);
}

static void recover(struct work_struct *work)
{
	rdssd_engine_slow(container_of(work, struct rdssd_engine, recover.work), 0);
}

/* Set up a zeroed @engine. Its timing stays off until rdssd_pacer_retime(). */
void rdssd_engine_init(struct rdssd_engine *engine, struct rdssd_model *model,
		       void (*end)(struct llist_head *done))
{
	engine->model = model;
	engine->cfg = rdssd_model_config(model);
	engine->geo = *rdssd_model_geometry(model);
	engine->end = end;
	spin_lock_init(&engine->lock);
	INIT_DELAYED_WORK(&engine->refill, rdssd_refill);
	INIT_DELAYED_WORK(&engine->recover, recover);
	rdssd_pacer_init(engine);
}

void rdssd_engine_stop(struct rdssd_engine *engine)
{
	cancel_delayed_work_sync(&engine->recover);
	rdssd_pacer_stop(engine);
	cancel_delayed_work_sync(&engine->refill);
}

/* Call between the slices of a long job, without the lock, and give up on an error. */
int rdssd_engine_yield(struct rdssd_engine *engine)
{
	cond_resched();
	if (READ_ONCE(engine->dying))
		return -ENODEV;
	return signal_pending(current) ? -EINTR : 0;
}

/* Call @fn under the lock for each slice of @range, until done or interrupted. */
int rdssd_engine_walk(struct rdssd_engine *engine, struct rdssd_range range,
		      void (*fn)(struct rdssd_model *, u32 unit, u32 units, void *), void *arg)
{
	while (range.units) {
		/* Slices end on round addresses, so that two seldom share a flash page. */
		u32 room = RDSSD_WALK_UNITS - range.first_unit % RDSSD_WALK_UNITS;
		u32 units = min(range.units, room);
		int err = rdssd_engine_yield(engine);

		if (err)
			return err;

		rdssd_engine_lock(engine);
		fn(engine->model, range.first_unit, units, arg);
		rdssd_engine_unlock(engine);
		range.first_unit += units;
		range.units -= units;
	}
	return 0;
}

/* Sleep until the internal work that the host asked for is done. */
int rdssd_engine_wait(struct rdssd_engine *engine)
{
	int err = 0;

	rdssd_engine_lock(engine);
	engine->pacer.nr_waiters++;
	while (!err && rdssd_model_busy(engine->model)) {
		rdssd_engine_unlock(engine);
		rdssd_pacer_run(engine);
		msleep_interruptible(RDSSD_WAIT_MS);
		err = rdssd_engine_yield(engine);
		rdssd_engine_lock(engine);
	}
	engine->pacer.nr_waiters--;
	rdssd_engine_unlock(engine);
	return err;
}
