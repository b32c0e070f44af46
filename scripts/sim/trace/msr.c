// SPDX-License-Identifier: GPL-2.0
/*
 * MSR Cambridge: Timestamp,Hostname,DiskNumber,Type,Offset,Size,ResponseTime.
 * Times are Windows ticks and the rest is bytes. A header, if there is one,
 * says where the columns are.
 */
#include <string.h>
#include <strings.h>

#include "trace.h"

#define TICK_NS		100

enum { TIME, TYPE, OFFSET, SIZE, NR_COLUMNS };

static const char * const column_names[NR_COLUMNS] = { "timestamp", "type", "offset", "size" };
static const u32 usual_columns[NR_COLUMNS] = { 0, 3, 4, 5 };

/* Unlike trace_split(), this keeps empty fields, which hold the columns in place. */
static u32 split(char *line, char **fields)
{
	const char *separator = strchr(line, ';') ? ";" : strchr(line, ',') ? "," : "\t";
	u32 count = 0;

	while (line && count < TRACE_MAX_FIELDS)
		fields[count++] = text_unquote(strsep(&line, separator));
	return count;
}

static bool read_header(char **fields, u32 count, u32 *columns)
{
	u32 found[NR_COLUMNS];

	for (u32 i = 0; i < NR_COLUMNS; i++) {
		for (found[i] = 0; strcasecmp(fields[found[i]], column_names[i]);)
			if (++found[i] == count)
				return false;
	}
	memcpy(columns, found, sizeof(found));
	return true;
}

static bool read_type(const char *text, enum sim_op *op)
{
	*op = strcasecmp(text, "read") ? SIM_WRITE : SIM_READ;
	return !strcasecmp(text, sim_op_names[*op]);
}

static bool msr_begins(char *line)
{
	char *fields[TRACE_MAX_FIELDS];
	u32 count = split(line, fields), columns[NR_COLUMNS];
	enum sim_op op;

	return read_header(fields, count, columns) ||
	       (count > usual_columns[SIZE] && read_type(fields[usual_columns[TYPE]], &op));
}

static int msr_parse(struct trace_reader *trace, char *line, struct trace_record *record,
		     struct sim_error *err)
{
	const u32 *columns = trace->msr.named ? trace->msr.column : usual_columns;
	char *fields[TRACE_MAX_FIELDS];
	u32 count = split(line, fields);
	u64 ticks;

	if (read_header(fields, count, trace->msr.column)) {
		trace->msr.named = true;
		return 0;
	}
	for (u32 i = 0; i < NR_COLUMNS; i++)
		if (columns[i] >= count)
			return sim_fail(err, "the line has no %s column", column_names[i]);
	if (!read_type(fields[columns[TYPE]], &record->op))
		return sim_fail(err, "the type '%.40s' is not Read or Write",
				fields[columns[TYPE]]);
	if (trace_number(fields[columns[TIME]], "timestamp", 1, &ticks, err) ||
	    trace_number(fields[columns[OFFSET]], "offset", 1, &record->offset_bytes, err) ||
	    trace_number(fields[columns[SIZE]], "size", 1, &record->length_bytes, err))
		return -EINVAL;
	record->time_ns = ticks * TICK_NS;
	return 1;
}

const struct trace_format trace_msr = { "msr", msr_begins, msr_parse };
