// SPDX-License-Identifier: GPL-2.0
/* Creating, changing and destroying a model. All its memory is allocated here. */
#include <linux/log2.h>
#include <linux/slab.h>

#include "state.h"

/* Flash reads in flight for the host: 256 requests of 1 MiB on four planes. */
#define HOST_READ_OPS		4096
/* Operations in flight for each die, for the mover's reads and for its programs. */
#define MOVER_DEPTH		2

#define GFP_MODEL		(GFP_KERNEL | __GFP_NOWARN | __GFP_RETRY_MAYFAIL)

/* The arrays of a model are listed once, and walked to size, allocate and free them. */
struct walk {
	enum { WALK_SIZE, WALK_ALLOCATE, WALK_FREE } purpose;
	u64 bytes;
	bool failed;
};

static void *visit(struct walk *walk, void *array, u64 count, size_t size)
{
	walk->bytes += count * size;
	if (walk->purpose == WALK_FREE)
		kvfree(array);
	if (walk->purpose != WALK_ALLOCATE || walk->failed || !count)
		return NULL;
	array = count * size <= S32_MAX ? kvcalloc(count, size, GFP_MODEL) : NULL;
	walk->failed = !array;
	return array;
}

static void visit_ops(struct walk *walk, struct rdssd_op_pool *pool, u32 size)
{
	pool->size = size;
	pool->ops = visit(walk, pool->ops, size, sizeof(*pool->ops));
}

static void visit_table(struct walk *walk, struct rdssd_table *table, u32 units)
{
	table->nr_chunks = units / RDSSD_CHUNK_UNITS + !!(units % RDSSD_CHUNK_UNITS);
	table->chunks = visit(walk, table->chunks, table->nr_chunks, sizeof(*table->chunks));
}

static void walk_arrays(struct walk *walk, struct rdssd_model *m)
{
	const struct rdssd_geometry *geo = &m->geo;
	struct rdssd_map_cache *cache = &m->map_cache;
	struct rdssd_flash *flash = &m->flash;
	struct rdssd_ftl *ftl = &m->ftl;

	visit_table(walk, &ftl->l2p, geo->user_units);
	visit_table(walk, &ftl->p2l, geo->stripes * geo->stripe_units);
	ftl->stripes = visit(walk, ftl->stripes, geo->stripes, sizeof(*ftl->stripes));
	ftl->blocks = visit(walk, ftl->blocks, geo->blocks, sizeof(*ftl->blocks));
	m->cells.wordline_reads = visit(walk, m->cells.wordline_reads,
					(u64)geo->blocks * (geo->wordlines + 2), sizeof(u32));
	m->faults.retired = visit(walk, m->faults.retired, geo->stripe_blocks, sizeof(u32));

	cache->size = min_t(u64, m->cfg.map_cache / RDSSD_TABLE_BYTES, ftl->l2p.nr_chunks);
	cache->ring = visit(walk, cache->ring, cache->size, sizeof(*cache->ring));
	cache->cached = visit(walk, cache->cached, cache->size ? ftl->l2p.nr_chunks : 0, 1);

	flash->dies = visit(walk, flash->dies, geo->dies, sizeof(*flash->dies));
	flash->channel_free_ns = visit(walk, flash->channel_free_ns, m->cfg.channels, sizeof(u64));
	flash->agenda.leaves = roundup_pow_of_two(geo->dies);
	flash->agenda.nodes = visit(walk, flash->agenda.nodes, 2 * flash->agenda.leaves,
				    sizeof(*flash->agenda.nodes));

	visit_ops(walk, &m->host.pool, HOST_READ_OPS);
	visit_ops(walk, &ftl->host.pool,
		  (u32)(m->cfg.write_buffer >> RDSSD_UNIT_SHIFT) / geo->die_units + geo->dies);
	visit_ops(walk, &ftl->moved.pool, MOVER_DEPTH * geo->dies);
	visit_ops(walk, &ftl->hot.pool, MOVER_DEPTH * geo->dies);
	visit_ops(walk, &ftl->pinned.pool, MOVER_DEPTH * geo->dies);
	visit_ops(walk, &m->mover.pool, MOVER_DEPTH * geo->dies);
	visit_ops(walk, &m->sweeper.pool, m->cfg.reclaim_depth * geo->dies);
}

static struct rdssd_model *new_model(const struct rdssd_config *cfg)
{
	struct rdssd_model *m = kvcalloc(1, sizeof(*m), GFP_MODEL);
	struct rdssd_error err;

	if (!m)
		return NULL;
	m->cfg = *cfg;
	if (rdssd_config_validate(cfg, &m->geo, &err)) {
		kvfree(m);
		return NULL;
	}
	return m;
}

/* Without the memory to work it out, the answer is more than any machine has. */
u64 rdssd_model_footprint(const struct rdssd_config *cfg)
{
	struct rdssd_model *m = new_model(cfg);
	struct walk walk = { .purpose = WALK_SIZE };

	if (!m)
		return 1ULL << 60;
	walk_arrays(&walk, m);
	kvfree(m);
	return sizeof(*m) + walk.bytes + RDSSD_POOL_TABLES * RDSSD_TABLE_BYTES;
}

static void init_parts(struct rdssd_model *m)
{
	u32 timer;

	for (timer = 0; timer < RDSSD_NR_TIMERS; timer++)
		m->due_ns[timer] = RDSSD_NEVER;
	m->policy = rdssd_policy(m->cfg.reclaim_policy);
	rdssd_host_init(m);
	rdssd_flash_init(m);
	rdssd_cells_init(m);
	rdssd_table_init(&m->ftl.l2p);
	rdssd_table_init(&m->ftl.p2l);
	rdssd_stripes_init(m);
	rdssd_stream_init(&m->ftl.host, RDSSD_LANE_WRITE, RDSSD_USE_NATIVE);
	rdssd_stream_init(&m->ftl.moved, RDSSD_LANE_INTERNAL, RDSSD_USE_NATIVE);
	rdssd_stream_init(&m->ftl.hot, RDSSD_LANE_INTERNAL, RDSSD_USE_HOT);
	rdssd_stream_init(&m->ftl.pinned, RDSSD_LANE_INTERNAL, RDSSD_USE_PINNED);

	rdssd_op_pool_init(&m->mover.pool);
	INIT_LIST_HEAD(&m->mover.reading);
	rdssd_op_pool_init(&m->sweeper.pool);
	INIT_LIST_HEAD(&m->sweeper.rewrites);
	INIT_LIST_HEAD(&m->sweeper.patrols);
	rdssd_refresh_restart(m);
}

struct rdssd_model *rdssd_model_create(const struct rdssd_config *cfg,
				       const struct rdssd_observer *observer)
{
	struct rdssd_model *m = new_model(cfg);
	struct walk walk = { .purpose = WALK_ALLOCATE };

	if (!m)
		return NULL;
	if (observer)
		m->observer = *observer;
	walk_arrays(&walk, m);
	if (!walk.failed) {
		m->array_bytes = walk.bytes;
		init_parts(m);
		if (!rdssd_prefill(m) && !rdssd_pool_fill(&m->ftl.tables))
			return m;
	}
	rdssd_model_destroy(m);
	return NULL;
}

void rdssd_model_destroy(struct rdssd_model *m)
{
	struct walk walk = { .purpose = WALK_FREE };

	if (!m)
		return;
	rdssd_table_free(&m->ftl.l2p);
	rdssd_table_free(&m->ftl.p2l);
	rdssd_pool_free(&m->ftl.tables);
	walk_arrays(&walk, m);
	kvfree(m);
}

u64 rdssd_model_bytes(const struct rdssd_model *m)
{
	return sizeof(*m) + m->array_bytes + (u64)m->ftl.tables.owned * RDSSD_TABLE_BYTES;
}

int rdssd_model_set(struct rdssd_model *m, const struct rdssd_setting *setting, u64 value,
		    struct rdssd_error *err)
{
	u64 *field = rdssd_config_field(&m->cfg, setting);
	struct rdssd_geometry geo;
	u64 before = *field;
	int error;

	if (!setting->live)
		return rdssd_fail(err, -EPERM, "%s is fixed when the drive is created",
				  setting->name);
	/* Time that has passed counts at the temperature and scale that it had. */
	rdssd_retention_tick(m);
	*field = value;
	error = rdssd_config_validate(&m->cfg, &geo, err);
	if (error) {
		*field = before;
		return error;
	}

	m->policy = rdssd_policy(m->cfg.reclaim_policy);
	if (field == &m->cfg.retention_days)
		rdssd_retention_restart(m);
	rdssd_cells_outdate(m);
	rdssd_refresh_restart(m);
	rdssd_chores_due(m);
	return 0;
}
