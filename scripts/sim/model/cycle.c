// SPDX-License-Identifier: GPL-2.0
/*
 * Repeating a lap of the drive's cycles. Blocks that the last two laps have renewed, by reclaim or
 * by the host's writes, would only go round again: they keep their data, its age and its
 * disturbance, and take the wear. The standing blocks age, and are disturbed by the reads.
 */
#include <math.h>
#include <string.h>

#include "common/util.h"
#include "layers.h"
#include "model/warm.h"

/* Standing data is taken to stay valid while repeats would overwrite less of a stripe than this. */
#define MOST_OVERWRITTEN	0.02

/* A block as the last lap left it, and its stripe. */
struct block_then {
	u64 reads, opened, report_reads;
	u32 id, valid;
	bool renewed;
};

struct renewals {
	u64 counter[RDSSD_MAX_COUNTERS];	/* as the last lap left them */
	u32 nr_free;
	double valid;

	/* What happened in that lap */
	u64 erases, map_reads;
	u32 taken_stripes;
	bool standing_read;

	u32 cursor;		/* the block that is next to take an erase, if it goes round */
	bool *renewed;		/* by block, in either of the last two laps */
	struct block_then then[];
};

struct renewals *renewals_create(const struct warming *w)
{
	u32 blocks = w->m->geo.blocks;
	struct renewals *r = sim_zalloc(1, sizeof(*r) + blocks * (sizeof(*r->then) + sizeof(bool)));

	r->renewed = (bool *)&r->then[blocks];
	return r;
}

struct landmark warm_landmark(const struct warming *w)
{
	const u64 *counter = w->m->core.stats.counter;

	return (struct landmark){
		counter[RDSSD_ERASED_BLOCKS] + w->m->geo.stripes - w->m->ftl.nr_free,
		counter[RDSSD_RECLAIMED_BLOCKS], w->m->bg.rewrite.report.stripe,
	};
}

/* What @counter has gained in the lap. */
static u64 gain(const struct renewals *r, const struct rdssd_model *m, enum rdssd_counter counter)
{
	return m->core.stats.counter[counter] - r->counter[counter];
}

/* Returns the units of standing data that were overwritten, or INFINITY if its work was unique. */
static double note_stripe(struct renewals *r, const struct rdssd_model *m,
			  const struct rdssd_stripe *stripe)
{
	u32 first = stripe->sb.index * m->geo.stripe_blocks;
	const struct block_then was = r->then[first];
	bool written = stripe->opened != was.opened || stripe->state != RDSSD_STRIPE_FULL;
	bool any = false, unique = false;

	written &= gain(r, m, RDSSD_USER_WRITE_BYTES) || stripe->opened != was.opened;
	for (u32 column = 0; column < m->geo.stripe_blocks; column++) {
		const struct rdssd_block *block = &stripe->sb.blocks[column];
		struct block_then *then = &r->then[first + column];
		bool renewed = written || (block->id != then->id && stripe->valid);

		unique |= renewed && !written && !then->renewed;
		any |= r->renewed[first + column] = renewed || then->renewed;
		r->standing_read |= !r->renewed[first + column] && block->reads > then->reads;
		*then = (struct block_then){
			block->reads, stripe->opened, stripe->sb.report_reads, block->id,
			stripe->valid, renewed,
		};
	}
	if (!any && stripe->sb.report_reads != was.report_reads && gain(r, m, RDSSD_PATROLS))
		return INFINITY;
	return unique ? INFINITY : r->renewed[first] ? 0 : fabs((double)was.valid - stripe->valid);
}

static void note_counts(struct renewals *r, const struct rdssd_model *m)
{
	memcpy(r->counter, m->core.stats.counter, sizeof(r->counter));
	r->nr_free = m->ftl.nr_free;
}

double renewals_close_lap(struct renewals *r, const struct warming *w)
{
	const struct rdssd_model *m = w->m;
	double changed = 0, valid = 0;

	r->standing_read = false;
	for (u32 i = 0; i < m->geo.stripes; i++) {
		changed += note_stripe(r, m, &m->ftl.stripes[i]);
		valid += m->ftl.stripes[i].valid;
	}
	changed += fabs(valid - r->valid);
	r->valid = valid;
	r->erases = gain(r, m, RDSSD_ERASED_BLOCKS);
	r->map_reads = gain(r, m, RDSSD_MAP_WRITE_BYTES) ? 0 : gain(r, m, RDSSD_MAP_READS);
	/* The count of free stripes wavers by one in a steady state. */
	r->taken_stripes = r->nr_free > m->ftl.nr_free + 1 ? r->nr_free - m->ftl.nr_free : 0;
	note_counts(r, m);
	return MOST_OVERWRITTEN * m->geo.stripe_units / changed;
}

/* Whether a lap can take its free stripes before GC begins, or the SLC buffer is full. */
static bool has_room(const struct renewals *r, const struct rdssd_model *m)
{
	u64 stripes = m->ftl.in_use[RDSSD_USE_SLC] + r->taken_stripes + 1;
	u64 slc_bytes = stripes * rdssd_use_units(&m->ftl, RDSSD_USE_SLC) << RDSSD_UNIT_SHIFT;

	return !r->taken_stripes ||
	       (rdssd_room_before_gc(&m->bg) / m->geo.stripe_units >
		r->taken_stripes + RDSSD_MIN_SPARE_STRIPES &&
		(rdssd_host_stripe_use(&m->bg) != RDSSD_USE_SLC ||
		 slc_bytes < rdssd_slc_size_bytes(&m->bg, m->ftl.valid[RDSSD_USE_NATIVE])));
}

bool renewals_begin(struct renewals *r, struct warming *w)
{
	w->renewed = r->renewed;
	w->m->core.due_ns[RDSSD_TIMER_WAKE] = RDSSD_NEVER;
	return r->standing_read;
}

/* Anything that the reads or the wear have made due asks for a wake. */
bool renewals_can_repeat(const struct renewals *r, const struct warming *w)
{
	const struct rdssd_core *core = &w->m->core;

	return core->due_ns[RDSSD_TIMER_WAKE] == RDSSD_NEVER && has_room(r, w->m) &&
	       core->due_ns[RDSSD_TIMER_REFRESH] > core->now_ns;
}

/* Fill a free stripe with data that has been overwritten since. */
static void take_stripe(struct rdssd_model *m)
{
	struct rdssd_stripe *stripe = rdssd_stripe_open(&m->ftl, rdssd_host_stripe_use(&m->bg));

	stripe->sb.written = stripe->size;
	stripe->durable = stripe->size;
	m->ftl.units_written += stripe->size;
	rdssd_stripe_close(&m->ftl, stripe);
}

/* The erases go in turn to the blocks that go round: the renewed, and those without data. */
static void wear(struct renewals *r, struct rdssd_model *m)
{
	u32 columns = m->geo.stripe_blocks;

	for (u64 left = r->erases; left; r->cursor = (r->cursor + 1) % m->geo.blocks) {
		struct rdssd_stripe *stripe = &m->ftl.stripes[r->cursor / columns];
		struct rdssd_block *block = &stripe->sb.blocks[r->cursor % columns];

		if (stripe->state == RDSSD_STRIPE_RETIRED ||
		    (stripe->valid && !r->renewed[r->cursor]))
			continue;
		left--;
		block->epoch = 0;
		stripe->wear = max(stripe->wear, ++block->erases);
		if (r->cursor % columns == columns - 1)
			rdssd_wear_level(&m->bg, stripe);
	}
}

void renewals_repeat(struct renewals *r, struct warming *w, u64 ns)
{
	struct rdssd_model *m = w->m;
	u64 before_s = m->nand.cells.clock_ms / MSEC_PER_SEC;
	u64 refresh_ns = m->core.due_ns[RDSSD_TIMER_REFRESH];

	warm_age(w, ns);
	if (refresh_ns != RDSSD_NEVER)
		rdssd_timer_set(&m->core, RDSSD_TIMER_REFRESH,
				refresh_ns - min(ns, refresh_ns - m->core.now_ns));
	for (u32 i = 0; i < m->geo.blocks; i++)
		if (r->renewed[i])
			m->nand.cells.blocks[i].programmed_s +=
				m->nand.cells.clock_ms / MSEC_PER_SEC - before_s;
	for (u32 i = 0; i < r->taken_stripes; i++)
		take_stripe(m);
	wear(r, m);
	if (r->map_reads)
		warm_read_map(w, r->map_reads);
}

/* The next lap is measured from here, but what was renewed before still counts. */
void renewals_end(struct renewals *r, struct warming *w)
{
	w->renewed = NULL;
	note_counts(r, w->m);
	rdssd_wake(&w->m->core);
}
