// SPDX-License-Identifier: GPL-2.0
#include <linux/bitops.h>

#include "pattern.h"

static enum pattern_kind kind_of(const struct job_spec *spec)
{
	if (!spec->random)
		return PATTERN_SEQUENTIAL;
	if (spec->distribution.kind != DIST_UNIFORM)
		return PATTERN_SKEWED;
	return spec->norandommap ? PATTERN_UNIFORM : PATTERN_SHUFFLED;
}

void pattern_init(struct pattern *p, const struct job_spec *spec, enum sim_op op,
		  const struct job_extent *extent, u64 seed)
{
	u64 blocks = extent->size_bytes / spec->bs_bytes[op];
	u32 bits = fls64(blocks - 1);

	*p = (struct pattern){
		.kind = kind_of(spec),
		.offset_bytes = extent->offset_bytes,
		.bs_bytes = spec->bs_bytes[op],
		.blocks = blocks,
		.mask = ~(U64_MAX << bits),
		.shift = bits / 2 + 1,
		.random = seed,
	};
	p->key = sim_random(&p->random);
	sampler_init(&p->sampler, &spec->distribution, blocks, p->bs_bytes);
}

/*
 * Each step permutes the numbers up to the mask. Repeating them until the
 * result is in range permutes the range, in under two rounds on average.
 */
static u64 permute(const struct pattern *p, u64 x)
{
	do {
		x = ((x + p->key) * 0x9e3779b97f4a7c15ULL) & p->mask;
		x ^= x >> p->shift;
		x = ((x + (p->key >> 21)) * 0xbf58476d1ce4e5b9ULL) & p->mask;
		x ^= x >> p->shift;
		x = ((x + (p->key >> 42)) * 0x94d049bb133111ebULL) & p->mask;
		x ^= x >> p->shift;
	} while (x >= p->blocks);
	return x;
}

void pattern_forward(struct pattern *p, u64 requests)
{
	if (p->kind != PATTERN_SEQUENTIAL && p->kind != PATTERN_SHUFFLED)
		return;
	p->position += requests;
	if (p->position < p->blocks)
		return;
	p->position %= p->blocks;
	p->key = sim_random(&p->random);
}

u64 pattern_random_block(struct pattern *p)
{
	u64 block;

	if (p->kind == PATTERN_UNIFORM)
		return sim_random_below(&p->random, p->blocks);
	if (p->kind == PATTERN_SHUFFLED) {
		block = permute(p, p->position);
		pattern_forward(p, 1);
		return block;
	}
	block = sampler_draw(&p->sampler, &p->random);
	if (p->sampler.dist->kind == DIST_ZONED)
		return block;
	/* fio hashes the rank, so a few ranks share a block, and some blocks have none. */
	block += p->key;
	return sim_random_below(&block, p->blocks);
}

u64 pattern_any_offset(struct pattern *p)
{
	u64 block = p->kind == PATTERN_SKEWED ? pattern_random_block(p) :
						sim_random_below(&p->random, p->blocks);

	return p->offset_bytes + block * p->bs_bytes;
}
