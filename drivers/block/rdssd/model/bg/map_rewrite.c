// SPDX-License-Identifier: GPL-2.0
/* Reads of a DRAM-less drive's map disturb it too, so after map_rewrite_reads it is rewritten. */
#include "bg/bg.h"

static bool rewrite_is_due(const struct rdssd_bg *bg)
{
	return bg->cfg->map_rewrite_reads && bg->cfg->protection &&
	       bg->ftl->map_cache.reads >= bg->cfg->map_rewrite_reads;
}

void rdssd_map_was_read(struct rdssd_bg *bg)
{
	if (rewrite_is_due(bg) && !bg->scrub.ops)
		rdssd_wake(bg->core);
}

static int next_copy(struct rdssd_bg *bg, u32 cursor, struct rdssd_flash_op *op)
{
	/* A chunk of the map takes one unit. */
	if (cursor * bg->geo.die_units >= bg->ftl->l2p.nr_chunks)
		return -ENOENT;
	op->kind = RDSSD_FLASH_READ;
	op->planes = BIT(bg->geo.planes) - 1;
	op->units = bg->geo.die_units;
	return 1;
}

static bool follow_copy(struct rdssd_bg *bg, struct rdssd_flash_op *op)
{
	if (op->kind != RDSSD_FLASH_READ)
		return false;
	op->kind = RDSSD_FLASH_PROGRAM;
	rdssd_count_write(bg->core, RDSSD_MAP_WRITE_BYTES, op->units);
	return true;
}

static bool finish_copy(struct rdssd_bg *bg)
{
	bg->ftl->map_cache.reads = 0;
	return false;
}

const struct rdssd_scrub_ops rdssd_map_rewrite_ops = {
	.next = next_copy,
	.follow = follow_copy,
	.finish = finish_copy,
};

/* No lookup can be served while the map moves, so the host stalls. */
bool rdssd_map_rewrite_begin(struct rdssd_bg *bg)
{
	if (!rewrite_is_due(bg))
		return false;
	rdssd_scrub_begin(bg, &rdssd_map_rewrite_ops, NULL, RDSSD_STALL_SHARE);
	return true;
}
