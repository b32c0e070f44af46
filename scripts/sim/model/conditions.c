// SPDX-License-Identifier: GPL-2.0
/* What the pace of a load depends on, for whoever samples it. See warm.h. */
#include "layers.h"
#include "model/warm.h"

/* A policy may vary its share of die time smoothly. Shares this close count as one kind of work. */
#define SHARE_STEP	4
/* No one read stands for more than 1/PARTS of a limit on reads. */
#define PARTS		512
/* A small step towards retries is 1/STEPS of disturb_reads. */
#define STEPS		16
/* Blocks share this prime number of tallies, which can only overstate the most read one. */
#define TALLIES		251
#define MOST_WEIGHT	65536

/* Whether @job moves data. One that only erases a stripe of garbage is part of steady writing. */
static bool is_relocating(const struct rdssd_relocation *job)
{
	return job->active && (!job->move.stripe || job->move.stripe->valid || job->moved_units);
}

struct rdssd_activity rdssd_warm_activity(const struct rdssd_model *m)
{
	const struct rdssd_stream *host = &m->ftl.streams[RDSSD_STREAM_HOST];
	const u64 *counter = m->core.stats.counter;
	const struct rdssd_bg *bg = &m->bg;
	u32 moving = is_relocating(&bg->relocation) ? bg->relocation.move.cause + 1 : 0;
	u32 scrubbing = bg->scrub.ops ? bg->scrub.share / SHARE_STEP + 1 : 0;
	u32 use = host->stripe ? host->stripe->use : rdssd_host_stripe_use(bg);

	return (struct rdssd_activity){
		.kind = moving | scrubbing << 8 | (bg->scrub.ops == &rdssd_patrol_ops) << 16 |
			rdssd_bg_is_held(bg) << 17 | use << 24,
		.working = moving || scrubbing,
		.irregular = m->nand.stalled || bg->power_off || m->ftl.bad.read_only,
		.jobs = counter[RDSSD_ERASED_BLOCKS] + counter[RDSSD_PATROLS],
		.backlog_units = m->ftl.buffer.placed - m->ftl.buffer.programmed,
	};
}

static bool has_work(const struct rdssd_bg *bg, u32 die)
{
	u32 plane;

	if (is_relocating(&bg->relocation) || (bg->scrub.ops && !bg->rewrite.copy))
		return true;
	for (plane = 0; bg->rewrite.copy && plane < bg->geo.planes; plane++)
		if (rdssd_work(bg, bg->scrub.stripe)->blocks[die * bg->geo.planes + plane] ==
		    RDSSD_BLOCK_COPYING)
			return true;
	return false;
}

/* Add a read of @address to @cost, and return the index of its block. */
static u32 foresee(struct rdssd_model *m, u32 address, struct rdssd_read_cost *cost)
{
	struct rdssd_place place = rdssd_locate(&m->ftl, address);
	struct rdssd_superblock *sb = &place.stripe->sb;
	u64 ns = rdssd_sense_ns(&m->nand, sb, place.row);
	u32 column = place.die * m->geo.planes + place.unit / m->geo.page_units;
	struct rdssd_reading reading;

	rdssd_page_read(&m->nand, sb, column, place.row, &reading);
	if (reading.seen_errors > m->cfg.ecc_errors << RDSSD_ERROR_SHIFT) {
		struct rdssd_effort effort = rdssd_decode_effort(&m->nand, reading.seen_errors);

		ns += (ns + m->cfg.decode_ns) * (effort.steps + effort.soft * m->cfg.soft_senses) +
		      effort.soft * m->cfg.soft_decode_ns;
		cost->retries = true;
	}
	cost->ns += ns;
	if (cost->dies == m->geo.dies || (cost->dies && has_work(&m->bg, place.die)))
		cost->exposed_ns += ns;
	return sb->index * m->geo.stripe_blocks + column;
}

struct rdssd_read_cost rdssd_warm_read_cost(struct rdssd_model *m, const u32 *units, u32 count)
{
	const struct rdssd_relocation *job = &m->bg.relocation;
	struct rdssd_read_cost cost = { .ns = 1, .damaged = m->ftl.damaged };
	u16 tally[TALLIES] = {};
	u32 most = 1, i;

	for (i = 0; i < m->geo.dies; i++)
		cost.dies += has_work(&m->bg, i);
	if (is_relocating(job) && job->move.stripe)
		cost.valid_permille =
			div_u64((job->move.stripe->valid + job->moved_units) * 1000,
				m->geo.stripe_units);
	for (i = 0; i < count; i++) {
		u32 address = rdssd_table_get(&m->ftl.l2p, units[i]);

		if (rdssd_is_address(address))
			most = max_t(u32, most, ++tally[foresee(m, address, &cost) % TALLIES]);
	}
	cost.safe_reads = div64_u64(m->cfg.disturb_reads * count,
				    m->cfg.disturb_scale * STEPS * most);
	return cost;
}

static u64 part_of(u64 limit, u32 parts)
{
	return limit ? div_u64(limit, parts) : U64_MAX;
}

u32 rdssd_warm_most_weight(const struct rdssd_model *m, u32 fineness)
{
	const struct rdssd_config *cfg = &m->cfg;
	const struct rdssd_move_event *last = &m->bg.rewrite.report;
	u32 parts = PARTS * fineness;
	const u64 most[] = {
		part_of(cfg->reclaim_threshold, parts),
		part_of(cfg->reclaim_stress, parts),
		part_of(cfg->demote_reads, parts),
		/* A policy may reclaim long before any of those. */
		part_of(last->cause == RDSSD_CAUSE_RECLAIM ? last->reads : 0, parts / 2),
		part_of(cfg->patrol_reads, PARTS),
		part_of(cfg->promote_reads, PARTS),
		part_of(cfg->disturb_reads, cfg->reclaim_errors ? PARTS : PARTS / 8),
	};
	u64 weight = U64_MAX;
	u32 i;

	for (i = 0; i < ARRAY_SIZE(most); i++)
		weight = min(weight, most[i]);
	return clamp_t(u64, div64_u64(weight, cfg->disturb_scale), 1, MOST_WEIGHT);
}
