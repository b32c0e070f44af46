// SPDX-License-Identifier: GPL-2.0
/*
 * DiskSim's text: time, device, first sector, sectors, flags. Its times are
 * milliseconds with a fraction, and its flags are hexadecimal, with the lowest
 * bit set for a read. MQSim has the same columns, but whole nanoseconds.
 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "trace.h"

#define SEPARATORS	" \t,;\""

enum { TIME, DEVICE, SECTOR, SECTORS, FLAGS, NR_FIELDS };

static bool begins(char *line, bool fraction)
{
	char *fields[TRACE_MAX_FIELDS];

	return trace_split(line, SEPARATORS, fields) == NR_FIELDS &&
	       isdigit((unsigned char)*fields[TIME]) && trace_is_number(fields[DEVICE]) &&
	       !!strchr(fields[TIME], '.') == fraction;
}

static int parse_range(char *line, char **fields, struct trace_record *record,
		       struct sim_error *err)
{
	u32 count = trace_split(line, SEPARATORS, fields);
	u64 device;

	if (count != NR_FIELDS)
		return sim_fail(err, "%u fields; expected time, device, sector, sectors and type",
				count);
	return trace_number(fields[DEVICE], "device", 1, &device, err) ?:
	       trace_number(fields[SECTOR], "sector", TRACE_SECTOR_BYTES, &record->offset_bytes,
			    err) ?:
	       trace_number(fields[SECTORS], "length", TRACE_SECTOR_BYTES, &record->length_bytes,
			    err);
}

static bool mqsim_begins(char *line)
{
	return begins(line, false);
}

static int mqsim_parse(struct trace_reader *trace, char *line, struct trace_record *record,
		       struct sim_error *err)
{
	char *fields[TRACE_MAX_FIELDS];

	if (parse_range(line, fields, record, err))
		return -EINVAL;
	if (strchr(fields[TIME], '.'))
		return sim_fail(err,
				"the time '%.40s' is not whole ns; for ms use --trace-format=disksim",
				fields[TIME]);
	if (strcmp(fields[FLAGS], "0") && strcmp(fields[FLAGS], "1"))
		return sim_fail(err, "the type '%.40s' is not 1 (read) or 0 (write)",
				fields[FLAGS]);
	record->op = *fields[FLAGS] == '1' ? SIM_READ : SIM_WRITE;
	return trace_number(fields[TIME], "time", 1, &record->time_ns, err) ?: 1;
}

static bool disksim_begins(char *line)
{
	return begins(line, true);
}

static int disksim_parse(struct trace_reader *trace, char *line, struct trace_record *record,
			 struct sim_error *err)
{
	char *fields[TRACE_MAX_FIELDS], *end;

	if (parse_range(line, fields, record, err))
		return -EINVAL;
	record->op = strtoul(fields[FLAGS], &end, 16) & 1 ? SIM_READ : SIM_WRITE;
	if (*end || !isxdigit((unsigned char)*fields[FLAGS]))
		return sim_fail(err, "the flags '%.40s' are not hexadecimal", fields[FLAGS]);
	return trace_decimal(fields[TIME], "time", SIM_MSEC, &record->time_ns, err) ?: 1;
}

const struct trace_format trace_mqsim = { "mqsim", mqsim_begins, mqsim_parse };
const struct trace_format trace_disksim = { "disksim", disksim_begins, disksim_parse };
