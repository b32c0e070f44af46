// SPDX-License-Identifier: GPL-2.0
/*
 * A stream fills one stripe at a time. Units get their addresses at once, and
 * stay in the buffer until there are enough for a multi-plane program and that
 * program, and all before it, have ended.
 */
#include "ftl/ftl.h"

void rdssd_stream_open(struct rdssd_stream *stream, enum rdssd_stripe_use use)
{
	rdssd_assert(!stream->stripe);
	stream->stripe = rdssd_stripe_open(stream->ftl, use);
	stream->issued = 0;
	rdssd_wake(stream->ftl->core);
}

static void program_done(struct rdssd_flash_op *op)
{
	struct rdssd_stream *stream = container_of(op->pool, struct rdssd_stream, pool);
	struct rdssd_ftl *ftl = stream->ftl;
	struct rdssd_flash_op *later;

	op->done = NULL;
	if (!ftl->nand->dies[op->die].failed)
		rdssd_retire_programmed(ftl, rdssd_stripe_of(op->sb),
					op->die * ftl->geo.planes + __ffs(op->planes));
	list_for_each_entry_safe(op, later, &stream->programs, order) {
		if (op->done)
			break;
		rdssd_stripe_of(op->sb)->durable += op->units;
		stream->programmed += op->units;
		list_del(&op->order);
		rdssd_op_put(op);
		rdssd_wake(ftl->core);
	}
	if (stream->buffered)
		rdssd_buffer_release(ftl);
}

/* Account for the last @units of the open stripe, which have just been given out. */
static void count_placed(struct rdssd_stream *stream, u32 units)
{
	struct rdssd_buffer *buffer = &stream->ftl->buffer;

	if (rdssd_stream_tail(stream) == units)
		stream->sequence = buffer->placed;
	stream->placed += units;
	if (stream->lane == RDSSD_LANE_WRITE)
		buffer->placed += units;
}

static void close_stripe(struct rdssd_stream *stream)
{
	rdssd_stripe_close(stream->ftl, stream->stripe);
	stream->stripe = NULL;
}

/* Program the pages that have been placed since the last time. */
static void program(struct rdssd_stream *stream)
{
	struct rdssd_stripe *stripe = stream->stripe;
	struct rdssd_ftl *ftl = stream->ftl;
	struct rdssd_place place = rdssd_locate(ftl, rdssd_address(ftl, stripe, stream->issued));
	struct rdssd_flash_op *op = rdssd_op_get(&stream->pool);

	rdssd_page_stamp(ftl->nand, &stripe->sb, stream->issued);
	op->kind = RDSSD_FLASH_PROGRAM;
	op->lane = stream->lane;
	op->tenant = stream->tenant;
	op->share = stream->share;
	op->sb = &stripe->sb;
	op->die = place.die;
	op->units = stripe->sb.written - stream->issued;
	op->planes = rdssd_plane_mask(ftl, place.unit, op->units);
	op->sequence = stream->sequence;
	op->done = program_done;
	list_add_tail(&op->order, &stream->programs);
	if (unlikely(ftl->nand->dies[op->die].failed))
		program_done(op);
	else
		rdssd_nand_submit(ftl->nand, op);

	stream->issued = stripe->sb.written;
	if (stripe->sb.written == stripe->size)
		close_stripe(stream);
}

static u32 die_room(const struct rdssd_ftl *ftl, const struct rdssd_stripe *stripe)
{
	return ftl->geo.die_units - stripe->sb.written % ftl->geo.die_units;
}

/* Go past the pages of failed dies. False if the stream has to wait, or for another stripe. */
static bool reach_live_die(struct rdssd_stream *stream)
{
	struct rdssd_ftl *ftl = stream->ftl;
	const struct rdssd_geometry *geo = &ftl->geo;
	struct rdssd_stripe *stripe = stream->stripe;

	while (stream->stripe && rdssd_op_available(&stream->pool)) {
		u32 room;

		if (likely(!ftl->nand->failed_dies) ||
		    !ftl->nand->dies[stripe->sb.written / geo->die_units % geo->dies].failed)
			return true;
		room = die_room(ftl, stripe);
		stripe->sb.written += room;
		stripe->skipped += room;
		count_placed(stream, room);
		program(stream);
	}
	return false;
}

/*
 * Place up to @count units in the open stripe, and charge them to @counter.
 * Returns how many were placed: none if the stream has to wait.
 */
u32 rdssd_stream_write(struct rdssd_stream *stream, u32 unit, u32 count, enum rdssd_counter counter)
{
	struct rdssd_stripe *stripe = stream->stripe;
	struct rdssd_ftl *ftl = stream->ftl;
	u32 room;

	if (!reach_live_die(stream))
		return 0;
	room = die_room(ftl, stripe);
	count = rdssd_map_append(ftl, stripe, unit, min(count, room));
	count_placed(stream, count);
	rdssd_count_write(ftl->core, counter, count);
	if (count == room)
		program(stream);
	return count;
}

/*
 * The same in no time, for prefill and for skipping ahead: the units, and those that waited for
 * a program, count as programmed. Returns none if the pool is out of tables.
 */
u32 rdssd_stream_write_at_once(struct rdssd_stream *stream, u32 unit, u32 count)
{
	struct rdssd_stripe *stripe = stream->stripe;

	rdssd_page_stamp(stream->ftl->nand, &stripe->sb, stream->issued);
	count = rdssd_map_append(stream->ftl, stripe, unit, count);
	stream->placed += count;
	stream->programmed += stripe->sb.written - stream->issued;
	stripe->durable += stripe->sb.written - stream->issued;
	stream->issued = stripe->sb.written;
	if (stream->buffered)
		rdssd_buffer_release(stream->ftl);
	if (stripe->sb.written == stripe->size)
		close_stripe(stream);
	return count;
}

/* Send all that is buffered to flash, padded to a whole page. False if that has to wait. */
bool rdssd_stream_flush(struct rdssd_stream *stream)
{
	struct rdssd_stripe *stripe = stream->stripe;
	struct rdssd_ftl *ftl = stream->ftl;
	u32 padding;

	if (!stripe || stream->issued == stripe->sb.written)
		return true;
	if (!rdssd_op_available(&stream->pool))
		return false;
	padding = round_up(stripe->sb.written, ftl->geo.page_units) - stripe->sb.written;
	stripe->sb.written += padding;
	count_placed(stream, padding);
	rdssd_count_write(ftl->core, RDSSD_PADDING_WRITE_BYTES, padding);
	program(stream);
	return true;
}

/* Give up the rest of the open stripe. False if that has to wait. */
bool rdssd_stream_close(struct rdssd_stream *stream)
{
	if (!rdssd_stream_flush(stream))
		return false;
	if (stream->stripe)
		close_stripe(stream);
	return true;
}

/* Let a stream that has no open stripe go on with that of another. False if that has to wait. */
bool rdssd_stream_hand_over(struct rdssd_stream *from, struct rdssd_stream *to)
{
	rdssd_assert(!to->stripe);
	if (!rdssd_stream_flush(from) || from->pool.used)
		return false;
	swap(from->stripe, to->stripe);
	to->issued = from->issued;
	return true;
}
