// SPDX-License-Identifier: GPL-2.0
/*
 * Turning a request into flash reads: all of a read, and the units that a write
 * covers only in part. Units that lie together in one row of one die make one
 * multi-plane operation.
 *
 * While it has operations out, a request's done_ns is the latest time at which
 * any of their data is ready, and its mark is one more than the number of the
 * map chunk that was last read for it.
 */
#include "state.h"

/* How many units from next_unit on are to be read, after skipping any that are not. */
static u32 units_to_read(struct rdssd_request *req)
{
	if (req->op == RDSSD_OP_READ || req->next_unit == req->end_unit)
		return req->end_unit - req->next_unit;
	if (req->op == RDSSD_OP_DISCARD)
		req->next_unit = req->end_unit;
	else if (rdssd_request_covers(req, req->next_unit))
		req->next_unit = req->end_unit - !rdssd_request_covers(req, req->end_unit - 1);
	return req->next_unit < req->end_unit;
}

/* Count the bytes of a read that come from these units. */
static void count_bytes(struct rdssd_model *m, const struct rdssd_request *req, u32 units,
			enum rdssd_counter counter)
{
	u64 start = (u64)req->next_unit << RDSSD_UNIT_SHIFT;
	u64 end = start + ((u64)units << RDSSD_UNIT_SHIFT);

	if (req->op == RDSSD_OP_READ)
		rdssd_count(m, counter, min(end, req->offset_bytes + req->length_bytes) -
					max(start, req->offset_bytes));
}

static void release_op(struct rdssd_model *m, struct rdssd_flash_op *op)
{
	rdssd_op_put(&m->host.pool, op);
	if (unlikely(!list_empty(&m->host.readers)))
		rdssd_chores_due(m);
}

/* Move on if nothing is outstanding: to the firmware, or back here after a map read. */
static void settle(struct rdssd_model *m, struct rdssd_request *req)
{
	if (--req->pending_ops)
		return;
	rdssd_request_stage(m, req,
			    req->next_unit < req->end_unit ? RDSSD_TIMER_ARRIVAL :
							     RDSSD_TIMER_FETCHED,
			    max(req->done_ns, m->now_ns));
}

static void read_done(struct rdssd_model *m, struct rdssd_flash_op *op)
{
	struct rdssd_request *req = op->req;

	if (op->failed && req->op == RDSSD_OP_READ)
		req->status = -ENODATA;
	m->tenants[op->tenant].info.retry_ns += op->ready_ns - op->decoded_ns;
	if (op->stripe)
		req->first_data_ns = min(req->first_data_ns, op->ready_ns);
	if (op->ready_ns >= req->done_ns) {
		req->done_ns = op->ready_ns;
		req->last_units = op->units;
		req->flash_ns = op->flash_ns;
		req->retry_ns = op->ready_ns - op->decoded_ns;
		req->internal_ns = op->internal_ns;
	}
	release_op(m, op);
	settle(m, req);
}

static __always_inline void submit_read(struct rdssd_model *m, struct rdssd_request *req,
					const struct rdssd_place *place, u32 units)
{
	struct rdssd_flash_op *op = rdssd_op_get(&m->host.pool);

	op->kind = RDSSD_FLASH_READ;
	op->lane = RDSSD_LANE_READ;
	op->tenant = req->tenant_slot;
	op->req = req;
	op->stripe = place->stripe;
	op->row = place->row;
	op->die = place->die;
	op->planes = rdssd_plane_mask(m, place->unit, units);
	op->units = units;
	op->done = read_done;
	req->pending_ops++;
	if (req->op != RDSSD_OP_READ)
		rdssd_count(m, RDSSD_RMW_READS, 1);
	else if (m->cfg.promote_reads && op->stripe && op->stripe->use == RDSSD_USE_NATIVE)
		rdssd_promote_count(m, req, hweight8(op->planes) * m->cfg.disturb_scale);
	rdssd_flash_submit(m, op);
}

/* On a DRAM-less drive, fetch the part of the map that the next unit needs. */
static bool read_map(struct rdssd_model *m, struct rdssd_request *req)
{
	u32 chunk = req->next_unit / RDSSD_CHUNK_UNITS;
	u32 slot = chunk % m->geo.stripe_blocks, die = slot % m->geo.dies;

	if (req->op != RDSSD_OP_READ || req->mark == chunk + 1 || !rdssd_map_cache_miss(m, chunk))
		return false;
	req->mark = chunk + 1;
	/* The map has a second copy. */
	while (m->flash.dies[die].failed)
		die = (die + 1) % m->geo.dies;
	submit_read(m, req, &(struct rdssd_place){
		.row = chunk / m->geo.stripe_blocks,
		.die = die,
		.unit = slot / m->geo.dies * m->geo.page_units,
	}, 1);
	return true;
}

/* Read up to @units that lie together from @address, while there are operations to do it with. */
static void read_run(struct rdssd_model *m, struct rdssd_request *req, u32 address, u32 units)
{
	const struct rdssd_geometry *geo = &m->geo;
	struct rdssd_place place = rdssd_locate(m, address);

	units = min(units, geo->stripe_units - place.offset);
	while (units && rdssd_op_available(&m->host.pool)) {
		u32 count = min(units, geo->die_units - place.unit);

		if (place.offset >= place.stripe->durable) {
			count_bytes(m, req, units, RDSSD_BUFFER_READ_BYTES);
			req->next_unit += units;
			return;
		}
		count = min(count, place.stripe->durable - place.offset);
		if (unlikely(place.stripe->use != RDSSD_USE_NATIVE) && place.stripe->bits == 1)
			count_bytes(m, req, count, RDSSD_SLC_READ_BYTES);
		submit_read(m, req, &place, count);
		req->next_unit += count;
		units -= count;
		place.offset += count;
		place.unit = 0;
		if (++place.die == geo->dies) {
			place.die = 0;
			place.row++;
		}
	}
}

static void pass_lost(struct rdssd_model *m, struct rdssd_request *req, u32 units)
{
	req->next_unit += units;
	if (req->op != RDSSD_OP_READ)
		return;
	req->status = -ENODATA;
	rdssd_count(m, RDSSD_UNCORRECTABLE_READS, DIV_ROUND_UP(units, m->geo.page_units));
}

/* False if the operations ran out first. */
static bool issue_reads(struct rdssd_model *m, struct rdssd_request *req)
{
	u32 units;

	while ((units = units_to_read(req))) {
		u32 address;

		if (!rdssd_op_available(&m->host.pool))
			return false;
		if (m->map_cache.size && read_map(m, req))
			break;
		if (unlikely(m->faults.damaged) && rdssd_unit_lost(m, req->next_unit, &units)) {
			pass_lost(m, req, units);
			continue;
		}
		address = rdssd_table_get_run(&m->ftl.l2p, req->next_unit, &units);
		if (address == RDSSD_UNMAPPED) {
			count_bytes(m, req, units, RDSSD_UNMAPPED_READ_BYTES);
			req->next_unit += units;
		} else {
			read_run(m, req, address, units);
		}
	}
	return true;
}

static bool writes_whole_units(const struct rdssd_request *req)
{
	return req->op == RDSSD_OP_WRITE &&
	       !((req->offset_bytes | req->length_bytes) & (RDSSD_UNIT_BYTES - 1));
}

void rdssd_read_start(struct rdssd_model *m, struct rdssd_request *req)
{
	rdssd_retention_tick(m);
	if (writes_whole_units(req) && list_empty(&m->host.readers)) {
		rdssd_request_stage(m, req, RDSSD_TIMER_FETCHED, m->now_ns);
		return;
	}
	if (m->policy->read && req->op == RDSSD_OP_READ && req->end_unit && !req->mark)
		m->policy->read(m, req);
	/* Held until all its reads are issued. */
	req->pending_ops = 1;
	if (list_empty(&m->host.readers) && issue_reads(m, req))
		settle(m, req);
	else
		list_add_tail(&req->link, &m->host.readers);
}

void rdssd_read_resume(struct rdssd_model *m)
{
	struct rdssd_request *req, *later;

	list_for_each_entry_safe(req, later, &m->host.readers, link) {
		if (!issue_reads(m, req))
			return;
		list_del(&req->link);
		settle(m, req);
	}
}
