// SPDX-License-Identifier: GPL-2.0
/* Creating, changing and destroying a model, and the memory that it takes. */
#include <linux/slab.h>

#include "layers.h"

static u64 walk_arrays(struct rdssd_model *m, int purpose)
{
	struct rdssd_arrays arrays = { .purpose = purpose };

	rdssd_policy_arrays(m, &arrays);
	rdssd_nand_arrays(&m->nand, &arrays);
	rdssd_ftl_arrays(&m->ftl, &arrays);
	rdssd_bg_arrays(&m->bg, &arrays);
	rdssd_hostif_arrays(&m->hostif, &arrays);
	return arrays.failed ? 0 : arrays.bytes;
}

/* Give each layer pointers to those below it. */
static void connect_layers(struct rdssd_model *m)
{
	m->nand.core = &m->core;
	m->nand.cfg = &m->cfg;
	m->nand.geo = m->geo;

	m->ftl.core = &m->core;
	m->ftl.cfg = &m->cfg;
	m->ftl.geo = m->geo;
	m->ftl.nand = &m->nand;

	m->bg.core = &m->core;
	m->bg.cfg = &m->cfg;
	m->bg.geo = m->geo;
	m->bg.nand = &m->nand;
	m->bg.ftl = &m->ftl;
	m->bg.model = m;
	m->bg.policy = rdssd_policy(m->cfg.reclaim_policy);

	m->hostif.core = &m->core;
	m->hostif.cfg = &m->cfg;
	m->hostif.nand = &m->nand;
	m->hostif.ftl = &m->ftl;
	m->hostif.bg = &m->bg;
}

static struct rdssd_model *new_model(const struct rdssd_config *cfg)
{
	struct rdssd_model *m = kvcalloc(1, sizeof(*m), GFP_KERNEL | __GFP_NOWARN);
	struct rdssd_error err;

	if (!m)
		return NULL;
	m->cfg = *cfg;
	if (rdssd_config_validate(cfg, &m->geo, &err)) {
		kvfree(m);
		return NULL;
	}
	connect_layers(m);
	return m;
}

/* The RAM that a new model takes. If that cannot be worked out, it is more than any machine has. */
u64 rdssd_model_footprint(const struct rdssd_config *cfg)
{
	struct rdssd_model *m = new_model(cfg);
	u64 bytes = m ? walk_arrays(m, RDSSD_ARRAYS_SIZE) : 1ULL << 60;

	bytes += m ? rdssd_prefill_tables(&m->ftl) * RDSSD_TABLE_BYTES : 0;
	kvfree(m);
	return sizeof(*m) + bytes + RDSSD_POOL_TABLES * RDSSD_TABLE_BYTES;
}

static int init_layers(struct rdssd_model *m)
{
	rdssd_core_init(&m->core, m->cfg.seed);
	rdssd_nand_init(&m->nand);
	if (rdssd_ftl_init(&m->ftl))
		return -ENOMEM;
	rdssd_bg_init(&m->bg);
	rdssd_hostif_init(&m->hostif);
	return 0;
}

struct rdssd_model *rdssd_model_create(const struct rdssd_config *cfg,
				       const struct rdssd_observer *observer)
{
	struct rdssd_model *m = new_model(cfg);

	if (!m)
		return NULL;
	if (observer)
		m->core.observer = *observer;
	m->array_bytes = walk_arrays(m, RDSSD_ARRAYS_ALLOCATE);
	if (m->array_bytes && !init_layers(m))
		return m;
	rdssd_model_destroy(m);
	return NULL;
}

void rdssd_model_destroy(struct rdssd_model *m)
{
	if (!m)
		return;
	rdssd_ftl_free_tables(&m->ftl);
	walk_arrays(m, RDSSD_ARRAYS_FREE);
	kvfree(m);
}

u32 rdssd_model_tables_wanted(const struct rdssd_model *m)
{
	u32 free = m->ftl.tables.free;

	return free < RDSSD_POOL_TABLES / 2 ? RDSSD_POOL_TABLES - free : 0;
}

void rdssd_model_add_table(struct rdssd_model *m, void *table)
{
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

u64 rdssd_model_bytes(const struct rdssd_model *m)
{
	return sizeof(*m) + m->array_bytes + (u64)m->ftl.tables.owned * RDSSD_TABLE_BYTES;
}

u64 rdssd_model_full_bytes(const struct rdssd_model *m)
{
	u64 entries = m->geo.user_units + (u64)m->geo.stripes * m->geo.stripe_units;

	return sizeof(*m) + m->array_bytes + RDSSD_POOL_TABLES * RDSSD_TABLE_BYTES +
	       entries * sizeof(u32);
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
	rdssd_retention_tick(&m->nand);
	*field = value;
	error = rdssd_config_validate(&m->cfg, &geo, err);
	if (error) {
		*field = before;
		return error;
	}

	m->bg.policy = rdssd_policy(m->cfg.reclaim_policy);
	if (field == &m->cfg.retention_days)
		rdssd_retention_restart(&m->nand);
	m->ftl.streams[RDSSD_STREAM_HOST].share = m->cfg.write_share;
	rdssd_cells_outdate(&m->nand);
	rdssd_refresh_restart(&m->bg);
	rdssd_wake(&m->core);
	return 0;
}
