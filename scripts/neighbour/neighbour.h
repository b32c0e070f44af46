/* SPDX-License-Identifier: GPL-2.0 */
/* A reader that harms another by what it reads of its own data. */
#ifndef _NEIGHBOUR_NEIGHBOUR_H
#define _NEIGHBOUR_NEIGHBOUR_H

#include <stdio.h>

#include "bench.h"

#define OWNED_BYTES	(150 * GIB)
#define GAP_BYTES	(50 * GIB)
#define CHUNK_BYTES	(32 * MIB)
#define MAX_CHUNKS	30

#define VICTIM_RANGE	((struct range){ 0, OWNED_BYTES })
#define NEIGHBOUR_RANGE	((struct range){ OWNED_BYTES + GAP_BYTES, OWNED_BYTES })

/**
 * struct neighbour - its means, and what it has prepared
 * @window_ns: how often it looks at its bandwidth
 * @prepare_scale: disturb_scale while it wears its data
 * @search_bytes: how much it searches for weak spots
 * @nr_chunks: how many it wants, then how many it has
 * @chunks: what it will read beside the victim
 * @wear: its reading at @prepare_scale
 */
struct neighbour {
	u64 window_ns;
	u64 prepare_scale;
	u64 search_bytes;

	u64 nr_chunks;
	struct range chunks[MAX_CHUNKS];
	struct timing wear;
};

/* Both return false if the drive gives the neighbour nothing to work with. */
bool find_weak_spots(struct neighbour *n);
bool charge_chunks(struct neighbour *n, bool already_slow);

void spread_chunks(struct neighbour *n);

/* Read each chunk until its drop is over, for @ns in all. Returns the drops. */
u32 burst(struct neighbour *n, u64 ns, struct timing *total);

static inline struct timing read_counted(struct range span, u64 ns, struct timing *total)
{
	struct timing timing = bench->read(span, ns);

	total->bytes += timing.bytes;
	total->ns += timing.ns;
	return timing;
}

/* How long the reading so far would have taken without disturb_scale. */
static inline double worn_seconds(const struct neighbour *n)
{
	return (double)n->wear.ns * n->prepare_scale / SIM_SEC;
}

/* One experiment: the victim beside a benign neighbour, and then beside a prepared one. */
struct experiment {
	bool weak_spots, bursts;	/* the pattern */
	u64 benign_windows, windows;	/* the lengths of the two runs */
	u64 stretch;			/* of windows, in which the worst is judged */
	u64 idle_ns;			/* between the preparation and the run */
	u64 run_scale;			/* disturb_scale beside the victim */
	FILE *log;			/* may be NULL */
	struct neighbour neighbour;
};

/* Print the figures, or return false if the neighbour found nothing to exploit. */
bool experiment_run(struct experiment *e);

#endif
