/* SPDX-License-Identifier: GPL-2.0 */
/* Traces of one request a line: which column holds what, and in which unit. */
#ifndef _SIM_TRACE_COLUMNS_H
#define _SIM_TRACE_COLUMNS_H

#include "jobs/spec.h"

/* fields.c: fields and numbers, for the trace formats. */
#define TRACE_MAX_FIELDS	64

/*
 * These cut @line into at most TRACE_MAX_FIELDS fields, and return how many.
 * trace_split() cuts at runs of @separators. trace_split_cells() finds the
 * separator, heeds quotes, and keeps empty cells but for those at the end.
 */
u32 trace_split(char *line, const char *separators, char **fields);
u32 trace_split_cells(char *line, char **fields);
u32 trace_split_words(char *line, char **fields);

bool trace_is_number(const char *text);

/* Are digits written after the point, once any exponent has moved it? */
bool trace_has_fraction(const char *text);

/* Read a whole number, or one with a fraction, and multiply it by @unit. */
int trace_number(const char *text, const char *what, u64 unit, u64 *value, struct sim_error *err);
int trace_decimal(const char *text, const char *what, u64 unit, u64 *value, struct sim_error *err);

#define TRACE_SECTOR_BYTES	512
#define TRACE_DEVICE_BYTES	256
#define TRACE_LAYOUT_BYTES	640	/* holds any layout as text */

struct trace_record {
	enum sim_op op;
	u64 offset_bytes, length_bytes;
	u64 time_ns;		/* from any origin */
	bool preflush;		/* the drive's cache is flushed first */
	bool fua;
	bool fraction;		/* the time was not written as a whole number */
	char device[TRACE_DEVICE_BYTES];
};

enum trace_role {
	TRACE_TIME, TRACE_OFFSET, TRACE_LENGTH, TRACE_OP,
	TRACE_DEVICE,		/* several are joined by commas */
	TRACE_TEXT,		/* skipped, and it may hold the separator */
	TRACE_SKIP,
};

#define TRACE_NR_UNITS	TRACE_OP
#define TRACE_NR_NAMED	TRACE_DEVICE

enum trace_trait {
	TRACE_EXTRA	= 1 << 0,	/* more columns may follow */
	TRACE_WHOLE	= 1 << 1,	/* its times have no fraction */
	TRACE_FRACTION	= 1 << 2,	/* only times with a fraction tell it from another */
	TRACE_DATED	= 1 << 3,	/* its times are dates */
	TRACE_HOMEMADE	= 1 << 4,	/* scripts write it, with any separators and units */
	TRACE_NUMBERED	= 1 << 5,	/* its devices are numbers, and nothing else marks it */
	TRACE_NAMED	= 1 << 6,	/* of a heading: it has a format's own names */
};

struct trace_layout {
	u8 role[TRACE_MAX_FIELDS];
	u32 nr_columns;
	u64 unit[TRACE_NR_UNITS];	/* in ns or bytes; zero if not known */
	char codes[64];			/* what follows "op:" */
	u32 traits;
};

/* From and to the text of --trace-columns. */
int layout_from_text(struct trace_layout *layout, const char *text, struct sim_error *err);
void layout_to_text(const struct trace_layout *layout, char text[TRACE_LAYOUT_BYTES]);

/* The first column with @role, or -1. */
int layout_column(const struct trace_layout *layout, enum trace_role role);

/*
 * What the words of a heading tell of its columns; false if @fields are no heading.
 * If they include all of @names, if there are any, those place the time, offset,
 * length and op, and it is TRACE_NAMED.
 */
bool layout_from_heading(struct trace_layout *layout, char **fields, u32 count,
			 const char *const *names);

/*
 * Take the op from the kernel's letters for a request: an F for a flush first, then R, W or D,
 * then flags, of which F is forced unit access. Returns false if they ask for none of these.
 */
bool trace_take_rwbs(const char *rwbs, struct trace_record *record);

u32 layout_split(const struct trace_layout *layout, char *line, char **fields);

/*
 * Returns 1, or 0 for what is no request. It fails with -ENODATA if fields are
 * missing, -ERANGE if only a number is bad, and otherwise -EINVAL.
 */
int layout_parse(const struct trace_layout *layout, char **fields, u32 count,
		 struct trace_record *record, struct sim_error *err);

extern const char * const trace_role_names[];

#endif
