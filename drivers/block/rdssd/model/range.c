// SPDX-License-Identifier: GPL-2.0
/* What the host can do to a range, or ask about it, besides reading and writing. */
#include "state.h"

typedef void (*page_fn)(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot, u32 wordline,
			void *data);

/* Call @fn for each flash page that a sequential read of the range would sense. */
static void visit_pages(struct rdssd_model *m, u32 unit, u32 units, page_fn fn, void *data)
{
	const struct rdssd_geometry *geo = &m->geo;
	u32 end = min_t(u64, (u64)unit + units, geo->user_units);
	u32 count;

	for (; unit < end; unit += count) {
		struct rdssd_place place;
		u32 address, planes;

		count = end - unit;
		address = rdssd_table_get_run(&m->ftl.l2p, unit, &count);
		if (!rdssd_is_address(address))
			continue;
		place = rdssd_locate(m, address);
		count = min(count, geo->die_units - place.unit);
		if (place.offset >= place.stripe->durable || m->flash.dies[place.die].failed)
			continue;
		for (planes = rdssd_plane_mask(m, place.unit, count); planes; planes &= planes - 1)
			fn(m, place.stripe, place.die * geo->planes + __ffs(planes),
			   rdssd_row_wordline(m, place.stripe, place.row), data);
	}
}

static void disturb_page(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot, u32 wordline,
			 void *passes)
{
	rdssd_wordline_disturb(m, stripe, slot, wordline, *(u32 *)passes);
}

void rdssd_model_disturb(struct rdssd_model *m, u32 unit, u32 units, u32 passes)
{
	visit_pages(m, unit, units, disturb_page, &passes);
}

/* A block without reads or age gains nothing: an earlier slice may just have renewed it. */
static void reclaim_page(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot, u32 wordline,
			 void *data)
{
	const struct rdssd_block *block = rdssd_block(m, stripe, slot);

	if (block->reads || block->retention)
		rdssd_rewrite_block(m, stripe, slot, RDSSD_CAUSE_RECLAIM);
}

void rdssd_model_reclaim(struct rdssd_model *m, u32 unit, u32 units)
{
	visit_pages(m, unit, units, reclaim_page, NULL);
}

static void inspect_page(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot, u32 wordline,
			 void *data)
{
	struct rdssd_range_info *info = data;
	struct rdssd_reading reading;

	rdssd_wordline_read(m, stripe, slot, wordline, &reading);
	info->pages++;
	info->slc_pages += stripe->bits == 1;
	info->retry_steps += rdssd_decode_effort(m, reading.seen_errors).steps;
	info->most_reads = max(info->most_reads, stripe->blocks[slot].reads);
	info->worst_stress = max(info->worst_stress, reading.stress);
	info->worst_errors = max(info->worst_errors, reading.errors >> RDSSD_ERROR_SHIFT);
}

void rdssd_model_range_info(struct rdssd_model *m, u32 unit, u32 units,
			    struct rdssd_range_info *info)
{
	visit_pages(m, unit, units, inspect_page, info);
}

bool rdssd_model_busy(const struct rdssd_model *m)
{
	u32 i;

	for (i = 0; i < m->pins.count; i++)
		if (m->pins.pin[i].stray_end)
			return true;
	return m->sweeper.spare || !list_empty(&m->sweeper.rewrites) ||
	       (m->mover.active && m->mover.move.cause == RDSSD_CAUSE_PIN);
}

int rdssd_model_hold(struct rdssd_model *m, u64 ns, struct rdssd_error *err)
{
	if (ns > RDSSD_MAX_HOLD_NS)
		return rdssd_fail(err, -EINVAL, "hold: bad value %llu; allowed: 0 to %llu ms",
				  div_u64(ns, NSEC_PER_MSEC), RDSSD_MAX_HOLD_NS / NSEC_PER_MSEC);
	m->due_ns[RDSSD_TIMER_HOLD] = ns ? m->now_ns + ns : RDSSD_NEVER;
	rdssd_chores_due(m);
	return 0;
}
