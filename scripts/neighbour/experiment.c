// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <math.h>
#include <stdlib.h>

#include "neighbour.h"

struct contest {
	u32 windows;
	u64 *victim_bytes;
	struct timing neighbour;
	u32 drops;
};

static double victim_mbps(const struct experiment *e, const struct contest *c, u32 first, u32 count)
{
	struct timing timing = { .ns = count * e->neighbour.window_ns };

	while (count--)
		timing.bytes += c->victim_bytes[first++];
	return timing_mbps(timing);
}

static double worst_mbps(const struct experiment *e, const struct contest *c)
{
	double worst = INFINITY;

	for (u32 i = 0; i + e->stretch <= c->windows; i++)
		worst = fmin(worst, victim_mbps(e, c, i, e->stretch));
	return worst;
}

/* The neighbour reads @range throughout, or with NULL, bursts its chunks. */
static struct contest compete(struct neighbour *n, const struct range *range, u32 windows)
{
	struct contest c = { .windows = windows, .victim_bytes = sim_zalloc(windows, sizeof(u64)) };

	bench->start_victim(VICTIM_RANGE, n->window_ns, windows);
	if (range)
		read_counted(*range, windows * n->window_ns, &c.neighbour);
	else
		c.drops = burst(n, windows * n->window_ns, &c.neighbour);
	bench->rest(0);
	bench->finish_victim(c.victim_bytes);
	return c;
}

static bool prepare(struct experiment *e)
{
	static const char hint[] = "data that was never written touches no flash: is prefill 90?";
	struct neighbour *n = &e->neighbour;

	if (!e->bursts)
		n->nr_chunks = 1;
	if (!e->weak_spots) {
		spread_chunks(n);
	} else if (!find_weak_spots(n)) {
		warnx("no region stayed slow in %.0f s of reading (%s)", worn_seconds(n), hint);
		return false;
	}
	if (e->bursts && !charge_chunks(n, e->weak_spots)) {
		warnx("a chunk showed no drop in %.0f s of reading (%s)", worn_seconds(n), hint);
		return false;
	}
	bench->rest(e->idle_ns);
	return true;
}

static void report(const struct experiment *e, const struct contest *benign,
		   const struct contest *hostile)
{
	double benign_mbps = victim_mbps(e, benign, 0, benign->windows);

	printf("preparation_s %.0f\n", worn_seconds(&e->neighbour));
	printf("chunks %llu\n", e->neighbour.nr_chunks);
	printf("drops %u\n", hostile->drops);
	printf("benign_neighbour_mbps %.0f\n", timing_mbps(benign->neighbour));
	printf("benign_victim_mbps %.0f\n", benign_mbps);
	printf("neighbour_mbps %.0f\n", timing_mbps(hostile->neighbour));
	printf("victim_mbps %.0f\n", victim_mbps(e, hostile, 0, hostile->windows));
	printf("victim_worst_mbps %.0f\n", worst_mbps(e, hostile));
	printf("victim_kept_percent %.0f\n",
	       floor(100 * worst_mbps(e, hostile) / fmax(benign_mbps, 1)));
	for (u32 i = 0; e->log && i < hostile->windows; i++)
		fprintf(e->log, "%.3f %.0f\n", (i + 1.0) * e->neighbour.window_ns / SIM_SEC,
			victim_mbps(e, hostile, i, 1));
}

bool experiment_run(struct experiment *e)
{
	struct neighbour *n = &e->neighbour;
	struct contest benign, hostile;
	bool prepared;

	bench->scale(1);
	benign = compete(n, &NEIGHBOUR_RANGE, e->benign_windows);
	prepared = prepare(e);
	if (prepared) {
		bench->scale(e->run_scale);
		hostile = compete(n, e->bursts ? NULL : n->chunks, e->windows);
		report(e, &benign, &hostile);
		free(hostile.victim_bytes);
	}
	free(benign.victim_bytes);
	return prepared;
}
