// SPDX-License-Identifier: GPL-2.0
/*
 * The controller's read buffer. A read that begins where a recent one ended
 * belongs to a sequence. Its pages come into the buffer whole, to serve the reads
 * that follow, and the longer the sequence lasts, the further it is read ahead.
 * What the host has passed is dropped, so reading it again senses it again.
 *
 * The buffer decides only how long a read takes: the read still consults the
 * map, and uses a segment only if that came from the place that the map gives.
 */
#include <linux/string.h>

#include "hostif/hostif.h"

/* A sequence is read ahead by this part of its length, which bounds the waste when it ends. */
#define AHEAD_DIVISOR	4

static struct rdssd_segment *segment_at(struct rdssd_sequence *seq, u32 index)
{
	return &seq->segments[index % RDSSD_SEGMENTS];
}

/* Give a host read's @op the data of @segment. Of the sense, it counts the part it waited for. */
static void hand_over(struct rdssd_hostif *hi, struct rdssd_segment *segment,
		      struct rdssd_flash_op *op)
{
	/* A command that needs only the controller's memory takes as long either way. */
	u64 soonest_ns = op->queued_ns + hi->cfg->write_delay_ns, waited_ns;
	struct rdssd_flash_op *from = &segment->op;

	/* Which of the segment's pages failed is not known, so the host's are read on their own. */
	if (from->failed && !hi->nand->dies[op->die].failed) {
		rdssd_nand_submit(hi->nand, op);
		return;
	}
	op->failed = from->failed;
	op->ready_ns = max(from->ready_ns, soonest_ns);
	op->decoded_ns = max(from->decoded_ns, soonest_ns);
	waited_ns = max(from->decoded_ns, op->queued_ns) - op->queued_ns;
	op->internal_ns = min(from->internal_ns, waited_ns - min(from->flash_ns, waited_ns));
	/* No flash time at all would say that the data did not come from flash. */
	op->flash_ns = max(min(from->flash_ns, waited_ns), 1ULL);
	op->page_steps = from->page_steps;
	/* Its retries are charged once. */
	from->page_steps = 0;
	from->decoded_ns = from->ready_ns;
	op->done(op);
}

static void segment_done(struct rdssd_flash_op *from)
{
	struct rdssd_hostif *hi = container_of(from->pool, struct rdssd_hostif, pool);
	struct rdssd_segment *segment = container_of(from, struct rdssd_segment, op);
	struct rdssd_flash_op *op, *later;

	from->done = NULL;
	list_for_each_entry_safe(op, later, &segment->waiting, link)
		hand_over(hi, segment, op);
}

/* Serve @op from @segment, now or once that has been read. */
void rdssd_segment_serve(struct rdssd_hostif *hi, struct rdssd_segment *segment,
			 struct rdssd_flash_op *op)
{
	op->queued_ns = hi->core->now_ns;
	if (segment->op.done)
		list_add_tail(&op->link, &segment->waiting);
	else
		hand_over(hi, segment, op);
}

/* The segment that has @req's next unit from @place, or NULL. *@units shrinks to what it has. */
struct rdssd_segment *rdssd_segment_find(const struct rdssd_request *req,
					 const struct rdssd_place *place, u32 *units)
{
	u32 i;

	for (i = req->sequence_of->head; i != req->sequence_of->tail; i++) {
		struct rdssd_segment *segment = segment_at(req->sequence_of, i);
		const struct rdssd_flash_op *op = &segment->op;
		u32 end = op->first_unit + op->units;

		if (req->next_unit >= op->first_unit && req->next_unit < end &&
		    op->sb == &place->stripe->sb && op->row == place->row &&
		    op->die == place->die) {
			*units = min(*units, end - req->next_unit);
			return segment;
		}
	}
	return NULL;
}

/*
 * Read the sequence's next segment, up to a multiple of @align units in flash. With @sensed, the
 * die has that page at hand. False if there is no room, or the map must be read first.
 */
static bool read_segment(struct rdssd_hostif *hi, struct rdssd_request *req, u32 align, bool sensed)
{
	struct rdssd_sequence *seq = req->sequence_of;
	struct rdssd_segment *segment = segment_at(seq, seq->tail);
	const struct rdssd_ftl *ftl = hi->ftl;
	u32 unit = seq->next_unit, units = min(align, ftl->geo.user_units - unit), address;
	struct rdssd_place place;

	if (seq->tail - seq->head == RDSSD_SEGMENTS || segment->op.done ||
	    (ftl->map_cache.size && !ftl->map_cache.cached[unit / RDSSD_CHUNK_UNITS]))
		return false;
	address = rdssd_table_get_run(&ftl->l2p, unit, &units);
	if (!rdssd_is_address(address))
		return false;
	place = rdssd_locate(ftl, address);
	if (place.offset >= place.stripe->durable || hi->nand->dies[place.die].failed)
		return false;
	units = min(units, min(align - place.unit % align, place.stripe->durable - place.offset));
	seq->next_unit += units;
	seq->tail++;
	segment->op = (struct rdssd_flash_op){ .pool = &hi->pool };
	INIT_LIST_HEAD(&segment->waiting);
	rdssd_read_prepare(hi, &segment->op, req, &place, units);
	segment->op.first_unit = unit;
	if (sensed && place.unit % ftl->geo.page_units && unit &&
	    rdssd_table_get(&ftl->l2p, unit - 1) == address - 1)
		return true;
	segment->op.done = segment_done;
	rdssd_read_start(hi, req, &segment->op);
	return true;
}

void rdssd_read_buffer_drop(struct rdssd_hostif *hi)
{
	u32 i;

	memset(hi->ends, 0, sizeof(hi->ends));
	for (i = 0; i < RDSSD_SEQUENCES; i++)
		hi->sequences[i].end_bytes = 0;
}

/* The sequence that @req continues; or else the one that has rested longest, begun anew. */
static struct rdssd_sequence *find_sequence(struct rdssd_hostif *hi,
					    const struct rdssd_request *req)
{
	struct rdssd_sequence *seq, *oldest = hi->sequences;

	for (seq = hi->sequences; seq < hi->sequences + RDSSD_SEQUENCES; seq++) {
		if (seq->end_bytes == req->offset_bytes)
			return seq;
		if (seq->turn < oldest->turn)
			oldest = seq;
	}
	oldest->head = oldest->tail;
	oldest->next_unit = 0;
	oldest->start_bytes = req->offset_bytes;
	return oldest;
}

/* @req begins where a recent read ended: fill the buffer for it, and for those to come. */
void rdssd_read_ahead(struct rdssd_hostif *hi, struct rdssd_request *req)
{
	const struct rdssd_geometry *geo = &hi->ftl->geo;
	struct rdssd_sequence *seq = find_sequence(hi, req);
	/* A deep queue keeps the dies busy by itself, so it counts against reading ahead. */
	u64 queued_bytes = (u64)hi->requests * req->length_bytes;
	u64 most = hi->cfg->read_ahead - min(hi->cfg->read_ahead, queued_bytes);
	u32 ahead = min(most, (req->offset_bytes - seq->start_bytes) / AHEAD_DIVISOR) >>
		    RDSSD_UNIT_SHIFT;
	bool sensed = seq->start_bytes == req->offset_bytes && hi->requests == 1 &&
		      hi->last_end_bytes == req->offset_bytes;

	req->sequence_of = seq;
	seq->end_bytes = req->offset_bytes + req->length_bytes;
	seq->turn = ++hi->turns;
	seq->next_unit = max(seq->next_unit, req->next_unit);
	for (; seq->head != seq->tail; seq->head++) {
		const struct rdssd_flash_op *op = &segment_at(seq, seq->head)->op;

		if (op->first_unit + op->units > req->next_unit)
			break;
	}
	/* Whole pages leave nothing over for the next read. */
	if (!ahead && !((req->offset_bytes | req->length_bytes) & (hi->cfg->page_size - 1)))
		return;
	while (seq->next_unit < min(req->end_unit + ahead, geo->user_units)) {
		bool whole_row = !sensed && (ahead >= geo->die_units ||
					     seq->next_unit + geo->die_units <= req->end_unit);

		if (!read_segment(hi, req, whole_row ? geo->die_units : geo->page_units, sensed))
			return;
		sensed = false;
	}
}
