// SPDX-License-Identifier: GPL-2.0
#include <linux/bitops.h>
#include <math.h>
#include <string.h>

#include "pattern.h"

/* Beyond so many ranks, a skewed pattern is scattered so finely that all blocks get alike of it. */
#define HOT_RANKS	512
/* Not so in a range of so few blocks: there each is read so often that it disturbs by itself. */
#define FEW_BLOCKS	32768

static enum pattern_kind kind_of(const struct job_spec *spec)
{
	if (!spec->random)
		return PATTERN_SEQUENTIAL;
	if (spec->distribution.kind == DIST_SEQUENCE)
		return PATTERN_LISTED;
	if (spec->distribution.kind != DIST_UNIFORM)
		return PATTERN_SKEWED;
	return spec_has_map(spec) || spec->lfsr ? PATTERN_SHUFFLED : PATTERN_UNIFORM;
}

void pattern_init(struct pattern *p, const struct job_spec *spec, enum sim_op op,
		  u64 offset_bytes, u64 size_bytes, u64 seed)
{
	u64 min_bytes = spec_min_bs(spec, op);
	u64 bs_bytes = spec->random ? spec->blockalign_bytes[op] ?: min_bytes : min_bytes;
	u64 blocks = (size_bytes - min_bytes) / bs_bytes + 1;
	u32 bits = fls64(blocks - 1);

	*p = (struct pattern){
		.kind = kind_of(spec),
		.offset_bytes = offset_bytes,
		.bs_bytes = bs_bytes,
		.blocks = blocks,
		.mask = ~(U64_MAX << bits),
		.shift = bits / 2 + 1,
		.same_order = spec->lfsr || spec_repeats(spec),
		.advances = spec->sequence_stride,
		.random = seed,
		.phase = seed,
	};
	p->key = sim_random(&p->random);
	sampler_init(&p->sampler, &spec->distribution, &spec->zones[op], blocks, bs_bytes, p->key);
}

bool pattern_is_shared(const struct job_spec *spec)
{
	return spec->mixed && spec->random &&
	       spec_min_bs(spec, SIM_READ) == spec_min_bs(spec, SIM_WRITE) &&
	       spec->blockalign_bytes[SIM_READ] == spec->blockalign_bytes[SIM_WRITE] &&
	       !memcmp(&spec->zones[SIM_READ], &spec->zones[SIM_WRITE], sizeof(spec->zones[0]));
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
	if (!p->same_order)
		p->key = sim_random(&p->random);
}

static u64 next_listed(struct pattern *p)
{
	const struct split *list = p->sampler.zones;
	u64 nth = p->position++, index = nth % list->count;

	return (list->value[index] + (p->advances ? nth - index : 0)) % p->blocks;
}

u64 pattern_peek_offset(const struct pattern *p)
{
	u64 random = p->random, block = p->position;

	if (p->kind == PATTERN_UNIFORM)
		block = sim_random_below(&random, p->blocks);
	else if (p->kind == PATTERN_SHUFFLED)
		block = permute(p, block);
	return p->offset_bytes + block * p->bs_bytes;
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
	if (p->kind == PATTERN_LISTED)
		return next_listed(p);
	return sampler_place(&p->sampler, sampler_rank(&p->sampler, &p->random));
}

u64 pattern_any_offset(struct pattern *p, bool *hot)
{
	u64 rank;

	if (p->kind != PATTERN_SKEWED)
		return p->offset_bytes + sim_even_below(&p->phase, p->blocks) * p->bs_bytes;
	rank = sampler_rank(&p->sampler, &p->phase);
	*hot |= rank < HOT_RANKS || p->blocks <= FEW_BLOCKS;
	return p->offset_bytes + sampler_place(&p->sampler, rank) * p->bs_bytes;
}

double pattern_hottest(const struct pattern *p)
{
	if (p->kind != PATTERN_SKEWED)
		return 0;
	if (p->sampler.dist->kind == DIST_PARETO)
		return pow(p->blocks, -1 / p->sampler.exponent);
	return p->sampler.dist->kind == DIST_ZIPF ? 1 / p->sampler.zeta : 0;
}
