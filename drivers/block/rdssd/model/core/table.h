/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A sparse array of 32-bit addresses, used for both directions of the map.
 *
 * The array is cut into chunks. A chunk whose entries count up from one base,
 * or all say "no address", is a formula and takes no memory. Any other has a
 * table from the pool, and gives it back once it is a formula again.
 */
#ifndef _RDSSD_TABLE_H
#define _RDSSD_TABLE_H

#include "core/core.h"

#define RDSSD_UNMAPPED		U32_MAX
#define RDSSD_LOST		(U32_MAX - 1)
#define RDSSD_CHUNK_UNITS	((u32)(RDSSD_TABLE_BYTES / sizeof(u32)))
#define RDSSD_POOL_TABLES	256U

struct rdssd_table_pool {
	void *first;		/* each free table starts with a pointer to the next */
	u32 free;
	u32 owned;		/* free or in use */
	struct rdssd_core *waiter;	/* to be woken by the next table that comes in */
};

struct rdssd_chunk {
	u32 *entries;
	u32 base;		/* the first value of a formula, which has no entries */
};

struct rdssd_table {
	struct rdssd_chunk *chunks;
	u32 nr_chunks;
};

/* table_pool.c */
void rdssd_pool_put(struct rdssd_table_pool *pool, void *table);
void *rdssd_pool_take(struct rdssd_table_pool *pool);
int rdssd_pool_fill(struct rdssd_table_pool *pool);
void rdssd_pool_free(struct rdssd_table_pool *pool);

/* table.c */
void rdssd_table_arrays(struct rdssd_table *table, u32 entries, struct rdssd_arrays *arrays);
void rdssd_table_init(struct rdssd_table *table);
void rdssd_table_free(struct rdssd_table *table);
void rdssd_table_set(struct rdssd_table *table, struct rdssd_table_pool *pool,
		     u32 index, u32 value, u32 count);
void rdssd_table_expand(struct rdssd_table *table, struct rdssd_table_pool *pool, u32 index);
void rdssd_table_restart(struct rdssd_table *table, struct rdssd_table_pool *pool,
			 u32 index, u32 value);

/* Whether @count tables are free. If not, work may wait: the next table to come causes a wake. */
static inline bool rdssd_pool_holds(struct rdssd_table_pool *pool, u32 count,
				    struct rdssd_core *core)
{
	if (likely(pool->free >= count))
		return true;
	pool->waiter = core;
	return false;
}

/* Entries from @index to the end of its chunk. */
static inline u32 rdssd_chunk_room(u32 index)
{
	return RDSSD_CHUNK_UNITS - index % RDSSD_CHUNK_UNITS;
}

static inline bool rdssd_is_address(u32 value)
{
	return value < RDSSD_LOST;
}

/* What stands @offset entries into a run that starts with @value. */
static inline u32 rdssd_run_value(u32 value, u32 offset)
{
	return rdssd_is_address(value) ? value + offset : value;
}

static inline u32 rdssd_table_get(const struct rdssd_table *table, u32 index)
{
	const struct rdssd_chunk *chunk = &table->chunks[index / RDSSD_CHUNK_UNITS];
	u32 at = index % RDSSD_CHUNK_UNITS;

	return chunk->entries ? chunk->entries[at] : rdssd_run_value(chunk->base, at);
}

/* Where entry @index is stored, or NULL in a formula. */
static inline u32 *rdssd_table_entry(const struct rdssd_table *table, u32 index)
{
	u32 *entries = table->chunks[index / RDSSD_CHUNK_UNITS].entries;

	return entries ? &entries[index % RDSSD_CHUNK_UNITS] : NULL;
}

/* Would a change to @count entries cut into a formula of addresses? */
static inline bool rdssd_table_splits_run(const struct rdssd_table *table, u32 index, u32 count)
{
	const struct rdssd_chunk *chunk = &table->chunks[index / RDSSD_CHUNK_UNITS];

	return count < RDSSD_CHUNK_UNITS && !chunk->entries && rdssd_is_address(chunk->base);
}

/* Entry @index; *@count shrinks to the length of the run that it starts. */
static inline u32 rdssd_table_get_run(const struct rdssd_table *table, u32 index, u32 *count)
{
	const u32 *entries = table->chunks[index / RDSSD_CHUNK_UNITS].entries;
	u32 value = rdssd_table_get(table, index);
	u32 most = min(*count, rdssd_chunk_room(index));
	u32 run = entries ? 1 : most;

	while (run < most &&
	       entries[index % RDSSD_CHUNK_UNITS + run] == rdssd_run_value(value, run))
		run++;
	*count = run;
	return value;
}

#endif
