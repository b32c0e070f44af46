// SPDX-License-Identifier: GPL-2.0
/* What the pace of a load depends on, for whoever samples it. See warm.h. */
#include <math.h>

#include "layers.h"
#include "model/warm.h"

/* A policy may vary its share of die time smoothly. Shares this close count as one kind of work. */
#define SHARE_STEP	4
/* One read stands for at most 1/PARTS of a limit, which some wordline has to be found to reach. */
#define PARTS		2048
/* And for 1/COUNT_PARTS of a limit on a plain count, or of the reads that bring retries. */
#define COUNT_PARTS	512
#define MOST_WEIGHT	65536
/* GC of smaller stripes comes and goes so often that it counts as one steady activity. */
#define QUICK_UNITS	8192

bool warm_policy_needs_exact(const struct rdssd_config *cfg)
{
	const struct rdssd_policy *policy = rdssd_policy(cfg->reclaim_policy);

	if (policy->skipping == RDSSD_SKIPPING_UNSAID)
		return policy->read || policy->timer;
	return policy->skipping == RDSSD_NEEDS_EXACT;
}

bool warm_has_timer(const struct warming *w)
{
	return w->m->bg.policy->timer;
}

/* Each fault has to be drawn, each failing read found, and each failed die passed over. */
bool warm_is_possible(const struct warming *w, bool writes, bool errors_matter)
{
	const struct rdssd_model *m = w->m;

	return !m->cfg.read_faults && !m->cfg.program_faults && !m->cfg.erase_faults &&
	       !warm_policy_needs_exact(&m->cfg) && !(writes && m->nand.failed_dies) &&
	       !(errors_matter && (m->ftl.damaged || w->near_loss));
}

void warm_note_errors(struct warming *w, const struct rdssd_reading *reading)
{
	if (!w->m->cfg.protection)
		w->near_loss |= reading->errors >> RDSSD_ERROR_SHIFT >
				w->m->cfg.soft_errors * 2 / 3;
}

struct activity warm_activity(const struct warming *w)
{
	const struct rdssd_model *m = w->m;
	const struct rdssd_stream *host = &m->ftl.streams[RDSSD_STREAM_HOST];
	const u64 *counter = m->core.stats.counter;
	const struct rdssd_bg *bg = &m->bg;
	const struct rdssd_relocation *job = &bg->relocation;
	bool quick = m->geo.stripe_units < QUICK_UNITS;
	bool moves = job->active && !(quick && rdssd_gc_runs(bg));
	u32 moving = moves ? 2 * job->move.cause + 2 + job->erasing : 0;
	u32 scrubbing = bg->scrub.ops ? bg->scrub.share / SHARE_STEP + 1 : 0;
	u32 use = host->stripe ? host->stripe->use : rdssd_host_stripe_use(bg);
	u64 jobs = counter[quick ? RDSSD_RECLAIMED_BLOCKS : RDSSD_ERASED_BLOCKS] +
		   counter[RDSSD_PATROLS] + bg->migrations;

	return (struct activity){
		.kind = moving | scrubbing << 8 | (bg->scrub.ops == &rdssd_patrol_ops) << 16 |
			(bg->scrub.ops == &rdssd_erase_ops) << 17 | rdssd_bg_is_held(bg) << 18 |
			(quick && rdssd_room_before_gc(bg) < 2 * m->geo.stripe_units) << 19 |
			use << 24,
		.working = moving || scrubbing,
		.irregular = m->nand.stalled || (scrubbing && bg->host_overdue) || bg->power_off ||
			     m->ftl.bad.read_only || (m->cfg.gc_spell && rdssd_gc_runs(bg)) ||
			     w->near_limit == jobs + 1 ||
			     (w->careful && moves && job->move.by_page),
		.jobs = jobs,
		.backlog_units = m->ftl.buffer.placed - m->ftl.buffer.programmed,
		.programming = host->pool.used,
	};
}

u64 warm_dies_at_work(const struct warming *w)
{
	const struct rdssd_bg *bg = &w->m->bg;
	u64 dies = 0;

	for (u32 column = 0; bg->rewrite.copy && column < bg->geo.stripe_blocks; column++)
		if (rdssd_work(bg, bg->scrub.stripe)->blocks[column] == RDSSD_BLOCK_COPYING)
			dies |= BIT_ULL(column / bg->geo.planes % 64);
	return dies;
}

/* A read of all planes waits for the worst, so each page that retries holds up @planes of them. */
static double page_ns(struct warming *w, const struct rdssd_place *place, u32 planes,
		      struct read_cost *cost)
{
	struct rdssd_model *m = w->m;
	double ns = rdssd_sense_ns(&m->nand, &place->stripe->sb, place->row), errors;
	u32 column = place->offset % m->geo.row_units / m->geo.page_units;
	struct rdssd_reading reading;
	struct rdssd_effort effort;

	cost->pages[column / m->geo.planes % 64]++;
	rdssd_page_read(&m->nand, &place->stripe->sb, column, place->row, &reading);
	warm_note_errors(w, &reading);
	errors = (double)reading.seen_errors / (m->cfg.ecc_errors << RDSSD_ERROR_SHIFT);
	cost->errors = fmax(cost->errors, errors);
	cost->last_errors = errors;
	if (errors <= 1 || m->cfg.retry_scheme == RDSSD_RETRY_NONE)
		return ns;
	effort = rdssd_decode_effort(&m->nand, reading.seen_errors);
	return ns + effort.soft * (m->cfg.soft_decode_ns * m->geo.dies) +
	       (ns + m->cfg.decode_ns) *
	       (planes - 1 + effort.steps + effort.soft * m->cfg.soft_senses);
}

void warm_foresee(struct warming *w, u64 offset_bytes, u32 bytes, struct read_cost *cost)
{
	struct rdssd_model *m = w->m;
	u32 page_units = m->geo.page_units, unit = offset_bytes >> RDSSD_UNIT_SHIFT, units;
	u32 planes = clamp_t(u32, bytes / m->cfg.page_size, 1, m->geo.planes);
	u32 end = unit + min_t(u32, DIV_ROUND_UP(bytes, RDSSD_UNIT_BYTES), page_units);

	for (end = min(end, m->geo.user_units); unit < end; unit += units) {
		struct rdssd_place place;
		u32 address;

		units = end - unit;
		address = rdssd_table_get_run(&m->ftl.l2p, unit, &units);
		cost->ns += m->cfg.firmware_ns + 1;
		if (!rdssd_is_address(address))
			continue;
		place = rdssd_locate(&m->ftl, address);
		cost->ns += page_ns(w, &place, planes, cost);
	}
}

double warm_garbage(const struct warming *w)
{
	const struct rdssd_relocation *job = &w->m->bg.relocation;
	const struct rdssd_stripe *stripe = job->active ? job->move.stripe : NULL;

	if (!stripe || job->move.cause != RDSSD_CAUSE_GC || w->m->geo.stripe_units < QUICK_UNITS)
		return 1;
	return 1 - (double)(stripe->valid + job->moved_units) / (w->m->geo.stripe_units + 1);
}

/* A policy that picks out pages, or limits their errors, has to come upon each in time. */
static u32 parts_of_a_limit(const struct warming *w)
{
	return w->m->bg.policy->select || w->m->bg.policy->limits ? 8 * PARTS : PARTS;
}

double warm_hot_moves(const struct warming *w, double page_reads)
{
	const struct rdssd_policy *policy = w->m->bg.policy;

	if (!policy->select && !policy->reclaim && !policy->place_moved)
		return 0;
	return page_reads / warm_most_weight(w) / parts_of_a_limit(w);
}

static u64 part_of(u64 limit, u32 parts)
{
	return limit ? limit / parts : U64_MAX;
}

u32 warm_most_weight(const struct warming *w)
{
	const struct rdssd_config *cfg = &w->m->cfg;
	const struct rdssd_move_event *last = &w->m->bg.rewrite.report;
	u32 parts = parts_of_a_limit(w);
	const u64 most[] = {
		part_of(cfg->reclaim_threshold, parts),
		part_of(cfg->reclaim_stress, parts),
		part_of(cfg->demote_reads, parts),
		/* A policy may reclaim long before any of those. */
		part_of(last->cause == RDSSD_CAUSE_RECLAIM ? last->reads : 0, parts),
		part_of(cfg->patrol_reads, COUNT_PARTS),
		part_of(cfg->promote_reads / w->m->geo.stripe_blocks, COUNT_PARTS),
		part_of(cfg->disturb_reads, cfg->reclaim_errors ? parts : COUNT_PARTS / 4),
	};
	u64 weight = U64_MAX;

	for (u32 i = 0; i < ARRAY_SIZE(most); i++)
		weight = min(weight, most[i]);
	return clamp_t(u64, weight / cfg->disturb_scale, 1, MOST_WEIGHT);
}
