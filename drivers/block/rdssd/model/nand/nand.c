// SPDX-License-Identifier: GPL-2.0
/* Setting up the flash. */
#include <linux/log2.h>

#include "nand/nand.h"

void rdssd_op_pool_arrays(struct rdssd_op_pool *pool, u32 size, struct rdssd_arrays *arrays)
{
	pool->size = size;
	rdssd_array(arrays, pool->ops, size);
}

void rdssd_op_pool_init(struct rdssd_op_pool *pool)
{
	for (pool->used = pool->size; pool->used;) {
		pool->ops[pool->used - 1].pool = pool;
		rdssd_op_put(&pool->ops[pool->used - 1]);
	}
}

void rdssd_nand_arrays(struct rdssd_nand *nand, struct rdssd_arrays *arrays)
{
	const struct rdssd_geometry *geo = &nand->geo;

	rdssd_array(arrays, nand->cells.blocks, geo->blocks);
	rdssd_array(arrays, nand->cells.wordline_reads, (u64)geo->blocks * (geo->wordlines + 2));
	rdssd_array(arrays, nand->dies, geo->dies);
	rdssd_array(arrays, nand->channel_free_ns, nand->cfg->channels);
	nand->events.leaves = roundup_pow_of_two(geo->dies);
	rdssd_array(arrays, nand->events.nodes, 2 * nand->events.leaves);
}

void rdssd_nand_init(struct rdssd_nand *nand)
{
	u32 i, tenant, lane;

	/* Bytes over MB/s are microseconds, hence the 1,000. */
	nand->unit_transfer_q8 = RDSSD_UNIT_BYTES * 1000 * 256 / (u32)nand->cfg->channel_mbps;
	rdssd_event_tree_init(&nand->events);
	for (i = 0; i < nand->geo.dies; i++) {
		struct rdssd_die *die = &nand->dies[i];

		for (tenant = 0; tenant < RDSSD_MAX_TENANTS; tenant++)
			for (lane = 0; lane < RDSSD_NR_LANES; lane++)
				INIT_LIST_HEAD(&die->queues[tenant].lanes[lane]);
		INIT_LIST_HEAD(&die->batch);
		die->channel_free_ns = &nand->channel_free_ns[i % (u32)nand->cfg->channels];
	}
	rdssd_cells_init(nand);
}

void rdssd_superblock_init(struct rdssd_nand *nand, struct rdssd_superblock *sb, u32 index)
{
	size_t columns = nand->geo.stripe_blocks, counters = (nand->geo.wordlines + 2) * columns;

	sb->index = index;
	sb->bits = nand->cfg->bits_per_cell;
	sb->blocks = &nand->cells.blocks[index * columns];
	sb->wordline_reads = &nand->cells.wordline_reads[index * counters + columns];
}
