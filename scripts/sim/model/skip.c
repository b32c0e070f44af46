// SPDX-License-Identifier: GPL-2.0
/* Skipping time and sequential writes: see skip.h. Reads are in readmap.c. */
#include "layers.h"
#include "model/skip.h"

/* Whether the drive does work of its own. Erasing a stripe of garbage is part of steady writing. */
static bool is_busy(const struct rdssd_bg *bg, bool writes)
{
	const struct rdssd_relocation *job = &bg->relocation;

	if (job->active &&
	    (!writes || !job->move.stripe || job->move.stripe->valid || job->moved_units))
		return true;
	return bg->nand->stalled || !list_empty(&bg->rewrite.queue) ||
	       (bg->scrub.ops && bg->scrub.ops != &rdssd_patrol_ops);
}

/* Whether @policy would miss calls: skipped writes have no placement, and no move erases them. */
static bool watches_writes(const struct rdssd_policy *policy)
{
	return policy->place_write || policy->victim || policy->moved;
}

bool rdssd_config_needs_exact(const struct rdssd_config *cfg)
{
	const struct rdssd_policy *policy = rdssd_policy(cfg->reclaim_policy);

	if (policy->skipping == RDSSD_SKIPPING_UNSAID)
		return policy->read || policy->timer;
	return policy->skipping == RDSSD_NEEDS_EXACT;
}

struct rdssd_steadiness rdssd_skip_steadiness(const struct rdssd_model *m, bool writes)
{
	const struct rdssd_stripe *open = m->ftl.streams[RDSSD_STREAM_HOST].stripe;
	u64 map_limit = m->cfg.map_rewrite_reads;
	const struct rdssd_bg *bg = &m->bg;
	struct rdssd_steadiness steady = {
		.busy = is_busy(bg, writes),
		.waiting = bg->relocation.active || bg->wanted.stream || rdssd_bg_is_held(bg) ||
			   (writes ?
			    bg->pins.count : m->core.due_ns[RDSSD_TIMER_IDLE] != RDSSD_NEVER),
		.slc = writes && (open ? open->use : rdssd_host_stripe_use(bg)) == RDSSD_USE_SLC,
		.needs_warming = writes && watches_writes(bg->policy),
		.layout = bg->migrations,
		.map_reads = map_limit ?
			     map_limit - min(m->ftl.map_cache.reads, map_limit) : U64_MAX,
	};

	if (bg->scrub.ops == &rdssd_patrol_ops) {
		steady.patrol_share = bg->scrub.share;
		steady.patrol_steps = (s64)bg->patrol.steps - bg->scrub.cursor - m->geo.dies;
	}
	return steady;
}

u64 rdssd_skip_ageing_ns(const struct rdssd_model *m, u64 seconds)
{
	return rdssd_retention_wait_ns(&m->nand, seconds);
}

void rdssd_skip_time(struct rdssd_model *m, u64 ms, u64 patrol_steps, u64 map_reads)
{
	m->bg.scrub.cursor += patrol_steps;
	m->ftl.map_cache.reads += map_reads * m->cfg.disturb_scale;
	rdssd_retention_advance(&m->nand, ms);
	rdssd_refresh_restart(&m->bg);
}

/* Whether the SLC buffer holds a whole stripe more than it could on a full drive. */
static bool slc_can_overflow(const struct rdssd_model *m)
{
	u64 stripe_bytes = (u64)rdssd_use_units(&m->ftl, RDSSD_USE_SLC) << RDSSD_UNIT_SHIFT;

	return m->ftl.in_use[RDSSD_USE_SLC] * stripe_bytes >=
	       rdssd_slc_size_bytes(&m->bg, m->geo.user_units) + stripe_bytes;
}

u64 rdssd_skip_write_room(const struct rdssd_model *m)
{
	const struct rdssd_stripe *open = m->ftl.streams[RDSSD_STREAM_HOST].stripe, *stripe;
	u64 room = rdssd_room_before_gc(&m->bg);

	if (!open)
		return 0;
	if (open->use != RDSSD_USE_NATIVE || rdssd_host_stripe_use(&m->bg) != RDSSD_USE_NATIVE ||
	    slc_can_overflow(m))
		return min_t(u64, open->size - open->sb.written, room);
	list_for_each_entry(stripe, &m->ftl.buckets[0], link)
		room += rdssd_stripe_is_garbage(stripe) ? m->geo.stripe_units : 0;
	return room;
}

static void erase_garbage(struct rdssd_model *m)
{
	struct rdssd_stripe *stripe, *later;

	list_for_each_entry_safe(stripe, later, &m->ftl.buckets[0], link) {
		if (rdssd_room_before_gc(&m->bg))
			return;
		if (rdssd_stripe_is_garbage(stripe))
			rdssd_recycle(&m->bg, stripe);
	}
}

u32 rdssd_skip_write(struct rdssd_model *m, u32 unit, u32 units)
{
	struct rdssd_stream *stream = &m->ftl.streams[RDSSD_STREAM_HOST];

	if (!stream->stripe)
		rdssd_stream_open(stream, RDSSD_USE_NATIVE);
	units = rdssd_stream_write_at_once(stream, unit, units);
	erase_garbage(m);
	rdssd_count_write(&m->core, RDSSD_USER_WRITE_BYTES, units);
	return units;
}

u64 rdssd_skip_scattered(const struct rdssd_model *m, u64 offset_bytes, u64 length_bytes)
{
	u64 unit = offset_bytes >> RDSSD_UNIT_SHIFT, scattered = 0;

	for (; unit << RDSSD_UNIT_SHIFT < offset_bytes + length_bytes; unit += RDSSD_CHUNK_UNITS)
		scattered += rdssd_table_entry(&m->ftl.l2p, unit) ? RDSSD_CHUNK_UNITS : 0;
	return scattered;
}
