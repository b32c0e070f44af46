// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "watch.h"

static void weigh(struct near_block *block, u64 value, u64 limit, const char *name)
{
	if (!limit || (block->limit && 100.0 * value / limit <= block->percent))
		return;
	block->percent = 100.0 * value / limit;
	block->limit = name;
}

static void insert(struct nearest *nearest, const struct near_block *block)
{
	int at = nearest->count;

	for (; at && nearest->blocks[at - 1].percent < block->percent; at--)
		nearest->blocks[at] = nearest->blocks[at - 1];
	nearest->blocks[at] = *block;
	nearest->count = min(nearest->count + 1, NEAREST_BLOCKS);
}

static void consider(struct nearest *nearest, const struct rows *rows,
		     const struct rdssd_config *cfg)
{
	struct near_block block = {
		.block = rows_number(rows, "block"),
		.die = rows_number(rows, "die"),
		.pe_cycles = rows_number(rows, "pe_cycles"),
		.reads = rows_number(rows, "reads"),
		.stress = rows_number(rows, "worst_stress"),
		.errors = rows_number(rows, "worst_errors"),
	};

	weigh(&block, block.reads, cfg->reclaim_threshold, "reclaim_threshold");
	weigh(&block, block.stress, cfg->reclaim_stress, "reclaim_stress");
	weigh(&block, block.errors, cfg->reclaim_errors, "reclaim_errors");
	weigh(&block, block.errors, cfg->soft_errors, "soft_errors");
	insert(nearest, &block);
}

void nearest_refresh(struct nearest *nearest, const struct drive *drive)
{
	double start = clock_seconds();
	struct rdssd_config cfg;
	struct rows rows;

	if (start < nearest->due)
		return;
	cfg = drive_config(drive);
	nearest->count = 0;
	for (rows_open(&rows, drive_debug(drive), "blocks", true); rows_next(&rows);)
		if (strcmp(rows_word(&rows, "state"), "free"))
			consider(nearest, &rows, &cfg);
	nearest->due = start + 10 * (clock_seconds() - start);
}
