// SPDX-License-Identifier: GPL-2.0
/* Untimed reads, writes and background work: see warm.h. */
#include <linux/prefetch.h>
#include <linux/string.h>

#include "common/util.h"
#include "layers.h"
#include "model/warm.h"

/* What a page read, a flash operation and a run of units placed cost here: see @spent. */
#define PAGE_COST	0.08
#define OP_COST		0.2
#define PLACE_COST	0.25
/* Data is nearly due within one of so many parts of a limit. */
#define NEAR_PARTS	32

void warm_refill_tables(struct rdssd_model *m)
{
	for (u32 wanted = rdssd_model_tables_wanted(m); wanted; wanted--)
		rdssd_model_add_table(m, sim_resize(NULL, 1, RDSSD_TABLE_BYTES));
}

static void run_background(struct rdssd_model *m, bool write_waits)
{
	while (m->core.due_ns[RDSSD_TIMER_WAKE] != RDSSD_NEVER) {
		m->core.due_ns[RDSSD_TIMER_WAKE] = RDSSD_NEVER;
		warm_refill_tables(m);
		rdssd_bg_run(&m->bg, write_waits);
	}
}

void warm_settle(struct warming *w)
{
	struct rdssd_core *core = &w->m->core;

	if (core->due_ns[RDSSD_TIMER_IDLE] == core->now_ns) {
		rdssd_timer_set(core, RDSSD_TIMER_IDLE, RDSSD_NEVER);
		rdssd_wake(core);
	}
	run_background(w->m, false);
}

u64 warm_timer_ns(const struct warming *w)
{
	return w->m->core.first_slow_ns - w->m->core.now_ns;
}

s64 warm_awaited_pause_ns(const struct warming *w, u32 index)
{
	u64 patrol_ms = w->m->cfg.patrol_idle_ms, promote_ms = w->m->cfg.promote_idle_ms;

	return (index ? max(patrol_ms, promote_ms) : min(patrol_ms, promote_ms)) * NSEC_PER_MSEC;
}

s64 warm_pause_ns(const struct warming *w)
{
	return w->m->core.now_ns - w->m->bg.last_write_ns;
}

void warm_lengthen_pause(struct warming *w, s64 ns)
{
	w->m->bg.last_write_ns -= ns;
}

/* The clock stands still, so what lies ahead comes nearer, and what lies behind recedes. */
void warm_wait(struct warming *w, u64 ns)
{
	struct rdssd_core *core = &w->m->core;

	warm_lengthen_pause(w, ns);
	for (u32 timer = RDSSD_TIMER_IDLE; timer < RDSSD_NR_TIMERS; timer++)
		if (core->due_ns[timer] != RDSSD_NEVER)
			rdssd_timer_set(core, timer, core->due_ns[timer] -
					min(ns, core->due_ns[timer] - core->now_ns));
}

void warm_age(struct warming *w, u64 ns)
{
	w->m->nand.cells.ticked_ns -= ns;
	rdssd_retention_tick(&w->m->nand);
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

	/* Beside a relocation, a scrub has to take its turns. */
	if (rows < 2 || bg->relocation.active || m->nand.failed_dies || !m->cfg.protection ||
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
			ns += warm_nominal_ns(&m->cfg, &op);
		while (scrub->ops->follow && scrub->ops->follow(bg, &op));
	}
	rows = clamp_t(u64, most_ns / (ns ?: 1), 1, rows);
	scrub->cursor += (rows - 1) * m->geo.dies;
	for (i = 0; i < ARRAY_SIZE(before); i++)
		counter[i] += (counter[i] - before[i]) * (rows - 1);
	moved_bytes = bg->rewrite.report.moved_bytes - moved_bytes;
	bg->rewrite.report.moved_bytes += moved_bytes * (rows - 1);
	return ns * rows;
}

/* End the oldest parked operation. False if there is none. */
static bool end_operation(struct warming *w, bool write_waits)
{
	struct rdssd_flash_op *op = list_first_entry_or_null(&w->parked, typeof(*op), link);

	if (!op)
		return false;
	list_del(&op->link);
	w->work_ns -= warm_nominal_ns(&w->m->cfg, op);
	w->spent += OP_COST;
	if (op->kind == RDSSD_FLASH_READ && op->pool == &w->m->bg.relocation.pool)
		w->spent += op->units * PLACE_COST;
	op->ready_ns = 0;
	op->done(op);
	run_background(w->m, write_waits);
	return true;
}

bool warm_work(struct warming *w)
{
	u64 ns = w->work_ns > 0 ? pass_rows(w->m, w->work_ns) : 0;

	w->work_ns -= ns;
	return ns || (w->work_ns > 0 && end_operation(w, false));
}

/* What a request needs before the model can look at it. */
static void enter(struct rdssd_model *m, struct rdssd_request *req)
{
	req->tenant_index = m->cfg.isolation ? rdssd_tenant_enter(&m->hostif, req->tenant) : 0;
	if (req->tenant_index)
		rdssd_tenant_leave(&m->hostif, req);
	req->next_unit = req->offset_bytes >> RDSSD_UNIT_SHIFT;
	req->end_unit = DIV_ROUND_UP(req->offset_bytes + req->length_bytes, RDSSD_UNIT_BYTES);
}

void warm_announce(struct warming *w, struct rdssd_request *req, u32 weight)
{
	enter(w->m, req);
	req->stands_for = weight;
	if (w->m->bg.policy->read && !w->renewed)
		w->m->bg.policy->read(w->m, req);
}

/* Disturb a page by @reads, times disturb_scale, and show the controller what the last finds. */
static void read_page(struct warming *w, struct rdssd_superblock *sb, u32 column, u32 row,
		      u64 reads, bool alone)
{
	struct rdssd_nand *nand = &w->m->nand;
	u32 wordline = row / rdssd_wordline_rows(nand, sb);
	const u32 *own = rdssd_wordline_counter(nand, sb, column, wordline);
	const struct rdssd_block *block = &sb->blocks[column];
	struct rdssd_reading reading;

	rdssd_wordline_disturb(nand, sb, column, wordline, reads);
	nand->cells.host_reads += reads;
	rdssd_page_read(nand, sb, column, row, &reading);
	if (rdssd_past_limits(&block->limits, block->reads, &reading) ||
	    block->reads >= sb->report_reads)
		nand->listener->at_limit(nand->listener, sb, column, wordline, &reading);
	/* No coming read would notice the harm to a wordline that is not read itself. */
	if (alone || !*(own - nand->geo.stripe_blocks) || !*(own + nand->geo.stripe_blocks))
		rdssd_probe_neighbours(nand, sb, column, wordline);
	warm_note_errors(w, &reading);
	reading.stress += reading.stress / NEAR_PARTS;
	reading.errors += reading.errors / NEAR_PARTS;
	if (w->careful &&
	    rdssd_past_limits(&block->limits, block->reads + block->reads / NEAR_PARTS, &reading))
		w->near_limit = warm_activity(w).jobs + 1;
}

/* Read @units that lie together in one stripe, page by page. */
static u64 read_run(struct warming *w, const struct rdssd_request *req, u32 unit, u32 address,
		    u32 units, u32 request_units, u32 weight)
{
	struct rdssd_model *m = w->m;
	struct rdssd_place place = rdssd_locate(&m->ftl, address);
	struct rdssd_superblock *sb = &place.stripe->sb;
	u32 page_units = m->geo.page_units, shift = __ffs(page_units), count;
	u32 column = place.offset % m->geo.row_units >> shift, end = unit + units;
	u64 all = 0;

	for (; unit < end; unit += count, address += count, column++) {
		u64 reads;

		place.row += column == m->geo.stripe_blocks;
		column = column == m->geo.stripe_blocks ? 0 : column;
		count = min(end - unit, page_units - (address & (page_units - 1)));
		reads = weight * min(max(count, request_units), page_units);
		reads = (reads + page_units - 1) >> shift;
		all += reads;
		w->spent += PAGE_COST;
		if (w->renewed && w->renewed[sb->index * m->geo.stripe_blocks + column])
			continue;
		sb->reader = sb->claims ? sb->reader : req->tenant_index;
		reads *= m->cfg.disturb_scale;
		read_page(w, sb, column, place.row, reads, req->length_bytes <= m->cfg.page_size);
		if (m->cfg.promote_reads && place.stripe->use == RDSSD_USE_NATIVE)
			rdssd_promote_count(&m->bg, unit, req->tenant_index, reads);
	}
	return all;
}

u64 warm_read(struct warming *w, const struct rdssd_request *req, u32 request_units, u32 weight)
{
	u32 end = DIV_ROUND_UP(req->offset_bytes + req->length_bytes, RDSSD_UNIT_BYTES), units;
	u32 stripe_units = w->m->geo.stripe_units;
	u64 reads = 0;

	for (u32 unit = req->offset_bytes >> RDSSD_UNIT_SHIFT; unit < end; unit += units) {
		u32 address;

		units = end - unit;
		address = rdssd_table_get_run(&w->m->ftl.l2p, unit, &units);
		if (!rdssd_is_address(address))
			continue;
		units = min(units, stripe_units - address % stripe_units);
		reads += read_run(w, req, unit, address, units, request_units, weight);
	}
	return reads;
}

/* Let a segment of the read buffer hold what lies @units further on. False if that has no place. */
static bool move_segment(struct rdssd_ftl *ftl, struct rdssd_flash_op *op, u32 units)
{
	u32 unit = op->first_unit + units, address;
	struct rdssd_place place;

	address = unit < ftl->geo.user_units ? rdssd_table_get(&ftl->l2p, unit) : RDSSD_UNMAPPED;
	if (op->done || !rdssd_is_address(address))
		return false;
	place = rdssd_locate(ftl, address);
	op->first_unit = unit;
	op->sb = &place.stripe->sb;
	op->row = place.row;
	op->die = place.die;
	return true;
}

void warm_follow(struct warming *w, u64 from_bytes, u64 to_bytes)
{
	u32 units = (to_bytes >> RDSSD_UNIT_SHIFT) - (from_bytes >> RDSSD_UNIT_SHIFT), end;
	struct rdssd_hostif *hi = &w->m->hostif;

	for (struct rdssd_sequence *seq = hi->sequences; seq < hi->sequences + RDSSD_SEQUENCES;
	     seq++) {
		if (seq->end_bytes != from_bytes || from_bytes == to_bytes)
			continue;
		seq->start_bytes += to_bytes - from_bytes;
		seq->end_bytes = *rdssd_recent_end(hi, to_bytes) = to_bytes;
		seq->next_unit = 0;
		/* To read all of it again would delay the other jobs after each stretch. */
		for (end = seq->head; end != seq->tail; end++) {
			struct rdssd_flash_op *op = &seq->segments[end % RDSSD_SEGMENTS].op;

			if (!move_segment(&w->m->ftl, op, units))
				break;
			seq->next_unit = op->first_unit + op->units;
		}
		if (end == seq->head)
			seq->head = seq->tail;
		else
			seq->tail = end;
		return;
	}
}

void warm_read_map(struct warming *w, u64 reads)
{
	w->m->ftl.map_cache.reads += reads * w->m->cfg.disturb_scale;
	rdssd_map_was_read(&w->m->bg);
}

static void discard(struct warming *w, const struct rdssd_request *req)
{
	u32 end = (req->offset_bytes + req->length_bytes) >> RDSSD_UNIT_SHIFT, units;

	for (u32 unit = DIV_ROUND_UP(req->offset_bytes, RDSSD_UNIT_BYTES); unit < end;
	     unit += units) {
		units = min(end - unit, rdssd_chunk_room(unit));
		warm_refill_tables(w->m);
		rdssd_map_set(&w->m->ftl, unit, RDSSD_UNMAPPED, units);
	}
}

/* Leave out as many units as flushes would have padded, but leave room for a real one. */
static void pad(struct warming *w, struct rdssd_stream *stream)
{
	u32 units = min_t(u32, w->padding_due, rdssd_stream_room(stream) - 1);

	w->padding_due -= units;
	stream->stripe->sb.written += units;
	stream->placed += units;
	rdssd_count_write(&w->m->core, RDSSD_PADDING_WRITE_BYTES, units);
}

/*
 * The write buffer would have merged so many of the units that were written a moment ago. A request
 * is merged whole, or all later ones would straddle pages.
 */
static bool merges(struct warming *w, const struct rdssd_stripe *stripe, u32 unit, u32 units)
{
	const struct rdssd_ftl *ftl = &w->m->ftl;

	if (w->merges_due < units || rdssd_address(ftl, stripe, stripe->sb.written) -
				     rdssd_table_get(&ftl->l2p, unit) > ftl->geo.row_units)
		return false;
	w->merges_due -= units;
	return true;
}

/* Place some more of @req's units. False if they have to wait for GC. */
static bool place(struct warming *w, struct rdssd_request *req, struct rdssd_placement *placement)
{
	struct rdssd_model *m = w->m;
	struct rdssd_stream *stream = &m->ftl.streams[RDSSD_STREAM_HOST];
	u32 units = req->end_unit - req->next_unit, room = rdssd_write_allowance(&m->bg);

	if (room && m->bg.policy->place_write)
		stream = rdssd_place_write(&m->bg, placement, req, &units);
	if (!room || (!stream->stripe && rdssd_short_of_stripes(&m->ftl)))
		return false;
	if (!stream->stripe)
		rdssd_stream_open(stream, rdssd_host_stripe_use(&m->bg));
	warm_refill_tables(m);
	if (merges(w, stream->stripe, req->next_unit, units)) {
		req->next_unit += units;
		return true;
	}
	pad(w, stream);
	units = rdssd_stream_write_at_once(stream, req->next_unit, min(units, room));
	rdssd_count_write(&m->core, RDSSD_USER_WRITE_BYTES, units);
	if (m->bg.pins.count)
		rdssd_pins_touch(&m->bg, req->next_unit, units);
	req->next_unit += units;
	w->wrote = true;
	w->padding_due += w->padding * units;
	w->merges_due += w->merges * units;
	m->bg.last_write_ns = m->core.now_ns ?: -1;
	return true;
}

void warm_prefetch_chunk(const struct rdssd_model *m, u64 offset_bytes)
{
	prefetch(&m->ftl.l2p.chunks[(offset_bytes >> RDSSD_UNIT_SHIFT) / RDSSD_CHUNK_UNITS]);
}

void warm_prefetch(const struct warming *w, u64 offset_bytes)
{
	prefetch(rdssd_table_entry(&w->m->ftl.l2p, offset_bytes >> RDSSD_UNIT_SHIFT));
}

bool warm_write(struct warming *w, struct rdssd_request *req)
{
	struct rdssd_placement placement = {};

	enter(w->m, req);
	w->spent += PLACE_COST;
	rdssd_wake(&w->m->core);
	if (req->op == RDSSD_OP_DISCARD)
		discard(w, req);
	while (req->op == RDSSD_OP_WRITE && req->next_unit < req->end_unit) {
		if (place(w, req, &placement))
			continue;
		rdssd_wake(&w->m->core);
		run_background(w->m, true);
		if (!end_operation(w, true))
			return place(w, req, &placement);
	}
	return true;
}
