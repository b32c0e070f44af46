// SPDX-License-Identifier: GPL-2.0
/*
 * Does a thread wait for its requests, or keep a rate?
 *
 * With at most D in flight, a thread that waits issues request i + D when the i-th
 * completion has come, so a response that takes longer makes that cycle longer by as
 * much. At a rate it makes no difference, nor does it where the host's CPU sets the
 * pace. So the slope of cycle over response time is 1 or 0. Responses are the
 * model's, as a host that stalls would lengthen both.
 *
 * On a noisy host the slope can be lost. But there a thread with a schedule shows
 * itself by making up for lost time, and one that waits by filling its queue.
 */
#include <math.h>
#include <stdlib.h>

#include "load.h"

/* A thread whose queue is as full as this on average is held back by the drive. */
#define FULL_QUEUE	0.85
/* So is one that fills a deep queue with half of its requests; and perhaps with a tenth. */
#define DEEP_QUEUE	8
#define OFTEN		0.5
#define AT_TIMES	0.1
#define LEAST_POINTS	32	/* for fitting a slope */
#define SLOPE_ERROR	0.17	/* its standard error at most: three of them part 0 or 1 from 0.5 */
/* One cycle in this many is left out at either end. */
#define OUTLIERS	32
/*
 * The time of a block of 16 times the requests varies sqrt(16) = 4 times as much by chance.
 * If it varies less than SCHEDULED times as much, a schedule holds it.
 */
#define LONGER		16
#define SCHEDULED	2
/* A waiting thread pauses once in this many turns of its queue, as each pause drains that. */
#define BURST_CYCLES	32
/* A drive may take a pause this long for idleness. */
#define LONG_PAUSE_NS	(50 * SIM_MSEC)

struct point {
	u64 response, cycle;
};

int compare_u64(const void *a, const void *b)
{
	return compare(*(const u64 *)a, *(const u64 *)b);
}

static int compare_cycles(const void *a, const void *b)
{
	return compare(((const struct point *)a)->cycle, ((const struct point *)b)->cycle);
}

static u64 *sorted_ends(const struct watched *thread, bool modelled)
{
	u64 *ends = sim_zalloc(thread->count, sizeof(*ends));

	for (size_t i = 0; i < thread->count; i++)
		ends[i] = modelled ? thread->requests[i].done_ns : thread->requests[i].end_ns;
	qsort(ends, thread->count, sizeof(*ends), compare_u64);
	return ends;
}

/* The most that were in flight. *@filling is the part of the requests that came near it. */
static u32 greatest_depth(const struct watched *thread, double *filling)
{
	u64 *ends = sorted_ends(thread, false);
	u32 *depths = sim_zalloc(thread->count, sizeof(*depths)), most = 1;

	for (size_t i = 0, ended = 0; i < thread->count; i++) {
		while (ended < i && ends[ended] <= thread->requests[i].start_ns)
			ended++;
		depths[i] = min_t(size_t, i + 1 - ended, SPEC_MAX_DEPTH);
		most = max(most, depths[i]);
	}
	*filling = 0;
	for (size_t i = 0; i < thread->count; i++)
		*filling += depths[i] >= FULL_QUEUE * most ? 1.0 / thread->count : 0;
	free(depths);
	free(ends);
	return most;
}

static double mean_depth(const struct watched *thread)
{
	double sum_ns = 0;

	for (size_t i = 0; i < thread->count; i++)
		sum_ns += thread->requests[i].done_ns - thread->requests[i].start_ns;
	return sum_ns / thread->span_ns;
}

/* The least-squares slope of cycle over response; NAN if too uncertain to tell 0 from 1. */
static double slope_of(const struct point *points, size_t count)
{
	double x = 0, y = 0, xx = 0, xy = 0, yy = 0, slope;

	for (size_t i = 0; i < count; i++) {
		x += (double)points[i].response / count;
		y += (double)points[i].cycle / count;
	}
	for (size_t i = 0; i < count; i++) {
		xx += pow(points[i].response - x, 2);
		xy += (points[i].response - x) * (points[i].cycle - y);
		yy += pow(points[i].cycle - y, 2);
	}
	/* Rounding to the drive's nanoseconds is no variation. */
	if (xx < 4 * count)
		return NAN;
	slope = xy / xx;
	return fmax(yy - slope * xy, 0) / xx / (count - 2) <
	       pow(fmax(SLOPE_ERROR, fabs(slope - 0.5) / 3), 2) ? slope : NAN;
}

/* Fit the slope to points that each sum the responses and cycles of @block requests. */
static double slope_by_blocks(const struct watched *thread, const u64 *done_ns, u32 depth,
			      size_t block)
{
	size_t count = (thread->count - depth) / block, outliers = count / OUTLIERS;
	struct point *points = sim_zalloc(count, sizeof(*points));
	const struct seen *seen = thread->requests;
	double slope;

	for (size_t i = 0; i < count * block; i++) {
		points[i / block].response += done_ns[i] - seen[i].start_ns;
		points[i / block].cycle += seen[i + depth].start_ns - seen[i].start_ns;
	}
	qsort(points, count, sizeof(*points), compare_cycles);
	slope = slope_of(points + outliers, count - 2 * outliers);
	free(points);
	return slope;
}

/*
 * A thread with a schedule may wait for a request and then catch up, so long blocks
 * have the first word. Short ones give more points, to see through a noisy think time.
 */
static double slope_of_cycles(const struct watched *thread, u32 depth)
{
	u64 *done_ns = sorted_ends(thread, true);
	double slope = NAN;

	for (size_t cycles = (thread->count - depth) / depth / LEAST_POINTS;
	     cycles && isnan(slope); cycles = cycles == 1 ? 0 : (cycles + 3) / 4)
		slope = slope_by_blocks(thread, done_ns, depth, cycles * depth);
	free(done_ns);
	return slope;
}

/* The quartiles of the time that @block requests take. */
static void block_quartiles(const struct watched *thread, size_t block, double *low_ns,
			    double *high_ns)
{
	size_t count = thread->count - block;
	u64 *times_ns = sim_zalloc(count, sizeof(*times_ns));

	for (size_t i = 0; i < count; i++)
		times_ns[i] = thread->requests[i + block].start_ns - thread->requests[i].start_ns;
	qsort(times_ns, count, sizeof(*times_ns), compare_u64);
	*low_ns = times_ns[count / 4];
	*high_ns = times_ns[count - 1 - count / 4];
	free(times_ns);
}

static enum pace_kind judge_in_noise(const struct watched *thread, u32 depth, double filling)
{
	size_t block = thread->count / LEAST_POINTS / LONGER ?: 1;
	double low_ns, high_ns, spread_ns;

	if (thread->count < LONGER * LONGER)
		return PACE_UNKNOWN;
	block_quartiles(thread, block, &low_ns, &high_ns);
	spread_ns = high_ns - low_ns;
	if (spread_ns < low_ns / 1000)
		return PACE_UNKNOWN;
	block_quartiles(thread, block * LONGER, &low_ns, &high_ns);
	if (high_ns - low_ns < SCHEDULED * spread_ns || filling < AT_TIMES)
		return PACE_RATE;
	/* One at a time and at random, it may think for random times or follow Poisson arrivals. */
	block_quartiles(thread, 1, &low_ns, &high_ns);
	return depth == 1 && high_ns > 3 * low_ns ? PACE_UNKNOWN : PACE_WAITS;
}

enum pace_kind pace_judge(const struct watched *thread)
{
	double filling, slope;
	u32 depth = greatest_depth(thread, &filling);
	enum pace_kind kind;

	if (mean_depth(thread) >= FULL_QUEUE * depth || (depth >= DEEP_QUEUE && filling >= OFTEN))
		return PACE_WAITS;
	slope = slope_of_cycles(thread, depth);
	if (slope > 0.5)
		return PACE_WAITS;
	kind = judge_in_noise(thread, depth, filling);
	/* The rush after a stall has short cycles and long responses, which flattens the slope. */
	return isnan(slope) || (kind == PACE_WAITS && depth > 1) ? kind : PACE_RATE;
}

/* Guess "waits" if the queue is a quarter full on average. For an emptier one, either will do. */
enum pace_kind pace_guess(const struct watched *thread)
{
	double filling;

	return 4 * mean_depth(thread) >= greatest_depth(thread, &filling) ? PACE_WAITS : PACE_RATE;
}

/* The time with nothing in flight, in pauses of at least @least_ns. The watch's ends meet. */
static double idle_ns(const struct watched *thread, u64 least_ns, size_t *pauses)
{
	const struct seen *seen = thread->requests;
	u64 busy_until_ns = 0, sum_ns = 0;

	*pauses = 0;
	for (size_t i = 1; i <= thread->count; i++) {
		u64 next_ns = i < thread->count ? seen[i].start_ns :
						  seen[0].start_ns + thread->span_ns;

		busy_until_ns = max(busy_until_ns, seen[i - 1].done_ns);
		if (next_ns >= busy_until_ns + least_ns) {
			sum_ns += next_ns - busy_until_ns;
			++*pauses;
		}
	}
	return sum_ns;
}

struct pace pace_measure(const struct watched *thread, enum pace_kind kind, double requests)
{
	struct pace pace = { .kind = kind, .burst = 1, .cycle_ns = thread->span_ns / requests };
	size_t pauses;
	double idle = idle_ns(thread, kind == PACE_WAITS ? 1 : LONG_PAUSE_NS, &pauses) /
		      thread->span_ns;

	if (kind == PACE_WAITS) {
		double filling, mean = mean_depth(thread), most = greatest_depth(thread, &filling);

		pace.depth = fmin(fmax(ceil(mean / (1 - idle) - 0.05), 1), most);
		pace.burst = pace.depth == 1 ? 1 : BURST_CYCLES * pace.depth;
		pace.pause_ns = idle * pace.cycle_ns;
		pace.most_pause_ns = fmax(1 - mean / most, idle) * pace.cycle_ns;
		return pace;
	}
	if (idle > 0.5) {
		pace.burst = fmax(round(requests / pauses), 1);
		pace.pause_ns = idle * pace.cycle_ns;
	}
	pace.gap_ns = pace.cycle_ns - pace.pause_ns;
	return pace;
}
