// SPDX-License-Identifier: GPL-2.0
/*
 * Sequential requests. A watch of two and a half passes sees some of a file three
 * times and the rest twice, though all of it is read alike. So what was covered n or
 * n + 1 times makes one round, which is passed through evenly.
 */
#include <math.h>
#include <stdlib.h>

#include "load.h"

/* A request continues a run if it begins where one of so many before it ended. */
#define RUN_WINDOW	64
#define LEAST_RUN	8	/* requests, for a run to count as sequential */
/* If this share of a thread's requests is in runs, the rest count as their cut-off ends. */
#define NEARLY_ALL	0.97
#define LEAST_PASSES	1.05	/* over a round, to show that it does come round */

/* Where a request begins or ends, and then how often the bytes up to the next edge were covered. */
struct edge {
	u64 offset_bytes;
	int covers;
	u32 round;		/* from 1 */
};

static size_t predecessor(const struct seen *seen, size_t i)
{
	for (size_t j = i; j-- && i - j <= RUN_WINDOW; )
		if (seen[j].offset_bytes + seen[j].length_bytes == seen[i].offset_bytes &&
		    seen[j].op == seen[i].op)
			return j;
	return i;
}

void places_find_runs(const struct watched *thread)
{
	struct { u32 before, length; } *runs = sim_zalloc(thread->count, sizeof(*runs));
	size_t all[SIM_NR_OPS] = { }, in_runs[SIM_NR_OPS] = { };
	struct seen *seen = thread->requests;

	for (size_t i = 0; i < thread->count; i++) {
		size_t before = predecessor(seen, i);

		runs[i].length = runs[before].length + 1;
		runs[i].before = before;
	}
	/* Backwards, so that a run that grew long enough claims its beginning. */
	for (size_t i = thread->count; i--; ) {
		seen[i].sequential |= runs[i].length >= LEAST_RUN && seen[i].op != SIM_FLUSH;
		seen[runs[i].before].sequential |= seen[i].sequential;
		in_runs[seen[i].op] += seen[i].sequential;
		all[seen[i].op]++;
	}
	for (size_t i = 0; i < thread->count; i++)
		seen[i].sequential |= in_runs[seen[i].op] >= NEARLY_ALL * all[seen[i].op];
	free(runs);
}

/* A round's request size: the median, which keeps alignment, unless it is far from the mean. */
static u32 request_bytes(u64 *lengths, size_t count)
{
	double mean = 0;

	for (size_t i = 0; i < count; i++)
		mean += (double)lengths[i] / count;
	qsort(lengths, count, sizeof(*lengths), compare_u64);
	if (fabs(lengths[count / 2] - mean) < mean / 4)
		return lengths[count / 2];
	return ceil(mean / RDSSD_UNIT_BYTES) * RDSSD_UNIT_BYTES;
}

static u64 bytes_after(const struct edge *edge)
{
	return edge->covers > 0 ? edge[1].offset_bytes - edge->offset_bytes : 0;
}

/* The n for which most of the bytes that are in no round were covered n or n + 1 times, or 0. */
static int commonest_covers(const struct edge *edges, size_t count)
{
	u64 *bytes = sim_zalloc(count / 2 + 2, sizeof(*bytes)), most = 0;
	int best = 0;

	for (size_t i = 0; i + 1 < count; i++)
		if (!edges[i].round && bytes_after(&edges[i]))
			bytes[edges[i].covers] += bytes_after(&edges[i]);
	for (size_t n = 1; n <= count / 2; n++) {
		if (bytes[n] + bytes[n + 1] > most) {
			most = bytes[n] + bytes[n + 1];
			best = n;
		}
	}
	free(bytes);
	return best;
}

void round_extend(struct places *round, u64 offset_bytes, u64 bytes, u32 size)
{
	round->range_bytes += bytes;
	while (bytes) {
		struct place *last = round->count ? &round->at[round->count - 1] : NULL;
		u32 more;

		if (!last || last->length_bytes == size ||
		    last->offset_bytes + last->length_bytes != offset_bytes) {
			round->at = sim_grow(round->at, round->count, sizeof(*last));
			last = &round->at[round->count++];
			*last = (struct place){ .offset_bytes = offset_bytes };
		}
		more = min_t(u64, bytes, size - last->length_bytes);
		last->length_bytes += more;
		offset_bytes += more;
		bytes -= more;
	}
}

static u32 make_rounds(struct places *rounds, struct edge *edges, size_t count, u32 size)
{
	u32 made = 0;
	int covers;

	while ((covers = commonest_covers(edges, count))) {
		struct places *round = &rounds[made++];
		double bytes = 0;

		for (struct edge *edge = edges; edge + 1 < edges + count; edge++) {
			bool alike = edge->covers == covers || edge->covers == covers + 1;

			if (edge->round || !bytes_after(edge) || (!alike && made < MAX_ROUNDS))
				continue;
			edge->round = made;
			bytes += (double)edge->covers * bytes_after(edge);
			round_extend(round, edge->offset_bytes, bytes_after(edge), size);
		}
		round->requests = round->count * bytes / round->range_bytes;
		round->partial = bytes < LEAST_PASSES * round->range_bytes;
	}
	return made;
}

u32 places_rounds(struct places rounds[MAX_ROUNDS], const struct watched *thread, enum sim_op op)
{
	struct edge *edges = sim_zalloc(2 * thread->count, sizeof(*edges));
	u64 *lengths = sim_zalloc(thread->count, sizeof(*lengths));
	size_t count = 0;
	u32 made = 0;

	for (size_t i = 0; i < thread->count; i++) {
		const struct seen *seen = &thread->requests[i];
		u64 end_bytes = seen->offset_bytes + seen->length_bytes;

		if (seen->op != op || !seen->sequential)
			continue;
		edges[2 * count] = (struct edge){ seen->offset_bytes, 1, 0 };
		edges[2 * count + 1] = (struct edge){ end_bytes, -1, 0 };
		lengths[count++] = seen->length_bytes;
	}
	qsort(edges, 2 * count, sizeof(*edges), compare_u64);
	for (size_t i = 1; i < 2 * count; i++)
		edges[i].covers += edges[i - 1].covers;
	if (count)
		made = make_rounds(rounds, edges, 2 * count, request_bytes(lengths, count));
	free(lengths);
	free(edges);
	return made;
}
