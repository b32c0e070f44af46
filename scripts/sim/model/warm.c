// SPDX-License-Identifier: GPL-2.0
/*
 * See warm.h. The dies' operations are parked, and ended here on demand, so the
 * FTL, the background work and the policy run as always and see no difference but time.
 */
#include <linux/string.h>

#include "model/tap.h"
#include "model/warm.h"

void rdssd_warm_begin(struct rdssd_warming *w, struct rdssd_model *m)
{
	u32 lane;

	rdssd_assert(!m->hostif.requests && ARRAY_SIZE(w->parked) == RDSSD_NR_LANES);
	w->m = m;
	for (lane = 0; lane < RDSSD_NR_LANES; lane++)
		INIT_LIST_HEAD(&w->parked[lane]);
	tap_park(&m->nand, w->parked);
}

void rdssd_warm_end(struct rdssd_warming *w)
{
	tap_unpark(&w->m->nand);
}

/* Run all waiting work that can go on. The firmware takes no time, so a wake is due at once. */
static void settle(struct rdssd_warming *w)
{
	struct rdssd_model *m = w->m;

	while (m->core.due_ns[RDSSD_TIMER_WAKE] != RDSSD_NEVER ||
	       !list_empty(&m->hostif.finished)) {
		struct rdssd_request *req;
		u32 budget = 1;

		if (m->core.due_ns[RDSSD_TIMER_WAKE] != RDSSD_NEVER)
			rdssd_wake(&m->core);
		req = rdssd_model_run(m, m->core.now_ns, &budget);
		if (req && req->op == RDSSD_OP_WRITE)
			rdssd_histogram_add(&m->core.stats.histogram[RDSSD_HIST_WRITE_LATENCY],
					    req->done_ns - req->arrival_ns, -1);
	}
}

void rdssd_warm_wait(struct rdssd_warming *w, u64 until_ns)
{
	struct rdssd_model *m = w->m;
	u32 budget = U32_MAX;

	rdssd_model_run(m, until_ns, &budget);
	settle(w);
	rdssd_retention_tick(&m->nand);
}

static struct rdssd_flash_op *take(struct rdssd_warming *w, enum rdssd_lane lane)
{
	struct rdssd_flash_op *op = list_first_entry_or_null(&w->parked[lane], typeof(*op), link);

	if (op)
		list_del(&op->link);
	return op;
}

/* Count the page reads that a die would have for @op, and return its nominal time. */
static u32 account(struct rdssd_model *m, const struct rdssd_flash_op *op)
{
	if (op->kind == RDSSD_FLASH_READ && op->sb)
		rdssd_count(&m->core, RDSSD_NAND_PAGE_READS, hweight8(op->planes));
	return tap_nominal_ns(&m->cfg, op) ?: 1;
}

/*
 * All rows of a patrol are alike, and so are those of a stripe that is copied with all its
 * data valid. Returns how many more such rows the scrub has.
 */
static u32 rows_alike(const struct rdssd_bg *bg)
{
	const struct rdssd_scrub *scrub = &bg->scrub;
	const struct rdssd_stripe *stripe = scrub->stripe;
	u32 steps = 0;

	if (scrub->ops == &rdssd_patrol_ops)
		steps = bg->patrol.steps;
	else if (bg->rewrite.copy && scrub->ops->follow && stripe->valid == stripe->sb.written)
		steps = stripe->durable / bg->geo.die_units;
	return (steps - min(steps, scrub->cursor)) / bg->geo.dies;
}

/* Take one row of the scrub through its steps, and let it count for as many as fit @most_ns. */
static u64 pass_rows(struct rdssd_model *m, u64 most_ns)
{
	struct rdssd_bg *bg = &m->bg;
	struct rdssd_scrub *scrub = &bg->scrub;
	u64 *counter = m->core.stats.counter, moved_bytes = bg->rewrite.report.moved_bytes, ns = 0;
	u64 before[RDSSD_MAP_WRITE_BYTES];
	u32 rows = rows_alike(bg), i;

	if (rows < 2 || !most_ns || m->nand.failed_dies || !m->cfg.protection ||
	    rdssd_bg_is_held(bg))
		return 0;
	memcpy(before, counter, sizeof(before));
	for (i = 0; i < m->geo.dies; i++, scrub->cursor++) {
		struct rdssd_flash_op op = { .sb = &scrub->stripe->sb,
					     .die = scrub->cursor % m->geo.dies,
					     .row = scrub->cursor / m->geo.dies };

		if (!scrub->ops->next(bg, scrub->cursor, &op))
			continue;
		do
			ns += account(m, &op);
		while (scrub->ops->follow && scrub->ops->follow(bg, &op));
	}
	rows = clamp_t(u64, div64_u64(most_ns, ns ?: 1), 1, rows);
	scrub->cursor += (rows - 1) * m->geo.dies;
	for (i = 0; i < ARRAY_SIZE(before); i++)
		counter[i] += (counter[i] - before[i]) * (rows - 1);
	moved_bytes = bg->rewrite.report.moved_bytes - moved_bytes;
	bg->rewrite.report.moved_bytes += moved_bytes * (rows - 1);
	return ns * rows;
}

u64 rdssd_warm_work(struct rdssd_warming *w, u64 most_ns)
{
	struct rdssd_model *m = w->m;
	struct rdssd_flash_op *op;
	/* Beside a relocation, a scrub has to take its turns. */
	u64 ns = m->bg.relocation.active ? 0 : pass_rows(m, most_ns);

	while (ns < most_ns && (op = take(w, RDSSD_LANE_INTERNAL))) {
		ns += account(m, op);
		op->ready_ns = 0;
		op->done(op);
	}
	settle(w);
	return ns;
}

bool rdssd_warm_program(struct rdssd_warming *w, u32 backlog_units)
{
	const struct rdssd_buffer *buffer = &w->m->ftl.buffer;
	struct rdssd_flash_op *op;
	bool any = false;

	while (buffer->placed - buffer->programmed > backlog_units &&
	       (op = take(w, RDSSD_LANE_WRITE))) {
		op->done(op);
		any = true;
	}
	settle(w);
	return any;
}

static void enter(struct rdssd_model *m, struct rdssd_request *req)
{
	req->tenant_index = m->cfg.isolation ? rdssd_tenant_enter(&m->hostif, req->tenant) : 0;
	req->power_cuts = m->hostif.power_cuts;
	req->arrival_ns = m->core.now_ns;
	req->next_unit = req->offset_bytes >> RDSSD_UNIT_SHIFT;
	req->end_unit = DIV_ROUND_UP(req->offset_bytes + req->length_bytes, RDSSD_UNIT_BYTES);
}

static void disturb(struct rdssd_nand *nand, struct rdssd_superblock *sb, u32 column, u32 wordline,
		    u32 reads)
{
	rdssd_wordline_disturb(nand, sb, column, wordline, reads * nand->cfg->disturb_scale);
	nand->cells.host_reads += reads * nand->cfg->disturb_scale;
}

/* One read is sensed, in the middle of those that it stands for, and they all count like it. */
static void read_page(struct rdssd_model *m, const struct rdssd_place *place, u32 tenant,
		      u32 weight)
{
	u64 *retries = &m->core.stats.counter[RDSSD_RETRIED_READS];
	u64 before[RDSSD_UNCORRECTABLE_READS - RDSSD_RETRIED_READS + 1];
	struct rdssd_superblock *sb = &place->stripe->sb;
	struct rdssd_die *die = &m->nand.dies[place->die];
	u32 plane = place->unit / m->geo.page_units, column = place->die * m->geo.planes + plane;
	u32 wordline = place->row / rdssd_wordline_rows(&m->nand, sb), i;
	struct rdssd_flash_op op = {
		.sb = sb, .row = place->row, .die = place->die, .planes = BIT(plane), .units = 1,
		.kind = RDSSD_FLASH_READ, .lane = RDSSD_LANE_READ, .tenant = tenant,
	};

	for (i = 0; i < ARRAY_SIZE(before); i++)
		before[i] = retries[i];
	disturb(&m->nand, sb, column, wordline, (weight - 1) / 2);
	list_add(&op.link, &die->batch);
	rdssd_sense_start(&m->nand, die);
	list_del(&op.link);
	disturb(&m->nand, sb, column, wordline, weight / 2);
	rdssd_probe_neighbours(&m->nand, sb, column, wordline);

	for (i = 0; i < ARRAY_SIZE(before); i++)
		retries[i] += (retries[i] - before[i]) * (weight - 1);
	rdssd_count(&m->core, RDSSD_NAND_PAGE_READS, weight - 1);
	rdssd_histogram_add(&m->core.stats.histogram[RDSSD_HIST_RETRY_STEPS], op.page_steps,
			    weight - 1);
}

/* Read up to *@units from next_unit on, and return the counter that their bytes go to, if any. */
static enum rdssd_counter read_units(struct rdssd_model *m, const struct rdssd_request *req,
				     u32 *units, u32 weight)
{
	u32 address = rdssd_table_get_run(&m->ftl.l2p, req->next_unit, units);
	struct rdssd_place place;

	if (!rdssd_is_address(address))
		return address == RDSSD_UNMAPPED ? RDSSD_UNMAPPED_READ_BYTES : RDSSD_NR_COUNTERS;
	place = rdssd_locate(&m->ftl, address);
	*units = min(*units, m->geo.page_units - place.unit % m->geo.page_units);
	if (place.offset >= place.stripe->durable)
		return RDSSD_BUFFER_READ_BYTES;
	read_page(m, &place, req->tenant_index, weight);
	if (place.stripe->use != RDSSD_USE_NATIVE)
		return place.stripe->sb.bits == 1 ? RDSSD_SLC_READ_BYTES : RDSSD_NR_COUNTERS;
	if (m->cfg.promote_reads)
		rdssd_promote_count(&m->bg, req->next_unit, req->tenant_index,
				    weight * m->cfg.disturb_scale);
	return RDSSD_NR_COUNTERS;
}

void rdssd_warm_read(struct rdssd_warming *w, struct rdssd_request *req, u32 weight)
{
	u64 at = req->offset_bytes, end = at + req->length_bytes;
	struct rdssd_model *m = w->m;

	enter(m, req);
	req->stands_for = weight;
	if (m->bg.policy->read)
		m->bg.policy->read(m, req);
	while (at < end) {
		u32 units = min(req->end_unit - req->next_unit, m->geo.page_units);
		enum rdssd_counter counter = read_units(m, req, &units, weight);
		u64 bytes;

		req->next_unit += units;
		bytes = min((u64)req->next_unit << RDSSD_UNIT_SHIFT, end) - at;
		if (counter != RDSSD_NR_COUNTERS)
			rdssd_count(&m->core, counter, bytes * weight);
		at += bytes;
	}
	rdssd_tenant_leave(&m->hostif, req);
	settle(w);
}

void rdssd_warm_map_reads(struct rdssd_warming *w, u64 reads)
{
	w->m->ftl.map_cache.reads += reads * w->m->cfg.disturb_scale;
	rdssd_map_was_read(&w->m->bg);
	settle(w);
}

void rdssd_warm_write(struct rdssd_warming *w, struct rdssd_request *req)
{
	enter(w->m, req);
	w->m->hostif.requests++;
	rdssd_write_received(&w->m->hostif, req);
}

bool rdssd_warm_written(struct rdssd_warming *w)
{
	settle(w);
	return !w->m->hostif.requests;
}
