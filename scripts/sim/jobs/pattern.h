/* SPDX-License-Identifier: GPL-2.0 */
/* Where a job's requests go: an endless series of blocks of its range. */
#ifndef _SIM_PATTERN_H
#define _SIM_PATTERN_H

#include "spec.h"

/* distribution.c: how often random_distribution chooses each block, and bssplit each size. */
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

enum pattern_kind {
	PATTERN_SEQUENTIAL,
	PATTERN_SHUFFLED,	/* every block once a pass, as with fio's random map */
	PATTERN_UNIFORM,
	PATTERN_SKEWED,		/* by random_distribution */
	PATTERN_LISTED,		/* by its sequence */
};

struct pattern {
	enum pattern_kind kind;
	u64 offset_bytes, bs_bytes, blocks;
	u64 position;		/* requests made in this pass, if sequential or shuffled */
	u64 key, mask;		/* of the permutation */
	u32 shift;
	bool same_order;	/* in every pass */
	bool advances;		/* a sequence moves on by its length */
	u64 random;
	u64 phase;		/* of pattern_any_offset(), as a fraction of 2^64 */
	struct sampler sampler;
};

/* A block is a place where a request can begin, so its size is blockalign if that is set. */
void pattern_init(struct pattern *p, const struct job_spec *spec, enum sim_op op,
		  u64 offset_bytes, u64 size_bytes, u64 seed);
u64 pattern_random_block(struct pattern *p);

/* Random reads and writes share one series, as they share fio's map, if their blocks agree. */
bool pattern_is_shared(const struct job_spec *spec);

/* Any request of the series, which stays where it is. *@hot is set if it is among the likeliest. */
u64 pattern_any_offset(struct pattern *p, bool *hot);

/* The part of its requests that go to its likeliest block, as far as that is a matter of skew. */
double pattern_hottest(const struct pattern *p);

/* Pass over @requests requests without making them. */
void pattern_forward(struct pattern *p, u64 requests);

/* A hint for the CPU's cache: the next offset, unless the pattern is skewed or listed. */
u64 pattern_peek_offset(const struct pattern *p);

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
