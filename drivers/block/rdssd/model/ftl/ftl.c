// SPDX-License-Identifier: GPL-2.0
/* Setting up the FTL. */
#include "ftl/ftl.h"

/* Programs in flight for each die, in a stream that takes no writes of the host's. */
#define STREAM_DEPTH	2

static bool is_buffered(u32 stream)
{
	return stream == RDSSD_STREAM_HOST || stream >= RDSSD_STREAM_OWN;
}

void rdssd_ftl_arrays(struct rdssd_ftl *ftl, struct rdssd_arrays *arrays)
{
	u32 buffer_units = ftl->cfg->write_buffer >> RDSSD_UNIT_SHIFT, i;
	struct rdssd_map_cache *cache = &ftl->map_cache;
	const struct rdssd_geometry *geo = &ftl->geo;

	rdssd_table_arrays(&ftl->l2p, geo->user_units, arrays);
	rdssd_table_arrays(&ftl->p2l, geo->stripes * geo->stripe_units, arrays);
	rdssd_array(arrays, ftl->stripes, geo->stripes);
	rdssd_array(arrays, ftl->bad.by_column, geo->stripe_blocks);

	cache->size = min_t(u64, ftl->cfg->map_cache / RDSSD_TABLE_BYTES, ftl->l2p.nr_chunks);
	rdssd_array(arrays, cache->ring, cache->size);
	rdssd_array(arrays, cache->cached, cache->size ? ftl->l2p.nr_chunks : 0);

	for (i = 0; i < RDSSD_STREAM_OWN + ftl->own.most; i++)
		rdssd_op_pool_arrays(&ftl->streams[i].pool,
				     is_buffered(i) ? buffer_units / geo->die_units + geo->dies :
						      STREAM_DEPTH * geo->dies, arrays);
}

static void init_streams(struct rdssd_ftl *ftl)
{
	struct rdssd_stream *stream;

	for (stream = ftl->streams; stream < ftl->streams + RDSSD_NR_STREAMS; stream++) {
		stream->ftl = ftl;
		stream->buffered = is_buffered(stream - ftl->streams);
		stream->lane = RDSSD_LANE_INTERNAL;
		INIT_LIST_HEAD(&stream->programs);
		rdssd_op_pool_init(&stream->pool);
	}
	ftl->streams[RDSSD_STREAM_HOST].lane = RDSSD_LANE_WRITE;
	ftl->streams[RDSSD_STREAM_HOST].share = ftl->cfg->write_share;
	ftl->streams[RDSSD_STREAM_HOT].use = RDSSD_USE_HOT;
	ftl->streams[RDSSD_STREAM_PINNED].use = RDSSD_USE_PINNED;
}

int rdssd_ftl_init(struct rdssd_ftl *ftl)
{
	u32 i;

	rdssd_table_init(&ftl->l2p);
	rdssd_table_init(&ftl->p2l);
	INIT_LIST_HEAD(&ftl->free);
	for (i = 0; i <= RDSSD_VALID_BUCKETS; i++)
		INIT_LIST_HEAD(&ftl->buckets[i]);
	for (i = 0; i < RDSSD_NR_USES; i++)
		INIT_LIST_HEAD(&ftl->by_use[i]);
	for (i = 0; i < ftl->geo.stripes; i++) {
		rdssd_superblock_init(ftl->nand, &ftl->stripes[i].sb, i);
		list_add_tail(&ftl->stripes[i].link, &ftl->free);
	}
	ftl->nr_free = ftl->geo.stripes;
	init_streams(ftl);
	if (rdssd_prefill(ftl))
		return -ENOMEM;
	/* What is there from the start is retention_days old. */
	rdssd_retention_restart(ftl->nand);
	return rdssd_pool_fill(&ftl->tables);
}

void rdssd_ftl_free_tables(struct rdssd_ftl *ftl)
{
	rdssd_table_free(&ftl->l2p);
	rdssd_table_free(&ftl->p2l);
	rdssd_pool_free(&ftl->tables);
}
