// SPDX-License-Identifier: GPL-2.0
/*
 * Turning a request into flash reads: all of a read, and the units that a write
 * covers only in part. Units that lie together in one row of one die make one
 * multi-plane operation.
 *
 * While it has operations out, a request's done_ns is the latest time at which
 * any of their data is ready.
 */
#include "hostif/hostif.h"

/* A drive that has sent no data for this long has given up what it read ahead. */
#define KEEP_NS	NSEC_PER_SEC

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
static void count_bytes(struct rdssd_hostif *hi, const struct rdssd_request *req, u32 units,
			enum rdssd_counter counter)
{
	u64 start = (u64)req->next_unit << RDSSD_UNIT_SHIFT;
	u64 end = start + ((u64)units << RDSSD_UNIT_SHIFT);

	if (req->op == RDSSD_OP_READ)
		rdssd_count(hi->core, counter, min(end, req->offset_bytes + req->length_bytes) -
					max(start, req->offset_bytes));
}

static void release_op(struct rdssd_hostif *hi, struct rdssd_flash_op *op)
{
	rdssd_op_put(op);
	if (unlikely(!list_empty(&hi->readers)))
		rdssd_wake(hi->core);
}

/* Drop one of @req's pending operations. After the last it goes to the firmware, or reads on. */
static void settle(struct rdssd_hostif *hi, struct rdssd_request *req)
{
	rdssd_assert(req->pending_ops);
	if (--req->pending_ops)
		return;
	rdssd_request_stage(hi, req,
			    req->next_unit < req->end_unit ? RDSSD_TIMER_ARRIVAL :
							     RDSSD_TIMER_FETCHED,
			    max(req->done_ns, hi->core->now_ns) + req->delay_ns);
}

static void fail_read(struct rdssd_hostif *hi, struct rdssd_request *req, u32 unit)
{
	if (!req->status)
		rdssd_life_log_error(&hi->core->life,
				     max((u64)unit << RDSSD_UNIT_SHIFT, req->offset_bytes));
	req->status = -ENODATA;
}

static void read_done(struct rdssd_flash_op *op)
{
	struct rdssd_hostif *hi = container_of(op->pool, struct rdssd_hostif, pool);
	struct rdssd_request *req = op->req;

	if (op->failed && req->op == RDSSD_OP_READ)
		fail_read(hi, req, op->first_unit);
	req->retry_steps += op->page_steps;
	hi->core->tenants[op->tenant].retry_ns += op->ready_ns - op->decoded_ns;
	if (op->sb)
		req->first_data_ns = min(req->first_data_ns, op->ready_ns);
	if (op->ready_ns >= req->done_ns) {
		req->done_ns = op->ready_ns;
		req->last_units = op->units;
		req->flash_ns = op->flash_ns;
		req->retry_ns = op->ready_ns - op->decoded_ns;
		req->internal_ns = op->internal_ns;
	}
	release_op(hi, op);
	settle(hi, req);
}

/* Get @units at @place for @req: from the flash, or from @segment of the read buffer if given. */
static __always_inline void submit_read(struct rdssd_hostif *hi, struct rdssd_request *req,
					const struct rdssd_place *place, u32 units,
					struct rdssd_segment *segment)
{
	struct rdssd_flash_op *op = rdssd_op_get(&hi->pool);

	rdssd_read_prepare(hi, op, req, place, units);
	op->req = req;
	op->first_unit = req->next_unit;
	op->done = read_done;
	req->pending_ops++;
	if (unlikely(segment)) {
		count_bytes(hi, req, units, RDSSD_READ_AHEAD_BYTES);
		rdssd_segment_serve(hi, segment, op);
	} else if (req->op == RDSSD_OP_READ) {
		rdssd_read_start(hi, req, op);
	} else {
		rdssd_count(hi->core, RDSSD_RMW_READS, 1);
		rdssd_nand_submit(hi->nand, op);
	}
}

/* On a DRAM-less drive, fetch the part of the map that the next unit needs. */
static bool fetch_map(struct rdssd_hostif *hi, struct rdssd_request *req)
{
	u32 chunk = req->next_unit / RDSSD_CHUNK_UNITS;
	u32 column = chunk % hi->ftl->geo.stripe_blocks, die = column % hi->ftl->geo.dies;

	if (req->op != RDSSD_OP_READ || req->map_chunk == chunk + 1 ||
	    !rdssd_map_cache_miss(hi->ftl, chunk))
		return false;
	req->map_chunk = chunk + 1;
	rdssd_map_was_read(hi->bg);
	/* The map has a second copy, so a failed die's part is read from the next die. */
	while (hi->nand->dies[die].failed)
		die = (die + 1) % hi->ftl->geo.dies;
	submit_read(hi, req, &(struct rdssd_place){
		.row = chunk / hi->ftl->geo.stripe_blocks,
		.die = die,
		.unit = column / hi->ftl->geo.dies * hi->ftl->geo.page_units,
	}, 1, NULL);
	return true;
}

/* Read up to @units that lie together from @address, while there are operations to do it with. */
static void read_run(struct rdssd_hostif *hi, struct rdssd_request *req, u32 address, u32 units)
{
	const struct rdssd_geometry *geo = &hi->ftl->geo;
	struct rdssd_place place = rdssd_locate(hi->ftl, address);

	units = min(units, geo->stripe_units - place.offset);
	while (units && rdssd_op_available(&hi->pool)) {
		u32 count = min(units, geo->die_units - place.unit);
		struct rdssd_segment *segment = NULL;

		if (place.offset >= place.stripe->durable) {
			count_bytes(hi, req, units, RDSSD_BUFFER_READ_BYTES);
			req->next_unit += units;
			return;
		}
		count = min(count, place.stripe->durable - place.offset);
		if (unlikely(req->sequence_of))
			segment = rdssd_segment_find(req, &place, &count);
		if (unlikely(place.stripe->use != RDSSD_USE_NATIVE) && place.stripe->sb.bits == 1)
			count_bytes(hi, req, count, RDSSD_SLC_READ_BYTES);
		submit_read(hi, req, &place, count, segment);
		req->next_unit += count;
		/* A segment may end within the die's row. */
		if (segment)
			return;
		units -= count;
		place.offset += count;
		place.unit = 0;
		if (++place.die == geo->dies) {
			place.die = 0;
			place.row++;
		}
	}
}

static void pass_lost(struct rdssd_hostif *hi, struct rdssd_request *req, u32 units)
{
	req->next_unit += units;
	if (req->op != RDSSD_OP_READ)
		return;
	fail_read(hi, req, req->next_unit - units);
	rdssd_count(hi->core, RDSSD_UNCORRECTABLE_READS,
		    DIV_ROUND_UP(units, hi->ftl->geo.page_units));
}

/* Issue the flash reads that @req still needs. False if the pool of operations ran out first. */
static bool issue_reads(struct rdssd_hostif *hi, struct rdssd_request *req)
{
	const struct rdssd_ftl *ftl = hi->ftl;
	u32 units;

	while ((units = units_to_read(req))) {
		u32 address;

		if (!rdssd_op_available(&hi->pool))
			return false;
		if (ftl->map_cache.size && fetch_map(hi, req))
			break;
		if (unlikely(ftl->damaged) &&
		    rdssd_unit_lost(ftl, req->next_unit, &units)) {
			pass_lost(hi, req, units);
			continue;
		}
		address = rdssd_table_get_run(&ftl->l2p, req->next_unit, &units);
		if (address == RDSSD_UNMAPPED) {
			count_bytes(hi, req, units, RDSSD_UNMAPPED_READ_BYTES);
			req->next_unit += units;
		} else {
			read_run(hi, req, address, units);
		}
	}
	return true;
}

static void set_up_piece(struct rdssd_hostif *hi, u32 address)
{
	rdssd_book(hi->nand->dies[rdssd_locate(hi->ftl, address).die].channel_free_ns,
		   hi->core->now_ns, hi->cfg->scatter_piece_ns);
}

/*
 * A read whose data is not in one piece leaves the controller's fast path. The firmware
 * sets up each piece on its channel, and puts the pieces together when all have come.
 */
static void look_up_pieces(struct rdssd_hostif *hi, struct rdssd_request *req)
{
	u32 unit, units, first = RDSSD_UNMAPPED, expected = RDSSD_UNMAPPED;
	bool scattered = false;

	for (unit = req->next_unit; unit < req->end_unit; unit += units) {
		u32 address;

		units = req->end_unit - unit;
		address = rdssd_table_get_run(&hi->ftl->l2p, unit, &units);
		if (!rdssd_is_address(address))
			continue;
		if (first == RDSSD_UNMAPPED) {
			first = address;
		} else if (address != expected) {
			set_up_piece(hi, address);
			scattered = true;
		}
		expected = address + units;
	}
	if (!scattered)
		return;
	set_up_piece(hi, first);
	req->delay_ns = hi->cfg->scatter_delay_ns;
}

/* What the controller does once for each read, before it fetches the data. */
void rdssd_read_begin(struct rdssd_hostif *hi, struct rdssd_request *req)
{
	const struct rdssd_config *cfg = hi->cfg;

	if (unlikely(hi->core->now_ns > hi->link_out_free_ns + KEEP_NS))
		rdssd_read_buffer_drop(hi);
	if (req->length_bytes > RDSSD_UNIT_BYTES && (cfg->scatter_piece_ns | cfg->scatter_delay_ns))
		look_up_pieces(hi, req);
	/* An injected fault has to strike a read that the host waits for. */
	if (unlikely(*rdssd_recent_end(hi, req->offset_bytes) == req->offset_bytes) &&
	    req->offset_bytes && cfg->read_ahead && !cfg->read_faults)
		rdssd_read_ahead(hi, req);
	hi->last_end_bytes = req->offset_bytes + req->length_bytes;
	*rdssd_recent_end(hi, hi->last_end_bytes) = hi->last_end_bytes;
}

void rdssd_fetch(struct rdssd_hostif *hi, struct rdssd_request *req)
{
	/* One count is held until all the request's reads are issued. */
	req->pending_ops = 1;
	if (list_empty(&hi->readers) && issue_reads(hi, req))
		settle(hi, req);
	else
		list_add_tail(&req->link, &hi->readers);
}

void rdssd_fetch_resume(struct rdssd_hostif *hi)
{
	struct rdssd_request *req, *later;

	list_for_each_entry_safe(req, later, &hi->readers, link) {
		if (!issue_reads(hi, req))
			return;
		list_del(&req->link);
		settle(hi, req);
	}
}
