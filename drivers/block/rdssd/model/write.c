// SPDX-License-Identifier: GPL-2.0
/*
 * Writes, discards and flushes pass the write buffer one at a time, in the
 * order in which they crossed the link. A write is done once all its units
 * have a place there, so a full buffer pushes back on the host.
 *
 * While a request is in the intake, its mark is the time at which it came.
 */
#include "state.h"

/* Chunks of the map that a discard clears before it lets other events in. */
#define DISCARD_SLICE	4

static u32 buffer_room(const struct rdssd_model *m)
{
	const struct rdssd_stream *stream = &m->ftl.host;
	u64 size = m->cfg.write_buffer >> RDSSD_UNIT_SHIFT;

	return size - min(size, stream->placed - stream->retired);
}

/* False if the host has to wait for a stripe. */
static bool have_open_stripe(struct rdssd_model *m)
{
	struct rdssd_stream *stream = &m->ftl.host;

	if (!stream->stripe && m->ftl.spare > RDSSD_RESERVED_STRIPES)
		rdssd_stream_open(m, stream, rdssd_slc_host_use(m));
	return stream->stripe;
}

/* Whether next_unit is lost, and written only in part. *@units shrinks to a run of the same. */
static bool stays_lost(const struct rdssd_model *m, const struct rdssd_request *req, u32 *units)
{
	if (rdssd_request_covers(req, req->next_unit)) {
		*units -= !rdssd_request_covers(req, req->next_unit + *units - 1);
		return false;
	}
	*units = 1;
	return rdssd_unit_lost(m, req->next_unit, units);
}

/* A unit that then finds no place is noted again when its turn comes. */
static void note_origins(const struct rdssd_model *m, struct rdssd_request *req, u32 units)
{
	u32 *origin = req->origins + (req->next_unit - (req->offset_bytes >> RDSSD_UNIT_SHIFT));
	u32 i;

	for (i = 0; i < min(units, m->geo.die_units); i++)
		origin[i] = rdssd_unit_origin(m, req->next_unit + i);
}

/* Buffer up to @units from next_unit on. False if none would go in. */
static bool buffer_units(struct rdssd_model *m, struct rdssd_request *req, u32 units)
{
	bool lost = unlikely(m->faults.damaged) && stays_lost(m, req, &units);
	u32 allowance = rdssd_gc_allowance(m);

	units = min(units, min(allowance, buffer_room(m)));
	/* A place can take two tables, and losing the unit again a third. */
	if (!units || (lost && m->ftl.tables.free < 3) || !have_open_stripe(m))
		return false;
	if (unlikely(req->origins))
		note_origins(m, req, units);
	m->ftl.host.tenant = req->tenant_slot;
	units = rdssd_stream_write(m, &m->ftl.host, req->next_unit, units, RDSSD_USER_WRITE_BYTES);
	if (lost && units)
		rdssd_map_set(m, req->next_unit, RDSSD_LOST, units);
	else if (m->pins.count && units)
		rdssd_pins_touch(m, req->next_unit, units);
	req->next_unit += units;
	if (allowance != U32_MAX)
		m->mover.gc_credit -= units;
	m->mover.last_write_ns = m->now_ns;
	return units;
}

/* Whole units are unmapped. Write-zeroes also rewrites mapped units that it covers in part. */
static bool discard_units(struct rdssd_model *m, struct rdssd_request *req)
{
	u32 first = (req->offset_bytes + RDSSD_UNIT_BYTES - 1) >> RDSSD_UNIT_SHIFT;
	u32 end = (req->offset_bytes + req->length_bytes) >> RDSSD_UNIT_SHIFT;
	u32 unit = req->next_unit;

	if (unit >= first && unit < end) {
		u32 count = min(end - unit, rdssd_chunk_room(unit));

		if (!m->ftl.tables.free)
			return false;
		if (!req->frugal || !rdssd_table_splits_run(&m->ftl.l2p, unit, count))
			rdssd_map_set(m, unit, RDSSD_UNMAPPED, count);
		req->next_unit += count;
		return true;
	}
	if (req->op == RDSSD_OP_WRITE_ZEROES && !req->frugal &&
	    rdssd_table_get(&m->ftl.l2p, unit) != RDSSD_UNMAPPED)
		return buffer_units(m, req, 1);
	req->next_unit++;
	return true;
}

/* Take in what will go of @req, within *@slice. False if some is left. */
static bool take_in(struct rdssd_model *m, struct rdssd_request *req, int *slice)
{
	/* The host has undone this write, so it must heal nothing. */
	if (unlikely(req->power_cuts != m->faults.power_cuts) && req->op == RDSSD_OP_WRITE)
		return true;
	while (req->next_unit < req->end_unit) {
		if (*slice <= 0) {
			rdssd_chores_later(m);
			return false;
		}
		if (req->op == RDSSD_OP_WRITE || req->no_unmap) {
			if (!buffer_units(m, req, req->end_unit - req->next_unit))
				return false;
			--*slice;
		} else {
			if (!discard_units(m, req))
				return false;
			*slice -= RDSSD_SLICE / DISCARD_SLICE;
		}
	}
	return true;
}

static bool needs_sync(const struct rdssd_request *req)
{
	return req->op == RDSSD_OP_FLUSH || req->fua;
}

static bool internal_work_runs(const struct rdssd_model *m)
{
	return m->mover.active || m->sweeper.ops;
}

static void run_intake(struct rdssd_model *m)
{
	struct rdssd_request *req, *later;
	int slice = RDSSD_SLICE;

	list_for_each_entry_safe(req, later, &m->host.intake, link) {
		if (!take_in(m, req, &slice) ||
		    (needs_sync(req) && !rdssd_stream_flush(m, &m->ftl.host)))
			return;
		list_del(&req->link);
		req->sequence = m->ftl.host.placed;
		if (internal_work_runs(m))
			req->internal_ns += m->now_ns - req->mark;
		if (needs_sync(req)) {
			req->done_ns = m->now_ns;
			list_add_tail(&req->link, &m->host.syncing);
		} else {
			rdssd_request_finish(m, req);
		}
	}
}

void rdssd_write_resume(struct rdssd_model *m)
{
	struct rdssd_request *req, *later;

	run_intake(m);
	list_for_each_entry_safe(req, later, &m->host.syncing, link) {
		if (req->sequence > m->ftl.host.retired)
			return;
		list_del(&req->link);
		req->flash_ns += m->now_ns - req->done_ns;
		rdssd_request_finish(m, req);
	}
}

void rdssd_write_received(struct rdssd_model *m, struct rdssd_request *req)
{
	bool first = list_empty(&m->host.intake);

	if (req->end_unit)
		req->next_unit = req->offset_bytes >> RDSSD_UNIT_SHIFT;
	req->mark = m->now_ns;
	list_add_tail(&req->link, &m->host.intake);
	if (!first)
		return;
	rdssd_write_resume(m);
	/* GC tries harder when a write is waiting for it, and breaks a hold. */
	if (!list_empty(&m->host.intake) && (!m->mover.active || rdssd_work_is_held(m)))
		rdssd_chores_later(m);
}
