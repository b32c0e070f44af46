// SPDX-License-Identifier: GPL-2.0
/*
 * A relocation reads valid units and writes them to a stream, a die's row at a
 * time. A unit's owner is looked up again when it is placed, so one that the
 * host overwrote in the meantime is dropped.
 *
 * Emptying a stripe may take a reserved one, since it then frees one. Moving a
 * range frees nothing, so it gives up when only the reserve is left.
 */
#include <linux/string.h>

#include "bg/bg.h"

/* Plan to empty @stripe into native cells. */
void rdssd_move_stripe(struct rdssd_bg *bg, struct rdssd_move *move,
		       struct rdssd_stripe *stripe, enum rdssd_cause cause)
{
	u32 writer = bg->ftl->streams[RDSSD_STREAM_HOST].tenant;

	*move = (struct rdssd_move){
		.cause = cause,
		.stripe = stripe,
		.next = rdssd_address(bg->ftl, stripe, 0),
		.end = rdssd_address(bg->ftl, stripe, stripe->sb.written),
		.stream = &bg->ftl->streams[RDSSD_STREAM_MOVED],
		.share = bg->cfg->gc_share,
		.tenant = cause == RDSSD_CAUSE_GC ? writer : stripe->sb.reader,
	};
	if (stripe->use == RDSSD_USE_PINNED && stripe->valid)
		rdssd_pins_touch(bg, 0, bg->geo.user_units);
}

static bool is_valid_range(const struct rdssd_bg *bg, const struct rdssd_move *move)
{
	u32 end = move->logical ? bg->geo.user_units : bg->geo.stripes * bg->geo.stripe_units;

	return !move->stripe && !move->by_page && move->next <= move->end && move->end <= end &&
	       !move->stream->buffered && move->share && move->share <= RDSSD_STALL_SHARE;
}

/* Ask for a range to be moved. False if it makes no sense, another waits, or there is no room. */
bool rdssd_move_request(struct rdssd_bg *bg, const struct rdssd_move *move)
{
	if (!is_valid_range(bg, move) || bg->wanted.stream ||
	    (!move->stream->stripe && rdssd_short_of_stripes(bg->ftl)))
		return false;
	bg->wanted = *move;
	rdssd_wake(bg->core);
	return true;
}

/* Start on the move that has been planned. */
void rdssd_relocation_begin(struct rdssd_bg *bg)
{
	struct rdssd_relocation *job = &bg->relocation;
	struct rdssd_move *move = &job->move;

	job->active = true;
	job->erasing = false;
	job->gave_up = false;
	job->placement.end = 0;
	memset(job->awaited, 0, sizeof(job->awaited));
	job->started_ns = bg->core->now_ns;
	job->moved_units = 0;
	job->passed = 0;
	job->in_spell = false;
	move->stream->share = move->share;
	move->stream->tenant = move->tenant;
	if (move->stripe) {
		rdssd_assert(rdssd_stripe_movable(move->stripe));
		move->stripe->sb.claims |= RDSSD_CLAIM_BUSY;
		job->passed = bg->geo.stripe_units - move->stripe->sb.written;
	}
}

static void op_done(struct rdssd_flash_op *op)
{
	struct rdssd_bg *bg = container_of(op->pool, struct rdssd_bg, relocation.pool);

	if (op->kind == RDSSD_FLASH_READ)
		op->done = NULL;
	else
		rdssd_op_put(op);
	rdssd_wake(bg->core);
}

static struct rdssd_flash_op *new_op(struct rdssd_bg *bg, enum rdssd_flash_kind kind, u32 die)
{
	struct rdssd_flash_op *op = rdssd_op_get(&bg->relocation.pool);

	op->kind = kind;
	op->lane = RDSSD_LANE_INTERNAL;
	op->tenant = bg->relocation.move.tenant;
	op->share = bg->relocation.move.share;
	op->die = die;
	op->done = op_done;
	return op;
}

/* On a failed die, an operation ends at once. */
static void submit(struct rdssd_bg *bg, struct rdssd_flash_op *op)
{
	if (unlikely(bg->nand->dies[op->die].failed))
		op_done(op);
	else
		rdssd_nand_submit(bg->nand, op);
}

/* Read what is valid of the next piece of the range. */
static void fetch_piece(struct rdssd_bg *bg, struct rdssd_move *move)
{
	u32 count = move->end - move->next, address = move->next;
	struct rdssd_flash_op *op;
	struct rdssd_place place;
	u32 planes, valid;

	if (move->logical) {
		count = min(count, bg->geo.die_units);
		address = rdssd_table_get_run(&bg->ftl->l2p, move->next, &count);
		if (!rdssd_is_address(address)) {
			move->next += count;
			return;
		}
	}
	place = rdssd_locate(bg->ftl, address);
	count = min(count, move->one_block ? bg->geo.page_units : bg->geo.die_units - place.unit);
	move->next += min(move->one_block ? bg->geo.row_units : count, move->end - move->next);
	/* Pinned data stays where it is, and so does promoted data that is to be promoted. */
	if (move->logical && (place.stripe->use == RDSSD_USE_PINNED ||
			      (place.stripe->use == RDSSD_USE_HOT &&
			       move->stream->use == RDSSD_USE_HOT)))
		return;

	planes = move->by_page ? rdssd_migration_planes(bg, &place, &valid) :
				 rdssd_map_valid_planes(bg->ftl, address, count, &valid);
	if (!valid) {
		bg->relocation.passed += count;
		return;
	}
	if (bg->relocation.in_spell)
		rdssd_book(&bg->relocation.firmware_free_ns, bg->core->now_ns,
			   valid * bg->cfg->gc_unit_ns);
	op = new_op(bg, RDSSD_FLASH_READ, place.die);
	op->sb = &place.stripe->sb;
	op->row = place.row;
	op->planes = planes;
	op->units = valid;
	op->address = address;
	op->end_address = address + count;
	list_add_tail(&op->order, &bg->relocation.reading);
	submit(bg, op);
}

/* Open a stripe for @stream if it needs one. False if the move may not have one, and so ends. */
static bool have_open_stripe(struct rdssd_bg *bg, struct rdssd_move *move,
			     struct rdssd_stream *stream)
{
	if (stream->stripe)
		return true;
	if (move->stripe || !rdssd_short_of_stripes(bg->ftl)) {
		rdssd_stream_open(stream, stream->use);
		return true;
	}
	if (move->cause == RDSSD_CAUSE_PIN)
		rdssd_pins_touch(bg, 0, bg->geo.user_units);
	move->next = move->end;
	bg->relocation.gave_up = true;
	return false;
}

/* Write moved units, and return how many went in. A migration into faster cells is a promotion. */
static u32 write_units(struct rdssd_bg *bg, struct rdssd_stream *stream,
		       const struct rdssd_stripe *from, u32 unit, u32 count)
{
	struct rdssd_relocation *job = &bg->relocation;
	bool promotes = job->move.by_page && stream->use == RDSSD_USE_HOT &&
			from->use != stream->use;

	count = rdssd_stream_write(stream, unit, count,
				   rdssd_cause_counter(promotes ? RDSSD_CAUSE_PROMOTE :
							job->move.cause));
	job->moved_units += count;
	job->awaited[stream - bg->ftl->streams] = stream->placed;
	return count;
}

/* The unit at @op's address, or RDSSD_UNMAPPED if none is to move. *@count is the run's length. */
static u32 unit_to_move(const struct rdssd_bg *bg, const struct rdssd_flash_op *op, u32 *count)
{
	const struct rdssd_geometry *geo = &bg->geo;

	*count = op->end_address - op->address;
	if (bg->relocation.move.by_page) {
		*count = min(*count, geo->page_units - op->address % geo->page_units);
		if (!(op->planes & rdssd_plane_mask(bg->ftl, op->address % geo->die_units, 1)))
			return RDSSD_UNMAPPED;
	}
	return rdssd_map_owner(bg->ftl, op->address, count);
}

/* Give new places to the units that @op has read. False if some of them have to wait. */
static bool place_piece(struct rdssd_bg *bg, struct rdssd_move *move, struct rdssd_flash_op *op)
{
	while (op->address < op->end_address) {
		u32 count, unit = unit_to_move(bg, op, &count);
		struct rdssd_stream *stream;

		if (unit != RDSSD_UNMAPPED && rdssd_some_may_be_unreadable(bg->ftl) &&
		    rdssd_unreadable(bg->ftl, op->address, &count)) {
			count = rdssd_lose_units(bg->ftl, unit, count);
			if (!count)
				return false;
		} else if (unit != RDSSD_UNMAPPED) {
			stream = rdssd_place_moved(bg, op->address, unit, &count);
			if (!have_open_stripe(bg, move, stream))
				return true;
			count = write_units(bg, stream, rdssd_stripe_of(op->sb), unit, count);
			if (!count)
				return false;
		}
		op->address += count;
		bg->relocation.passed += count;
	}
	return true;
}

/* Pieces are placed in the order of their reading, so that sequential data stays so. */
static void place_fetched(struct rdssd_bg *bg)
{
	struct rdssd_relocation *job = &bg->relocation;
	struct rdssd_flash_op *op, *later;

	list_for_each_entry_safe(op, later, &job->reading, order) {
		if (op->done || !place_piece(bg, &job->move, op))
			return;
		list_del(&op->order);
		rdssd_op_put(op);
	}
}

/* Erase and free a stripe that has no valid data left, and forget all work on it. */
void rdssd_recycle(struct rdssd_bg *bg, struct rdssd_stripe *stripe)
{
	struct rdssd_stripe_work *work = rdssd_work(bg, stripe);

	rdssd_own_erase_stripe(bg, stripe);
	rdssd_stripe_recycle(bg->ftl, stripe);
	rdssd_patrol_reset(bg, stripe);
	list_del_init(&work->rewrite_link);
	memset(work->blocks, RDSSD_BLOCK_IDLE, bg->geo.stripe_blocks);
	list_del_init(&work->migration_link);
	memset(work->marks, 0, bg->geo.stripe_blocks);
	work->urgent = false;
	work->demote = false;
	stripe->sb.claims = 0;
	rdssd_wear_level(bg, stripe);
}

static void finish(struct rdssd_bg *bg)
{
	struct rdssd_relocation *job = &bg->relocation;
	struct rdssd_stripe *stripe = job->move.stripe;
	struct rdssd_move_event event = {
		.cause = job->move.cause,
		.moved_bytes = job->moved_units << RDSSD_UNIT_SHIFT,
		.duration_ns = bg->core->now_ns - job->started_ns,
	};
	u32 column;

	if (stripe) {
		event.stripe = stripe->sb.index;
		event.blocks = bg->geo.stripe_blocks;
		for (column = 0; column < bg->geo.stripe_blocks; column++)
			event.reads = max(event.reads, stripe->sb.blocks[column].reads);
		if (event.cause == RDSSD_CAUSE_RECLAIM)
			rdssd_count(bg->core, RDSSD_RECLAIMED_BLOCKS, bg->geo.stripe_blocks);
		rdssd_recycle(bg, stripe);
	} else if (job->move.by_page) {
		stripe = rdssd_migrated_stripe(bg, &job->move);
		event.stripe = stripe->sb.index;
		rdssd_migration_end(bg, stripe, job->gave_up);
	}
	job->active = false;
	rdssd_move_ended(bg, &event);
	rdssd_wake(bg->core);
}

/*
 * Whether what has been moved is programmed. The host may be writing to the same streams.
 * The tail of an emptied stripe waits for the next: padding could undo GC's gain.
 */
static bool is_in_flash(struct rdssd_bg *bg)
{
	struct rdssd_relocation *job = &bg->relocation;
	bool done = true;
	u32 id;

	for (id = RDSSD_STREAM_MOVED; id < RDSSD_STREAM_OWN + bg->ftl->own.busy; id++) {
		struct rdssd_stream *stream = &bg->ftl->streams[id];
		u64 end = stream == job->move.stream ? stream->placed : job->awaited[id];

		if (!job->move.stripe && stream->placed - rdssd_stream_tail(stream) < end)
			done &= rdssd_stream_flush(stream);
		done &= !stream->pool.used || stream->programmed >= end;
	}
	return done;
}

/* Take the relocation as far as it can go now: place, read, wait for programs, then erase. */
void rdssd_relocation_run(struct rdssd_bg *bg)
{
	struct rdssd_relocation *job = &bg->relocation;
	struct rdssd_move *move = &job->move;
	u32 i;

	place_fetched(bg);
	if (bg->cfg->gc_spell && rdssd_gc_runs(bg) && rdssd_gc_rests(bg))
		return;
	for (i = 0; move->next < move->end && rdssd_op_available(&job->pool); i++) {
		if (i == RDSSD_SLICE) {
			rdssd_wake_soon(bg->core);
			break;
		}
		fetch_piece(bg, move);
	}
	if (move->next < move->end || job->pool.used)
		return;
	if (!is_in_flash(bg))
		return;

	if (!move->stripe || job->erasing) {
		finish(bg);
		return;
	}
	job->erasing = true;
	for (i = 0; i < bg->geo.dies; i++)
		submit(bg, new_op(bg, RDSSD_FLASH_ERASE, i));
}
