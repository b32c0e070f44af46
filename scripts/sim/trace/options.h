/* SPDX-License-Identifier: GPL-2.0 */
/* How a trace is to be read and played. */
#ifndef _SIM_TRACE_OPTIONS_H
#define _SIM_TRACE_OPTIONS_H

#include <linux/types.h>

/* Most of these are rdssd-sim's flags; zero or NULL is the default. */
struct trace_options {
	const char *format, *columns, *device, *events;
	u64 depth, repeat, repeat_for_ns;
	u64 capacity_bytes, block_bytes;
	bool wrap;
	bool sort;		/* all of the trace, and not only within a window */
	bool as_fio;		/* for read_iolog: an iolog has the times that fio would keep */
	bool quiet;		/* do not say how it is read */
};

#endif
