// SPDX-License-Identifier: GPL-2.0
/*
 * The mover reads valid units and writes them to a stream, a die's row at a
 * time. A unit's owner is looked up again when it is placed, so one that the
 * host overwrote in the meantime is dropped.
 *
 * Emptying a stripe may take a reserved one, since it then frees one. Moving a
 * range frees nothing, so it gives up when only the reserve is left.
 */
#include "state.h"

/* Plan to empty @stripe into native cells. */
void rdssd_move_stripe(struct rdssd_model *m, struct rdssd_move *move,
		       struct rdssd_stripe *stripe, enum rdssd_cause cause)
{
	*move = (struct rdssd_move){
		.cause = cause,
		.stripe = stripe,
		.next = rdssd_address(m, stripe, 0),
		.end = rdssd_address(m, stripe, stripe->written),
		.stream = &m->ftl.moved,
		.share = m->cfg.gc_share,
		.tenant = cause == RDSSD_CAUSE_GC ? m->ftl.host.tenant : stripe->tenant,
	};
	if (stripe->use == RDSSD_USE_PINNED && stripe->valid)
		rdssd_pins_touch(m, 0, m->geo.user_units);
}

static bool is_valid_range(const struct rdssd_model *m, const struct rdssd_move *move)
{
	u32 end = move->logical ? m->geo.user_units : m->geo.stripes * m->geo.stripe_units;

	return !move->stripe && move->next <= move->end && move->end <= end &&
	       move->stream != &m->ftl.host && move->share && move->share <= RDSSD_STALL_SHARE;
}

/* Ask for a range to be moved. False if it makes no sense, another waits, or there is no room. */
bool rdssd_mover_request(struct rdssd_model *m, const struct rdssd_move *move)
{
	if (!is_valid_range(m, move) || m->mover.wanted.stream ||
	    (!move->stream->stripe && m->ftl.spare <= RDSSD_RESERVED_STRIPES))
		return false;
	m->mover.wanted = *move;
	rdssd_chores_due(m);
	return true;
}

static bool plan(struct rdssd_model *m, struct rdssd_move *move)
{
	struct rdssd_move *wanted = &m->mover.wanted;

	if (rdssd_gc_plan(m, move))
		return true;
	if (rdssd_work_is_held(m))
		return false;
	if (rdssd_promote_plan(m, move))
		return true;
	if (wanted->stream) {
		*move = *wanted;
		wanted->stream = NULL;
		return true;
	}
	return rdssd_pins_plan(m, move) || rdssd_slc_plan(m, move);
}

static void add_credit(struct rdssd_model *m, u32 units)
{
	m->mover.gc_credit = min(m->mover.gc_credit + units, m->geo.stripe_units);
}

static bool begin(struct rdssd_model *m)
{
	struct rdssd_mover *mover = &m->mover;
	struct rdssd_move *move = &mover->move;

	if (!plan(m, move))
		return false;
	mover->active = true;
	mover->erasing = false;
	mover->started_ns = m->now_ns;
	mover->moved_units = 0;
	move->stream->share = move->share;
	move->stream->tenant = move->tenant;
	if (move->stripe) {
		move->stripe->busy = true;
		add_credit(m, m->geo.stripe_units - move->stripe->written);
	}
	return true;
}

static void op_done(struct rdssd_model *m, struct rdssd_flash_op *op)
{
	if (op->kind == RDSSD_FLASH_READ)
		op->done = NULL;
	else
		rdssd_op_put(&m->mover.pool, op);
	rdssd_chores_due(m);
}

static struct rdssd_flash_op *new_op(struct rdssd_model *m, enum rdssd_flash_kind kind, u32 die)
{
	struct rdssd_flash_op *op = rdssd_op_get(&m->mover.pool);

	op->kind = kind;
	op->lane = RDSSD_LANE_INTERNAL;
	op->tenant = m->mover.move.tenant;
	op->share = m->mover.move.share;
	op->die = die;
	op->done = op_done;
	return op;
}

/* On a failed die, an operation ends at once. */
static void submit(struct rdssd_model *m, struct rdssd_flash_op *op)
{
	if (unlikely(m->flash.dies[op->die].failed))
		op_done(m, op);
	else
		rdssd_flash_submit(m, op);
}

/* Read what is valid of the next piece of the range. */
static void fetch_piece(struct rdssd_model *m, struct rdssd_move *move)
{
	u32 count = move->end - move->next, address = move->next;
	struct rdssd_flash_op *op;
	struct rdssd_place place;
	u32 planes, valid;

	if (move->logical) {
		count = min(count, m->geo.die_units);
		address = rdssd_table_get_run(&m->ftl.l2p, move->next, &count);
		if (!rdssd_is_address(address)) {
			move->next += count;
			return;
		}
	}
	place = rdssd_locate(m, address);
	count = min(count, move->one_block ? m->geo.page_units : m->geo.die_units - place.unit);
	move->next += min(move->one_block ? m->geo.row_units : count, move->end - move->next);
	/* Pinned data stays where it is, and so does promoted data that is to be promoted. */
	if (move->logical && (place.stripe->use == RDSSD_USE_PINNED ||
			      (place.stripe->use == RDSSD_USE_HOT && move->stream == &m->ftl.hot)))
		return;

	planes = rdssd_map_valid_planes(m, address, count, &valid);
	if (move->stripe)
		add_credit(m, count - valid);
	if (!valid)
		return;
	op = new_op(m, RDSSD_FLASH_READ, place.die);
	op->stripe = place.stripe;
	op->row = place.row;
	op->planes = planes;
	op->units = valid;
	op->address = address;
	op->end_address = address + count;
	list_add_tail(&op->order, &m->mover.reading);
	submit(m, op);
}

/* False if the move may not have another stripe. */
static bool have_open_stripe(struct rdssd_model *m, const struct rdssd_move *move)
{
	if (move->stream->stripe)
		return true;
	if (!move->stripe && m->ftl.spare <= RDSSD_RESERVED_STRIPES)
		return false;
	rdssd_stream_open(m, move->stream, move->stream->use);
	return true;
}

/* False if some of the units that @op read have to wait. */
static bool place_piece(struct rdssd_model *m, struct rdssd_move *move, struct rdssd_flash_op *op)
{
	while (op->address < op->end_address) {
		u32 count = op->end_address - op->address;
		u32 unit = rdssd_map_owner(m, op->address, &count);

		if (unit != RDSSD_UNMAPPED && m->flash.dies[op->die].failed) {
			count = rdssd_model_corrupt(m, unit, count);
			if (!count)
				return false;
		} else if (unit != RDSSD_UNMAPPED) {
			if (!have_open_stripe(m, move)) {
				if (move->cause == RDSSD_CAUSE_PIN)
					rdssd_pins_touch(m, 0, m->geo.user_units);
				move->next = move->end;
				return true;
			}
			count = rdssd_stream_write(m, move->stream, unit, count,
						   rdssd_cause_counter(move->cause));
			if (!count)
				return false;
			m->mover.moved_units += count;
		}
		op->address += count;
	}
	return true;
}

/* Pieces are placed in the order of their reading, so that sequential data stays so. */
static void place_fetched(struct rdssd_model *m)
{
	struct rdssd_mover *mover = &m->mover;
	struct rdssd_flash_op *op, *later;

	list_for_each_entry_safe(op, later, &mover->reading, order) {
		if (op->done || !place_piece(m, &mover->move, op))
			return;
		list_del(&op->order);
		rdssd_op_put(&mover->pool, op);
	}
}

static void report(struct rdssd_model *m, u64 reads)
{
	const struct rdssd_mover *mover = &m->mover;
	const struct rdssd_stripe *stripe = mover->move.stripe;

	if (m->observer.move)
		m->observer.move(m->observer.context, &(struct rdssd_move_event){
			.cause = mover->move.cause,
			.stripe = stripe ? stripe->index : 0,
			.blocks = stripe ? m->geo.stripe_blocks : 0,
			.reads = reads,
			.moved_bytes = mover->moved_units << RDSSD_UNIT_SHIFT,
			.duration_ns = m->now_ns - mover->started_ns,
		});
}

static void finish(struct rdssd_model *m)
{
	struct rdssd_stripe *stripe = m->mover.move.stripe;
	u64 reads = 0;
	u32 slot;

	if (stripe) {
		for (slot = 0; slot < m->geo.stripe_blocks; slot++)
			reads = max(reads, stripe->blocks[slot].reads);
		if (m->mover.move.cause == RDSSD_CAUSE_RECLAIM)
			rdssd_count(m, RDSSD_RECLAIMED_BLOCKS, m->geo.stripe_blocks);
		rdssd_stripe_recycle(m, stripe);
	}
	report(m, reads);
	m->mover.active = false;
	rdssd_chores_due(m);
}

/* A hold yields to a write that waits for GC, and to data that is near loss. */
static bool is_paused(const struct rdssd_model *m)
{
	const struct rdssd_move *move = m->mover.active ? &m->mover.move : NULL;

	if (!rdssd_work_is_held(m))
		return false;
	if (!list_empty(&m->host.intake) &&
	    (m->ftl.spare <= RDSSD_RESERVED_STRIPES || (move && move->cause == RDSSD_CAUSE_GC)))
		return false;
	return m->faults.power_off || !move || !move->stripe || !move->stripe->urgent;
}

/* Called from the chores: do whatever can be done now. */
void rdssd_mover_run(struct rdssd_model *m)
{
	struct rdssd_mover *mover = &m->mover;
	struct rdssd_move *move = &mover->move;
	u32 i;

	if (is_paused(m) || (!mover->active && !begin(m)))
		return;
	place_fetched(m);
	for (i = 0; move->next < move->end && rdssd_op_available(&mover->pool); i++) {
		if (i == RDSSD_SLICE) {
			rdssd_chores_later(m);
			break;
		}
		fetch_piece(m, move);
	}
	if (move->next < move->end || mover->pool.used)
		return;
	/* The tail of an emptied stripe waits for the next: padding could undo GC's gain. */
	if ((!move->stripe && !rdssd_stream_flush(m, move->stream)) || move->stream->pool.used)
		return;

	if (!move->stripe || mover->erasing) {
		finish(m);
		return;
	}
	mover->erasing = true;
	for (i = 0; i < m->geo.dies; i++)
		submit(m, new_op(m, RDSSD_FLASH_ERASE, i));
}
