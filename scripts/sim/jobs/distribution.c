// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "pattern.h"

/* However many blocks there are, fio weighs only so many ranks. */
#define ZIPF_RANKS	10000000
#define ZETA_TERMS	16

/*
 * fio scatters ranks by Fibonacci hashing, modulo the number of blocks. That permutes a
 * power of two, but of most other ranges it reaches only a part.
 */
#define GOLDEN_RATIO	0x61c8864680b583ebULL

/* The first terms are added up, and Euler and Maclaurin's formula gives the rest. */
double zeta(u64 n, double theta)
{
	double sum = 0, a = ZETA_TERMS;

	for (u64 k = 1; k <= min_t(u64, n, ZETA_TERMS); k++)
		sum += pow(k, -theta);
	if (n <= ZETA_TERMS)
		return sum;
	return sum + (pow(n, 1 - theta) - pow(a, 1 - theta)) / (1 - theta) +
	       (pow(n, -theta) - pow(a, -theta)) / 2 +
	       theta * (pow(a, -theta - 1) - pow(n, -theta - 1)) / 12;
}

void sampler_init(struct sampler *s, const struct distribution *dist, const struct split *zones,
		  u64 blocks, u64 bs_bytes, u64 seed)
{
	double shape = dist->shape;

	*s = (struct sampler){ dist, zones, blocks, bs_bytes, .rotation = seed % blocks };
	if (dist->centred)
		s->rotation = dist->centre * blocks;
	if (dist->kind == DIST_ZIPF) {
		s->zeta = zeta(min_t(u64, blocks, ZIPF_RANKS), shape);
		s->second = zeta(2, shape);
		if (blocks > 2)
			s->eta = (1 - pow(2.0 / blocks, 1 - shape)) / (1 - s->second / s->zeta);
		s->exponent = 1 / (1 - shape);
	} else if (dist->kind == DIST_PARETO) {
		s->exponent = log(shape) / log1p(-shape);
	} else if (dist->kind == DIST_NORMAL) {
		s->rotation = dist->centred ? (dist->centre + 0.5) * blocks : 0;
	}
}

/* As in Gray and others, "Quickly generating billion-record synthetic databases". */
static double draw_zipf(const struct sampler *s, u64 *random)
{
	double u = sim_random_unit(random);

	if (u * s->zeta < s->second)
		return u * s->zeta >= 1;
	return s->blocks * pow(s->eta * (u - 1) + 1, s->exponent);
}

/* fio's bell has a deviation of a twelfth of the range, and the option smears it evenly. */
static double draw_normal(const struct sampler *s, u64 *random)
{
	double radius = sqrt(-2 * log1p(-sim_random_unit(random)));
	double x = 0.5 + radius * cos(2 * M_PI * sim_random_unit(random)) / 12;

	x += (sim_random_unit(random) - 0.5) * fmin(s->dist->shape, 50) / 100;
	return (x - floor(x)) * s->blocks;
}

static u32 split_draw(const struct split *split, u64 *random)
{
	u32 pick = sim_random_below(random, 100), i = 0;

	while (pick >= split->percent[i])
		pick -= split->percent[i++];
	return i;
}

static double draw_zoned(const struct sampler *s, u64 *random)
{
	u32 zone = split_draw(s->zones, random);
	double first = 0, blocks = 0;

	for (u32 i = 0; i <= zone; i++) {
		double size = s->zones->value[i];

		first += blocks;
		blocks = s->dist->kind == DIST_ZONED ? s->blocks * size / 100 : size / s->bs_bytes;
	}
	return first + sim_random_unit(random) * blocks;
}

static double draw(const struct sampler *s, u64 *random)
{
	switch (s->dist->kind) {
	case DIST_ZIPF:
		return draw_zipf(s, random);
	case DIST_PARETO:
		return (s->blocks - 1) * pow(sim_random_unit(random), s->exponent);
	case DIST_NORMAL:
		return draw_normal(s, random);
	default:
		return draw_zoned(s, random);
	}
}

u64 sampler_rank(const struct sampler *s, u64 *random)
{
	double rank = draw(s, random);

	/* Rounding can reach one past the end. */
	return rank < s->blocks ? (u64)rank : s->blocks - 1;
}

u64 sampler_place(const struct sampler *s, u64 rank)
{
	if (s->dist->kind >= DIST_ZONED)
		return rank;
	return (rank * GOLDEN_RATIO % s->blocks + s->rotation) % s->blocks;
}

/* fio rounds a size of bssplit down to a multiple of the least, and one of bsrange up. */
static u64 any_size(const struct job_spec *spec, const struct size_mix *mix, u64 *random)
{
	u64 bytes;

	if (!mix->split.count) {
		bytes = sim_random_below(random, mix->max_bytes) + mix->min_bytes;
		return min(bytes - bytes % mix->min_bytes, mix->max_bytes);
	}
	bytes = mix->split.value[split_draw(&mix->split, random)];
	return spec->bs_unaligned ? bytes : bytes - bytes % mix->min_bytes;
}

u64 size_draw(const struct job_spec *spec, enum sim_op op, u64 room_bytes, u64 *random)
{
	const struct size_mix *mix = &spec->sizes[op];

	/* The least size may have no share, so stop trying at some point. */
	for (u32 tries = 0; mix->min_bytes != mix->max_bytes && tries < 100; tries++) {
		u64 bytes = any_size(spec, mix, random);

		if (bytes <= room_bytes)
			return bytes;
	}
	return spec_min_bs(spec, op);
}
