// SPDX-License-Identifier: GPL-2.0
/*
 * The saved fields of background work: what is due, and how far the running jobs have
 * got. Their operations in flight are not saved. A relocation reads those pages
 * again, and erases start afresh; a scrub takes its copies and scans for done.
 */
#include "saved/saved.h"

/* The most that patrol_senses and patrol_final_senses allow. */
#define MAX_SENSES	10000

/* The kinds of scrub, by the number that a file has for each. */
static const struct rdssd_scrub_ops *const scrub_kinds[] = {
	NULL, &rdssd_copy_ops, &rdssd_erase_ops, &rdssd_patrol_ops, &rdssd_map_rewrite_ops,
};

static const struct rdssd_field bg_fields[] = {
	RDSSD_FIELD("cold_reads", struct rdssd_bg, cold_reads, .most = RDSSD_FIELD_MAX),
	RDSSD_FIELD("unpinned", struct rdssd_bg, pins.unpinned),
	RDSSD_FIELD("move_cause", struct rdssd_bg, relocation.move.cause,
		    .most = RDSSD_NR_CAUSES - 1),
	RDSSD_FIELD("wear_cursor", struct rdssd_bg, rewrite.wear_cursor,
		    .index = RDSSD_STRIPE_INDEX),
	RDSSD_FIELD("rewrite_cause", struct rdssd_bg, rewrite.report.cause,
		    .most = RDSSD_NR_CAUSES - 1),
	RDSSD_FIELD("rewrite_reads", struct rdssd_bg, rewrite.report.reads),
	RDSSD_FIELD("rewrite_bytes", struct rdssd_bg, rewrite.report.moved_bytes,
		    .most = RDSSD_FIELD_MAX),
	RDSSD_FIELD("patrol_not_before", struct rdssd_bg, patrol.not_before),
	RDSSD_FIELD("patrol_senses", struct rdssd_bg, patrol.senses, .most = MAX_SENSES),
	RDSSD_FIELD("patrol_steps", struct rdssd_bg, patrol.steps),
	RDSSD_FLAG("patrol_final", struct rdssd_bg, patrol.final),
	{}
};

static const struct rdssd_field stripe_fields[] = {
	RDSSD_FIELD("rewrite_cause", struct rdssd_stripe_work, cause, .most = RDSSD_NR_CAUSES - 1),
	RDSSD_FLAG("urgent", struct rdssd_stripe_work, urgent),
	RDSSD_FLAG("demote", struct rdssd_stripe_work, demote),
	RDSSD_FLAG("learnt", struct rdssd_stripe_work, learnt),
	{}
};

static const struct rdssd_field block_fields[] = {
	{ .name = "rewrite", .width = 1, .count = 1, .most = RDSSD_BLOCK_COPYING },
	{}
};

static const struct rdssd_field migration_fields[] = {
	{ .name = "sift", .width = 1, .count = 1,
	  .most = RDSSD_MIGRATION_DUE | RDSSD_MIGRATION_RUNS },
	{}
};

static const struct rdssd_field move_fields[] = {
	RDSSD_FIELD("cause", struct rdssd_move, cause, .most = RDSSD_NR_CAUSES - 1),
	RDSSD_FLAG("logical", struct rdssd_move, logical),
	RDSSD_FLAG("one_block", struct rdssd_move, one_block),
	RDSSD_FLAG("sift", struct rdssd_move, by_page),
	RDSSD_FIELD("next", struct rdssd_move, next),
	RDSSD_FIELD("end", struct rdssd_move, end),
	RDSSD_FIELD("share", struct rdssd_move, share, .most = RDSSD_STALL_SHARE),
	RDSSD_FIELD("tenant", struct rdssd_move, tenant, .most = RDSSD_MAX_TENANTS - 1),
	{}
};

static void pass_pins(struct rdssd_codec *io)
{
	struct rdssd_pins *pins = &io->m->bg.pins;
	u32 units = io->m->geo.user_units, count, i;
	struct rdssd_error why;

	if (!rdssd_record_open(io, false, "work.pins"))
		return;
	count = rdssd_pass(io, pins->count, RDSSD_MAX_PINS);
	for (i = 0; i < count; i++) {
		struct rdssd_pin pin = pins->pin[i];

		pin.first = rdssd_pass(io, pin.first, units);
		pin.end = rdssd_pass(io, pin.end, units);
		pin.stray_first = rdssd_pass(io, pin.stray_first, pin.end);
		pin.stray_end = rdssd_pass(io, pin.stray_end, pin.end);
		if (io->loading &&
		    rdssd_require(io, !rdssd_pin(&io->m->bg, pin.first, pin.end - pin.first, &why),
				  "%s", why.text) &&
		    rdssd_require(io, !pin.stray_end || (pin.first <= pin.stray_first &&
							 pin.stray_first < pin.stray_end),
				  "a pin has work outside its range"))
			pins->pin[i] = pin;
	}
	rdssd_record_close(io);
}

static bool enqueue(struct rdssd_stripe *stripe, u8 claim, struct list_head *link,
		    struct list_head *queue)
{
	if (!rdssd_stripe_in_use(stripe))
		return false;
	stripe->sb.claims |= claim;
	list_move_tail(link, queue);
	return true;
}

static bool append_rewrite(struct rdssd_model *m, struct rdssd_stripe *stripe)
{
	return enqueue(stripe, RDSSD_CLAIM_REWRITE, &rdssd_work(&m->bg, stripe)->rewrite_link,
		       &m->bg.rewrite.queue);
}

static bool append_patrol(struct rdssd_model *m, struct rdssd_stripe *stripe)
{
	return enqueue(stripe, RDSSD_CLAIM_PATROL, &rdssd_work(&m->bg, stripe)->patrol_link,
		       &m->bg.patrol.queue);
}

static bool append_migration(struct rdssd_model *m, struct rdssd_stripe *stripe)
{
	return rdssd_can_migrate(stripe) &&
	       enqueue(stripe, 0, &rdssd_work(&m->bg, stripe)->migration_link,
		       &m->bg.migration_queue);
}

static void pass_queues(struct rdssd_codec *io)
{
	struct rdssd_bg *bg = &io->m->bg;

	rdssd_pass_order(io, &(struct rdssd_order){ "order.rewrite", &bg->rewrite.queue, 1,
			 &bg->work->rewrite_link, sizeof(*bg->work), append_rewrite });
	rdssd_pass_order(io, &(struct rdssd_order){ "order.patrol", &bg->patrol.queue, 1,
			 &bg->work->patrol_link, sizeof(*bg->work), append_patrol });
	rdssd_pass_order(io, &(struct rdssd_order){ "order.sift", &bg->migration_queue, 1,
			 &bg->work->migration_link, sizeof(*bg->work), append_migration });
}

/* Where the running relocation has to go on, so that it misses none of the units in hand. */
static u32 resume_at(const struct rdssd_bg *bg)
{
	const struct rdssd_move *move = &bg->relocation.move;
	const struct rdssd_flash_op *op;
	u32 next = move->next;

	if (move->stripe)
		return rdssd_address(bg->ftl, move->stripe, 0);
	list_for_each_entry(op, &bg->relocation.reading, order)
		next = min(next, move->logical ? rdssd_table_get(&bg->ftl->p2l, op->address) :
			   op->address - op->address % bg->geo.page_units);
	return next;
}

static bool migration_is_possible(const struct rdssd_bg *bg, const struct rdssd_move *move)
{
	const struct rdssd_stripe *stripe;

	if (move->stripe || move->logical || move->one_block || !move->end ||
	    move->end > bg->geo.stripes * bg->geo.stripe_units)
		return false;
	stripe = rdssd_migrated_stripe(bg, move);
	return rdssd_can_migrate(stripe) && stripe->state == RDSSD_STRIPE_FULL &&
	       move->stream->use == RDSSD_USE_NATIVE &&
	       move->next >= rdssd_address(bg->ftl, stripe, 0) &&
	       move->end == rdssd_address(bg->ftl, stripe, stripe->sb.written);
}

static bool move_is_possible(const struct rdssd_bg *bg, const struct rdssd_move *move)
{
	const struct rdssd_geometry *geo = &bg->geo;
	const struct rdssd_stripe *stripe = move->stripe;

	if (move->stream->buffered || !move->stream->pool.size || !move->share ||
	    move->next > move->end)
		return false;
	if (move->by_page)
		return migration_is_possible(bg, move);
	if (stripe)
		return rdssd_stripe_movable(stripe) && !move->logical && !move->one_block &&
		       move->stream->use == RDSSD_USE_NATIVE &&
		       move->next == rdssd_address(bg->ftl, stripe, 0) &&
		       move->end == rdssd_address(bg->ftl, stripe, stripe->sb.written);
	if (move->logical)
		return move->end <= geo->user_units && !move->one_block;
	return move->end <= geo->stripes * geo->stripe_units &&
	       (!move->one_block || move->next == move->end || !(move->next % geo->page_units));
}

/* Save or load @move, which has no stream if there is none. Returns whether one was loaded. */
static bool pass_move(struct rdssd_codec *io, const char *prefix, struct rdssd_move *move)
{
	struct rdssd_stream *streams = io->m->ftl.streams;
	char name[32];
	u32 number;

	snprintf(name, sizeof(name), "%s.stream", prefix);
	number = rdssd_pass_one(io, name, move->stream ? move->stream - streams + 1 : 0,
				RDSSD_NR_STREAMS);
	if (!number)
		return false;
	move->stream = &streams[number - 1];
	snprintf(name, sizeof(name), "%s.stripe", prefix);
	move->stripe = rdssd_pass_stripe(io, name, move->stripe);
	rdssd_pass_array(io, prefix, move_fields, move, 1);
	return io->loading &&
	       rdssd_require(io, move_is_possible(&io->m->bg, move), "%s makes no sense", prefix);
}

/* Count @stripe's units from @offset to @end on live dies: only the @valid ones, or all. */
static u32 count_live(const struct rdssd_model *m, const struct rdssd_stripe *stripe, u32 offset,
		      u32 end, bool valid)
{
	u32 total = 0, count;

	for (; offset < end; offset += count) {
		u32 address = rdssd_address(&m->ftl, stripe, offset);
		struct rdssd_place place = rdssd_locate(&m->ftl, address);

		count = min(end - offset, m->geo.die_units - place.unit);
		if (!m->nand.dies[place.die].failed &&
		    (!valid || rdssd_map_owner(&m->ftl, address, &count) != RDSSD_UNMAPPED))
			total += count;
	}
	return total;
}

/* Whether a loaded move can finish. Emptying a stripe may dig into the reserve only once. */
static bool move_has_room(const struct rdssd_model *m, const struct rdssd_move *move)
{
	const struct rdssd_stripe *from = move->stripe, *to = move->stream->stripe;

	return !from || m->ftl.nr_free >= RDSSD_RESERVED_STRIPES ||
	       count_live(m, from, 0, from->sb.written, true) <=
	       (to ? count_live(m, to, to->sb.written, to->size, false) : 0);
}

static void pass_moves(struct rdssd_codec *io)
{
	struct rdssd_bg *bg = &io->m->bg;
	struct rdssd_move move = {};

	if (bg->relocation.active) {
		move = bg->relocation.move;
		move.next = resume_at(bg);
	}
	if (pass_move(io, "move", &move) &&
	    rdssd_require(io, move_has_room(io->m, &move), "its move has no room")) {
		bg->relocation.move = move;
		rdssd_relocation_begin(bg);
	}
	if (pass_move(io, "next_move", &bg->wanted))
		rdssd_require(io, !bg->wanted.stripe && !bg->wanted.by_page,
			      "next_move makes no sense");
}

static bool scrub_is_possible(const struct rdssd_bg *bg, const struct rdssd_scrub *scrub,
			      const struct rdssd_stripe *copy)
{
	const struct rdssd_geometry *geo = &bg->geo;

	if (!scrub->usual_share)
		return false;
	if (scrub->ops == &rdssd_map_rewrite_ops)
		return !scrub->stripe && !copy && scrub->cursor <= bg->ftl->l2p.nr_chunks;
	if (!scrub->stripe || !rdssd_stripe_in_use(scrub->stripe) ||
	    rdssd_stripe_busy(scrub->stripe))
		return false;
	if (scrub->ops == &rdssd_patrol_ops)
		return !copy && bg->patrol.senses && (u64)bg->patrol.steps * bg->patrol.senses <=
		       (u64)geo->wordlines * geo->dies * MAX_SENSES;
	return copy && copy->state == RDSSD_STRIPE_FREE &&
	       scrub->cursor <= (scrub->ops == &rdssd_erase_ops ? geo->dies :
				 geo->stripe_units / geo->die_units);
}

static u32 units_read(const struct rdssd_flash_op *op)
{
	return op->kind == RDSSD_FLASH_READ ? op->units : 0;
}

/* The bytes that @counter lacks of the scrub's copies in flight, which a state takes for done. */
u64 rdssd_uncounted_bytes(const struct rdssd_bg *bg, enum rdssd_counter counter)
{
	const struct rdssd_op_pool *pool = &bg->scrub.pool;
	const struct list_head *free;
	u64 units = 0;
	u32 i;

	if (counter != RDSSD_NAND_WRITE_BYTES &&
	    counter != (bg->rewrite.copy ? rdssd_cause_counter(bg->rewrite.report.cause) :
					   RDSSD_MAP_WRITE_BYTES))
		return 0;
	for (i = 0; i < pool->size; i++)
		units += units_read(&pool->ops[i]);
	for (free = pool->free; free; free = free->next)
		units -= units_read(list_entry(free, struct rdssd_flash_op, link));
	return units << RDSSD_UNIT_SHIFT;
}

static void pass_scrub(struct rdssd_codec *io)
{
	struct rdssd_bg *bg = &io->m->bg;
	struct rdssd_scrub scrub = bg->scrub;
	struct rdssd_stripe *copy;
	u32 kind = 0;

	while (kind < ARRAY_SIZE(scrub_kinds) - 1 && scrub_kinds[kind] != scrub.ops)
		kind++;
	rdssd_assert(scrub_kinds[kind] == scrub.ops);
	kind = rdssd_pass_one(io, "scrub.kind", kind, ARRAY_SIZE(scrub_kinds) - 1);
	scrub.ops = scrub_kinds[kind];
	if (!scrub.ops)
		return;
	scrub.stripe = rdssd_pass_stripe(io, "scrub.stripe", scrub.stripe);
	copy = rdssd_pass_stripe(io, "scrub.copy", bg->rewrite.copy);
	scrub.cursor = rdssd_pass_one(io, "scrub.step",
				      scrub.ops == &rdssd_erase_ops ? 0 : scrub.cursor, U32_MAX);
	scrub.usual_share = rdssd_pass_one(io, "scrub.share", scrub.usual_share, RDSSD_STALL_SHARE);
	if (!io->loading ||
	    !rdssd_require(io, scrub_is_possible(bg, &scrub, copy), "its scrub makes no sense"))
		return;
	if (copy) {
		list_del(&copy->link);
		bg->rewrite.copy = copy;
		bg->rewrite.report.stripe = scrub.stripe->sb.index;
	}
	rdssd_scrub_begin(bg, scrub.ops, scrub.stripe, scrub.usual_share);
	bg->scrub.cursor = scrub.cursor;
}

static void settle_work(struct rdssd_codec *io, const struct rdssd_stripe_work *work)
{
	const struct rdssd_stripe *stripe = work->stripe;
	struct rdssd_bg *bg = &io->m->bg;
	const struct rdssd_move *move = &bg->relocation.move;
	u32 due = 0, copying = 0, migrations = 0, column;

	for (column = 0; column < bg->geo.stripe_blocks; column++) {
		due += work->blocks[column] == RDSSD_BLOCK_DUE;
		copying += work->blocks[column] == RDSSD_BLOCK_COPYING;
		migrations |= work->marks[column];
	}
	rdssd_require(io, (!due || stripe->sb.claims & RDSSD_CLAIM_REWRITE) &&
		      (!copying || (stripe == bg->scrub.stripe && bg->rewrite.copy)) &&
		      (!(migrations & RDSSD_MIGRATION_DUE) || !list_empty(&work->migration_link)) &&
		      (!(migrations & RDSSD_MIGRATION_RUNS) ||
		       (move->by_page && rdssd_migrated_stripe(bg, move) == stripe)) &&
		      (!work->demote || stripe->use == RDSSD_USE_HOT) &&
		      (rdssd_stripe_in_use(stripe) ||
		       !(work->urgent | work->demote | work->learnt)),
		      "stripe %u has work that nothing would do", stripe->sb.index);
	bg->rewrite.report.blocks += copying;
	bg->patrol.learnt_stripes += work->learnt;
}

/* Save or load a timer: as one more than the time that it has left, or 0 if it is not set. */
static void pass_timer(struct rdssd_codec *io, const char *name, enum rdssd_timer timer,
		       u64 most_ns)
{
	struct rdssd_core *core = &io->m->core;
	u64 due_ns = core->due_ns[timer];
	u64 left = rdssd_pass_one(io, name, due_ns == RDSSD_NEVER ? 0 : due_ns - core->now_ns + 1,
				  most_ns + 1);

	if (io->loading)
		rdssd_timer_set(core, timer, left ? left - 1 : RDSSD_NEVER);
}

static void pass_times(struct rdssd_codec *io)
{
	struct rdssd_bg *bg = &io->m->bg;
	s64 since_ns = bg->last_write_ns ? max_t(s64, bg->core->now_ns - bg->last_write_ns, 1) : 0;

	since_ns = rdssd_pass_one(io, "work.since_write_ns", since_ns, RDSSD_FIELD_MAX);
	if (io->loading)
		bg->last_write_ns = -since_ns;
	pass_timer(io, "work.hold", RDSSD_TIMER_HOLD, RDSSD_MAX_HOLD_NS);
	pass_timer(io, "work.policy_timer", RDSSD_TIMER_POLICY, RDSSD_FIELD_MAX);
}

void rdssd_pass_work(struct rdssd_codec *io)
{
	struct rdssd_bg *bg = &io->m->bg;
	u32 i;

	rdssd_pass_array(io, "work", bg_fields, bg, 1);
	rdssd_pass_array(io, "stripe", stripe_fields, bg->work, bg->geo.stripes);
	rdssd_pass_array(io, "block", block_fields, bg->block_work, bg->geo.blocks);
	rdssd_pass_array(io, "block", migration_fields, bg->migration_marks, bg->geo.blocks);
	pass_pins(io);
	pass_queues(io);
	pass_moves(io);
	pass_scrub(io);
	pass_times(io);
	if (!io->loading || io->error)
		return;
	for (i = 0; i < bg->geo.stripes && rdssd_reserve(io, 0); i++)
		settle_work(io, &bg->work[i]);
	bg->room_target = rdssd_room_target(bg->ftl);
}
