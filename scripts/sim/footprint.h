/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where steady reads land on the flash, in page reads a second for each
 * wordline. From that follows what the flash will be like after any time, which
 * tells how far a skip may go and is how it is carried out.
 */
#ifndef _SIM_FOOTPRINT_H
#define _SIM_FOOTPRINT_H

#include "state.h"
#include "util.h"

struct stripe_rates {
	struct rdssd_stripe *stripe;
	float *wordline;	/* laid out like the model's counters, with their margins */
	double *block;
	u32 first, end;		/* the wordlines that are read */
};

/* Starts zeroed. */
struct footprint {
	struct rdssd_model *m;
	struct stripe_rates *stripes;
	u32 count, room;
	u32 *index;		/* by the model's stripe: 1 + its place in @stripes, or 0 */
	double total;		/* page reads a second */
	u64 random;
};

/* The flash after some time under the footprint. */
struct forecast {
	double cost;		/* of a page read, in arbitrary units */
	bool triggered;		/* a wordline is past a limit of the reclaim policy */
};

void footprint_clear(struct footprint *fp, struct rdssd_model *m);
void footprint_free(struct footprint *fp);

/* Add @passes a second over a range, made with requests of @bs_bytes. */
void footprint_add(struct footprint *fp, u64 offset_bytes, u64 size_bytes, u64 bs_bytes,
		   double passes);
void footprint_scale(struct footprint *fp, double factor);
u64 footprint_wordlines(const struct footprint *fp);

/* Seconds until a count of reads sets off reclaim, a patrol or a promotion. */
double footprint_count_horizon(const struct footprint *fp);
struct forecast footprint_forecast(const struct footprint *fp, double seconds);

/* Disturb the flash by so many @times the footprint. */
void footprint_apply(struct footprint *fp, double times);

/* A whole number whose mean is @value. */
static inline u64 dither(u64 *random, double value)
{
	return value + sim_random_unit(random);
}

#endif
