// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "trace.h"

static const struct trace_format * const formats[] = {
	&trace_iolog, &trace_blkparse, &trace_msr, &trace_mqsim, &trace_disksim,
};

static int fail_with_formats(struct sim_error *err, const char *problem)
{
	char names[128] = "";

	for (size_t i = 0, len = 0; i < ARRAY_SIZE(formats) && len < sizeof(names); i++)
		len += snprintf(names + len, sizeof(names) - len, "%s%s", i ? ", " : "",
				formats[i]->name);
	return sim_fail(err, "%s; the formats are %s", problem, names);
}

static const struct trace_format *trace_format_find(const char *name, struct sim_error *err)
{
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		if (!strcasecmp(name, formats[i]->name))
			return formats[i];
	fail_with_formats(err, "unknown trace format");
	sim_prefix(err, "%s", name);
	return NULL;
}

/* A row that starts with #VALUE! or #N/A is a damaged request, not a comment. */
static bool is_comment(const char *line)
{
	size_t len = strspn(line, "#/0ABCDEFGHIJKLMNOPQRSTUVWXYZ");
	bool cell_error = len > 1 && (line[len] == '!' || line[len] == '?');

	return *line == '#' && !cell_error && strncmp(line, "#N/A", 4);
}

/* Spreadsheets save an empty row as its separators. */
static bool is_filler(const char *line)
{
	return is_comment(line) || !line[strspn(line, ",;\" \t")];
}

static int next_line(struct trace_reader *trace, char **line, struct sim_error *err)
{
	int ret;

	do
		ret = lines_next(&trace->lines, line, err);
	while (ret > 0 && is_filler(*line));
	return ret;
}

static const struct trace_format *recognise(const struct trace_format *wanted, const char *line)
{
	char copy[LINE_MAX_BYTES + 1];

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		memcpy(copy, line, strlen(line) + 1);
		if ((!wanted || wanted == formats[i]) && formats[i]->begins(copy))
			return formats[i];
	}
	return NULL;
}

/* Lines before the trace are headers, unless they start with a number as requests do. */
static int find_start(struct trace_reader *trace, struct sim_error *err)
{
	const struct trace_format *wanted = trace->format, *found;
	char *line;
	int ret;

	while ((ret = next_line(trace, &line, err)) > 0) {
		found = recognise(wanted, line);
		if (!found && !isdigit((unsigned char)line[strspn(line, "\"+-.")]))
			continue;
		trace->format = found ?: wanted;
		trace->first_line = line;
		if (trace->format)
			return 0;
		fail_with_formats(err, "not a line of any known trace");
		return lines_blame(&trace->lines, err);
	}
	if (ret)
		return ret;
	fail_with_formats(err, "no requests found");
	return sim_prefix(err, "%s", trace->lines.name);
}

/* Returns 1 for a record that asks the drive for something, 0 at the end, or -errno. */
static int next_record(struct trace_reader *trace, struct trace_record *record,
		       struct sim_error *err)
{
	for (;;) {
		char *line = trace->first_line;
		int ret = line ? 1 : next_line(trace, &line, err);

		if (ret <= 0)
			return ret;
		trace->first_line = NULL;
		*record = (struct trace_record){};
		ret = trace->format->parse(trace, line, record, err);
		if (ret < 0)
			return lines_blame(&trace->lines, err);
		if (ret && (record->length_bytes || record->op == SIM_FLUSH))
			return 1;
	}
}

/* The drive takes whole blocks only, so a request grows to cover those that it touches. */
static int place(const struct trace_options *options, const struct trace_record *record,
		 struct arrival *arrival, struct sim_error *err)
{
	u64 capacity_bytes = options->capacity_bytes, block_mask = options->block_bytes - 1;
	u64 offset_bytes = record->offset_bytes & ~block_mask, length_bytes;
	u64 most_bytes = min_t(u64, capacity_bytes, U32_MAX);

	length_bytes = (record->length_bytes + (record->offset_bytes & block_mask) + block_mask) &
		       ~block_mask;
	if (record->length_bytes > most_bytes || length_bytes > most_bytes)
		return sim_fail(err, "a request of %llu bytes is too large; the most is %llu",
				record->length_bytes, most_bytes & ~block_mask);
	if (offset_bytes > capacity_bytes - length_bytes) {
		if (!options->wrap)
			return sim_fail(err,
					"offset %llu + %llu is past the end of the drive (capacity %llu); --wrap folds it in",
					offset_bytes, length_bytes, capacity_bytes);
		offset_bytes = min(offset_bytes % capacity_bytes, capacity_bytes - length_bytes);
	}
	arrival->offset_bytes = offset_bytes;
	arrival->length_bytes = length_bytes;
	return 0;
}

/* Real traces are a little out of order, and a stream cannot be sorted. */
static int schedule(struct trace_reader *trace, const struct trace_record *record,
		    struct arrival *arrival, struct sim_error *err)
{
	s64 time_ns;

	if (!trace->nr_requests)
		trace->origin_ns = record->time_ns;
	time_ns = record->time_ns - trace->origin_ns;
	if (time_ns > (s64)SIM_MAX_NS)
		return sim_fail(err, "the time is decades after the first request's");
	if (time_ns >= (s64)trace->latest_ns)
		trace->latest_ns = time_ns;
	else if (!trace->nr_backward++)
		trace->first_backward_line = trace->lines.number;
	arrival->time_ns = trace->latest_ns;
	arrival->timed = trace->timed;
	return 0;
}

static int read_arrival(struct trace_reader *trace, struct arrival *arrival, struct sim_error *err)
{
	struct trace_record record;
	int ret = next_record(trace, &record, err);

	if (ret <= 0)
		return ret;
	*arrival = (struct arrival){ .op = record.op };
	if ((record.op != SIM_FLUSH && place(&trace->options, &record, arrival, err)) ||
	    schedule(trace, &record, arrival, err))
		return lines_blame(&trace->lines, err);
	return 1;
}

int trace_open(struct trace_reader *trace, FILE *file, const char *name,
	       const struct trace_options *options, struct sim_error *err)
{
	int ret;

	memset(trace, 0, sizeof(*trace));
	trace->options = *options;
	trace->timed = true;
	lines_init(&trace->lines, file, name);
	if (options->format) {
		trace->format = trace_format_find(options->format, err);
		if (!trace->format)
			return -EINVAL;
	}
	ret = find_start(trace, err) ?: read_arrival(trace, &trace->first, err);
	if (!ret)
		return sim_fail(err, "%s: no requests found", name);
	return min(ret, 0);
}

int trace_next(struct trace_reader *trace, struct arrival *arrival, struct sim_error *err)
{
	int ret = 1;

	if (trace->nr_requests)
		ret = read_arrival(trace, arrival, err);
	else
		*arrival = trace->first;
	trace->nr_requests += ret > 0;
	return ret;
}

void trace_close(struct trace_reader *trace)
{
	trace->first_line = NULL;
}

u64 trace_period_ns(const struct trace_reader *trace)
{
	return trace->latest_ns + trace->latest_ns / max(trace->nr_requests - 1, 1ULL);
}

void trace_print_totals(const struct trace_reader *trace)
{
	if (trace->nr_backward)
		sim_warn("%s:%llu: time goes back; %llu such requests arrived with the one before",
			 trace->lines.name, trace->first_backward_line, trace->nr_backward);
}
