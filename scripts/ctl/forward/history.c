// SPDX-License-Identifier: GPL-2.0
/*
 * What a watch keeps. It may have to go on for minutes to see a writer's bursts, beside millions
 * of reads. So busy threads keep only their recent requests, and the others all of theirs.
 */
#include <stdlib.h>

#include "load.h"

#define MOST_REQUESTS	1000000
/* A thread is busy if it has one of so many of them. */
#define BUSY_PARTS	256
#define CELL_UNITS	(CELL_BYTES / RDSSD_UNIT_BYTES)

void history_begin(struct history *history, u64 capacity_bytes)
{
	u64 nr_cells = DIV_ROUND_UP(capacity_bytes, CELL_BYTES);

	free(history->seen.requests);
	free(history->slowed.requests);
	free(history->cells);
	*history = (struct history){
		.cells = sim_zalloc(nr_cells, sizeof(*history->cells)), .nr_cells = nr_cells,
	};
}

void watched_add(struct watched *watched, const struct seen *seen)
{
	watched->requests = sim_grow(watched->requests, watched->count, sizeof(*seen));
	watched->requests[watched->count++] = *seen;
}

void history_cut_to_cycles(struct history *history)
{
	struct watched *all = &history->seen;
	u64 busy_until_ns = 0, first_ns = 0, last_ns = 0, pauses = 0, cycle_ns, most_ns = 0;

	for (struct seen *seen = all->requests; seen < all->requests + all->count; seen++) {
		if (seen->start_ns > busy_until_ns + all->span_ns / PAUSE_PARTS) {
			most_ns = max(most_ns, seen->start_ns - last_ns);
			last_ns = seen->start_ns;
			first_ns = pauses++ ? first_ns : last_ns;
		}
		busy_until_ns = seen->end_ns;
	}
	if (pauses < 2 || all->recent_ns || last_ns > all->span_ns)
		return;
	cycle_ns = (last_ns - first_ns) / (pauses - 1);
	/* Pauses that are uneven, or keep to one part of the watch, are no cycle. */
	if (max(most_ns, all->span_ns - last_ns) > cycle_ns + cycle_ns / 8)
		return;
	all->span_ns -= all->span_ns % cycle_ns;
	history->cycle_ns = cycle_ns;
}

/* Let go of the older half of what threads with @least requests have. */
static void thin(struct history *history, u64 now_ns, u32 least)
{
	struct watched *all = &history->seen;
	u32 counts[THREAD_SLOTS] = { };
	size_t kept = 0;

	all->recent_ns += (now_ns - all->recent_ns) / 2;
	for (size_t i = 0; i < all->count; i++)
		counts[all->requests[i].thread % THREAD_SLOTS]++;
	for (u32 i = 0; i < THREAD_SLOTS; i++)
		history->thinned[i] |= counts[i] >= least;
	for (struct seen *seen = all->requests; seen < all->requests + all->count; seen++)
		if (!history->thinned[seen->thread % THREAD_SLOTS] ||
		    seen->start_ns >= all->recent_ns)
			all->requests[kept++] = *seen;
	all->count = kept;
	all->requests = sim_resize(all->requests, 1ULL << fls64(kept), sizeof(*all->requests));
}

static void note_cell(struct history *history, u64 index, enum sim_op op, u64 bytes)
{
	typeof(history->cells) cell = &history->cells[index];

	if (op == SIM_WRITE && !(cell->state & CELL_READ)) {
		cell->written_units = min(cell->written_units + bytes / RDSSD_UNIT_BYTES,
					  CELL_UNITS / 2);
		cell->state |= cell->written_units == CELL_UNITS / 2 ? CELL_NEW : 0;
	}
	cell->state |= op == SIM_READ ? CELL_READ : CELL_WRITTEN;
}

void history_add(struct history *history, const struct seen *seen)
{
	u64 end = seen->offset_bytes + seen->length_bytes, bytes;

	for (u64 at = seen->offset_bytes; at < end && seen->op <= SIM_WRITE; at += bytes) {
		bytes = min(end - at, CELL_BYTES - at % CELL_BYTES);
		note_cell(history, at / CELL_BYTES, seen->op, bytes);
	}
	history->written_bytes += seen->op == SIM_WRITE ? seen->length_bytes : 0;
	if (history->seen.count == MOST_REQUESTS) {
		thin(history, seen->end_ns, MOST_REQUESTS / BUSY_PARTS);
		if (history->seen.count > MOST_REQUESTS * 7 / 8)
			thin(history, seen->end_ns, 0);
	}
	watched_add(&history->seen, seen);
}

u64 history_cells(const struct history *history, enum cell_state states)
{
	u64 count = 0;

	for (u64 i = 0; i < history->nr_cells; i++)
		count += !(~history->cells[i].state & states);
	return count;
}
