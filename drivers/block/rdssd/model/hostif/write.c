// SPDX-License-Identifier: GPL-2.0
/*
 * Writes, discards and flushes pass the write buffer one at a time, in the
 * order in which they crossed the link. A write is done once all its units
 * have a place there, so a full buffer pushes back on the host.
 */
#include <linux/prefetch.h>

#include "hostif/hostif.h"

/* Chunks of the map that a discard clears before it lets other events in. */
#define DISCARD_SLICE	4

static u32 buffer_room(const struct rdssd_hostif *hi)
{
	const struct rdssd_buffer *buffer = &hi->ftl->buffer;
	u64 size = hi->cfg->write_buffer >> RDSSD_UNIT_SHIFT;

	if (hi->ftl->own.busy || buffer->placed - buffer->programmed >= size)
		rdssd_buffer_push_stragglers(hi->ftl);
	return size - min(size, buffer->placed - buffer->programmed);
}

/* Open a stripe for @stream if it needs one. False if the host has to wait for a free stripe. */
static bool have_open_stripe(struct rdssd_hostif *hi, struct rdssd_stream *stream)
{
	if (!stream->stripe && !rdssd_short_of_stripes(hi->ftl))
		rdssd_stream_open(stream, rdssd_host_stripe_use(hi->bg));
	return stream->stripe;
}

/* Whether next_unit is unreadable, and written only in part. *@units shrinks to a run of such. */
static bool ends_up_lost(const struct rdssd_hostif *hi, const struct rdssd_request *req, u32 *units)
{
	if (rdssd_request_covers(req, req->next_unit)) {
		*units -= !rdssd_request_covers(req, req->next_unit + *units - 1);
		return false;
	}
	*units = 1;
	return rdssd_unit_origin(hi->ftl, req->next_unit) == RDSSD_LOST;
}

/* Note where the old data of @req's next units is. One that finds no place is noted again later. */
static void note_origins(const struct rdssd_hostif *hi, struct rdssd_request *req, u32 units)
{
	u32 *origin = req->origins + (req->next_unit - (req->offset_bytes >> RDSSD_UNIT_SHIFT));
	u32 i;

	for (i = 0; i < min(units, hi->ftl->geo.die_units); i++)
		origin[i] = rdssd_unit_origin(hi->ftl, req->next_unit + i);
}

/*
 * Whether next_unit is still in the buffer for @stream, where the write can join it. A whole unit
 * can until its program is sent; a part until that ends, as firmware holds such a unit back.
 */
static bool can_merge(const struct rdssd_hostif *hi, const struct rdssd_request *req,
		      const struct rdssd_stream *stream)
{
	const struct rdssd_stripe *stripe = stream->stripe;
	u32 from = rdssd_request_covers(req, req->next_unit) ? stream->issued : stripe->durable;
	u32 address = rdssd_table_get(&hi->ftl->l2p, req->next_unit);

	return address >= rdssd_address(hi->ftl, stripe, from) &&
	       address < rdssd_address(hi->ftl, stripe, stripe->sb.written) && !hi->ftl->damaged;
}

/* Buffer up to @units from next_unit on. False if none would go in. */
static bool buffer_units(struct rdssd_hostif *hi, struct rdssd_request *req, u32 units)
{
	u32 room = min(buffer_room(hi), rdssd_write_allowance(hi->bg));
	struct rdssd_stream *stream = &hi->ftl->streams[RDSSD_STREAM_HOST];
	bool lost;

	if (!room)
		return false;
	if (hi->bg->policy->place_write)
		stream = rdssd_place_write(hi->bg, &hi->placement, req, &units);
	lost = rdssd_some_may_be_unreadable(hi->ftl) && ends_up_lost(hi, req, &units);
	units = min(units, room);
	/* A place can take two tables, and losing the unit again a third. */
	if (!units || (lost && !rdssd_pool_holds(&hi->ftl->tables, 3, hi->core)) ||
	    !have_open_stripe(hi, stream))
		return false;
	if (unlikely(req->origins))
		note_origins(hi, req, units);
	stream->tenant = req->tenant_index;
	if (!lost && can_merge(hi, req, stream)) {
		/* It still takes its turn in the ring, so that it reaches flash in the end. */
		hi->ftl->buffer.placed++;
		rdssd_count(hi->core, RDSSD_MERGED_WRITE_BYTES, RDSSD_UNIT_BYTES);
		units = 1;
	} else {
		units = rdssd_stream_write(stream, req->next_unit, units, RDSSD_USER_WRITE_BYTES);
	}
	if (lost && units)
		rdssd_lose_units(hi->ftl, req->next_unit, units);
	else if (hi->bg->pins.count && units)
		rdssd_pins_touch(hi->bg, req->next_unit, units);
	req->next_unit += units;
	hi->bg->last_write_ns = hi->core->now_ns;
	return units;
}

/* Whole units are unmapped. Write-zeroes also rewrites mapped units that it covers in part. */
static bool discard_units(struct rdssd_hostif *hi, struct rdssd_request *req)
{
	u32 first = (req->offset_bytes + RDSSD_UNIT_BYTES - 1) >> RDSSD_UNIT_SHIFT;
	u32 end = (req->offset_bytes + req->length_bytes) >> RDSSD_UNIT_SHIFT;
	u32 unit = req->next_unit;

	if (unit >= first && unit < end) {
		u32 count = min(end - unit, rdssd_chunk_room(unit));

		if (!rdssd_pool_holds(&hi->ftl->tables, 1, hi->core))
			return false;
		if (!req->no_alloc || !rdssd_table_splits_run(&hi->ftl->l2p, unit, count))
			rdssd_map_set(hi->ftl, unit, RDSSD_UNMAPPED, count);
		req->next_unit += count;
		/* The garbage may make room for the SLC buffer. */
		if (hi->cfg->slc_buffer)
			rdssd_wake_soon(hi->core);
		return true;
	}
	if (req->op == RDSSD_OP_WRITE_ZEROES && !req->no_alloc &&
	    rdssd_table_get(&hi->ftl->l2p, unit) != RDSSD_UNMAPPED)
		return buffer_units(hi, req, 1);
	req->next_unit++;
	return true;
}

/* Buffer or discard as much of @req as there is room for, within *@slice. False if some is left. */
static bool take_in(struct rdssd_hostif *hi, struct rdssd_request *req, int *slice)
{
	/* The caller has undone this write, so it must heal nothing. */
	if (unlikely(req->power_cuts != hi->power_cuts) && req->op == RDSSD_OP_WRITE)
		return true;
	while (req->next_unit < req->end_unit) {
		if (*slice <= 0) {
			rdssd_wake_soon(hi->core);
			return false;
		}
		if (req->op == RDSSD_OP_WRITE || req->no_unmap) {
			if (!buffer_units(hi, req, req->end_unit - req->next_unit))
				return false;
			--*slice;
		} else {
			if (!discard_units(hi, req))
				return false;
			*slice -= RDSSD_SLICE / DISCARD_SLICE;
		}
	}
	return true;
}

static bool needs_sync(const struct rdssd_hostif *hi, const struct rdssd_request *req)
{
	return (req->op == RDSSD_OP_FLUSH || req->fua) && !hi->cfg->buffer_protected;
}

static bool internal_work_runs(const struct rdssd_hostif *hi)
{
	return hi->bg->relocation.active || hi->bg->scrub.ops;
}

static void run_writers(struct rdssd_hostif *hi)
{
	struct rdssd_request *req, *later;
	int slice = RDSSD_SLICE;

	list_for_each_entry_safe(req, later, &hi->writers, link) {
		if (!take_in(hi, req, &slice) ||
		    (needs_sync(hi, req) && !rdssd_buffer_flush(hi->ftl)))
			return;
		list_del(&req->link);
		hi->placement.end = 0;
		req->sequence = hi->ftl->buffer.placed;
		if (internal_work_runs(hi))
			req->internal_ns += hi->core->now_ns - req->received_ns;
		if (needs_sync(hi, req)) {
			req->done_ns = hi->core->now_ns;
			list_add_tail(&req->link, &hi->syncing);
		} else {
			rdssd_request_finish(hi, req);
		}
	}
}

/*
 * The data of a flush or FUA write is in flash: return when the map's changes will be. The drive
 * makes one such commit at a time, and each covers all that came before it began.
 */
static u64 commit(struct rdssd_hostif *hi, const struct rdssd_request *req)
{
	u64 ns = req->op == RDSSD_OP_FLUSH ? hi->cfg->flush_commit_ns : hi->cfg->fua_commit_ns;

	if (req->sequence > hi->committed) {
		if (hi->commit_start_ns < hi->core->now_ns)
			hi->commit_start_ns = max(hi->commit_end_ns, hi->core->now_ns);
		hi->commit_end_ns = max(hi->commit_end_ns, hi->commit_start_ns + ns);
		hi->committed = req->sequence;
	}
	return max(hi->commit_end_ns, hi->core->now_ns);
}

void rdssd_write_resume(struct rdssd_hostif *hi)
{
	struct rdssd_request *req, *later;
	u64 done_ns;

	run_writers(hi);
	list_for_each_entry_safe(req, later, &hi->syncing, link) {
		if (req->sequence > hi->ftl->buffer.programmed)
			return;
		list_del(&req->link);
		done_ns = commit(hi, req);
		req->flash_ns += done_ns - req->done_ns;
		rdssd_request_stage(hi, req, RDSSD_TIMER_DONE, done_ns);
	}
}

void rdssd_write_received(struct rdssd_hostif *hi, struct rdssd_request *req)
{
	bool first = list_empty(&hi->writers);

	if (req->end_unit)
		req->next_unit = req->offset_bytes >> RDSSD_UNIT_SHIFT;
	req->received_ns = hi->core->now_ns;
	list_add_tail(&req->link, &hi->writers);
	if (!first) {
		if (req->next_unit < req->end_unit)
			prefetch(rdssd_table_entry(&hi->ftl->l2p, req->next_unit));
		return;
	}
	rdssd_write_resume(hi);
	/* GC tries harder when a write is waiting for it, and breaks a hold. */
	if (!list_empty(&hi->writers) && (!hi->bg->relocation.active || rdssd_bg_is_held(hi->bg)))
		rdssd_wake_soon(hi->core);
}
