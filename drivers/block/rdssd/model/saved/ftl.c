// SPDX-License-Identifier: GPL-2.0
/* The saved fields of the FTL: stripes, streams and the map. */
#include <linux/sched.h>

#include "saved/saved.h"

/* An entry of the saved map is one of the first two, or an address plus SAVED_FIRST_ADDRESS. */
enum { SAVED_UNMAPPED, SAVED_LOST, SAVED_FIRST_ADDRESS };

static const struct rdssd_field ftl_fields[] = {
	RDSSD_FIELD("units_written", struct rdssd_ftl, units_written, .most = RDSSD_FIELD_MAX),
	RDSSD_FIELD("map_reads", struct rdssd_ftl, map_cache.reads, .most = RDSSD_FIELD_MAX),
	RDSSD_FIELD("bad_blocks", struct rdssd_ftl, bad.count, .most = S32_MAX),
	RDSSD_FIELD("stripes_owed", struct rdssd_ftl, bad.stripes_owed,
		    .index = RDSSD_STRIPE_INDEX),
	RDSSD_FLAG("read_only", struct rdssd_ftl, bad.read_only),
	{}
};

static const struct rdssd_field column_fields[] = {
	{ .name = "bad_blocks", .width = sizeof(u32), .count = 1, .most = S32_MAX },
	{}
};

static const struct rdssd_field stripe_fields[] = {
	RDSSD_FIELD("state", struct rdssd_stripe, state, .most = RDSSD_STRIPE_RETIRED),
	RDSSD_FIELD("use", struct rdssd_stripe, use, .most = RDSSD_NR_USES - 1),
	RDSSD_FIELD("written", struct rdssd_stripe, sb.written),
	RDSSD_FIELD("appended", struct rdssd_stripe, appended),
	RDSSD_FIELD("skipped", struct rdssd_stripe, skipped),
	RDSSD_FIELD("opened", struct rdssd_stripe, opened),
	RDSSD_FIELD("patrol_at", struct rdssd_stripe, sb.report_reads),
	RDSSD_FIELD("reader", struct rdssd_stripe, sb.reader, .most = RDSSD_MAX_TENANTS - 1),
	{}
};

static void save_map(struct rdssd_codec *io)
{
	const struct rdssd_ftl *ftl = &io->m->ftl;
	u32 unit, count;

	for (unit = 0; unit < ftl->geo.user_units; unit += count) {
		u32 address;

		count = ftl->geo.user_units - unit;
		address = rdssd_table_get_run(&ftl->l2p, unit, &count);
		if (rdssd_is_address(address))
			rdssd_put_run(io, (u64)address + SAVED_FIRST_ADDRESS, 1, count);
		else
			rdssd_put_run(io, address == RDSSD_LOST ? SAVED_LOST : SAVED_UNMAPPED, 0,
				      count);
		if (unit % (64 * RDSSD_CHUNK_UNITS) == 0)
			cond_resched();
	}
}

/* Map what lies within one chunk of each map and one stripe, and return how much that is. */
static u32 map_units(struct rdssd_ftl *ftl, u32 unit, u32 address, u32 count)
{
	const struct rdssd_chunk *chunk = &ftl->p2l.chunks[address / RDSSD_CHUNK_UNITS];
	u32 at = address % RDSSD_CHUNK_UNITS, stripe_units = ftl->geo.stripe_units;

	count = min(count, rdssd_chunk_room(address));
	count = min(count, stripe_units - address % stripe_units);
	/* An entry counts only if the map agrees, so guess that the run fills its chunk. */
	if (!chunk->entries && chunk->base == RDSSD_UNMAPPED && unit >= at)
		rdssd_table_restart(&ftl->p2l, &ftl->tables, address, unit - at);
	rdssd_table_set(&ftl->p2l, &ftl->tables, address, unit, count);
	rdssd_table_set(&ftl->l2p, &ftl->tables, unit, address, count);
	ftl->stripes[address / stripe_units].valid += count;
	return count;
}

/* Load up to @count entries of the saved map, from @entry by io->step. Returns how many. */
static u32 load_entries(struct rdssd_codec *io, u32 unit, u64 entry, u32 count)
{
	struct rdssd_ftl *ftl = &io->m->ftl;
	u64 address = entry - SAVED_FIRST_ADDRESS;

	if (io->step != (entry < SAVED_FIRST_ADDRESS ? 0 : 1))
		count = 1;
	if (entry == SAVED_LOST) {
		rdssd_table_set(&ftl->l2p, &ftl->tables, unit, RDSSD_LOST, count);
		ftl->damaged = true;
	}
	if (entry >= SAVED_FIRST_ADDRESS &&
	    rdssd_require(io, address < ftl->geo.stripes * ftl->geo.stripe_units,
			  "unit %u maps past the flash", unit))
		return map_units(ftl, unit, address, count);
	return count;
}

static void load_map(struct rdssd_codec *io)
{
	u32 units = io->m->geo.user_units, unit = 0;

	while (unit < units && !io->error) {
		u32 count = min(units - unit, rdssd_chunk_room(unit)), done;
		u64 entry = rdssd_get_run(io, &count);

		if (unit % (64 * RDSSD_CHUNK_UNITS) == 0)
			rdssd_reserve(io, 0);
		for (; count && rdssd_reserve_tables(io); count -= done, unit += done) {
			done = load_entries(io, unit, entry, count);
			entry += io->step * done;
		}
	}
}

static bool counts_fit(const struct rdssd_ftl *ftl, const struct rdssd_stripe *stripe)
{
	u32 written = stripe->sb.written;

	if (!rdssd_stripe_in_use(stripe))
		return !(written | stripe->appended | stripe->skipped | stripe->valid);
	return written <= stripe->size - (stripe->state == RDSSD_STRIPE_OPEN) &&
	       stripe->valid <= stripe->appended && stripe->appended <= written &&
	       stripe->skipped <= written - stripe->appended && stripe->sb.nr_cohorts &&
	       stripe->skipped <= stripe->size / ftl->geo.dies * ftl->nand->failed_dies;
}

static void file_full_stripe(struct rdssd_ftl *ftl, struct rdssd_stripe *stripe)
{
	list_del(&stripe->link);
	stripe->state = RDSSD_STRIPE_OPEN;
	rdssd_stripe_close(ftl, stripe);
}

/* Take the stripe off the new drive's free list, if it is not free. */
static void settle_stripe(struct rdssd_codec *io, struct rdssd_stripe *stripe)
{
	struct rdssd_ftl *ftl = &io->m->ftl;

	stripe->size = rdssd_use_units(ftl, stripe->use);
	stripe->sb.bits = rdssd_use_bits(ftl, stripe->use);
	stripe->durable = stripe->sb.written;
	rdssd_stripe_recount_wear(ftl, stripe);
	if (!rdssd_require(io, counts_fit(ftl, stripe), "stripe %u: its counts are out of order",
			   stripe->sb.index) || stripe->state == RDSSD_STRIPE_FREE)
		return;
	ftl->nr_free--;
	if (stripe->state == RDSSD_STRIPE_FULL)
		file_full_stripe(ftl, stripe);
	else
		list_del(&stripe->link);
	if (stripe->state == RDSSD_STRIPE_RETIRED) {
		ftl->bad.stripes_given++;
		return;
	}
	list_add_tail(&stripe->by_use, &ftl->by_use[stripe->use]);
	ftl->in_use[stripe->use]++;
	ftl->valid[stripe->use] += stripe->valid;
}

static void settle_stripes(struct rdssd_codec *io)
{
	struct rdssd_ftl *ftl = &io->m->ftl;
	u32 i;

	for (i = 0; i < ftl->geo.stripes && rdssd_reserve(io, 0); i++)
		settle_stripe(io, &ftl->stripes[i]);
	ftl->damaged |= !!ftl->nand->failed_dies;
	rdssd_require(io, ftl->bad.stripes_given <= ftl->bad.stripes_owed,
		      "more stripes are retired than its bad blocks call for");
	rdssd_require(io, rdssd_surplus_stripes(ftl, ftl->nand->failed_dies) >= 0,
		      "the spare space cannot make up for its bad blocks and failed dies");
}

static bool append_free(struct rdssd_model *m, struct rdssd_stripe *stripe)
{
	if (stripe->state == RDSSD_STRIPE_FREE)
		list_move_tail(&stripe->link, &m->ftl.free);
	return stripe->state == RDSSD_STRIPE_FREE;
}

static bool append_used(struct rdssd_model *m, struct rdssd_stripe *stripe)
{
	if (rdssd_stripe_in_use(stripe))
		list_move_tail(&stripe->by_use, &m->ftl.by_use[stripe->use]);
	return rdssd_stripe_in_use(stripe);
}

static bool append_full(struct rdssd_model *m, struct rdssd_stripe *stripe)
{
	if (stripe->state == RDSSD_STRIPE_FULL)
		file_full_stripe(&m->ftl, stripe);
	return stripe->state == RDSSD_STRIPE_FULL;
}

static void pass_orders(struct rdssd_codec *io)
{
	struct rdssd_ftl *ftl = &io->m->ftl;
	const struct rdssd_stripe *first = ftl->stripes;
	const struct rdssd_order orders[] = {
		{ "order.free", &ftl->free, 1, &first->link, sizeof(*first), append_free },
		{ "order.used", ftl->by_use, RDSSD_NR_USES, &first->by_use, sizeof(*first),
		  append_used },
		{ "order.full", ftl->buckets, ARRAY_SIZE(ftl->buckets), &first->link,
		  sizeof(*first), append_full },
	};
	u32 i;

	for (i = 0; i < ARRAY_SIZE(orders); i++)
		rdssd_pass_order(io, &orders[i]);
}

/* Moved data that waits for more to fill its program goes on waiting. The host's is flushed. */
static void pass_tail(struct rdssd_codec *io, struct rdssd_stream *stream, u32 id)
{
	u32 tail = rdssd_stream_tail(stream), share;
	struct rdssd_stripe *stripe = stream->stripe;

	if (!stripe || stream->buffered || !rdssd_record_open(io, false, "stream.%u.tail", id))
		return;
	tail = rdssd_pass(io, tail, stripe->sb.written % io->m->geo.die_units);
	share = rdssd_pass(io, stream->share, RDSSD_STALL_SHARE);
	rdssd_record_close(io);
	if (!io->loading || !rdssd_require(io, share || !tail, "stream %u has no share", id))
		return;
	stream->share = share;
	stream->placed = tail;
	stream->issued -= tail;
	stripe->durable -= tail;
}

/* Save or load a stream's open stripe. The check of invariants later sees that no two share one. */
static void pass_stream(struct rdssd_codec *io, u32 id)
{
	struct rdssd_stream *stream = &io->m->ftl.streams[id];
	struct rdssd_stripe *stripe;
	char name[32];

	snprintf(name, sizeof(name), "stream.%u.stripe", id);
	stripe = rdssd_pass_stripe(io, name, stream->stripe);
	if (!io->loading || !stripe ||
	    !rdssd_require(io, stripe->state == RDSSD_STRIPE_OPEN && stream->pool.size &&
			   (stripe->use == stream->use ||
			    (stripe->use == RDSSD_USE_SLC && stream->lane == RDSSD_LANE_WRITE)),
			   "stream %u cannot write to stripe %u", id, stripe->sb.index))
		return;
	stream->stripe = stripe;
	stream->issued = stripe->sb.written;
	if (id >= RDSSD_STREAM_OWN)
		stream->ftl->own.busy = max(stream->ftl->own.busy, id - RDSSD_STREAM_OWN + 1);
}

/* Save or load the chunks of the map that a DRAM-less drive has cached, the oldest first. */
static void pass_map_cache(struct rdssd_codec *io)
{
	struct rdssd_map_cache *cache = &io->m->ftl.map_cache;
	u32 i;

	if (!rdssd_record_open(io, false, "ftl.cached_map"))
		return;
	cache->used = rdssd_pass(io, cache->used, cache->size);
	for (i = 0; i < cache->used && !io->error; i++) {
		u32 *chunk = &cache->ring[cache->used < cache->size ? i :
					  (cache->next + i) % cache->size];

		*chunk = rdssd_pass(io, *chunk, io->m->ftl.l2p.nr_chunks - 1);
		if (io->loading && rdssd_require(io, !cache->cached[*chunk],
						 "a part of the map is cached twice"))
			cache->cached[*chunk] = true;
	}
	if (cache->used < cache->size)
		cache->next = cache->used;
	rdssd_record_close(io);
}

void rdssd_pass_ftl(struct rdssd_codec *io)
{
	struct rdssd_ftl *ftl = &io->m->ftl;
	u32 id;

	rdssd_pass_array(io, "ftl", ftl_fields, ftl, 1);
	rdssd_pass_array(io, "column", column_fields, ftl->bad.by_column, ftl->geo.stripe_blocks);
	rdssd_pass_array(io, "stripe", stripe_fields, ftl->stripes, ftl->geo.stripes);
	if (rdssd_record_open(io, true, "unit.address")) {
		(io->loading ? load_map : save_map)(io);
		rdssd_record_close(io);
	}
	if (io->loading)
		settle_stripes(io);
	pass_orders(io);
	for (id = 0; id < RDSSD_NR_STREAMS; id++) {
		pass_stream(io, id);
		pass_tail(io, &ftl->streams[id], id);
	}
	pass_map_cache(io);
}
