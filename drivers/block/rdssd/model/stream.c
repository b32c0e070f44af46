// SPDX-License-Identifier: GPL-2.0
/*
 * A stream fills one stripe at a time. Units get their addresses at once, and
 * stay in the buffer until there are enough for a multi-plane program and that
 * program, and all before it, have ended.
 */
#include "state.h"

void rdssd_stream_init(struct rdssd_stream *stream, enum rdssd_lane lane,
		       enum rdssd_stripe_use use)
{
	INIT_LIST_HEAD(&stream->programs);
	rdssd_op_pool_init(&stream->pool);
	stream->lane = lane;
	stream->use = use;
}

void rdssd_stream_open(struct rdssd_model *m, struct rdssd_stream *stream,
		       enum rdssd_stripe_use use)
{
	stream->stripe = rdssd_stripe_open(m, use);
	stream->issued = 0;
	rdssd_chores_due(m);
}

static struct rdssd_stream *stream_of(struct rdssd_model *m, const struct rdssd_flash_op *op)
{
	if (op->lane == RDSSD_LANE_WRITE)
		return &m->ftl.host;
	if (op->stripe->use == RDSSD_USE_PINNED)
		return &m->ftl.pinned;
	return op->stripe->use == RDSSD_USE_HOT ? &m->ftl.hot : &m->ftl.moved;
}

static void program_done(struct rdssd_model *m, struct rdssd_flash_op *op)
{
	struct rdssd_stream *stream = stream_of(m, op);
	struct rdssd_flash_op *later;

	op->done = NULL;
	if (!m->flash.dies[op->die].failed)
		rdssd_retire_programmed(m, op->stripe, op->die * m->geo.planes + __ffs(op->planes));
	list_for_each_entry_safe(op, later, &stream->programs, order) {
		if (op->done)
			break;
		op->stripe->durable += op->units;
		stream->retired += op->units;
		list_del(&op->order);
		rdssd_op_put(&stream->pool, op);
		rdssd_chores_due(m);
	}
}

static void close_stripe(struct rdssd_model *m, struct rdssd_stream *stream)
{
	rdssd_stripe_close(m, stream->stripe);
	stream->stripe = NULL;
}

/* Program the pages that have been placed since the last time. */
static void program(struct rdssd_model *m, struct rdssd_stream *stream)
{
	struct rdssd_stripe *stripe = stream->stripe;
	struct rdssd_place place = rdssd_locate(m, rdssd_address(m, stripe, stream->issued));
	struct rdssd_flash_op *op = rdssd_op_get(&stream->pool);

	rdssd_retention_stamp(m, stripe, stream->issued);
	op->kind = RDSSD_FLASH_PROGRAM;
	op->lane = stream->lane;
	op->tenant = stream->tenant;
	op->share = stream->share;
	op->stripe = stripe;
	op->die = place.die;
	op->units = stripe->written - stream->issued;
	op->planes = rdssd_plane_mask(m, place.unit, op->units);
	op->done = program_done;
	list_add_tail(&op->order, &stream->programs);
	if (unlikely(m->flash.dies[op->die].failed))
		program_done(m, op);
	else
		rdssd_flash_submit(m, op);

	stream->issued = stripe->written;
	if (stripe->written == stripe->size)
		close_stripe(m, stream);
}

static u32 die_room(const struct rdssd_model *m, const struct rdssd_stripe *stripe)
{
	return m->geo.die_units - stripe->written % m->geo.die_units;
}

/* Go past the pages of failed dies. False if the stream has to wait, or for another stripe. */
static bool reach_live_die(struct rdssd_model *m, struct rdssd_stream *stream)
{
	const struct rdssd_geometry *geo = &m->geo;
	struct rdssd_stripe *stripe = stream->stripe;

	while (stream->stripe && rdssd_op_available(&stream->pool)) {
		u32 room;

		if (likely(!m->faults.failed_dies) ||
		    !m->flash.dies[stripe->written / geo->die_units % geo->dies].failed)
			return true;
		room = die_room(m, stripe);
		stripe->written += room;
		stripe->skipped += room;
		stream->placed += room;
		program(m, stream);
	}
	return false;
}

/*
 * Place up to @count units in the open stripe, and charge them to @counter.
 * Returns how many were placed: none if the stream has to wait.
 */
u32 rdssd_stream_write(struct rdssd_model *m, struct rdssd_stream *stream, u32 unit, u32 count,
		       enum rdssd_counter counter)
{
	struct rdssd_stripe *stripe = stream->stripe;
	u32 room;

	if (!reach_live_die(m, stream))
		return 0;
	room = die_room(m, stripe);
	count = rdssd_map_append(m, stripe, unit, min(count, room));
	stream->placed += count;
	rdssd_count_write(m, counter, count);
	if (count == room)
		program(m, stream);
	return count;
}

/* Send all that is buffered to flash, padded to a whole page. False if that has to wait. */
bool rdssd_stream_flush(struct rdssd_model *m, struct rdssd_stream *stream)
{
	struct rdssd_stripe *stripe = stream->stripe;
	u32 padding;

	if (!stripe || stream->issued == stripe->written)
		return true;
	if (!rdssd_op_available(&stream->pool))
		return false;
	padding = round_up(stripe->written, m->geo.page_units) - stripe->written;
	stripe->written += padding;
	stream->placed += padding;
	rdssd_count_write(m, RDSSD_PADDING_WRITE_BYTES, padding);
	program(m, stream);
	return true;
}

/* Give up the rest of the open stripe. False if that has to wait. */
bool rdssd_stream_close(struct rdssd_model *m, struct rdssd_stream *stream)
{
	if (!rdssd_stream_flush(m, stream))
		return false;
	if (stream->stripe)
		close_stripe(m, stream);
	return true;
}
