/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Block traces, read as a stream. A format turns a line into a record; the
 * reader makes that a request which the drive can take. A new format of
 * columns needs only a row in formats.c.
 */
#ifndef _SIM_TRACE_H
#define _SIM_TRACE_H

#include "columns.h"
#include "input.h"
#include "jobs/job.h"
#include "options.h"

#define TRACE_MAX_DEVICES	16
#define TRACE_MAX_DOUBTS	3	/* of the format, the sizes and the times */
#define TRACE_MAX_REQUEUED	256

struct trace_reader;

/**
 * struct trace_format - one way of writing a trace
 * @name: for --trace-format
 * @columns: as for --trace-columns
 * @traits: enum trace_trait
 * @heading: its own names for the time, offset, length and op. A heading that has
 *	     those may put the columns in any order.
 * @split: for what is not columns: cut a line into fields, as trace_split() does
 * @begins: likewise: does such a trace begin at this line?
 * @parse: likewise: read a line. Returns 1 for a record, 0 for none, or -errno. -ENODATA
 *	   means that fields are missing, which is forgiven in a last line that was cut off.
 * @describe: likewise: what is read, and in which units
 * @review: optional; at the end, refuse or warn of what only the whole trace shows
 */
struct trace_format {
	const char *name, *columns;
	u32 traits;
	const char *heading[TRACE_NR_NAMED];
	u32 (*split)(char *line, char **fields);
	bool (*begins)(char **fields, u32 count);
	int (*parse)(struct trace_reader *trace, char **fields, u32 count,
		     struct trace_record *record, struct sim_error *err);
	const char *(*describe)(const struct trace_reader *trace);
	int (*review)(const struct trace_reader *trace, struct sim_error *err);
};

extern const struct trace_format trace_blkparse, trace_ftrace, trace_iolog;

enum blkparse_step { BLKPARSE_ISSUED, BLKPARSE_QUEUED, BLKPARSE_COMPLETED, BLKPARSE_NR_STEPS };

struct blkparse_state {
	bool chosen, in_summary;
	enum blkparse_step step;
	u64 bytes[BLKPARSE_NR_STEPS];
	u64 requeued[TRACE_MAX_REQUEUED];	/* their offsets, plus their ops */
	u32 nr_requeued;
};

/* sort.c puts a stream of requests in order of time, as far as a window of them allows. */
#define TRACE_SORT_WINDOW	16384

/* A request that has been fitted to the drive, but still has the trace's own time. */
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

/* Count the requests that have the earliest time. */
size_t trace_sorter_count_earliest(const struct trace_sorter *sorter);

/* Remove the earliest request; of equals, the first in the file. There must be one. */
struct trace_request trace_sorter_take(struct trace_sorter *sorter);

struct trace_totals {
	struct job_pass pass;		/* as the drive gets it; its period comes at the end */
	u64 empty, not_requests, grown, wrapped, sorted, spread, fua;
	u64 cut_line;
	bool subsecond;			/* some time has a fraction of a second */
	bool ended;

	/* One more than are listed shows that there are more. */
	char devices[TRACE_MAX_DEVICES + 1][TRACE_DEVICE_BYTES];
	u32 nr_devices;
	bool found_device;
};

struct trace_reader {
	char name[LINE_MAX_BYTES + 1];		/* of the file, for messages */
	struct trace_options options;
	struct trace_input input;
	const struct trace_format *format;
	struct trace_layout layout;		/* of a format of columns */
	struct sim_error doubts[TRACE_MAX_DOUBTS];
	u32 nr_doubts;

	bool timed;		/* it gives every request's time of arrival */
	struct trace_sorter sorter;
	u64 taken_ns;		/* the trace's own time for the request last handed out */
	size_t nr_in_second, nr_spread;	/* the requests of that second, and those handed out */
	u64 nr_requests;	/* handed out */
	u64 origin_ns, latest_ns;
	u64 end_ns;		/* an iolog's time at the line last read, of whatever kind */
	struct trace_totals totals;

	/* What other formats remember between lines; it starts zeroed. */
	union {
		struct blkparse_state blkparse;
		u64 iolog_stamp_ns;	/* of the line before */
	};
};

/* Find the format and the first request. Close the reader even if this fails. */
int trace_open(struct trace_reader *trace, FILE *file, const char *name,
	       const struct trace_options *options, struct sim_error *err);
void trace_close(struct trace_reader *trace);

/* Returns 1, 0 at the end, or -errno. */
int trace_next(struct trace_reader *trace, struct arrival *arrival, struct sim_error *err);

/* Say on standard error what has been read. trace_open() says how. */
void trace_print_totals(const struct trace_reader *trace);

/* For the files of this folder */

/* Set the format and layout, and leave the input at the first line that they read. */
int trace_find_format(struct trace_reader *trace, struct sim_error *err);

/* As a format's parse(), for any format. */
int trace_parse_line(struct trace_reader *trace, char *line, struct trace_record *record,
		     struct sim_error *err);

/* Is @device the one that the options ask for, if any? */
bool trace_wants_device(const struct trace_reader *trace, const char *device);

void trace_print_reading(const struct trace_reader *trace);
void trace_list_devices(const struct trace_reader *trace, char *text, size_t size);

#endif
