// SPDX-License-Identifier: GPL-2.0
/*
 * The pool of tables that the maps grow from. The model cannot allocate or free
 * while it runs, so its host keeps the pool between half full and twice full.
 */
#include <linux/sched.h>
#include <linux/slab.h>

#include "state.h"

void rdssd_pool_put(struct rdssd_table_pool *pool, void *table)
{
	*(void **)table = pool->first;
	pool->first = table;
	pool->free++;
}

void *rdssd_pool_take(struct rdssd_table_pool *pool)
{
	void *table = pool->first;

	pool->first = *(void **)table;
	pool->free--;
	return table;
}

/* Only while the model is being created: it may sleep. */
int rdssd_pool_fill(struct rdssd_table_pool *pool)
{
	while (pool->free < RDSSD_POOL_TABLES) {
		void *table = kmalloc(RDSSD_TABLE_BYTES, GFP_KERNEL | __GFP_NOWARN);

		if (!table)
			return -ENOMEM;
		rdssd_pool_put(pool, table);
		pool->owned++;
	}
	return 0;
}

void rdssd_pool_free(struct rdssd_table_pool *pool)
{
	while (pool->free) {
		kfree(rdssd_pool_take(pool));
		cond_resched();
	}
}

u32 rdssd_model_tables_wanted(const struct rdssd_model *m)
{
	u32 free = m->ftl.tables.free;

	return free < RDSSD_POOL_TABLES / 2 ? RDSSD_POOL_TABLES - free : 0;
}

void rdssd_model_add_table(struct rdssd_model *m, void *table)
{
	/* Work stops below two tables: one for each direction of the map. */
	if (m->ftl.tables.free < 2)
		rdssd_chores_due(m);
	rdssd_pool_put(&m->ftl.tables, table);
	m->ftl.tables.owned++;
}

u32 rdssd_model_tables_unwanted(const struct rdssd_model *m)
{
	u32 free = m->ftl.tables.free;

	return free - min(free, 2 * RDSSD_POOL_TABLES);
}

void *rdssd_model_remove_table(struct rdssd_model *m)
{
	if (!rdssd_model_tables_unwanted(m))
		return NULL;
	m->ftl.tables.owned--;
	return rdssd_pool_take(&m->ftl.tables);
}
