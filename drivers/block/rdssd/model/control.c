// SPDX-License-Identifier: GPL-2.0
/* What the host can do to a range, or ask about it, besides reading and writing. */
#include <linux/string.h>

#include "layers.h"

typedef void (*page_fn)(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 column,
			u32 row, void *data);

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
		place = rdssd_locate(&m->ftl, address);
		count = min(count, geo->die_units - place.unit);
		if (place.offset >= place.stripe->durable || m->nand.dies[place.die].failed)
			continue;
		planes = rdssd_plane_mask(&m->ftl, place.unit, count);
		for (; planes; planes &= planes - 1)
			fn(m, place.stripe, place.die * geo->planes + __ffs(planes), place.row,
			   data);
	}
}

static void disturb_page(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 column,
			 u32 row, void *passes)
{
	rdssd_wordline_disturb(&m->nand, &stripe->sb, column,
			       row / rdssd_wordline_rows(&m->nand, &stripe->sb), *(u32 *)passes);
}

void rdssd_model_disturb(struct rdssd_model *m, u32 unit, u32 units, u32 passes)
{
	visit_pages(m, unit, units, disturb_page, &passes);
}

/* A block without reads or age gains nothing: an earlier slice may just have renewed it. */
static void reclaim_page(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 column,
			 u32 row, void *data)
{
	const struct rdssd_block *block = rdssd_block(&m->nand, &stripe->sb, column);

	if (block->reads || block->retention)
		rdssd_rewrite_block(&m->bg, stripe, column, RDSSD_CAUSE_RECLAIM);
}

void rdssd_model_reclaim(struct rdssd_model *m, u32 unit, u32 units)
{
	visit_pages(m, unit, units, reclaim_page, NULL);
}

static void inspect_page(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 column,
			 u32 row, void *data)
{
	struct rdssd_range_info *info = data;
	struct rdssd_reading reading;

	rdssd_page_read(&m->nand, &stripe->sb, column, row, &reading);
	info->pages++;
	info->slc_pages += stripe->sb.bits == 1;
	info->retry_steps += rdssd_decode_effort(&m->nand, reading.seen_errors).steps;
	info->most_reads = max(info->most_reads, stripe->sb.blocks[column].reads);
	info->worst_stress = max(info->worst_stress, reading.stress);
	info->worst_errors = max(info->worst_errors, reading.errors >> RDSSD_ERROR_SHIFT);
}

void rdssd_model_range_info(struct rdssd_model *m, u32 unit, u32 units,
			    struct rdssd_range_info *info)
{
	visit_pages(m, unit, units, inspect_page, info);
}

int rdssd_model_pin(struct rdssd_model *m, u32 first_unit, u32 units, struct rdssd_error *err)
{
	return rdssd_pin(&m->bg, first_unit, units, err);
}

int rdssd_model_unpin(struct rdssd_model *m, u32 first_unit, u32 units, struct rdssd_error *err)
{
	return rdssd_unpin(&m->bg, first_unit, units, err);
}

u32 rdssd_model_pins(const struct rdssd_model *m, struct rdssd_range ranges[RDSSD_MAX_PINS])
{
	const struct rdssd_pin *pin = m->bg.pins.pin;
	u32 i;

	for (i = 0; i < m->bg.pins.count; i++)
		ranges[i] = (struct rdssd_range){ pin[i].first, pin[i].end - pin[i].first };
	return m->bg.pins.count;
}

bool rdssd_model_busy(const struct rdssd_model *m)
{
	return rdssd_bg_busy(&m->bg);
}

int rdssd_model_hold(struct rdssd_model *m, u64 ns, struct rdssd_error *err)
{
	if (ns > RDSSD_MAX_HOLD_NS)
		return rdssd_fail(err, -EINVAL, "hold: bad value %llu; allowed: 0 to %llu ms",
				  div_u64(ns, NSEC_PER_MSEC), RDSSD_MAX_HOLD_NS / NSEC_PER_MSEC);
	rdssd_timer_set(&m->core, RDSSD_TIMER_HOLD, ns ? m->core.now_ns + ns : RDSSD_NEVER);
	rdssd_wake(&m->core);
	return 0;
}

void rdssd_model_reset_stats(struct rdssd_model *m)
{
	u32 i;

	for (i = 0; i < RDSSD_NR_DRIVE_COUNTERS; i++)
		m->core.life.earlier[i] = rdssd_life_total(&m->core.life, &m->core.stats, i);
	memset(&m->core.stats, 0, sizeof(m->core.stats));
}
