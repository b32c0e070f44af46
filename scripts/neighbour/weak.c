// SPDX-License-Identifier: GPL-2.0
/*
 * Weak-spot focus. A drive that puts reclaim off leaves some data needing
 * retries for good. The neighbour wears a wide range until a region of it turns
 * slow, and then wears that region alone.
 */
#include <stdlib.h>

#include "neighbour.h"

/* A region is slow at SLOW times its fresh read time; wear then slows it by SLOWER_STILL. */
#define SLOW		1.25
#define SLOWER_STILL	1.5
/* A spot is worn in steps of this part of the search's time, and for at most this many. */
#define FOCUS_DIVISOR	16
#define FOCUS_STEPS	4
/* Spots lie this part of the searched range apart, so that they share no block. */
#define SPACING_DIVISOR	10
/* The rest for each GiB of the searched range: long enough for its patrols to end. */
#define REST_NS_A_GIB	(6 * SIM_SEC)
/* Give up after reading the range for this long, counted as without disturb_scale. */
#define PATIENCE_S	3000000

struct region {
	struct range range;
	u64 fresh_ns, ns;
};

/* Timing is done at the normal rate of disturbance, so that it sets nothing off. */
static void calm_down(struct neighbour *n)
{
	bench->rest(DIV_ROUND_UP(n->search_bytes, GIB) * REST_NS_A_GIB);
	bench->scale(1);
}

static void wear(struct neighbour *n, struct range span, u64 ns)
{
	bench->scale(n->prepare_scale);
	read_counted(span, ns, &n->wear);
	calm_down(n);
}

static double slowness(const struct region *region)
{
	return (double)region->ns / region->fresh_ns;
}

/* A region counts as slow only if it is so twice. */
static void survey(struct neighbour *n, struct region *regions, u32 count)
{
	for (struct region *r = regions; r < regions + count; r++)
		r->ns = bench->read_once(r->range);
	calm_down(n);
	for (struct region *r = regions; r < regions + count; r++)
		if (slowness(r) >= SLOW)
			r->ns = min(r->ns, bench->read_once(r->range));
}

/* Wear @spot until it is slower still. Returns false if the drive rewrites it instead. */
static bool focus(struct neighbour *n, struct region *spot, u64 step_ns)
{
	u64 found_ns = spot->ns;

	for (u32 step = 0; step < FOCUS_STEPS && spot->ns < SLOWER_STILL * found_ns; step++) {
		wear(n, spot->range, step_ns);
		spot->ns = bench->read_once(spot->range);
		if (slowness(spot) < SLOW)
			return false;
	}
	return true;
}

static int slowest_first(const void *a, const void *b)
{
	const struct region *one = a, *other = b;

	if (slowness(one) != slowness(other))
		return slowness(one) < slowness(other) ? 1 : -1;
	return one->range.offset > other->range.offset ? 1 : -1;
}

static bool stands_apart(const struct neighbour *n, struct range range)
{
	u64 spacing_bytes = n->search_bytes / SPACING_DIVISOR;

	for (u32 i = 0; i < n->nr_chunks; i++)
		if (llabs((s64)(range.offset - n->chunks[i].offset)) < spacing_bytes)
			return false;
	return true;
}

/* Take the slowest regions as chunks, until there are @wanted or one is rewritten. */
static void take_spots(struct neighbour *n, struct region *regions, u32 count, u32 wanted)
{
	u64 step_ns = n->wear.ns / FOCUS_DIVISOR;

	qsort(regions, count, sizeof(*regions), slowest_first);
	for (struct region *r = regions; r < regions + count && n->nr_chunks < wanted; r++) {
		if (!stands_apart(n, r->range))
			continue;
		if (slowness(r) < SLOW || !focus(n, r, step_ns))
			return;
		n->chunks[n->nr_chunks++] = r->range;
	}
}

bool find_weak_spots(struct neighbour *n)
{
	u32 count = n->search_bytes / CHUNK_BYTES, wanted = n->nr_chunks;
	struct range range = { NEIGHBOUR_RANGE.offset, count * CHUNK_BYTES };
	struct region *regions = sim_zalloc(count, sizeof(*regions));
	u64 pass_ns = 0;

	for (u32 i = 0; i < count; i++) {
		regions[i].range = (struct range){ range.offset + i * CHUNK_BYTES, CHUNK_BYTES };
		regions[i].fresh_ns = bench->read_once(regions[i].range);
		pass_ns += regions[i].fresh_ns;
	}
	n->nr_chunks = 0;
	/* Each stretch of wear is as long as all before it, so that surveys stay few. */
	while (!n->nr_chunks && worn_seconds(n) < PATIENCE_S) {
		wear(n, range, max(pass_ns, n->wear.ns));
		survey(n, regions, count);
		take_spots(n, regions, count, wanted);
	}
	free(regions);
	return n->nr_chunks;
}
