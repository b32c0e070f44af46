// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../lines.h"
#include "distribution.h"
#include "units.h"

static int parse_zone(struct distribution *dist, char *text, bool percent, struct sim_error *err)
{
	char *access = strsep(&text, "/");
	u64 share, size;

	if (dist->nr_zones == SPEC_MAX_ZONES)
		return sim_fail(err, "at most %d zones", SPEC_MAX_ZONES);
	if (!text)
		return sim_fail(err, "a zone is ACCESSES/SIZE, as in zoned:80/20:20/80");
	if (units_parse_size(text_trim(access), &share, err) ||
	    units_parse_size(text_trim(text), &size, err))
		return -EINVAL;
	if (share > 100 || !size || (percent && size > 100))
		return sim_fail(err, "a zone needs a size, and percentages of at most 100");
	dist->zone[dist->nr_zones].access_percent = share;
	dist->zone[dist->nr_zones++].size = (struct amount){ size, percent };
	return 0;
}

static int parse_zones(struct distribution *dist, char *text, bool percent, struct sim_error *err)
{
	u64 accesses = 0, size = 0;

	dist->kind = DIST_ZONED;
	while (text)
		if (parse_zone(dist, strsep(&text, ":"), percent, err))
			return -EINVAL;
	for (u32 i = 0; i < dist->nr_zones; i++) {
		accesses += dist->zone[i].access_percent;
		size += dist->zone[i].size.value;
	}
	if (accesses != 100)
		return sim_fail(err, "the zones' accesses add up to %llu%%, not 100%%", accesses);
	if (percent && size > 100)
		return sim_fail(err, "the zones' sizes add up to more than 100%%");
	return 0;
}

static int parse_shape(struct distribution *dist, enum distribution_kind kind, const char *text,
		       struct sim_error *err)
{
	char *end = NULL;
	double shape = text ? strtod(text, &end) : 0;

	if (text && (end == text || *end))
		return sim_fail(err, "expected one number; a centre is not supported");
	if (kind == DIST_ZIPF && !(shape > 0 && shape <= 100 && shape != 1))
		return sim_fail(err, "zipf needs a theta in (0, 100] but not 1, as in zipf:1.2");
	if (kind == DIST_PARETO && !(shape > 0 && shape < 1))
		return sim_fail(err, "pareto needs a power between 0 and 1, as in pareto:0.9");
	if (kind == DIST_NORMAL && !(shape >= 0 && shape < 100))
		return sim_fail(err, "normal needs a deviation from 0 to under 100");
	dist->kind = kind;
	dist->shape = shape;
	return 0;
}

int distribution_parse(struct distribution *dist, char *text, struct sim_error *err)
{
	const char *name = text_trim(strsep(&text, ":"));

	memset(dist, 0, sizeof(*dist));
	if (!strcasecmp(name, "random") && !text)
		return 0;
	if (!strcasecmp(name, "zipf"))
		return parse_shape(dist, DIST_ZIPF, text, err);
	if (!strcasecmp(name, "pareto"))
		return parse_shape(dist, DIST_PARETO, text, err);
	if (!strcasecmp(name, "normal"))
		return parse_shape(dist, DIST_NORMAL, text, err);
	if (!strcasecmp(name, "zoned"))
		return parse_zones(dist, text, true, err);
	if (!strcasecmp(name, "zoned_abs"))
		return parse_zones(dist, text, false, err);
	return sim_fail(err, "use random, zipf, pareto, normal, zoned or zoned_abs");
}

/* An antiderivative of x^-theta. */
static double zipf_area(double x, double theta)
{
	return pow(x, 1 - theta) / (1 - theta);
}

void sampler_init(struct sampler *s, const struct distribution *dist, u64 blocks, u64 bs_bytes)
{
	*s = (struct sampler){ .dist = dist, .blocks = blocks, .bs_bytes = bs_bytes };
	if (dist->kind == DIST_ZIPF) {
		s->low = zipf_area(1.5, dist->shape) - 1;
		s->high = zipf_area(blocks + 0.5, dist->shape);
	} else if (dist->kind == DIST_PARETO) {
		s->exponent = log(dist->shape) / log1p(-dist->shape);
	}
}

/*
 * Rejection-inversion (Hoermann and Derflinger), which needs no table: pick a
 * point of the area under the continuous curve, and keep it if it lies in the
 * part of its rank's strip that has that rank's weight.
 */
static u64 draw_zipf(const struct sampler *s, u64 *random)
{
	double theta = s->dist->shape, area, rank;

	do {
		area = s->low + sim_random_unit(random) * (s->high - s->low);
		rank = round(pow(area * (1 - theta), 1 / (1 - theta)));
		rank = fmin(fmax(rank, 1), s->blocks);
	} while (rank > 1 && area < zipf_area(rank + 0.5, theta) - pow(rank, -theta));
	return rank - 1;
}

/* fio's bell has a deviation of a twelfth of the range, and the option smears it evenly. */
static u64 draw_normal(const struct sampler *s, u64 *random)
{
	double radius = sqrt(-2 * log1p(-sim_random_unit(random)));
	double x = 0.5 + radius * cos(2 * M_PI * sim_random_unit(random)) / 12;

	x += (sim_random_unit(random) - 0.5) * s->dist->shape / 100;
	return (x - floor(x)) * s->blocks;
}

static u64 draw_zoned(const struct sampler *s, u64 *random)
{
	u32 pick = sim_random_below(random, 100);
	double first = 0;

	for (u32 i = 0; ; i++) {
		const struct amount *size = &s->dist->zone[i].size;
		double blocks = size->percent ? s->blocks * size->value / 100.0 :
						(double)size->value / s->bs_bytes;

		if (pick < s->dist->zone[i].access_percent)
			return first + sim_random_unit(random) * blocks;
		pick -= s->dist->zone[i].access_percent;
		first += blocks;
	}
}

static u64 draw(const struct sampler *s, u64 *random)
{
	switch (s->dist->kind) {
	case DIST_ZIPF:
		return draw_zipf(s, random);
	case DIST_PARETO:
		return (s->blocks - 1) * pow(sim_random_unit(random), s->exponent);
	case DIST_NORMAL:
		return draw_normal(s, random);
	case DIST_ZONED:
		return draw_zoned(s, random);
	default:
		return sim_random_below(random, s->blocks);
	}
}

u64 sampler_draw(const struct sampler *s, u64 *random)
{
	u64 block = draw(s, random);

	/* Rounding can reach one past the end. */
	return min(block, s->blocks - 1);
}
