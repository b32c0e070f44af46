/* SPDX-License-Identifier: GPL-2.0 */
/* What the command line says of a trace. The table is in run_trace.c. */
#ifndef _SIM_TRACE_FLAGS_H
#define _SIM_TRACE_FLAGS_H

#include "../flag.h"
#include "trace.h"

struct trace_flags {
	const char *path, *iolog_path;
	const char *device;
	struct trace_options options;
};

extern const struct flag_group trace_flag_group;

#endif
