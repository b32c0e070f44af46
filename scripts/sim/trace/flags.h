/* SPDX-License-Identifier: GPL-2.0 */
/* What the command line says of a trace. The table is in run_trace.c. */
#ifndef _SIM_TRACE_FLAGS_H
#define _SIM_TRACE_FLAGS_H

#include "../flag.h"

struct trace_flags {
	const char *path, *iolog_path;
	const char *device;
	const struct trace_format *format;	/* NULL: detect it */
	u64 depth;				/* zero: by the format */
	bool wrap;
};

extern const struct flag_group trace_flag_group;

#endif
