// SPDX-License-Identifier: GPL-2.0
/*
 * blkparse's default output, such as
 *
 *   8,0  1  42  0.001234567  697  Q  WS 223490 + 8 [jbd2]
 *
 * A request appears once for each step it takes, so only one action may count.
 */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "trace.h"

enum { DEVICE, CPU, SEQUENCE, TIME, PID, ACTION, RWBS, SECTOR, PLUS, SECTORS };

static bool is_event(char **fields, u32 count)
{
	const char *comma = count > ACTION ? strchr(fields[DEVICE], ',') : NULL;

	return comma && isdigit((unsigned char)*fields[DEVICE]) && trace_is_number(comma + 1) &&
	       trace_is_number(fields[CPU]);
}

static bool blkparse_begins(char *line)
{
	char *fields[TRACE_MAX_FIELDS];

	return is_event(fields, trace_split(line, " \t", fields));
}

/* The tables at the end begin with "CPU0 (sda):", "Total (sda):" or "Throughput (R/W):". */
static int parse_other(struct trace_reader *trace, char **fields, u32 count, struct sim_error *err)
{
	if (count > 1 && fields[1][0] == '(' && isalpha((unsigned char)*fields[0]))
		trace->blkparse.in_summary = true;
	if (trace->blkparse.in_summary || (count && !strcasecmp(fields[0], "input")))
		return 0;
	return sim_fail(err, "expected device, CPU, sequence, time, PID and action");
}

/*
 * Queueing (Q) is the arrival. An issue (D) before the first of those has had
 * no Q of its own, as in a trace that was made with "-a issue".
 */
static bool is_arrival(struct trace_reader *trace, const char *action)
{
	if (strcasecmp(action, "Q"))
		return !trace->blkparse.saw_queue && !strcasecmp(action, "D");
	trace->blkparse.saw_queue = true;
	return true;
}

static int parse_range(char **fields, u32 count, struct trace_record *record,
		       struct sim_error *err)
{
	if (count <= SECTORS || strcmp(fields[PLUS], "+"))
		return sim_fail(err, "expected SECTOR + SECTORS after '%.40s'", fields[RWBS]);
	return trace_number(fields[SECTOR], "sector", TRACE_SECTOR_BYTES, &record->offset_bytes,
			    err) ?:
	       trace_number(fields[SECTORS], "length", TRACE_SECTOR_BYTES, &record->length_bytes,
			    err);
}

/* No sectors: the process name comes at once, or after a byte count and any SCSI command. */
static bool lacks_range(char **fields, u32 count)
{
	return (count > SECTOR && *fields[SECTOR] == '[') ||
	       (count > PLUS && strchr("[(", *fields[PLUS]));
}

static int parse_request(char **fields, u32 count, struct trace_record *record,
			 struct sim_error *err)
{
	bool flush = toupper((unsigned char)*fields[RWBS]) == 'F';
	int kind = toupper((unsigned char)fields[RWBS][flush]);

	if (!flush && !strchr("RWDN", kind))
		return sim_fail(err, "unknown kind of request '%.40s'", fields[RWBS]);
	if (kind && strchr("RWD", kind) && !lacks_range(fields, count) &&
	    parse_range(fields, count, record, err))
		return -EINVAL;
	if (!record->length_bytes) {
		record->op = SIM_FLUSH;
		return flush;
	}
	record->op = kind == 'R' ? SIM_READ : kind == 'W' ? SIM_WRITE : SIM_TRIM;
	return 1;
}

static int blkparse_parse(struct trace_reader *trace, char *line, struct trace_record *record,
			  struct sim_error *err)
{
	char *fields[TRACE_MAX_FIELDS];
	u32 count = trace_split(line, " \t", fields);

	if (!is_event(fields, count))
		return parse_other(trace, fields, count, err);
	trace->blkparse.in_summary = false;
	if (!is_arrival(trace, fields[ACTION]))
		return 0;
	if (count <= RWBS)
		return sim_fail(err, "the line ends after its action");
	return trace_decimal(fields[TIME], "time", SIM_SEC, &record->time_ns, err) ?:
	       parse_request(fields, count, record, err);
}

const struct trace_format trace_blkparse = { "blkparse", blkparse_begins, blkparse_parse };
