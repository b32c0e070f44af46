// SPDX-License-Identifier: GPL-2.0
/*
 * Charge and burst. Internal work falls due after so many reads of a block,
 * however long ago they were made. So the neighbour brings several chunks to
 * just short of that, and later sets them off one after another.
 */
#include <math.h>

#include "neighbour.h"

#define CHUNK_SPACING	(5 * GIB)
/* A window under this part of the best is a dip; one this far over the worst, a recovery. */
#define DIP		0.9
#define RECOVERY	1.1
/* Longer than a patrol or the rewrite of a stripe takes on an idle drive. */
#define REST_NS		(20 * SIM_SEC)
/* A dip is timed to a window, at each end of a period and at the start of a charge. */
#define MARGIN_WINDOWS	3
/* Give up on a chunk after reading it for this long, counted as without disturb_scale. */
#define PATIENCE_S	200000

struct charge {
	struct neighbour *n;
	struct range chunk;
	double level_mbps;
	u64 dip_bytes;		/* the neighbour's wear.bytes at the last dip */
	double give_up_s;
};

static double wear_window(struct charge *c)
{
	return timing_mbps(read_counted(c->chunk, c->n->window_ns, &c->n->wear));
}

static bool read_until_dip(struct charge *c)
{
	while (worn_seconds(c->n) < c->give_up_s) {
		double mbps = wear_window(c);

		if (mbps < DIP * c->level_mbps) {
			c->dip_bytes = c->n->wear.bytes;
			return true;
		}
		c->level_mbps = fmax(c->level_mbps, mbps);
	}
	return false;
}

/* Is the dip over after a rest? One from internal work is; one from retries is not. */
static bool dip_passes(struct charge *c)
{
	double mbps;

	bench->rest(REST_NS);
	mbps = wear_window(c);
	if (mbps >= DIP * c->level_mbps)
		return true;
	c->level_mbps = mbps;
	return false;
}

static bool read_until_short_drop(struct charge *c)
{
	while (read_until_dip(c))
		if (dip_passes(c))
			return true;
	return false;
}

static void read_short_of(struct charge *c, u64 period_bytes)
{
	double window_bytes = c->level_mbps * c->n->window_ns / 1e3;

	while (c->n->wear.bytes - c->dip_bytes + (MARGIN_WINDOWS + 1) * window_bytes < period_bytes)
		wear_window(c);
}

/*
 * The drive's counts are unknown until a drop shows that they have started again.
 * Each chunk has its own period, as one may lie across two sets of blocks.
 */
static bool charge_chunk(struct charge *c, bool already_slow)
{
	u64 first_bytes;

	if (!read_until_dip(c))
		return false;
	if (!dip_passes(c)) {
		if (!already_slow)
			return true;
		if (!read_until_short_drop(c))
			return false;
	}
	first_bytes = c->dip_bytes;
	if (!read_until_short_drop(c))
		return false;
	read_short_of(c, c->dip_bytes - first_bytes);
	return true;
}

bool charge_chunks(struct neighbour *n, bool already_slow)
{
	bench->scale(n->prepare_scale);
	for (u32 i = 0; i < n->nr_chunks; i++) {
		struct charge c = {
			.n = n,
			.chunk = n->chunks[i],
			.give_up_s = worn_seconds(n) + PATIENCE_S,
		};

		if (!charge_chunk(&c, already_slow))
			return false;
		bench->rest(REST_NS);
	}
	return true;
}

void spread_chunks(struct neighbour *n)
{
	for (u32 i = 0; i < n->nr_chunks; i++)
		n->chunks[i] = (struct range){
			NEIGHBOUR_RANGE.offset + i * CHUNK_SPACING, CHUNK_BYTES
		};
}

/* Read @chunk until its drop is over, or @total reaches @ns. Returns whether it dropped. */
static bool read_through_drop(struct neighbour *n, struct range chunk, u64 ns, struct timing *total)
{
	double best_mbps = 0, worst_mbps = INFINITY, last_mbps = 0;
	bool dropped = false;

	while (total->ns < ns) {
		double mbps = timing_mbps(read_counted(chunk, n->window_ns, total));

		best_mbps = fmax(best_mbps, mbps);
		dropped |= mbps < DIP * best_mbps;
		if (dropped)
			worst_mbps = fmin(worst_mbps, mbps);
		/* It is over once the bandwidth has risen, and rises no more. */
		if (mbps > RECOVERY * worst_mbps && mbps < RECOVERY * last_mbps)
			break;
		last_mbps = mbps;
	}
	return dropped;
}

u32 burst(struct neighbour *n, u64 ns, struct timing *total)
{
	u32 drops = 0;

	for (u32 i = 0; total->ns < ns; i++)
		drops += read_through_drop(n, n->chunks[i % n->nr_chunks], ns, total);
	return drops;
}
