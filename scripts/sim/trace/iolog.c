// SPDX-License-Identifier: GPL-2.0
/*
 * fio's iologs: "FILE ACTION [OFFSET LENGTH]". Version 3 puts microseconds in
 * front of each line; version 2 has no times but those of its wait lines. fio's
 * manual calls a wait microseconds since the one before, but fio reads it as
 * milliseconds since the start.
 */
#include <string.h>

#include "jobs/values.h"
#include "replay.h"

enum { NAME, ACTION, OFFSET, LENGTH, NR_FIELDS };

static bool is_header(char **fields, u32 count)
{
	return count == 4 && !strcasecmp(fields[0], "fio") && !strcasecmp(fields[1], "version") &&
	       !strcasecmp(fields[3], "iolog");
}

static int parse_version(struct trace_reader *trace, const char *version, struct sim_error *err)
{
	trace->timed = !strcmp(version, "3");
	if (!trace->timed && strcmp(version, "2"))
		return sim_fail(err, "iolog version %.40s is not supported, only 2 and 3", version);
	return 0;
}

static int parse_wait(struct trace_reader *trace, const char *text, struct sim_error *err)
{
	u64 wait_ns;

	if (trace->timed)
		return sim_fail(err, "a version 3 iolog has timestamps, and no wait");
	if (trace_number(text, "wait", SIM_MSEC, &wait_ns, err))
		return -EINVAL;
	trace->end_ns = max(trace->end_ns, min(wait_ns, SIM_MAX_NS + 1));
	return 0;
}

/*
 * Only the gaps between stamps count, so a run that fio appended to the log follows the one
 * before. fio does not wait after a line whose stamp is 0.
 */
static int parse_stamp(struct trace_reader *trace, const char *text, struct sim_error *err)
{
	u64 before_ns = trace->iolog_stamp_ns, *stamp_ns = &trace->iolog_stamp_ns;

	if (trace_number(text, "time", SIM_USEC, stamp_ns, err))
		return -EINVAL;
	if (*stamp_ns > before_ns && (before_ns || !trace->options.as_fio))
		trace->end_ns += *stamp_ns - before_ns;
	return 0;
}

static int parse_action(struct trace_reader *trace, char **fields, u32 count,
			struct trace_record *record, struct sim_error *err)
{
	const char *action = count > ACTION ? fields[ACTION] : "";

	if (word_is_listed("add open close", action))
		return 0;
	if (!strcasecmp(action, "wait") && count > OFFSET)
		return parse_wait(trace, fields[OFFSET], err);
	if (count != NR_FIELDS)
		return sim_fail(err, "expected %sfile, action, offset and length",
				trace->timed ? "time, " : "");
	snprintf(record->device, sizeof(record->device), "%s", fields[NAME]);
	if (!strcasecmp(action, "datasync"))
		action = sim_op_names[SIM_FLUSH];
	while (strcasecmp(action, sim_op_names[record->op]))
		if (++record->op == SIM_NR_OPS)
			return sim_fail(err, "unknown action '%.40s'", action);
	return trace_number(fields[OFFSET], "offset", 1, &record->offset_bytes, err) ?:
	       trace_number(fields[LENGTH], "length", 1, &record->length_bytes, err) ?: 1;
}

static int iolog_parse(struct trace_reader *trace, char **fields, u32 count,
		       struct trace_record *record, struct sim_error *err)
{
	if (is_header(fields, count))
		return parse_version(trace, fields[2], err);
	if (trace->timed && parse_stamp(trace, fields[0], err))
		return -EINVAL;
	record->time_ns = trace->end_ns;
	return parse_action(trace, fields + trace->timed, count - trace->timed, record, err);
}

static const char *iolog_describe(const struct trace_reader *trace)
{
	return trace->timed ? "version 3; times in us, offsets and lengths in bytes" :
			      "version 2; waits in ms from the start, offsets and lengths in bytes";
}

const struct trace_format trace_iolog = {
	"iolog", .split = trace_split_words, .begins = is_header, .parse = iolog_parse,
	.describe = iolog_describe,
};

/*
 * fio does not wait after a line whose time is 0, so the times begin at 1. An iolog has no
 * forced unit access, so a flush follows such a write, as on a drive that lacks it.
 */
int trace_write_iolog(struct trace_replay *replay, FILE *out, const char *device,
		      struct sim_error *err)
{
	const struct trace_options *options = &replay->trace.options;
	struct arrival arrival;
	u64 time_us = 1;
	int ret;

	fprintf(out, "fio version 3 iolog\n1 %s add\n1 %s open\n", device, device);
	while ((ret = trace_replay_next(replay, &arrival, err)) > 0 && !ferror(out) &&
	       arrival.time_ns < (options->repeat_for_ns ?: U64_MAX)) {
		if (replay->pass && !replay->trace.totals.pass.ns && !options->repeat)
			return sim_fail(err, "%s takes no time, so give --repeat, not --repeat-for",
					replay->trace.name);
		time_us = arrival.time_ns / SIM_USEC + 1;
		fprintf(out, "%llu %s %s %llu %u\n", time_us, device, sim_op_names[arrival.op],
			arrival.offset_bytes, arrival.length_bytes);
		if (arrival.fua)
			fprintf(out, "%llu %s sync 0 0\n", time_us, device);
	}
	if (ret >= 0)
		fprintf(out, "%llu %s close\n", time_us, device);
	return min(ret, 0);
}
