// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "footprint.h"

/* Roughly what these add to a plain read. Only a change in cost matters, never its size. */
#define STEP_COST	2
#define SOFT_COST	8
/* With no more stripes than this, a forecast looks at every wordline. */
#define FEW_STRIPES	3

static size_t counters(const struct rdssd_geometry *geo)
{
	return (size_t)(geo->wordlines + 2) * geo->stripe_blocks;
}

void footprint_clear(struct footprint *fp, struct rdssd_model *m)
{
	if (!fp->index)
		fp->index = sim_zalloc(m->geo.stripes, sizeof(*fp->index));
	while (fp->count)
		fp->index[fp->stripes[--fp->count].stripe->index] = 0;
	fp->m = m;
	fp->total = 0;
}

void footprint_free(struct footprint *fp)
{
	for (u32 i = 0; i < fp->room; i++) {
		free(fp->stripes[i].wordline - fp->m->geo.stripe_blocks);
		free(fp->stripes[i].block);
	}
	free(fp->stripes);
	free(fp->index);
}

static struct stripe_rates *rates_of(struct footprint *fp, struct rdssd_stripe *stripe)
{
	const struct rdssd_geometry *geo = &fp->m->geo;
	struct stripe_rates *rates;

	if (fp->index[stripe->index])
		return &fp->stripes[fp->index[stripe->index] - 1];
	if (fp->count == fp->room) {
		fp->stripes = sim_resize(fp->stripes, ++fp->room, sizeof(*fp->stripes));
		rates = &fp->stripes[fp->count];
		rates->wordline = (float *)sim_resize(NULL, counters(geo), sizeof(float)) +
				  geo->stripe_blocks;
		rates->block = sim_resize(NULL, geo->stripe_blocks, sizeof(double));
	}
	rates = &fp->stripes[fp->count++];
	fp->index[stripe->index] = fp->count;
	memset(rates->wordline - geo->stripe_blocks, 0, counters(geo) * sizeof(float));
	memset(rates->block, 0, geo->stripe_blocks * sizeof(double));
	rates->stripe = stripe;
	rates->first = U32_MAX;
	rates->end = 0;
	return rates;
}

static void add_pages(struct footprint *fp, struct stripe_rates *rates, u32 wordline, u32 slot,
		      u32 end_slot, double reads)
{
	fp->total += reads * (end_slot - slot);
	rates->first = min(rates->first, wordline);
	rates->end = max(rates->end, wordline + 1);
	for (; slot < end_slot; slot++) {
		rates->wordline[wordline * fp->m->geo.stripe_blocks + slot] += reads;
		rates->block[slot] += reads;
	}
}

/* Consecutive addresses: whole rows of a wordline at once, and the rest page by page. */
static void add_run(struct footprint *fp, u32 address, u32 units, u64 bs_bytes, double passes)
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
		double reads = passes * fmax(1, (double)count * RDSSD_UNIT_BYTES / bs_bytes);
		struct stripe_rates *rates = rates_of(fp, place.stripe);

		if (rows && place.offset % geo->row_units == 0) {
			add_pages(fp, rates, wordline, 0, geo->stripe_blocks, reads * rows);
			count = rows * geo->row_units;
		} else {
			add_pages(fp, rates, wordline, slot, slot + 1, reads);
		}
		address += count;
		units -= count;
	}
}

void footprint_add(struct footprint *fp, u64 offset_bytes, u64 size_bytes, u64 bs_bytes,
		   double passes)
{
	u32 end = DIV_ROUND_UP(offset_bytes + size_bytes, RDSSD_UNIT_BYTES);
	u32 unit = offset_bytes / RDSSD_UNIT_BYTES, start = 0, length = 0;

	while (size_bytes && unit < end) {
		u32 count = end - unit;
		u32 address = rdssd_table_get_run(&fp->m->ftl.l2p, unit, &count);

		unit += count;
		if (!rdssd_is_address(address))
			continue;
		if (address != start + length) {
			add_run(fp, start, length, bs_bytes, passes);
			start = address;
			length = 0;
		}
		length += count;
	}
	add_run(fp, start, length, bs_bytes, passes);
}

void footprint_scale(struct footprint *fp, double factor)
{
	u32 slots = fp->m->geo.stripe_blocks;

	fp->total *= factor;
	for (struct stripe_rates *r = fp->stripes; r < fp->stripes + fp->count; r++) {
		for (u32 i = r->first * slots; i < r->end * slots; i++)
			r->wordline[i] *= factor;
		for (u32 slot = 0; slot < slots; slot++)
			r->block[slot] *= factor;
	}
}

u64 footprint_wordlines(const struct footprint *fp)
{
	u64 count = 0;

	for (u32 i = 0; i < fp->count; i++)
		count += fp->stripes[i].end - fp->stripes[i].first;
	return count * fp->m->geo.stripe_blocks;
}

static double native_reads(const struct footprint *fp)
{
	double reads = 0;

	for (const struct stripe_rates *r = fp->stripes; r < fp->stripes + fp->count; r++)
		for (u32 slot = 0; slot < fp->m->geo.stripe_blocks; slot++)
			reads += r->stripe->use == RDSSD_USE_NATIVE ? r->block[slot] : 0;
	return reads;
}

static double time_to(u64 count, u64 limit, double rate)
{
	return rate > 0 ? (limit - min(count, limit)) / rate : INFINITY;
}

double footprint_count_horizon(const struct footprint *fp)
{
	struct rdssd_model *m = fp->m;
	double seconds = INFINITY;

	for (const struct stripe_rates *r = fp->stripes; r < fp->stripes + fp->count; r++) {
		for (u32 slot = 0; slot < m->geo.stripe_blocks; slot++) {
			const struct rdssd_block *block = rdssd_block(m, r->stripe, slot);

			seconds = fmin(seconds,
				       time_to(block->reads,
					       min(block->limits.reads, r->stripe->patrol_at),
					       r->block[slot]));
		}
	}
	if (m->cfg.promote_reads)
		seconds = fmin(seconds, time_to(m->mover.cold_reads, m->cfg.promote_reads,
						native_reads(fp)));
	return seconds;
}

/* The wordlines on either side of those that are read take the most stress. */
static u32 first_affected(const struct stripe_rates *r)
{
	return max(r->first, 1U) - 1;
}

static u32 end_affected(const struct footprint *fp, const struct stripe_rates *r)
{
	return min(r->end + 1, fp->m->geo.wordlines);
}

static bool triggers(const struct rdssd_model *m, const struct rdssd_block *block,
		     const struct rdssd_reading *reading)
{
	return rdssd_past_limits(&block->limits, 0, reading) ||
	       (reading->errors >> RDSSD_ERROR_SHIFT >= m->cfg.soft_errors && !m->cfg.protection);
}

/* Returns the cost of reading the page there. */
static u32 foresee(const struct footprint *fp, const struct stripe_rates *r, u32 slot,
		   u32 wordline, bool weak, double seconds, struct forecast *forecast)
{
	struct rdssd_model *m = fp->m;
	const struct rdssd_block *block = rdssd_block(m, r->stripe, slot);
	const float *own = &r->wordline[wordline * m->geo.stripe_blocks + slot];
	double adjacent = *(own - m->geo.stripe_blocks) + *(own + m->geo.stripe_blocks);
	double rate = r->block[slot] - *own + adjacent * m->cells.adjacent_gain / RDSSD_GAIN_ONE;
	struct rdssd_reading reading;
	struct rdssd_effort effort;

	if (!*own && !adjacent)
		return 1;
	reading.stress = rdssd_wordline_stress(m, r->stripe, slot, wordline) +
			 (s64)(rate * seconds);
	reading.retention = rdssd_page_retention(m, r->stripe, slot,
						 wordline * r->stripe->bits * m->cfg.sub_blocks);
	rdssd_wordline_errors(m, block, wordline, weak, &reading);
	forecast->triggered |= triggers(m, block, &reading);
	if (!*own || reading.seen_errors <= m->cfg.ecc_errors << RDSSD_ERROR_SHIFT)
		return 1;
	effort = rdssd_decode_effort(m, reading.seen_errors);
	return 1 + effort.steps * STEP_COST + (effort.soft + effort.lost) * SOFT_COST;
}

/* Each page costs its channel, and the worst of a die's planes holds up the others. */
static double foresee_layer(const struct footprint *fp, const struct stripe_rates *r, u32 wordline,
			    bool one_die, double seconds, struct forecast *forecast)
{
	const struct rdssd_geometry *geo = &fp->m->geo;
	bool weak = rdssd_wordline_weak(fp->m, r->stripe, wordline);
	u32 slot = one_die ? wordline % geo->dies * geo->planes : 0;
	u32 end = one_die ? slot + geo->planes : geo->stripe_blocks;
	double cost = 0;

	while (slot < end) {
		double reads = 0;
		u32 worst = 0;

		for (u32 plane = 0; plane < geo->planes; plane++, slot++) {
			double rate = r->wordline[wordline * geo->stripe_blocks + slot];
			u32 page = foresee(fp, r, slot, wordline, weak, seconds, forecast);

			worst = max(worst, page);
			reads += rate;
			cost += rate * page;
		}
		cost += reads * worst;
	}
	return one_die ? cost * geo->dies : cost;
}

/* Not even if it were weak, the most sensitive, and next to all reads of the block. */
static bool no_wordline_can_trigger(const struct footprint *fp, const struct stripe_rates *r,
				    u32 slot, double seconds)
{
	struct rdssd_model *m = fp->m;
	const struct rdssd_block *block = rdssd_block(m, r->stripe, slot);
	u32 spread = m->cells.wordline_spread;
	struct rdssd_reading worst = {
		.stress = (block->reads + r->block[slot] * seconds) * m->cfg.adjacent_percent / 100,
		.retention = block->retention,
	};

	rdssd_wordline_errors(m, block, 0, m->cells.weak_cut, &worst);
	worst.errors = fmin(ceil((double)worst.errors * (RDSSD_GAIN_ONE + spread) /
				 (RDSSD_GAIN_ONE - spread)), U32_MAX);
	return !triggers(m, block, &worst);
}

/* Where only the cost matters and the dies are read alike, they take turns to stand for all. */
static bool one_die_will_do(const struct footprint *fp, const struct stripe_rates *r,
			    double seconds)
{
	if (fp->count <= FEW_STRIPES || r->end - r->first < 2 * fp->m->geo.dies)
		return false;
	for (u32 slot = 0; slot < fp->m->geo.stripe_blocks; slot++)
		if (fabs(r->block[slot] - r->block[0]) > r->block[0] / 100 ||
		    !no_wordline_can_trigger(fp, r, slot, seconds))
			return false;
	return true;
}

struct forecast footprint_forecast(const struct footprint *fp, double seconds)
{
	struct forecast forecast = {};

	for (const struct stripe_rates *r = fp->stripes; r < fp->stripes + fp->count; r++) {
		double sense_ns = rdssd_sense_ns(fp->m, r->stripe, 0);
		bool one_die = one_die_will_do(fp, r, seconds);

		for (u32 wordline = first_affected(r); wordline < end_affected(fp, r); wordline++)
			forecast.cost += sense_ns * foresee_layer(fp, r, wordline, one_die, seconds,
								  &forecast);
	}
	forecast.cost = fp->total ? forecast.cost / fp->total : 1;
	return forecast;
}

static void apply_to_block(struct footprint *fp, const struct stripe_rates *r, u32 slot,
			   double times)
{
	const float *rate = &r->wordline[slot];
	u32 slots = fp->m->geo.stripe_blocks;
	/* Carrying the fraction along keeps the block's total right. */
	double owed = sim_random_unit(&fp->random);

	for (u32 wordline = r->first; wordline < r->end; wordline++) {
		s64 reads = owed += rate[wordline * slots] * times;

		rdssd_wordline_disturb(fp->m, r->stripe, slot, wordline, reads);
		owed -= reads;
	}
	/* No coming read would notice the harm to wordlines that nobody reads. */
	for (u32 wordline = r->first; wordline < r->end; wordline++) {
		const float *own = &rate[wordline * slots];

		if (*own && (!*(own - slots) || !*(own + slots)))
			rdssd_reclaim_probe(fp->m, r->stripe, slot, wordline);
	}
}

void footprint_apply(struct footprint *fp, double times)
{
	for (const struct stripe_rates *r = fp->stripes; r < fp->stripes + fp->count; r++)
		for (u32 slot = 0; slot < fp->m->geo.stripe_blocks; slot++)
			apply_to_block(fp, r, slot, times);
	rdssd_patrol_count(&fp->m->sweeper, dither(&fp->random, fp->total * times));
	if (fp->m->cfg.promote_reads)
		fp->m->mover.cold_reads += dither(&fp->random, native_reads(fp) * times);
}
