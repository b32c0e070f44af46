// SPDX-License-Identifier: GPL-2.0
/*
 * The pool of tables that the maps grow from. The model cannot allocate or free
 * while it runs, so its caller keeps the pool between half full and twice full.
 */
#include <linux/sched.h>
#include <linux/slab.h>

#include "core/table.h"

void rdssd_pool_put(struct rdssd_table_pool *pool, void *table)
{
	*(void **)table = pool->first;
	pool->first = table;
	pool->free++;
	if (pool->waiter)
		rdssd_wake(pool->waiter);
	pool->waiter = NULL;
}

void *rdssd_pool_take(struct rdssd_table_pool *pool)
{
	void *table = pool->first;

	rdssd_assert(pool->free);
	pool->first = *(void **)table;
	pool->free--;
	return table;
}

/* Allocate tables until the pool is full. Only for callers that may sleep. */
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
