// SPDX-License-Identifier: GPL-2.0
/* Read maps: where steady reads land, and what they will do to the flash. See skip.h. */
#include <linux/slab.h>
#include <linux/string.h>

#include "layers.h"
#include "model/skip.h"

/* Roughly what a retry step and a soft decode add to a read's cost of 1. Only changes matter. */
#define STEP_COST	2
#define SOFT_COST	8
#define COST_SHIFT	16
/* With no more stripes than this, a forecast looks at every wordline. */
#define FEW_STRIPES	3
/* The most reads in one skip, so that their count in 256ths fits in 62 bits. */
#define MAX_READS	BIT_ULL(54)
/*
 * Each block rounds its fractions of a read from another offset, in 256ths. The period is a
 * prime, so no number of blocks falls into step with it. The step is the golden section of the
 * period, which spreads even a few offsets evenly.
 */
#define DITHER_PERIOD	257
#define DITHER_STEP	158

struct stripe_weights {
	struct list_head link;
	struct rdssd_stripe *stripe;
	u32 first, end;		/* the wordlines that are read */
	u64 *wordline;		/* laid out like the model's counters, with their margins */
	u64 block[];
};

struct rdssd_readmap {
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
	return sizeof(struct stripe_weights) + sizeof(u64) * (geo->wordlines + 3) *
	       geo->stripe_blocks;
}

struct rdssd_readmap *rdssd_readmap_create(struct rdssd_model *m)
{
	struct rdssd_readmap *map;

	map = kvcalloc(1, sizeof(*map) + m->geo.stripes * sizeof(*map->by_stripe), GFP_KERNEL);
	if (!map)
		return NULL;
	map->m = m;
	INIT_LIST_HEAD(&map->used);
	INIT_LIST_HEAD(&map->unused);
	return map;
}

void rdssd_readmap_clear(struct rdssd_readmap *map)
{
	struct stripe_weights *w, *later;

	list_for_each_entry_safe(w, later, &map->used, link) {
		map->by_stripe[w->stripe->sb.index] = NULL;
		list_move(&w->link, &map->unused);
	}
	map->stripes = 0;
	map->total = 0;
}

void rdssd_readmap_destroy(struct rdssd_readmap *map)
{
	struct stripe_weights *w, *later;

	rdssd_readmap_clear(map);
	list_for_each_entry_safe(w, later, &map->unused, link)
		kvfree(w);
	kvfree(map);
}

static struct stripe_weights *weights_of(struct rdssd_readmap *map, struct rdssd_stripe *stripe)
{
	struct rdssd_model *m = map->m;
	const struct rdssd_geometry *geo = &m->geo;
	struct stripe_weights *w = map->by_stripe[stripe->sb.index];

	if (w)
		return w;
	w = list_first_entry_or_null(&map->unused, struct stripe_weights, link);
	if (w) {
		list_del(&w->link);
		memset(w, 0, weights_bytes(geo));
	} else {
		w = kvcalloc(1, weights_bytes(geo), GFP_KERNEL);
		if (!w)
			return NULL;
	}
	list_add_tail(&w->link, &map->used);
	w->stripe = stripe;
	w->first = U32_MAX;
	w->wordline = w->block + 2 * geo->stripe_blocks;
	map->by_stripe[stripe->sb.index] = w;
	map->stripes++;
	return w;
}

static void weigh_row(struct rdssd_readmap *map, struct stripe_weights *w, u32 wordline, u32 column,
		      u32 end_column, u64 weight)
{
	struct rdssd_model *m = map->m;

	map->total += weight * (end_column - column);
	w->first = min(w->first, wordline);
	w->end = max(w->end, wordline + 1);
	for (; column < end_column; column++) {
		w->wordline[wordline * m->geo.stripe_blocks + column] += weight;
		w->block[column] += weight;
	}
}

/* Weigh consecutive addresses: whole rows of a wordline at once, and the rest page by page. */
static int add_run(struct rdssd_readmap *map, u32 address, u32 units, u32 request_bytes, u64 weight)
{
	struct rdssd_model *m = map->m;
	const struct rdssd_geometry *geo = &m->geo;

	while (units) {
		struct rdssd_place place = rdssd_locate(&m->ftl, address);
		u32 wordline_rows = rdssd_wordline_rows(&m->nand, &place.stripe->sb);
		u32 wordline = place.row / wordline_rows;
		u32 most = min(units, geo->stripe_units - place.offset);
		u32 rows = min(most / geo->row_units, wordline_rows - place.row % wordline_rows);
		u32 count = min(most, geo->page_units - place.unit % geo->page_units);
		u32 column = place.offset % geo->row_units / geo->page_units;
		u64 reads = max(weight, div_u64(weight * count * RDSSD_UNIT_BYTES, request_bytes));
		struct stripe_weights *w = weights_of(map, place.stripe);

		if (!w)
			return -ENOMEM;
		if (rows && place.offset % geo->row_units == 0) {
			weigh_row(map, w, wordline, 0, geo->stripe_blocks, reads * rows);
			count = rows * geo->row_units;
		} else {
			weigh_row(map, w, wordline, column, column + 1, reads);
		}
		address += count;
		units -= count;
	}
	return 0;
}

int rdssd_readmap_add(struct rdssd_readmap *map, u64 offset_bytes, u64 length_bytes,
		      u32 request_bytes, u64 weight)
{
	struct rdssd_model *m = map->m;
	u32 end = (offset_bytes + length_bytes + RDSSD_UNIT_BYTES - 1) >> RDSSD_UNIT_SHIFT;
	u32 unit = offset_bytes >> RDSSD_UNIT_SHIFT, start = 0, length = 0;

	while (length_bytes && unit < end) {
		u32 count = end - unit;
		u32 address = rdssd_table_get_run(&m->ftl.l2p, unit, &count);

		unit += count;
		if (!rdssd_is_address(address))
			continue;
		if (address != start + length) {
			if (add_run(map, start, length, request_bytes, weight))
				return -ENOMEM;
			start = address;
			length = 0;
		}
		length += count;
	}
	return add_run(map, start, length, request_bytes, weight);
}

u64 rdssd_readmap_weight(const struct rdssd_readmap *map)
{
	return map->total;
}

u64 rdssd_readmap_wordlines(const struct rdssd_readmap *map)
{
	struct rdssd_model *m = map->m;
	const struct stripe_weights *w;
	u64 count = 0;

	list_for_each_entry(w, &map->used, link)
		count += w->end - w->first;
	return count * m->geo.stripe_blocks;
}

static u64 native_weight(const struct rdssd_readmap *map)
{
	struct rdssd_model *m = map->m;
	const struct stripe_weights *w;
	u64 weight = 0;
	u32 column;

	list_for_each_entry(w, &map->used, link)
		for (column = 0; column < m->geo.stripe_blocks; column++)
			weight += w->stripe->use == RDSSD_USE_NATIVE ? w->block[column] : 0;
	return weight;
}

/* How many reads of the whole map take a part of it that has @weight from @count to @limit. */
static u64 reads_until(const struct rdssd_readmap *map, u64 count, u64 limit, u64 weight)
{
	u64 left = limit - min(count, limit);

	if (!weight || fls64(left) + fls64(map->total) - fls64(weight) > 62)
		return U64_MAX;
	return times(ratio_of(left, weight), map->total);
}

u64 rdssd_readmap_horizon(const struct rdssd_readmap *map)
{
	struct rdssd_model *m = map->m;
	const struct stripe_weights *w;
	u64 reads = MAX_READS;
	u32 column;

	list_for_each_entry(w, &map->used, link) {
		for (column = 0; column < m->geo.stripe_blocks; column++) {
			struct rdssd_block *block = rdssd_block(&m->nand, &w->stripe->sb, column);
			u64 limit = min(block->limits.reads, w->stripe->sb.report_reads);

			reads = min(reads, reads_until(map, block->reads, limit, w->block[column]));
		}
	}
	if (m->cfg.promote_reads)
		reads = min(reads, reads_until(map, m->bg.cold_reads, m->cfg.promote_reads,
					       native_weight(map)));
	return reads;
}

static bool triggers(const struct rdssd_model *m, const struct rdssd_block *block,
		     const struct rdssd_reading *reading)
{
	return rdssd_past_limits(&block->limits, 0, reading) ||
	       (reading->errors >> RDSSD_ERROR_SHIFT >= m->cfg.soft_errors && !m->cfg.protection);
}

/* The cost of reading a block's page on @wordline, once each weight has had @ahead of reads. */
static u32 foresee(struct rdssd_model *m, const struct stripe_weights *w, u32 column, u32 wordline,
		   bool weak, struct ratio ahead, bool *triggered)
{
	const struct rdssd_block *block = rdssd_block(&m->nand, &w->stripe->sb, column);
	const u64 *own = &w->wordline[wordline * m->geo.stripe_blocks + column];
	u64 adjacent = *(own - m->geo.stripe_blocks) + *(own + m->geo.stripe_blocks);
	u32 row = wordline * rdssd_wordline_rows(&m->nand, &w->stripe->sb);
	u32 types = m->cfg.page_type_percent || m->bg.policy->select ? block->bits : 1;
	struct rdssd_reading reading;
	struct rdssd_effort effort;
	u32 cost = 0, type;

	if (!*own && !adjacent)
		return 1;
	adjacent = mul_u64_u64_shr(adjacent, m->nand.cells.adjacent_gain, RDSSD_GAIN_SHIFT);
	reading.stress = rdssd_wordline_stress(&m->nand, &w->stripe->sb, column, wordline) +
			 times(ahead, w->block[column] - *own + adjacent);
	reading.retention = rdssd_page_retention(&m->nand, &w->stripe->sb, column, row);
	for (type = 0; type < types; type++) {
		rdssd_page_errors(&m->nand, block, wordline, type, weak, &reading);
		/* What a policy has migrated is no longer judged: see bg/reclaim.c. */
		if (m->bg.policy->select && triggers(m, block, &reading) &&
		    !rdssd_type_matters(&m->ftl, w->stripe, column, row + type))
			continue;
		*triggered |= triggers(m, block, &reading);
		if (!*own || reading.seen_errors <= m->cfg.ecc_errors << RDSSD_ERROR_SHIFT)
			continue;
		effort = rdssd_decode_effort(&m->nand, reading.seen_errors);
		cost += effort.steps * STEP_COST + (effort.soft + effort.beyond) * SOFT_COST;
	}
	return 1 + DIV_ROUND_UP(cost, types);
}

/* The cost of a wordline's reads. Each page takes its channel, and a die waits for its worst. */
static u64 foresee_wordline(struct rdssd_model *m, const struct stripe_weights *w, u32 wordline,
			    bool one_die, struct ratio ahead, bool *triggered)
{
	const struct rdssd_geometry *geo = &m->geo;
	bool weak = rdssd_wordline_weak(&m->nand, &w->stripe->sb, wordline);
	u32 column = one_die ? wordline % geo->dies * geo->planes : 0;
	u32 end = one_die ? column + geo->planes : geo->stripe_blocks;
	u64 cost = 0;

	while (column < end) {
		u32 worst = 0, plane;
		u64 reads = 0;

		for (plane = 0; plane < geo->planes; plane++, column++) {
			u64 weight = w->wordline[wordline * geo->stripe_blocks + column];
			u32 page = foresee(m, w, column, wordline, weak, ahead, triggered);

			worst = max(worst, page);
			reads += weight;
			cost += weight * page;
		}
		cost += reads * worst;
	}
	return one_die ? cost * geo->dies : cost;
}

/* Whether no wordline could reach a limit, even one weak, most sensitive and beside all reads. */
static bool no_wordline_can_trigger(struct rdssd_model *m, const struct stripe_weights *w,
				    u32 column, struct ratio ahead)
{
	const struct rdssd_block *block = rdssd_block(&m->nand, &w->stripe->sb, column);
	u32 spread = m->nand.cells.wordline_spread;
	struct rdssd_reading worst = {
		.stress = times(ratio_of(m->cfg.adjacent_percent, 100),
				block->reads + times(ahead, w->block[column])),
		.retention = block->retention,
	};

	rdssd_page_errors(&m->nand, block, 0, m->nand.cells.frailest_type[block->bits],
			  m->nand.cells.weak_cut, &worst);
	worst.errors = min_t(u64, U32_MAX, div_u64((u64)worst.errors * (RDSSD_GAIN_ONE + spread),
						   RDSSD_GAIN_ONE - spread) + 1);
	return !triggers(m, block, &worst);
}

/* Whether one die a wordline can stand for all: they are read alike, to 1%, far from any limit. */
static bool one_die_will_do(const struct rdssd_readmap *map, const struct stripe_weights *w,
			    struct ratio ahead)
{
	struct rdssd_model *m = map->m;
	u32 column;

	if (map->stripes <= FEW_STRIPES || w->end - w->first < 2 * m->geo.dies)
		return false;
	for (column = 0; column < m->geo.stripe_blocks; column++)
		if ((max(w->block[column], *w->block) - min(w->block[column], *w->block)) * 100 >
		    *w->block || !no_wordline_can_trigger(m, w, column, ahead))
			return false;
	return true;
}

struct rdssd_forecast rdssd_readmap_forecast(const struct rdssd_readmap *map, u64 reads)
{
	struct rdssd_model *m = map->m;
	struct ratio ahead = ratio_of(min(reads, MAX_READS), map->total);
	struct rdssd_forecast forecast = { .cost = 1 };
	const struct stripe_weights *w;

	list_for_each_entry(w, &map->used, link) {
		u64 sense_ns = rdssd_sense_ns(&m->nand, &w->stripe->sb, 0), cost = 0;
		u32 wordline, end = min(w->end + 1, m->geo.wordlines);
		bool one_die = one_die_will_do(map, w, ahead);

		/* The wordlines on either side of those that are read take the most stress. */
		for (wordline = max(w->first, 1U) - 1; wordline < end; wordline++)
			cost += foresee_wordline(m, w, wordline, one_die, ahead,
					      &forecast.triggered);
		forecast.cost += times(ratio_of(sense_ns << COST_SHIFT, map->total), cost);
	}
	return forecast;
}

/* Disturb one block. Fractions of a read, in 256ths, are carried along to keep its total right. */
static void apply_to_block(struct rdssd_readmap *map, const struct stripe_weights *w, u32 column,
			   struct ratio in_256ths)
{
	struct rdssd_model *m = map->m;
	u32 columns = m->geo.stripe_blocks, wordline;
	const u64 *weight = &w->wordline[column];
	u64 sum = 0, given = 0;

	map->dither = (map->dither + DITHER_STEP) % DITHER_PERIOD;
	for (wordline = w->first; wordline < w->end; wordline++) {
		u64 due;

		sum += weight[wordline * columns];
		due = (times(in_256ths, sum) + map->dither % 256) >> 8;
		rdssd_wordline_disturb(&m->nand, &w->stripe->sb, column, wordline, due - given);
		given = due;
	}
	/* No coming read would notice the harm to wordlines that nobody reads. */
	for (wordline = w->first; wordline < w->end; wordline++) {
		const u64 *own = &weight[wordline * columns];

		if (*own && (!*(own - columns) || !*(own + columns)))
			rdssd_probe_neighbours(&m->nand, &w->stripe->sb, column, wordline);
	}
}

void rdssd_readmap_apply(struct rdssd_readmap *map, u64 reads)
{
	struct rdssd_model *m = map->m;
	struct ratio in_256ths = ratio_of(min(reads, MAX_READS) << 8, map->total);
	const struct stripe_weights *w;
	u32 column;

	/* Count the reads first, as a patrol that they bring due looks at the count. */
	m->nand.cells.host_reads += reads;
	list_for_each_entry(w, &map->used, link)
		for (column = 0; column < m->geo.stripe_blocks; column++)
			apply_to_block(map, w, column, in_256ths);
	if (m->cfg.promote_reads)
		m->bg.cold_reads += times(in_256ths, native_weight(map)) >> 8;
}
