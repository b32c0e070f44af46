/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Block traces, read a line at a time. A format turns a line into a record;
 * the reader makes that a request which the drive can take. A new format needs
 * one file, and a row in trace.c.
 */
#ifndef _SIM_TRACE_H
#define _SIM_TRACE_H

#include "../jobs/job.h"
#include "../lines.h"

#define TRACE_SECTOR_BYTES	512
#define TRACE_MAX_FIELDS	32

struct trace_reader;

struct trace_record {
	enum sim_op op;
	u64 offset_bytes, length_bytes;
	u64 time_ns;		/* from any origin; it may wrap around */
};

/**
 * struct trace_format - one way of writing a trace
 * @name: for --trace-format
 * @begins: does a trace of this format begin at this line? It may change the line.
 * @parse: read a line, from that one on. Returns 1 for a record, 0 for none, or -errno.
 */
struct trace_format {
	const char *name;
	bool (*begins)(char *line);
	int (*parse)(struct trace_reader *trace, char *line, struct trace_record *record,
		     struct sim_error *err);
};

extern const struct trace_format trace_msr, trace_mqsim, trace_disksim, trace_blkparse, trace_iolog;

/* But for the drive's two sizes, these are rdssd-sim's flags; zero or NULL is the default. */
struct trace_options {
	const char *format;
	u64 depth, repeat, repeat_for_ns;
	u64 capacity_bytes, block_bytes;
	bool wrap;
};

struct trace_reader {
	struct trace_options options;
	const struct trace_format *format;
	struct line_reader lines;
	char *first_line;	/* read by trace_open(), and not yet parsed */
	bool timed;		/* it gives every request's time of arrival */
	struct arrival first;	/* read by trace_open() */
	u64 nr_requests;	/* handed out */
	u64 origin_ns, latest_ns;
	u64 nr_backward, first_backward_line;

	/* What a format remembers between lines; it starts zeroed. */
	union {
		struct {
			bool named;
			u32 column[4];
		} msr;
		struct {
			bool saw_queue, in_summary;
		} blkparse;
		struct {
			u64 waited_ns;
		} iolog;
	};
};

/* Find the format and the first request. Close the reader even if this fails. */
int trace_open(struct trace_reader *trace, FILE *file, const char *name,
	       const struct trace_options *options, struct sim_error *err);

/* Returns 1, 0 at the end, or -errno. */
int trace_next(struct trace_reader *trace, struct arrival *arrival, struct sim_error *err);

void trace_close(struct trace_reader *trace);

/* From the start of one pass to that of the next, once the trace has been read. */
u64 trace_period_ns(const struct trace_reader *trace);

/* Say on standard error what was read. */
void trace_print_totals(const struct trace_reader *trace);

/*
 * For formats. trace_split() cuts @line at runs of @separators into at most
 * TRACE_MAX_FIELDS fields. trace_number() reads a whole number and multiplies
 * it by @unit; trace_decimal() takes a fraction too.
 */
u32 trace_split(char *line, const char *separators, char **fields);
bool trace_is_number(const char *text);
int trace_number(const char *text, const char *what, u64 unit, u64 *value, struct sim_error *err);
int trace_decimal(const char *text, const char *what, u64 unit, u64 *value, struct sim_error *err);

#endif
