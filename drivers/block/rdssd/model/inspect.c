// SPDX-License-Identifier: GPL-2.0
/* Looking into a model. Nothing here changes how it behaves. */
#include "layers.h"

const struct rdssd_config *rdssd_model_config(const struct rdssd_model *m)
{
	return &m->cfg;
}

const struct rdssd_geometry *rdssd_model_geometry(const struct rdssd_model *m)
{
	return &m->geo;
}

struct rdssd_stats *rdssd_model_stats(struct rdssd_model *m)
{
	return &m->core.stats;
}

const char *rdssd_cause_name(enum rdssd_cause cause)
{
	static const char *const names[RDSSD_NR_CAUSES] = {
		[RDSSD_CAUSE_GC] = "gc",
		[RDSSD_CAUSE_WEAR] = "wear",
		[RDSSD_CAUSE_RECLAIM] = "reclaim",
		[RDSSD_CAUSE_REFRESH] = "refresh",
		[RDSSD_CAUSE_FOLD] = "fold",
		[RDSSD_CAUSE_PROMOTE] = "promote",
		[RDSSD_CAUSE_PIN] = "pin",
		[RDSSD_CAUSE_RETIRE] = "retire",
	};

	return cause < RDSSD_NR_CAUSES ? names[cause] : "unknown";
}

struct rdssd_extremes rdssd_model_extremes(const struct rdssd_model *m)
{
	struct rdssd_extremes most = { .committed = m->hostif.committed };
	u64 age_s = m->cfg.retention_days * RDSSD_DAY_SECONDS;
	u32 cycles = 0, i;

	for (i = 0; i < m->geo.blocks; i++) {
		const struct rdssd_block *block = &m->nand.cells.blocks[i];

		most.block_reads = max(most.block_reads, block->reads);
		cycles = max(cycles, rdssd_block_cycles(&m->nand, block));
		if (block->reads)
			age_s = max(age_s, rdssd_block_age_s(&m->nand, block));
	}
	most.life_percent = div_u64(100ULL * cycles, m->cfg.rated_pe_cycles);
	most.age_days = div_u64(age_s, RDSSD_DAY_SECONDS);
	return most;
}

void rdssd_model_block_info(struct rdssd_model *m, u32 index, struct rdssd_block_info *info)
{
	static const char *const states[] = { "free", "open", "full", "retired" };
	const struct rdssd_geometry *geo = &m->geo;
	struct rdssd_stripe *stripe = &m->ftl.stripes[index / geo->stripe_blocks];
	u32 column = index % geo->stripe_blocks;
	const struct rdssd_block *block = &stripe->sb.blocks[column];
	struct rdssd_reading reading;
	u32 wordline;

	*info = (struct rdssd_block_info){
		.stripe = stripe->sb.index,
		.die = column / geo->planes,
		.plane = column % geo->planes,
		.state = rdssd_stripe_busy(stripe) ? "busy" : states[stripe->state],
		.bits_per_cell = stripe->sb.bits,
		.pe_cycles = rdssd_block_cycles(&m->nand, block),
		.valid_percent = div_u64((u64)stripe->valid * 100, geo->stripe_units),
		.reads = block->reads,
	};
	if (stripe->state == RDSSD_STRIPE_FREE || stripe->state == RDSSD_STRIPE_RETIRED)
		return;
	info->age_days = div_u64(rdssd_block_age_s(&m->nand, block), RDSSD_DAY_SECONDS);
	for (wordline = 0; wordline < geo->wordlines; wordline++) {
		rdssd_wordline_read(&m->nand, &stripe->sb, column, wordline, &reading);
		info->worst_stress = max(info->worst_stress, reading.stress);
		info->worst_errors = max(info->worst_errors, reading.errors >> RDSSD_ERROR_SHIFT);
	}
}

void rdssd_model_die_info(const struct rdssd_model *m, u32 index, struct rdssd_die_info *info)
{
	static const char *const kinds[] = { "read", "read", "program", "erase" };
	const struct rdssd_die *die = &m->nand.dies[index];
	const char *state = list_empty(&die->batch) ? "idle" :
		kinds[list_first_entry(&die->batch, struct rdssd_flash_op, link)->kind];
	u32 tenant;

	*info = (struct rdssd_die_info){
		.channel = die->channel_free_ns - m->nand.channel_free_ns,
		.state = die->failed ? "failed" : state,
		.host_ns = die->host_ns,
		.internal_ns = die->internal_ns,
	};
	for (tenant = 0; tenant < RDSSD_MAX_TENANTS; tenant++)
		info->queued += die->queues[tenant].queued;
}

const struct rdssd_tenant_info *rdssd_model_tenant(const struct rdssd_model *m, u32 index)
{
	return !index || m->hostif.tenants[index].used ? &m->core.tenants[index] : NULL;
}
