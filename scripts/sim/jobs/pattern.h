/* SPDX-License-Identifier: GPL-2.0 */
/* Where a job's requests go: an endless series of blocks of its range. */
#ifndef _SIM_PATTERN_H
#define _SIM_PATTERN_H

#include "distribution.h"

enum pattern_kind {
	PATTERN_SEQUENTIAL,
	PATTERN_SHUFFLED,	/* every block once a pass, as with fio's random map */
	PATTERN_UNIFORM,
	PATTERN_SKEWED,		/* by random_distribution */
};

struct pattern {
	enum pattern_kind kind;
	u64 offset_bytes, bs_bytes, blocks;
	u64 position;		/* requests made in this pass, if sequential or shuffled */
	u64 key, mask;		/* of the permutation */
	u32 shift;
	u64 random;
	struct sampler sampler;
};

void pattern_init(struct pattern *p, const struct job_spec *spec, enum sim_op op,
		  const struct job_extent *extent, u64 seed);
u64 pattern_random_block(struct pattern *p);

/* Any request of the series, which stays where it is. */
u64 pattern_any_offset(struct pattern *p);

/* Pass over @requests requests without making them. */
void pattern_forward(struct pattern *p, u64 requests);

static inline u64 pattern_next_offset(struct pattern *p)
{
	u64 block = p->position;

	if (p->kind != PATTERN_SEQUENTIAL)
		block = pattern_random_block(p);
	else if (++p->position == p->blocks)
		p->position = 0;
	return p->offset_bytes + block * p->bs_bytes;
}

#endif
