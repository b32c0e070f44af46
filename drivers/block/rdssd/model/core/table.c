// SPDX-License-Identifier: GPL-2.0
/* The sparse arrays of table.h. */
#include <linux/sched.h>
#include <linux/slab.h>

#include "core/table.h"

void rdssd_table_arrays(struct rdssd_table *table, u32 entries, struct rdssd_arrays *arrays)
{
	table->nr_chunks = entries / RDSSD_CHUNK_UNITS + !!(entries % RDSSD_CHUNK_UNITS);
	rdssd_array(arrays, table->chunks, table->nr_chunks);
}

void rdssd_table_init(struct rdssd_table *table)
{
	u32 i;

	for (i = 0; i < table->nr_chunks; i++)
		table->chunks[i].base = RDSSD_UNMAPPED;
}

void rdssd_table_free(struct rdssd_table *table)
{
	u32 i;

	for (i = 0; table->chunks && i < table->nr_chunks; i++) {
		if (!table->chunks[i].entries)
			continue;
		kfree(table->chunks[i].entries);
		cond_resched();
	}
}

static void fill_run(u32 *entries, u32 value, u32 count)
{
	u32 i;

	for (i = 0; i < count; i++)
		entries[i] = rdssd_run_value(value, i);
}

/* Make the chunk that starts at @index one run from @value. */
void rdssd_table_restart(struct rdssd_table *table, struct rdssd_table_pool *pool,
			 u32 index, u32 value)
{
	struct rdssd_chunk *chunk = &table->chunks[index / RDSSD_CHUNK_UNITS];

	if (chunk->entries)
		rdssd_pool_put(pool, chunk->entries);
	*chunk = (struct rdssd_chunk){ .base = value };
}

/* Give the chunk of @index, which is a formula, its entries. The pool must hold a table. */
void rdssd_table_expand(struct rdssd_table *table, struct rdssd_table_pool *pool, u32 index)
{
	struct rdssd_chunk *chunk = &table->chunks[index / RDSSD_CHUNK_UNITS];

	chunk->entries = rdssd_pool_take(pool);
	fill_run(chunk->entries, chunk->base, RDSSD_CHUNK_UNITS);
}

/*
 * Store a run that stays within one chunk. The caller has seen to it that the
 * pool holds a table.
 */
void rdssd_table_set(struct rdssd_table *table, struct rdssd_table_pool *pool,
		     u32 index, u32 value, u32 count)
{
	struct rdssd_chunk *chunk = &table->chunks[index / RDSSD_CHUNK_UNITS];
	u32 at = index % RDSSD_CHUNK_UNITS;
	u32 run = RDSSD_CHUNK_UNITS;

	rdssd_assert(count <= rdssd_chunk_room(index));
	if (count == RDSSD_CHUNK_UNITS) {
		rdssd_table_restart(table, pool, index, value);
		return;
	}
	if (!chunk->entries) {
		if (rdssd_run_value(chunk->base, at) == value)
			return;
		rdssd_table_expand(table, pool, index);
	}
	fill_run(chunk->entries + at, value, count);

	/* A sequential writer leaves a formula behind it. */
	if (at + count == RDSSD_CHUNK_UNITS) {
		value = rdssd_table_get_run(table, index - at, &run);
		if (run == RDSSD_CHUNK_UNITS)
			rdssd_table_restart(table, pool, index - at, value);
	}
}
