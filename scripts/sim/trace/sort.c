// SPDX-License-Identifier: GPL-2.0
#include "trace.h"

/* One line may give a flush, and then a write. */
static bool before(const struct trace_request *a, const struct trace_request *b)
{
	if (a->time_ns != b->time_ns)
		return a->time_ns < b->time_ns;
	return a->line != b->line ? a->line < b->line : a->op == SIM_FLUSH;
}

static void rise(struct trace_request *heap, size_t hole, const struct trace_request *request)
{
	for (; hole && before(request, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
		heap[hole] = heap[(hole - 1) / 2];
	heap[hole] = *request;
}

bool trace_sorter_add(struct trace_sorter *sorter, const struct trace_request *request)
{
	if (sorter->count == sorter->room) {
		sorter->room = 2 * sorter->room ?: 1;
		sorter->heap = sim_resize(sorter->heap, sorter->room, sizeof(*sorter->heap));
	}
	rise(sorter->heap, sorter->count++, request);
	sorter->latest_ns = max(sorter->latest_ns, request->time_ns);
	return request->time_ns < sorter->latest_ns;
}

static size_t count_earliest(const struct trace_sorter *sorter, size_t node)
{
	if (node >= sorter->count || sorter->heap[node].time_ns != sorter->heap[0].time_ns)
		return 0;
	return 1 + count_earliest(sorter, 2 * node + 1) + count_earliest(sorter, 2 * node + 2);
}

size_t trace_sorter_count_earliest(const struct trace_sorter *sorter)
{
	return count_earliest(sorter, 0);
}

/* The last request nearly always belongs at the bottom, so the hole goes there first. */
struct trace_request trace_sorter_take(struct trace_sorter *sorter)
{
	struct trace_request *heap = sorter->heap, earliest = heap[0];
	size_t count = --sorter->count, hole = 0;

	for (size_t child = 1; child < count; hole = child, child = 2 * hole + 1) {
		child += child + 1 < count && before(&heap[child + 1], &heap[child]);
		heap[hole] = heap[child];
	}
	rise(heap, hole, &heap[count]);
	return earliest;
}
