/* SPDX-License-Identifier: GPL-2.0 */
/* fio's random_distribution and bssplit: how often each block, or each size, is chosen. */
#ifndef _SIM_DISTRIBUTION_H
#define _SIM_DISTRIBUTION_H

#include "spec.h"

struct sampler {
	const struct distribution *dist;
	const struct split *zones;
	u64 blocks, bs_bytes;
	u64 rotation;			/* the block of the first rank */
	double zeta, second, eta;	/* zipf */
	double exponent;		/* zipf and pareto */
};

/* The sum of k^-@theta up to @n. @theta is not 1. */
double zeta(u64 n, double theta);

/* @zones and @bs_bytes matter only if @dist has zones. */
void sampler_init(struct sampler *s, const struct distribution *dist, const struct split *zones,
		  u64 blocks, u64 bs_bytes, u64 seed);

/* Draw a rank, of which the first are the hottest; and the block that a rank is scattered to. */
u64 sampler_rank(const struct sampler *s, u64 *random);
u64 sampler_place(const struct sampler *s, u64 rank);

/* The length of a request, of at most @room_bytes, which the least size fits. */
u64 size_draw(const struct job_spec *spec, enum sim_op op, u64 room_bytes, u64 *random);

#endif
