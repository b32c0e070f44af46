// SPDX-License-Identifier: GPL-2.0
/* Telling the user what was understood of a trace. */
#include "trace.h"

static const char *plural(u64 count)
{
	return count == 1 ? "" : "s";
}

void trace_print_reading(const struct trace_reader *trace)
{
	const struct trace_format *format = trace->format;
	char columns[TRACE_LAYOUT_BYTES];

	layout_to_text(&trace->layout, columns);
	fprintf(stderr, "%s: format %s: %s\n", trace->name, format->name,
		format->describe ? format->describe(trace) : columns);
	for (u32 i = 0; i < trace->nr_doubts; i++)
		sim_warn("%s: %s", trace->name, trace->doubts[i].text);
}

void trace_list_devices(const struct trace_reader *trace, char *text, size_t size)
{
	const struct trace_totals *t = &trace->totals;

	*text = '\0';
	for (size_t i = 0, len = 0; i < t->nr_devices; i++)
		len += scnprintf(text + len, size - len, "%s%s", i ? " " : "",
				 i < TRACE_MAX_DEVICES ? t->devices[i] : "and more");
}

static void print_requests(const struct trace_reader *trace)
{
	static const char * const names[SIM_NR_OPS][2] = {
		{ "reads", "read" }, { "writes", "write" }, { "trims", "trim" },
		{ "flushes", "flush" },
	};
	const struct trace_totals *t = &trace->totals;
	const char *separator = ":";

	fprintf(stderr, "%s: %s%llu request%s", trace->name,
		t->ended ? "" : "the first ", trace->nr_requests, plural(trace->nr_requests));
	if (trace->timed || trace->latest_ns)
		fprintf(stderr, " in %.6f s", (double)trace->latest_ns / SIM_SEC);
	for (enum sim_op op = 0; op < SIM_NR_OPS; op++) {
		if (!t->pass.requests[op])
			continue;
		fprintf(stderr, "%s %llu %s", separator, t->pass.requests[op],
			names[op][t->pass.requests[op] == 1]);
		if (op != SIM_FLUSH)
			fprintf(stderr, " of %llu bytes", t->pass.bytes[op]);
		separator = ",";
	}
	fputc('\n', stderr);
}

static void print_changes(const struct trace_reader *trace)
{
	const struct trace_totals *t = &trace->totals;
	const struct {
		u64 count;
		const char *what;
	} changes[] = {
		{ t->not_requests, "left out, being of no known type" },
		{ t->empty, "left out, having no length" },
		{ t->grown, "grown to whole logical blocks" },
		{ t->wrapped, "folded into the drive" },
		{ t->sorted, "out of order in the file" },
		{ t->spread, "spread evenly over their second, as the times are whole seconds" },
		{ t->fua, "written with forced unit access" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(changes); i++)
		if (changes[i].count)
			fprintf(stderr, "%s: %llu %s\n", trace->name, changes[i].count,
				changes[i].what);
}

void trace_print_totals(const struct trace_reader *trace)
{
	const struct trace_totals *t = &trace->totals;
	char devices[512];

	print_requests(trace);
	print_changes(trace);
	trace_list_devices(trace, devices, sizeof(devices));
	if (t->nr_devices > 1 && !trace->options.as_fio)
		sim_warn("%s: several devices share the drive's addresses; --trace-device picks one of: %s",
			 trace->name, devices);
	if (t->cut_line)
		sim_warn("%s:%llu: the file ends within this line, which is left out", trace->name,
			 t->cut_line);
}
