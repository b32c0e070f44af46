// SPDX-License-Identifier: GPL-2.0
/* From a format's records to arrivals: choose the device, fit the drive, sort and schedule. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "trace.h"

/* Device names ignore case, and take : and _ for a comma: 8:16 is 8,16, and web_0 is web,0. */
static int fold(char c)
{
	return c == ':' || c == '_' ? ',' : tolower((unsigned char)c);
}

static bool same_name(const char *a, const char *b)
{
	while (*a && fold(*a) == fold(*b))
		a++, b++;
	return !*a && !*b;
}

bool trace_wants_device(const struct trace_reader *trace, const char *device)
{
	const char *wanted = trace->options.device, *comma;

	if (!wanted || same_name(wanted, device))
		return true;
	comma = strrchr(device, ',');
	return comma && same_name(wanted, comma + 1);
}

/* Is @device replayed? Also list the replayed devices or, until there is one, all that are seen. */
static bool choose_device(struct trace_reader *trace, const char *device)
{
	bool wanted = trace_wants_device(trace, device);
	struct trace_totals *t = &trace->totals;

	if (wanted && !t->found_device) {
		t->found_device = true;
		t->nr_devices = 0;
	}
	if (wanted != t->found_device || t->nr_devices > TRACE_MAX_DEVICES)
		return wanted;
	for (u32 i = 0; i < t->nr_devices; i++)
		if (!strcmp(device, t->devices[i]))
			return wanted;
	memcpy(t->devices[t->nr_devices++], device, strlen(device) + 1);
	return wanted;
}

/* Returns 1 for a record that asks the drive for something, 0 at the end, or -errno. */
static int next_record(struct trace_reader *trace, struct trace_record *record,
		       struct sim_error *err)
{
	char *line;
	int ret;

	while ((ret = trace_input_take(&trace->input, &line, err)) > 0) {
		memset(record, 0, offsetof(struct trace_record, device) + 1);
		ret = trace_parse_line(trace, line, record, err);
		if (ret == -ENODATA && trace_input_is_cut(&trace->input) &&
		    trace->totals.found_device) {
			trace->totals.cut_line = trace->input.number;
			continue;
		}
		if (ret < 0)
			return trace_input_blame(&trace->input, err);
		if (!ret || !choose_device(trace, record->device))
			continue;
		if (record->length_bytes || record->op == SIM_FLUSH || record->preflush)
			return 1;
		trace->totals.empty++;
	}
	return ret;
}

/* The drive takes whole blocks only, so a request grows to cover those that it touches. */
static int place(struct trace_reader *trace, const struct trace_record *record,
		 struct trace_request *request, struct sim_error *err)
{
	const struct trace_options *options = &trace->options;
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
		trace->totals.wrapped++;
	}
	trace->totals.grown += length_bytes != record->length_bytes;
	request->offset_bytes = offset_bytes;
	request->length_bytes = length_bytes;
	return 0;
}

static int add_record(struct trace_reader *trace, const struct trace_record *record,
		      struct sim_error *err)
{
	struct trace_request request = { record->time_ns, trace->input.number, .op = SIM_FLUSH };
	struct trace_totals *t = &trace->totals;

	t->subsecond |= record->time_ns % SIM_SEC != 0;
	if (record->op == SIM_FLUSH || record->preflush)
		t->sorted += trace_sorter_add(&trace->sorter, &request);
	if (record->op == SIM_FLUSH || !record->length_bytes)
		return 0;
	if (place(trace, record, &request, err))
		return trace_input_blame(&trace->input, err);
	request.op = record->op;
	request.fua = record->fua;
	t->sorted += trace_sorter_add(&trace->sorter, &request);
	return 0;
}

/* Read on until the sorter has a window of requests besides @count of them, or the file ends. */
static int read_ahead(struct trace_reader *trace, size_t count, struct sim_error *err)
{
	struct trace_record record;

	while (trace->options.sort || trace->sorter.count < count + TRACE_SORT_WINDOW) {
		int ret = next_record(trace, &record, err);

		if (ret <= 0)
			return ret;
		if (add_record(trace, &record, err))
			return -EINVAL;
	}
	return 0;
}

/* Does the trace count in seconds, with no fraction so far? */
static bool has_whole_seconds(const struct trace_reader *trace)
{
	return trace->layout.unit[TRACE_TIME] == SIM_SEC && !trace->totals.subsecond;
}

/* Count the requests of the next second, however many there are, so as to spread them over it. */
static int begin_second(struct trace_reader *trace, struct sim_error *err)
{
	size_t count = 0, known;

	do {
		known = count;
		if (read_ahead(trace, 2 * known, err))
			return -EINVAL;
		count = trace_sorter_count_earliest(&trace->sorter);
	} while (count != known);
	trace->nr_in_second = count;
	trace->nr_spread = 0;
	return 0;
}

static int schedule(struct trace_reader *trace, const struct trace_request *request,
		    struct sim_error *err)
{
	u64 time_ns = request->time_ns - trace->origin_ns;

	if (request->time_ns < trace->taken_ns)
		return sim_fail(err,
				"%s:%llu: time goes back, past over %d requests; --trace-sort sorts the whole trace in memory",
				trace->name, request->line, TRACE_SORT_WINDOW - 1);
	if (time_ns > SIM_MAX_NS)
		return sim_fail(err, "%s:%llu: the time is decades after the first request's",
				trace->name, request->line);
	if (trace->nr_spread < trace->nr_in_second) {
		time_ns += trace->nr_spread++ * SIM_SEC / trace->nr_in_second;
		trace->totals.spread += trace->nr_in_second > 1;
	}
	trace->taken_ns = request->time_ns;
	trace->latest_ns = max(trace->latest_ns, min(time_ns, SIM_MAX_NS));
	return 0;
}

/* The next pass follows after the mean gap, or in the next second if the clock is that coarse. */
static u64 period_ns(const struct trace_reader *trace)
{
	u64 last_ns = trace->taken_ns - trace->origin_ns;
	u64 gap_ns = last_ns / max(trace->nr_requests - 1, 1ULL);

	return max(last_ns + max(gap_ns, has_whole_seconds(trace) ? SIM_SEC : 0), trace->latest_ns);
}

static int end(struct trace_reader *trace, struct sim_error *err)
{
	if (trace->totals.ended)
		return 0;
	trace->totals.ended = true;
	trace->totals.pass.ns = period_ns(trace);
	return trace->format->review ? trace->format->review(trace, err) : 0;
}

int trace_next(struct trace_reader *trace, struct arrival *arrival, struct sim_error *err)
{
	bool new_second = has_whole_seconds(trace) && trace->nr_spread == trace->nr_in_second;
	struct trace_request request;

	if (new_second ? begin_second(trace, err) : read_ahead(trace, 0, err))
		return -EINVAL;
	if (!trace->sorter.count)
		return end(trace, err);
	request = trace_sorter_take(&trace->sorter);
	if (schedule(trace, &request, err))
		return -EINVAL;
	*arrival = (struct arrival){
		.op = request.op, .offset_bytes = request.offset_bytes,
		.length_bytes = request.length_bytes, .time_ns = trace->latest_ns,
		.timed = trace->timed, .fua = request.fua,
	};
	trace->nr_requests++;
	trace->totals.fua += request.fua;
	trace->totals.pass.requests[request.op]++;
	trace->totals.pass.bytes[request.op] += request.length_bytes;
	return 1;
}

static int check_options(const struct trace_reader *trace, struct sim_error *err)
{
	if (trace->options.events && trace->format->parse != trace_blkparse.parse)
		return sim_fail(err, "%s: --trace-events is for blkparse or ftrace, and this is %s",
				trace->name, trace->format->name);
	if (trace->options.device && !trace->format->parse &&
	    layout_column(&trace->layout, TRACE_DEVICE) < 0)
		return sim_fail(err, "%s: --trace-device: the trace has no device column",
				trace->name);
	return 0;
}

static int refuse_empty(const struct trace_reader *trace, struct sim_error *err)
{
	char devices[512];

	if (trace->totals.found_device || !trace->totals.nr_devices)
		return sim_fail(err, "%s: no requests found, reading it as %s", trace->name,
				trace->format->name);
	trace_list_devices(trace, devices, sizeof(devices));
	return sim_fail(err, "%s: no requests found for --trace-device %s; it has: %s", trace->name,
			trace->options.device, devices);
}

int trace_open(struct trace_reader *trace, FILE *file, const char *name,
	       const struct trace_options *options, struct sim_error *err)
{
	int ret;

	*trace = (struct trace_reader){
		.options = *options, .input = { .lines = { file, trace->name }, .status = 1 },
	};
	snprintf(trace->name, sizeof(trace->name), "%s", name);
	if (trace_find_format(trace, err) || check_options(trace, err))
		return -EINVAL;
	trace->timed = trace->format->parse || trace->layout.unit[TRACE_TIME];
	ret = read_ahead(trace, 0, err);
	/* Even after a failure, since a wrong reading may be its cause. */
	if (!options->quiet)
		trace_print_reading(trace);
	if (ret || !trace->sorter.count)
		return ret ?: refuse_empty(trace, err);
	if (!options->as_fio || trace->format != &trace_iolog)
		trace->origin_ns = trace->sorter.heap[0].time_ns;
	return 0;
}

void trace_close(struct trace_reader *trace)
{
	trace_input_free(&trace->input);
	free(trace->sorter.heap);
}
