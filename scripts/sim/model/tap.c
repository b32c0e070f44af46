// SPDX-License-Identifier: GPL-2.0
/* The simulator's tap on the flash: it measures the drive's own work, and parks it for warming. */
#include <stdlib.h>

#include "common/util.h"
#include "layers.h"
#include "model/warm.h"

struct tap {
	struct warming warming;
	struct rdssd_nand_tap hook;
	bool parks;
	u32 written, tail;	/* of the host's stream, when warming began */
	struct rdssd_stripe stand_ins[RDSSD_MAX_BITS + 1];	/* by bits a cell */
};

static struct tap *tap_of(struct warming *w)
{
	return container_of(w, struct tap, warming);
}

/* A measure of work: roughly how long @op holds its die, if nothing gets in its way. */
u32 warm_nominal_ns(const struct rdssd_config *cfg, const struct rdssd_flash_op *op)
{
	if (op->kind == RDSSD_FLASH_PROGRAM)
		return cfg->program_ns;
	if (op->kind == RDSSD_FLASH_ERASE)
		return cfg->erase_ns;
	return cfg->sense_setup_ns + 2 * cfg->sense_ns;
}

static bool take(struct rdssd_nand_tap *hook, struct rdssd_flash_op *op)
{
	struct tap *tap = container_of(hook, struct tap, hook);

	if (op->lane != RDSSD_LANE_INTERNAL)
		return false;
	tap->warming.asked_ns += warm_nominal_ns(&tap->warming.m->cfg, op);
	if (tap->parks)
		list_add_tail(&op->link, &tap->warming.parked);
	return tap->parks;
}

struct warming *warm_attach(struct rdssd_model *m)
{
	struct tap *tap = sim_zalloc(1, sizeof(*tap));

	tap->warming.m = m;
	INIT_LIST_HEAD(&tap->warming.parked);
	tap->hook.take = take;
	m->nand.tap = &tap->hook;
	return &tap->warming;
}

void warm_detach(struct warming *w)
{
	w->m->nand.tap = NULL;
	free(tap_of(w));
}

/* Take the drive's own operations off @die, begun or not. */
static void park(struct rdssd_nand *nand, struct rdssd_die *die, struct list_head *parked)
{
	struct rdssd_flash_op *op, *later;

	if (die->suspended && die->suspended->lane == RDSSD_LANE_INTERNAL) {
		list_add_tail(&die->suspended->link, parked);
		die->suspended = NULL;
	}
	if (die->busy && die->lane == RDSSD_LANE_INTERNAL) {
		list_move_tail(die->batch.next, parked);
		die->busy = false;
		rdssd_event_tree_set(&nand->events, die - nand->dies, RDSSD_NEVER);
	}
	for (u32 tenant = 0; die->waiting >> tenant; tenant++) {
		struct rdssd_queue *queue = &die->queues[tenant];

		list_for_each_entry_safe(op, later, &queue->lanes[RDSSD_LANE_INTERNAL], link) {
			list_move_tail(&op->link, parked);
			if (!--queue->queued)
				die->waiting &= ~BIT(tenant);
		}
	}
}

/*
 * The host's programs stay on the dies for the sake of timing, but their stripe has to move on.
 * So it counts them as done now, and they go on to program a stripe that is no part of the drive.
 */
static void detach_programs(struct tap *tap, struct rdssd_stream *stream)
{
	struct rdssd_flash_op *op;

	list_for_each_entry(op, &stream->programs, order) {
		if (op->lane != RDSSD_LANE_WRITE)
			continue;
		rdssd_stripe_of(op->sb)->durable += op->units;
		tap->stand_ins[op->sb->bits].sb.bits = op->sb->bits;
		op->sb = &tap->stand_ins[op->sb->bits].sb;
	}
}

void warm_begin(struct warming *w)
{
	struct rdssd_stream *host = &w->m->ftl.streams[RDSSD_STREAM_HOST];
	struct rdssd_nand *nand = &w->m->nand;

	tap_of(w)->tail = rdssd_stream_tail(host);
	tap_of(w)->written = host->stripe ? host->stripe->sb.written : 0;
	for (u32 i = 0; i < RDSSD_NR_STREAMS; i++)
		detach_programs(tap_of(w), &w->m->ftl.streams[i]);
	for (u32 i = 0; i < nand->geo.dies; i++)
		park(nand, &nand->dies[i], &w->parked);
	rdssd_nand_resume(nand);
	tap_of(w)->parks = true;
	w->work_ns = 0;
	w->wrote = false;
}

/*
 * Put the last units written back into the write buffer, where reads would have found them. A host
 * that flushes finds as many waiting for a program as it left, which may take a few empty ones.
 */
static void refill_buffer(struct tap *tap, struct rdssd_stream *stream)
{
	struct rdssd_ftl *ftl = stream->ftl;
	struct rdssd_stripe *stripe = stream->stripe;
	u32 die_units = ftl->geo.die_units, tail = stream->issued % die_units, units = 0;
	u32 empty = (tap->written % die_units + die_units - tail) % die_units;
	struct rdssd_flash_op *op;

	if (tap->warming.flushes && empty < rdssd_stream_room(stream) &&
	    !rdssd_stream_tail(stream)) {
		stream->issued = stripe->sb.written += empty;
		stripe->durable += empty;
		tail = tap->tail;
	}
	list_for_each_entry(op, &stream->programs, order)
		units += op->units;
	if (!stripe || rdssd_stream_tail(stream) || stripe->durable < units + tail)
		return;
	list_for_each_entry(op, &stream->programs, order)
		op->sb = &stripe->sb;
	stripe->durable -= units + tail;
	stream->issued -= tail;
	stream->programmed -= tail;
	stream->sequence = ftl->buffer.placed;
	ftl->buffer.placed += tail;
}

/* The operations that are still parked go back to their dies, where they start over. */
void warm_end(struct warming *w)
{
	struct rdssd_flash_op *op, *later;

	tap_of(w)->parks = false;
	if (w->wrote)
		refill_buffer(tap_of(w), &w->m->ftl.streams[RDSSD_STREAM_HOST]);
	list_for_each_entry_safe(op, later, &w->parked, link) {
		list_del(&op->link);
		rdssd_nand_submit(&w->m->nand, op);
	}
	/* Without a cause, a wake could start GC that an exact run leaves for the next write. */
	if (w->wrote || warm_activity(w).working)
		rdssd_wake(&w->m->core);
}
