// SPDX-License-Identifier: GPL-2.0
/* fio's terse output of version 3. The host's CPU and the depths are not kept, and are zero. */
#include <math.h>

#include "report.h"

static void print_latency(FILE *out, const struct latency *lat)
{
	fprintf(out, ";%llu;%llu;%f;%f", lat->min_ns / SIM_USEC, lat->max_ns / SIM_USEC,
		latency_mean_ns(lat) / SIM_USEC, latency_stddev_ns(lat) / SIM_USEC);
}

static void print_direction(FILE *out, const struct job_results *res,
			    const struct job_results *group, enum sim_op op,
			    const struct job_spec *spec)
{
	const struct op_results *r = &res->op[op];
	struct window_summary windows = report_windows(res, op);
	const double *percents = report_percents(spec);

	fprintf(out, ";%llu;%llu;%llu;%llu;0;0;0.000000;0.000000", r->bytes / 1024,
		(u64)report_per_second(res, op, r->bytes) / 1024,
		(u64)report_per_second(res, op, r->ios),
		r->ios ? DIV_ROUND_UP(results_runtime_ns(res, op), SIM_MSEC) : 0);
	print_latency(out, &r->latency);
	for (u32 i = 0; i < SPEC_MAX_PERCENTILES; i++) {
		if (percents[i])
			fprintf(out, ";%f%%=%llu", percents[i], !r->ios ? 0 :
				latency_percentile_ns(&r->latency, percents[i]) / SIM_USEC);
		else
			fputs(";0%=0", out);
	}
	print_latency(out, &r->latency);
	fprintf(out, ";%.0f;%.0f;%f%%;%f;%f", floor(windows.min / 1024), floor(windows.max / 1024),
		report_share(&windows, group, op), windows.mean / 1024, windows.stddev / 1024);
}

/* The ranges of ns count towards the first of us. */
static void print_ranges(FILE *out, const struct report_entry *entry)
{
	double percents[REPORT_RANGES];

	report_ranges(entry, percents);
	for (u32 range = 0; range < REPORT_RANGES; range++) {
		if (range < REPORT_UNIT_RANGES)
			percents[REPORT_UNIT_RANGES] += percents[range];
		else
			fprintf(out, ";%.2f%%", percents[range]);
	}
}

void report_terse(void *out, const struct report_entry *entry)
{
	const struct job_spec *spec = &entry->first->spec;

	fprintf(out, "3;" REPORT_VERSION ";%s;%u;%d", spec->name, entry->first->group,
		entry->results.error);
	for (enum sim_op op = 0; spec->unified != UNIFIED_MIXED && op <= SIM_WRITE; op++)
		print_direction(out, &entry->results, &entry->group->results, op, spec);
	if (spec->unified)
		print_direction(out, &entry->unified, &entry->group->unified, SIM_READ, spec);
	fputs(";0.000000%;0.000000%;0;0;0;0.0%;0.0%;0.0%;0.0%;0.0%;0.0%;0.0%", out);
	print_ranges(out, entry);
	if (report_counts_errors(spec))
		fprintf(out, ";%llu;%d", entry->nr_errors, entry->first_error);
	if (*report_description(spec))
		fprintf(out, ";%s", report_description(spec));
	fputc('\n', out);
}
