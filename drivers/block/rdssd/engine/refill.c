// SPDX-License-Identifier: GPL-2.0
/*
 * The model grows its maps from timer context, where it cannot allocate. It
 * takes tables from a pool instead, which this worker keeps full, and trims when
 * the maps shrink. store/ram.c says why ram_limit never refuses a table.
 */
#include <linux/lockdep.h>
#include <linux/slab.h>

#include "engine/engine.h"
#include "store/store.h"

/* Tables added or removed before the model is run and other work gets its turn. */
#define RDSSD_REFILL_BATCH	64U
#define RDSSD_REFILL_RETRY	(HZ / 50)

static bool add_table(struct rdssd_engine *engine)
{
	void *table = kmalloc(RDSSD_TABLE_BYTES, GFP_NOIO | __GFP_NOWARN);

	if (!table)
		return false;

	rdssd_ram_charge_table(RDSSD_TABLE_BYTES);
	rdssd_engine_lock(engine);
	engine->charged_bytes += RDSSD_TABLE_BYTES;
	rdssd_model_add_table(engine->model, table);
	rdssd_engine_unlock(engine);
	return true;
}

static bool remove_table(struct rdssd_engine *engine)
{
	void *table;

	rdssd_engine_lock(engine);
	table = rdssd_model_remove_table(engine->model);
	if (table)
		engine->charged_bytes -= RDSSD_TABLE_BYTES;
	rdssd_engine_unlock(engine);
	if (!table)
		return false;

	kfree(table);
	rdssd_ram_uncharge(RDSSD_TABLE_BYTES);
	return true;
}

void rdssd_refill(struct work_struct *work)
{
	struct rdssd_engine *engine = container_of(work, struct rdssd_engine, refill.work);
	u32 wanted, removed = 0;

	rdssd_engine_lock(engine);
	wanted = min(rdssd_model_tables_wanted(engine->model), RDSSD_REFILL_BATCH);
	rdssd_engine_unlock(engine);

	while (wanted && add_table(engine))
		wanted--;
	if (wanted)
		mod_delayed_work(rdssd_wq, &engine->refill, RDSSD_REFILL_RETRY);
	while (removed < RDSSD_REFILL_BATCH && remove_table(engine))
		removed++;

	/* This resumes what waited for a table, and asks for the next batch. */
	rdssd_pacer_run(engine);
}

/* Start the worker if the pool is too small or too large. A pending retry keeps its delay. */
void rdssd_refill_check(struct rdssd_engine *engine)
{
	lockdep_assert_held(&engine->lock);

	if (rdssd_model_tables_wanted(engine->model) || rdssd_model_tables_unwanted(engine->model))
		queue_delayed_work(rdssd_wq, &engine->refill, 0);
}
