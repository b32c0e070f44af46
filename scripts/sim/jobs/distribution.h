/* SPDX-License-Identifier: GPL-2.0 */
/* fio's random_distribution: how often each block of a range is chosen. */
#ifndef _SIM_DISTRIBUTION_H
#define _SIM_DISTRIBUTION_H

#include "spec.h"

struct sampler {
	const struct distribution *dist;
	u64 blocks, bs_bytes;
	double low, high;	/* zipf: the ends of the area under its curve */
	double exponent;	/* pareto */
};

int distribution_parse(struct distribution *dist, char *text, struct sim_error *err);

void sampler_init(struct sampler *s, const struct distribution *dist, u64 blocks, u64 bs_bytes);

/* A block for zones; otherwise a rank, which the caller scatters over the range as fio does. */
u64 sampler_draw(const struct sampler *s, u64 *random);

#endif
