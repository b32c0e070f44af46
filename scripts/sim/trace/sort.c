// SPDX-License-Identifier: GPL-2.0
#include "sort.h"

static bool before(const struct trace_request *a, const struct trace_request *b)
{
	return a->time_ns != b->time_ns ? a->time_ns < b->time_ns : a->line < b->line;
}

static void rise(struct trace_request *heap, u32 hole, const struct trace_request *request)
{
	for (; hole && before(request, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
		heap[hole] = heap[(hole - 1) / 2];
	heap[hole] = *request;
}

bool trace_sorter_add(struct trace_sorter *sorter, const struct trace_request *request)
{
	rise(sorter->heap, sorter->count++, request);
	sorter->latest_ns = max(sorter->latest_ns, request->time_ns);
	return request->time_ns < sorter->latest_ns;
}

/* The last request nearly always belongs at the bottom, so the hole goes there first. */
struct trace_request trace_sorter_take(struct trace_sorter *sorter)
{
	struct trace_request *heap = sorter->heap, earliest = heap[0];
	u32 count = --sorter->count, hole = 0;

	for (u32 child = 1; child < count; hole = child, child = 2 * hole + 1) {
		child += child + 1 < count && before(&heap[child + 1], &heap[child]);
		heap[hole] = heap[child];
	}
	rise(heap, hole, &heap[count]);
	return earliest;
}
