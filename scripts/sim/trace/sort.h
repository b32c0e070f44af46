/* SPDX-License-Identifier: GPL-2.0 */
/* Putting a stream of requests in order of time, as far as a window of them allows. */
#ifndef _SIM_TRACE_SORT_H
#define _SIM_TRACE_SORT_H

#include "jobs/spec.h"

#define TRACE_SORT_WINDOW	16384

/* It fits the drive, but has the trace's own time. */
struct trace_request {
	u64 time_ns, line, offset_bytes;
	u32 length_bytes;
	u8 op;			/* enum sim_op */
	bool fua;
};

struct trace_sorter {
	struct trace_request *heap;
	size_t count, room;
	u64 latest_ns;
};

/* Returns whether @request comes before one that was added earlier. */
bool trace_sorter_add(struct trace_sorter *sorter, const struct trace_request *request);

/* How many have the earliest time. */
size_t trace_sorter_count_earliest(const struct trace_sorter *sorter);

/* The earliest, and of those the first in the file. There must be one. */
struct trace_request trace_sorter_take(struct trace_sorter *sorter);

#endif
