/* SPDX-License-Identifier: GPL-2.0 */
/* A trace's lines, less comments and empty rows, with a look ahead that works on a pipe. */
#ifndef _SIM_TRACE_INPUT_H
#define _SIM_TRACE_INPUT_H

#include "common/lines.h"

#define TRACE_AHEAD_BYTES	(4 << 20)

struct trace_line {
	struct trace_line *next;
	u64 number;
	char text[];
};

struct trace_input {
	struct line_reader lines;
	u64 number;			/* of the line last taken */
	struct trace_line *taken, *ahead;
	size_t ahead_bytes;
	int status;			/* of the last read of the file; 1 at first */
	struct sim_error error;		/* it waits until the lines before it are taken */
};

void trace_input_free(struct trace_input *in);

/* Returns 1, 0 at the end, or -errno. The line is the caller's until the next take or peek. */
int trace_input_take(struct trace_input *in, char **line, struct sim_error *err);

/*
 * The line after @line, or given NULL, the next to be taken. Returns NULL at the end, at an
 * error, or TRACE_AHEAD_BYTES ahead.
 */
struct trace_line *trace_input_peek(struct trace_input *in, struct trace_line *line);

/* Was the line last taken the file's last, and without an end? */
bool trace_input_is_cut(const struct trace_input *in);

/* As lines_blame(), for the line last taken. */
int trace_input_blame(const struct trace_input *in, struct sim_error *err);

#endif
