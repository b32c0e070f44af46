// SPDX-License-Identifier: GPL-2.0
/*
 * A DRAM-less drive keeps its map in SLC blocks, and map_cache of it at hand,
 * dropping what it loaded first. Reads of the map disturb those blocks too, so
 * after map_rewrite_reads of them the whole map is rewritten.
 */
#include "state.h"

static bool rewrite_is_due(const struct rdssd_model *m)
{
	return m->cfg.map_rewrite_reads && m->cfg.protection &&
	       m->map_cache.reads >= m->cfg.map_rewrite_reads;
}

/* True if the caller has to read @chunk from flash. It counts as cached from now on. */
bool rdssd_map_cache_miss(struct rdssd_model *m, u32 chunk)
{
	struct rdssd_map_cache *cache = &m->map_cache;

	if (cache->cached[chunk])
		return false;
	if (cache->used == cache->size)
		cache->cached[cache->ring[cache->next]] = false;
	else
		cache->used++;
	cache->cached[chunk] = true;
	cache->ring[cache->next] = chunk;
	cache->next = cache->next + 1 == cache->size ? 0 : cache->next + 1;

	rdssd_count(m, RDSSD_MAP_READS, 1);
	cache->reads += m->cfg.disturb_scale;
	if (rewrite_is_due(m) && !m->sweeper.ops)
		rdssd_chores_due(m);
	return true;
}

static int next_copy(struct rdssd_model *m, u32 cursor, struct rdssd_flash_op *op)
{
	/* A chunk of the map takes one unit. */
	if (cursor * m->geo.die_units >= m->ftl.l2p.nr_chunks)
		return -ENOENT;
	op->kind = RDSSD_FLASH_READ;
	op->planes = BIT(m->geo.planes) - 1;
	op->units = m->geo.die_units;
	return 1;
}

static bool follow_copy(struct rdssd_model *m, struct rdssd_flash_op *op)
{
	if (op->kind != RDSSD_FLASH_READ)
		return false;
	op->kind = RDSSD_FLASH_PROGRAM;
	rdssd_count_write(m, RDSSD_MAP_WRITE_BYTES, op->units);
	return true;
}

static bool finish_copy(struct rdssd_model *m)
{
	m->map_cache.reads = 0;
	return false;
}

static const struct rdssd_sweep_ops map_rewrite_ops = {
	.next = next_copy,
	.follow = follow_copy,
	.finish = finish_copy,
};

/* No lookup can be served while the map moves, so the host stalls. */
bool rdssd_map_rewrite_begin(struct rdssd_model *m)
{
	if (!rewrite_is_due(m))
		return false;
	rdssd_sweep_begin(m, &map_rewrite_ops, NULL, RDSSD_STALL_SHARE);
	return true;
}
