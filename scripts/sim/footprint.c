// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>
#include <string.h>

#include "footprint.h"

/* Roughly what these add to a plain read. Only a change in cost matters, never its size. */
#define STEP_COST	2
#define SOFT_COST	8
#define COST_SHIFT	16
/* With no more stripes than this, a forecast looks at every wordline. */
#define FEW_STRIPES	3
#define MAX_READS	BIT_ULL(54)

struct stripe_weights {
	struct list_head link;
	struct rdssd_stripe *stripe;
	u32 first, end;		/* the wordlines that are read */
	u64 *wordline;		/* laid out like the model's counters, with their margins */
	u64 block[];
};

struct rdssd_footprint {
	struct rdssd_model *m;
	struct list_head used, unused;
	u32 stripes;
	u64 total;
	u32 dither;
	struct stripe_weights *by_stripe[];
};

/* A fraction, as a multiplication and a shift. */
struct ratio {
	u64 factor;
	u32 shift;
};

static struct ratio ratio_of(u64 numerator, u64 denominator)
{
	u32 up = 64 - fls64(numerator | 1), down = max(fls64(denominator), 32) - 32;
	u32 excess = max(up + down, 63U) - 63;

	return (struct ratio){
		.factor = div_u64(numerator << up, denominator >> down ?: 1) >> excess,
		.shift = up + down - excess,
	};
}

static u64 times(struct ratio ratio, u64 value)
{
	return mul_u64_u64_shr(value, ratio.factor, ratio.shift);
}

static size_t weights_bytes(const struct rdssd_geometry *geo)
{
	return sizeof(struct stripe_weights) + sizeof(u64) * (geo->wordlines + 3) * geo->stripe_blocks;
}

struct rdssd_footprint *rdssd_footprint_create(struct rdssd_model *m)
{
	struct rdssd_footprint *fp;

	fp = kvcalloc(1, sizeof(*fp) + m->geo.stripes * sizeof(*fp->by_stripe), GFP_KERNEL);
	if (!fp)
		return NULL;
	fp->m = m;
	INIT_LIST_HEAD(&fp->used);
	INIT_LIST_HEAD(&fp->unused);
	return fp;
}

void rdssd_footprint_clear(struct rdssd_footprint *fp)
{
	struct stripe_weights *w, *later;

	list_for_each_entry_safe(w, later, &fp->used, link) {
		fp->by_stripe[w->stripe->index] = NULL;
		list_move(&w->link, &fp->unused);
	}
	fp->stripes = 0;
	fp->total = 0;
}

void rdssd_footprint_destroy(struct rdssd_footprint *fp)
{
	struct stripe_weights *w, *later;

	rdssd_footprint_clear(fp);
	list_for_each_entry_safe(w, later, &fp->unused, link)
		kvfree(w);
	kvfree(fp);
}

static struct stripe_weights *weights_of(struct rdssd_footprint *fp, struct rdssd_stripe *stripe)
{
	const struct rdssd_geometry *geo = &fp->m->geo;
	struct stripe_weights *w = fp->by_stripe[stripe->index];

	if (w)
		return w;
	w = list_first_entry_or_null(&fp->unused, struct stripe_weights, link);
	if (w) {
		list_del(&w->link);
		memset(w, 0, weights_bytes(geo));
	} else {
		w = kvcalloc(1, weights_bytes(geo), GFP_KERNEL);
		if (!w)
			return NULL;
	}
	list_add_tail(&w->link, &fp->used);
	w->stripe = stripe;
	w->first = U32_MAX;
	w->wordline = w->block + 2 * geo->stripe_blocks;
	fp->by_stripe[stripe->index] = w;
	fp->stripes++;
	return w;
}

static void add_pages(struct rdssd_footprint *fp, struct stripe_weights *w, u32 wordline, u32 slot,
		      u32 end_slot, u64 weight)
{
	fp->total += weight * (end_slot - slot);
	w->first = min(w->first, wordline);
	w->end = max(w->end, wordline + 1);
	for (; slot < end_slot; slot++) {
		w->wordline[wordline * fp->m->geo.stripe_blocks + slot] += weight;
		w->block[slot] += weight;
	}
}

/* Consecutive addresses: whole rows of a wordline at once, and the rest page by page. */
static int add_run(struct rdssd_footprint *fp, u32 address, u32 units, u32 request_bytes, u64 weight)
{
	const struct rdssd_geometry *geo = &fp->m->geo;

	while (units) {
		struct rdssd_place place = rdssd_locate(fp->m, address);
		u32 wordline = rdssd_row_wordline(fp->m, place.stripe, place.row);
		u32 layer_rows = place.stripe->bits * fp->m->cfg.sub_blocks;
		u32 most = min(units, geo->stripe_units - place.offset);
		u32 rows = min(most / geo->row_units, layer_rows - place.row % layer_rows);
		u32 count = min(most, geo->page_units - place.unit % geo->page_units);
		u32 slot = place.offset % geo->row_units / geo->page_units;
		u64 reads = max(weight, div_u64(weight * count * RDSSD_UNIT_BYTES, request_bytes));
		struct stripe_weights *w = weights_of(fp, place.stripe);

		if (!w)
			return -ENOMEM;
		if (rows && place.offset % geo->row_units == 0) {
			add_pages(fp, w, wordline, 0, geo->stripe_blocks, reads * rows);
			count = rows * geo->row_units;
		} else {
			add_pages(fp, w, wordline, slot, slot + 1, reads);
		}
		address += count;
		units -= count;
	}
	return 0;
}

int rdssd_footprint_add(struct rdssd_footprint *fp, u64 offset_bytes, u64 length_bytes,
			u32 request_bytes, u64 weight)
{
	u32 end = (offset_bytes + length_bytes + RDSSD_UNIT_BYTES - 1) >> RDSSD_UNIT_SHIFT;
	u32 unit = offset_bytes >> RDSSD_UNIT_SHIFT, start = 0, length = 0;

	while (length_bytes && unit < end) {
		u32 count = end - unit;
		u32 address = rdssd_table_get_run(&fp->m->ftl.l2p, unit, &count);

		unit += count;
		if (!rdssd_is_address(address))
			continue;
		if (address != start + length) {
			if (add_run(fp, start, length, request_bytes, weight))
				return -ENOMEM;
			start = address;
			length = 0;
		}
		length += count;
	}
	return add_run(fp, start, length, request_bytes, weight);
}

u64 rdssd_footprint_weight(const struct rdssd_footprint *fp)
{
	return fp->total;
}

u64 rdssd_footprint_wordlines(const struct rdssd_footprint *fp)
{
	const struct stripe_weights *w;
	u64 count = 0;

	list_for_each_entry(w, &fp->used, link)
		count += w->end - w->first;
	return count * fp->m->geo.stripe_blocks;
}

static u64 native_weight(const struct rdssd_footprint *fp)
{
	const struct stripe_weights *w;
	u64 weight = 0;
	u32 slot;

	list_for_each_entry(w, &fp->used, link)
		for (slot = 0; slot < fp->m->geo.stripe_blocks; slot++)
			weight += w->stripe->use == RDSSD_USE_NATIVE ? w->block[slot] : 0;
	return weight;
}

/* The reads in all, by which a part that has @weight goes from @count to @limit. */
static u64 reads_until(const struct rdssd_footprint *fp, u64 count, u64 limit, u64 weight)
{
	u64 left = limit - min(count, limit);

	if (!weight || fls64(left) + fls64(fp->total) - fls64(weight) > 62)
		return U64_MAX;
	return times(ratio_of(left, weight), fp->total);
}

u64 rdssd_footprint_horizon(const struct rdssd_footprint *fp)
{
	struct rdssd_model *m = fp->m;
	const struct stripe_weights *w;
	u64 reads = MAX_READS;
	u32 slot;

	list_for_each_entry(w, &fp->used, link) {
		for (slot = 0; slot < m->geo.stripe_blocks; slot++) {
			const struct rdssd_block *block = rdssd_block(m, w->stripe, slot);
			u64 limit = min(block->limits.reads, w->stripe->patrol_at);

			reads = min(reads, reads_until(fp, block->reads, limit, w->block[slot]));
		}
	}
	if (m->cfg.promote_reads)
		reads = min(reads, reads_until(fp, m->mover.cold_reads, m->cfg.promote_reads,
					       native_weight(fp)));
	return reads;
}

static bool triggers(const struct rdssd_model *m, const struct rdssd_block *block,
		     const struct rdssd_reading *reading)
{
	return rdssd_past_limits(&block->limits, 0, reading) ||
	       (reading->errors >> RDSSD_ERROR_SHIFT >= m->cfg.soft_errors && !m->cfg.protection);
}

/* Returns the cost of reading the page there, once each weight has had @ahead of reads. */
static u32 foresee(struct rdssd_model *m, const struct stripe_weights *w, u32 slot, u32 wordline,
		   bool weak, struct ratio ahead, bool *triggered)
{
	const struct rdssd_block *block = rdssd_block(m, w->stripe, slot);
	const u64 *own = &w->wordline[wordline * m->geo.stripe_blocks + slot];
	u64 adjacent = *(own - m->geo.stripe_blocks) + *(own + m->geo.stripe_blocks);
	u32 row = wordline * w->stripe->bits * (u32)m->cfg.sub_blocks;
	struct rdssd_reading reading;
	struct rdssd_effort effort;

	if (!*own && !adjacent)
		return 1;
	adjacent = mul_u64_u64_shr(adjacent, m->cells.adjacent_gain, RDSSD_GAIN_SHIFT);
	reading.stress = rdssd_wordline_stress(m, w->stripe, slot, wordline) +
			 times(ahead, w->block[slot] - *own + adjacent);
	reading.retention = rdssd_page_retention(m, w->stripe, slot, row);
	rdssd_wordline_errors(m, block, wordline, weak, &reading);
	*triggered |= triggers(m, block, &reading);
	if (!*own || reading.seen_errors <= m->cfg.ecc_errors << RDSSD_ERROR_SHIFT)
		return 1;
	effort = rdssd_decode_effort(m, reading.seen_errors);
	return 1 + effort.steps * STEP_COST + (effort.soft + effort.lost) * SOFT_COST;
}

/* Each page costs its channel, and the worst of a die's planes holds up the others. */
static u64 foresee_layer(struct rdssd_model *m, const struct stripe_weights *w, u32 wordline,
			 bool one_die, struct ratio ahead, bool *triggered)
{
	const struct rdssd_geometry *geo = &m->geo;
	bool weak = rdssd_wordline_weak(m, w->stripe, wordline);
	u32 slot = one_die ? wordline % geo->dies * geo->planes : 0;
	u32 end = one_die ? slot + geo->planes : geo->stripe_blocks;
	u64 cost = 0;

	while (slot < end) {
		u32 worst = 0, plane;
		u64 reads = 0;

		for (plane = 0; plane < geo->planes; plane++, slot++) {
			u64 weight = w->wordline[wordline * geo->stripe_blocks + slot];
			u32 page = foresee(m, w, slot, wordline, weak, ahead, triggered);

			worst = max(worst, page);
			reads += weight;
			cost += weight * page;
		}
		cost += reads * worst;
	}
	return one_die ? cost * geo->dies : cost;
}

/* Not even if it were weak, the most sensitive, and next to all reads of the block. */
static bool no_wordline_can_trigger(struct rdssd_model *m, const struct stripe_weights *w, u32 slot,
				    struct ratio ahead)
{
	const struct rdssd_block *block = rdssd_block(m, w->stripe, slot);
	u32 spread = m->cells.wordline_spread;
	struct rdssd_reading worst = {
		.stress = times(ratio_of(m->cfg.adjacent_percent, 100),
				block->reads + times(ahead, w->block[slot])),
		.retention = block->retention,
	};

	rdssd_wordline_errors(m, block, 0, m->cells.weak_cut, &worst);
	worst.errors = min_t(u64, U32_MAX, div_u64((u64)worst.errors * (RDSSD_GAIN_ONE + spread),
						   RDSSD_GAIN_ONE - spread) + 1);
	return !triggers(m, block, &worst);
}

/* Where only the cost matters and the dies are read alike, they take turns to stand for all. */
static bool one_die_will_do(const struct rdssd_footprint *fp, const struct stripe_weights *w,
			    struct ratio ahead)
{
	u32 slot;

	if (fp->stripes <= FEW_STRIPES || w->end - w->first < 2 * fp->m->geo.dies)
		return false;
	for (slot = 0; slot < fp->m->geo.stripe_blocks; slot++)
		if ((max(w->block[slot], *w->block) - min(w->block[slot], *w->block)) * 100 >
		    *w->block || !no_wordline_can_trigger(fp->m, w, slot, ahead))
			return false;
	return true;
}

struct rdssd_forecast rdssd_footprint_forecast(const struct rdssd_footprint *fp, u64 reads)
{
	struct ratio ahead = ratio_of(min(reads, MAX_READS), fp->total);
	struct rdssd_forecast forecast = { .cost = 1 };
	const struct stripe_weights *w;

	list_for_each_entry(w, &fp->used, link) {
		u64 sense_ns = rdssd_sense_ns(fp->m, w->stripe, 0), cost = 0;
		u32 wordline, end = min(w->end + 1, fp->m->geo.wordlines);
		bool one_die = one_die_will_do(fp, w, ahead);

		/* The wordlines on either side of those that are read take the most stress. */
		for (wordline = max(w->first, 1U) - 1; wordline < end; wordline++)
			cost += foresee_layer(fp->m, w, wordline, one_die, ahead,
					      &forecast.triggered);
		forecast.cost += times(ratio_of(sense_ns << COST_SHIFT, fp->total), cost);
	}
	return forecast;
}

/* Fractions of a read, in 256ths, are carried along. That keeps the block's total right. */
static void apply_to_block(struct rdssd_footprint *fp, const struct stripe_weights *w, u32 slot,
			   struct ratio in_256ths)
{
	u32 slots = fp->m->geo.stripe_blocks, wordline;
	const u64 *weight = &w->wordline[slot];
	u64 sum = 0, given = 0;

	fp->dither = (fp->dither + 158) % 257;
	for (wordline = w->first; wordline < w->end; wordline++) {
		u64 due;

		sum += weight[wordline * slots];
		due = (times(in_256ths, sum) + fp->dither % 256) >> 8;
		rdssd_wordline_disturb(fp->m, w->stripe, slot, wordline, due - given);
		given = due;
	}
	/* No coming read would notice the harm to wordlines that nobody reads. */
	for (wordline = w->first; wordline < w->end; wordline++) {
		const u64 *own = &weight[wordline * slots];

		if (*own && (!*(own - slots) || !*(own + slots)))
			rdssd_reclaim_probe(fp->m, w->stripe, slot, wordline);
	}
}

void rdssd_footprint_apply(struct rdssd_footprint *fp, u64 reads)
{
	struct ratio in_256ths = ratio_of(min(reads, MAX_READS) << 8, fp->total);
	const struct stripe_weights *w;
	u32 slot;

	list_for_each_entry(w, &fp->used, link)
		for (slot = 0; slot < fp->m->geo.stripe_blocks; slot++)
			apply_to_block(fp, w, slot, in_256ths);
	rdssd_patrol_count(&fp->m->sweeper, reads);
	if (fp->m->cfg.promote_reads)
		fp->m->mover.cold_reads += times(in_256ths, native_weight(fp)) >> 8;
}
