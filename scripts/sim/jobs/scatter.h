/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How a skip's totals are shared out over the intervals of a log. Even shares would hide the chance
 * that moves an exact run from one interval to the next. So each share is moved by differences that
 * exact simulation showed, drawn at random and with a random sign: a wild bootstrap.
 */
#ifndef _SIM_SCATTER_H
#define _SIM_SCATTER_H

#include <math.h>

#include "spec.h"

#define SCATTER_SAMPLES	16U

/* The latest differences of one total. Their mean square is its variance for a ns. */
struct scatter {
	u32 count;
	float sample[SCATTER_SAMPLES];
};

struct op_scatter {
	struct scatter ios, bytes;
	struct scatter excess_ns;	/* of the latencies over their mean */
};

/* One interval. All totals use the same two samples for it, so they move together as they did. */
struct share {
	double part;		/* of the time that is left */
	double weight[2];
	u8 pick[2];		/* in 256ths of the samples */
};

/* What has yet to be shared out of a total. */
struct remainder {
	u64 whole;
	double exact;
};

static inline void scatter_note(struct scatter *s, double sample)
{
	s->sample[s->count++ % SCATTER_SAMPLES] = sample;
}

/*
 * The interval from @from_ns to @to_ns, in a skip that lasts until @end_ns. It is seeded by its
 * time, so logs with the same intervals agree. Its weight shrinks near the end, as in a Brownian
 * bridge, so that the last interval takes no more than its own scatter.
 */
static inline struct share share_between(u64 from_ns, u64 to_ns, u64 end_ns)
{
	u64 seed = to_ns / SIM_MSEC, bits = sim_random(&seed);
	double part = to_ns < end_ns ? (double)(to_ns - from_ns) / (end_ns - from_ns) : 1;
	double weight = sqrt((to_ns - from_ns) * (1 - part) / 2);

	return (struct share){ part, { bits & 1 ? weight : -weight, bits & 2 ? weight : -weight },
			       { bits >> 8, bits >> 16 } };
}

/* How far a total is from its even share: by @most at the most, either way. */
static inline double share_shift(const struct share *share, const struct scatter *s, double most)
{
	u32 count = min(s->count, SCATTER_SAMPLES);

	return clamp_t(double, share->weight[0] * s->sample[share->pick[0] * count >> 8] +
			       share->weight[1] * s->sample[share->pick[1] * count >> 8],
		       -most, most);
}

/* Take the interval's share from what is @left, and return it as a whole number. */
static inline u64 share_take(const struct share *share, const struct scatter *s,
			     struct remainder *left)
{
	double even = left->exact * share->part;
	u64 before = left->whole;

	left->exact -= even + share_shift(share, s, min(even, left->exact - even));
	left->whole = min_t(u64, left->exact + 0.5, before);
	return before - left->whole;
}

#endif
