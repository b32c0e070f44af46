// SPDX-License-Identifier: GPL-2.0
/*
 * Random requests. A watch sees only some of their addresses, and to repeat those
 * would wear a few places in the stead of many. So the addresses are cut into
 * extents of even density. In each, those that came up too often for chance are
 * hot, and stay as they are; a request to any other stands for the whole extent.
 */
#include <linux/gcd.h>
#include <math.h>
#include <stdlib.h>

#include "load.h"

/* Fewer addresses than this say nothing of those between them. */
#define LEAST_ADDRESSES	8
/* Chance makes a gap of ln(n) + this many mean gaps once in 400 extents. */
#define HOLE_GAPS	6
/* Chance puts the running sum of hits this many deviations off its line once in 1,500 extents. */
#define UNEVEN		2.0
#define MOST_CUTS	48	/* the depth to which extents are cut again */
#define HALF_BINS	16	/* ranges of addresses in which the watch's halves are compared */
#define HALVES_APART	0.2	/* the share of requests that must move, beyond chance */

/* A Zipf distribution is looked for among so many addresses or more, each with so many hits. */
#define LEAST_RANKS	16
#define RANK_HITS	10
#define ZIPF_APART	0.15	/* the most that two estimates of its exponent may differ */

/* The places from @first on, @hits of them, have this address. */
struct address {
	u64 offset_bytes;
	u32 first, hits;
};

/* How many requests fit side by side among the addresses, and on what grid they lie. */
static double slots_of(const struct places *sample, const struct address *at, size_t count,
		       u64 *step_bytes)
{
	double length_bytes = 0;

	*step_bytes = 0;
	for (size_t i = 0; i < count; i++) {
		*step_bytes = gcd(*step_bytes, at[i].offset_bytes - at->offset_bytes);
		length_bytes += (double)sample->at[at[i].first].length_bytes / count;
	}
	return fmax((at[count - 1].offset_bytes - at->offset_bytes) /
		    fmax(*step_bytes, length_bytes) + 1, count);
}

/* The most hits that chance would give any of @slots, with a Poisson mean of @mean. */
static u32 most_by_chance(double mean, double slots)
{
	u32 hits = ceil(mean);

	while (slots * exp((hits + 1) * log(mean) - mean - lgamma(hits + 2)) > 0.1)
		hits++;
	return hits;
}

/* The most hits of a cold address. Hot ones raise the mean, so take them out and try again. */
static u32 most_cold_hits(const struct address *at, size_t count, double slots)
{
	u32 limit = U32_MAX, before;

	do {
		double hits = 0, cold_slots = slots;

		for (size_t i = 0; i < count; i++) {
			hits += at[i].hits <= limit ? at[i].hits : 0;
			cold_slots -= at[i].hits > limit;
		}
		if (!hits)
			break;
		before = limit;
		limit = most_by_chance(hits / cold_slots, cold_slots);
	} while (limit < before);
	return limit;
}

static void add_extent(struct places *sample, const struct address *at, size_t count)
{
	const struct place *last = &sample->at[at[count - 1].first];
	u64 step_bytes, span_bytes = last->offset_bytes - at->offset_bytes;
	u64 kept_bytes = 0;
	u32 limit = 0, longest = 0;

	if (count >= LEAST_ADDRESSES)
		limit = most_cold_hits(at, count, slots_of(sample, at, count, &step_bytes));
	for (size_t i = 0; i < count; i++) {
		struct place *place = &sample->at[at[i].first];

		if (at[i].hits > limit) {
			kept_bytes += place->length_bytes;
			sample->hot += at[i].hits;
			continue;
		}
		for (u32 hit = 0; hit < at[i].hits; hit++) {
			place[hit].extent = sample->nr_extents + 1;
			longest = max(longest, place[hit].length_bytes);
		}
	}
	sample->range_bytes += longest ? span_bytes + longest : kept_bytes;
	if (!longest)
		return;
	sample->extents = sim_resize(sample->extents, sample->nr_extents + 1,
				     sizeof(*sample->extents));
	sample->extents[sample->nr_extents++] = (struct extent){
		.first_bytes = at->offset_bytes,
		.step_bytes = step_bytes,
		.steps = span_bytes / step_bytes + 1,
		.end_bytes = last->offset_bytes + last->length_bytes,
	};
}

/*
 * Where the density changes, or 0: there the running sum of hits is furthest from a
 * straight line. Their square roots are summed, so that a hot address is no change.
 */
static size_t change_point(const struct places *sample, const struct address *at, size_t count)
{
	double span = at[count - 1].offset_bytes - at->offset_bytes;
	double total = 0, squares = 0, sum = 0, furthest, slots;
	size_t point = 0;
	u64 step_bytes;

	for (size_t i = 0; i < count; i++) {
		total += sqrt(at[i].hits);
		squares += at[i].hits;
	}
	slots = slots_of(sample, at, count, &step_bytes);
	furthest = UNEVEN * sqrt(fmax(squares - total * total / slots, 0)) + total / count;
	for (size_t i = 1; i < count; i++) {
		sum += sqrt(at[i - 1].hits);
		/* The gap between two addresses may belong to either side. */
		for (size_t side = i - 1; side <= i; side++) {
			double part = (at[side].offset_bytes - at->offset_bytes) / span;
			double off = fabs(sum - total * part);

			if (off > furthest) {
				furthest = off;
				point = i;
			}
		}
	}
	return point;
}

static void cut(struct places *sample, const struct address *at, size_t count, u32 cuts_left)
{
	double span = at[count - 1].offset_bytes - at->offset_bytes;
	double hole = (log(count) + HOLE_GAPS) * span / count;
	size_t from = 0;

	if (count < LEAST_ADDRESSES || !cuts_left)
		return add_extent(sample, at, count);
	for (size_t i = 1; i < count; i++) {
		if (at[i].offset_bytes - at[i - 1].offset_bytes > hole) {
			cut(sample, at + from, i - from, cuts_left - 1);
			from = i;
		}
	}
	if (!from) {
		from = change_point(sample, at, count);
		if (!from)
			return add_extent(sample, at, count);
		cut(sample, at, from, cuts_left - 1);
	}
	cut(sample, at + from, count - from, cuts_left - 1);
}

/* Did the halves of the watch go to different places? Each place's extent holds its half. */
static bool has_moved(const struct places *sample)
{
	double bins[2][HALF_BINS] = { }, all[2] = { }, apart = 0;
	u32 bin = 0;

	for (size_t i = 0; i < sample->count; i++) {
		if (i && sample->at[i].offset_bytes != sample->at[i - 1].offset_bytes)
			bin = i * HALF_BINS / sample->count;
		bins[sample->at[i].extent][bin]++;
		all[sample->at[i].extent]++;
	}
	if (!all[0] || !all[1])
		return false;
	for (bin = 0; bin < HALF_BINS; bin++)
		apart += fabs(bins[0][bin] / all[0] - bins[1][bin] / all[1]) / 2;
	return apart > HALVES_APART + 3 / sqrt(fmin(all[0], all[1]));
}

static int compare_hits(const void *a, const void *b)
{
	return compare(((const struct address *)b)->hits, ((const struct address *)a)->hits);
}

/* The exponent with which the first @few of so many @ranks have this @share of their hits. */
static double zipf_exponent(u64 few, u64 ranks, double share)
{
	double theta = 1.6;

	for (double step = theta / 2; step > 0.001; step /= 2)
		theta += zeta(few, theta) / zeta(ranks, theta) < share ? step : -step;
	return theta;
}

/* The hottest addresses, first in @at, have to fall off among themselves as towards the rest. */
static double fit_zipf(const struct places *sample, const struct address *at, size_t count)
{
	double hottest = 0, hot = 0, theta;
	size_t ranks = 0;

	while (ranks < min(count / 8, sample->hot) && at[ranks].hits >= RANK_HITS)
		hot += at[ranks++].hits;
	if (ranks < LEAST_RANKS)
		return 0;
	for (size_t i = 0; i < ranks / 4; i++)
		hottest += at[i].hits;
	theta = zipf_exponent(ranks, fmax(sample->range_bytes / places_mean_bytes(sample), count),
			      hot / sample->count);
	if (fabs(theta - zipf_exponent(ranks / 4, ranks, hottest / hot)) > ZIPF_APART)
		return 0;
	return theta > 2 * ZIPF_APART ? theta : 0;
}

void places_sample(struct places *sample, const struct watched *group, enum sim_op op)
{
	struct address *addresses;
	size_t count = 0;

	sample->at = sim_zalloc(group->count, sizeof(*sample->at));
	for (size_t i = 0; i < group->count; i++) {
		const struct seen *seen = &group->requests[i];

		if (seen->op == op && !seen->sequential)
			sample->at[sample->count++] = (struct place){
				seen->offset_bytes, seen->length_bytes,
				seen->start_ns >= group->span_ns / 2,
			};
	}
	qsort(sample->at, sample->count, sizeof(*sample->at), compare_u64);
	sample->requests = sample->count;
	sample->partial = has_moved(sample);

	addresses = sim_zalloc(sample->count, sizeof(*addresses));
	for (size_t i = 0; i < sample->count; i++) {
		if (!i || sample->at[i].offset_bytes != sample->at[i - 1].offset_bytes)
			addresses[count++] = (struct address){ sample->at[i].offset_bytes, i, 0 };
		addresses[count - 1].hits++;
		sample->at[i].extent = 0;
	}
	if (count)
		cut(sample, addresses, count, MOST_CUTS);
	qsort(addresses, count, sizeof(*addresses), compare_hits);
	if (count > LEAST_RANKS && addresses->hits >= RANK_HITS)
		sample->hottest = (double)addresses->hits / sample->count;
	sample->zipf = fit_zipf(sample, addresses, count);
	free(addresses);
}

void places_take(const struct places *places, size_t index, double where, struct arrival *arrival)
{
	const struct place *place = &places->at[index];
	const struct extent *extent;

	arrival->offset_bytes = place->offset_bytes;
	arrival->length_bytes = place->length_bytes;
	if (!place->extent)
		return;
	extent = &places->extents[place->extent - 1];
	arrival->offset_bytes = extent->first_bytes +
				(u64)(where * extent->steps) * extent->step_bytes;
	arrival->length_bytes = min_t(u64, place->length_bytes,
				      extent->end_bytes - arrival->offset_bytes);
}

double places_mean_bytes(const struct places *places)
{
	double sum = 0;

	for (size_t i = 0; i < places->count; i++)
		sum += places->at[i].length_bytes;
	return sum / places->count;
}

static void mark_cells(bool *marks, u64 first_bytes, u64 end_bytes)
{
	for (u64 cell = first_bytes / CELL_BYTES; cell * CELL_BYTES < end_bytes; cell++)
		marks[cell] = true;
}

void places_mark(const struct places *places, bool *marks)
{
	for (const struct place *p = places->at; p < places->at + places->count; p++)
		mark_cells(marks, p->offset_bytes, p->offset_bytes + p->length_bytes);
	for (u32 i = 0; i < places->nr_extents; i++)
		mark_cells(marks, places->extents[i].first_bytes, places->extents[i].end_bytes);
}
