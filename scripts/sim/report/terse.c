// SPDX-License-Identifier: GPL-2.0
/* fio's terse output of version 3. The host's CPU and the depths are not kept, and are zero. */
#include "report.h"

static void print_latency(FILE *out, const struct latency *lat)
{
	fprintf(out, ";%llu;%llu;%f;%f", lat->min_ns / SIM_USEC, lat->max_ns / SIM_USEC,
		latency_mean_ns(lat) / SIM_USEC, latency_stddev_ns(lat) / SIM_USEC);
}

static void print_direction(FILE *out, const struct job_results *res, enum sim_op op,
			    const struct job_spec *spec)
{
	const struct op_results *r = &res->op[op];
	struct window_summary windows;
	const double *percents;
	u32 count = report_percents(spec, &percents);

	fprintf(out, ";%llu;%llu;%llu;%llu;0;0;0.000000;0.000000", r->bytes / 1024,
		(u64)report_per_second(res, op, r->bytes) / 1024,
		(u64)report_per_second(res, op, r->ios),
		r->ios ? DIV_ROUND_UP(results_runtime_ns(res, op), SIM_MSEC) : 0);
	print_latency(out, &r->latency);
	for (u32 i = 0; i < SPEC_MAX_PERCENTILES; i++) {
		if (i < count)
			fprintf(out, ";%f%%=%llu", percents[i], !r->ios ? 0 :
				latency_percentile_ns(&r->latency, percents[i]) / SIM_USEC);
		else
			fputs(";0%=0", out);
	}
	print_latency(out, &r->latency);
	report_windows(res, op, &windows);
	fprintf(out, ";%.0f;%.0f;0.000000%%;%f;%f", windows.min / 1024, windows.max / 1024,
		windows.mean / 1024, windows.stddev / 1024);
}

static void print_spread(FILE *out, const struct latency *lat)
{
	static const u32 limits_us[] = {
		2, 4, 10, 20, 50, 100, 250, 500, 750, 1000, 2000, 4000, 10000, 20000, 50000, 100000,
		250000, 500000, 750000, 1000000, 2000000, U32_MAX,
	};
	u32 bucket = 0;

	for (size_t i = 0; i < ARRAY_SIZE(limits_us); i++) {
		u64 limit_ns = limits_us[i] == U32_MAX ? U64_MAX : limits_us[i] * SIM_USEC;
		u64 count = 0;

		while (bucket < RDSSD_HIST_BUCKETS && rdssd_histogram_floor(bucket) < limit_ns)
			count += lat->histogram.count[bucket++];
		fprintf(out, ";%.2f%%", count ? 100.0 * count / lat->count : 0);
	}
}

static void print_entry(void *out, const struct report_entry *entry)
{
	const struct job_spec *spec = &entry->first->spec;
	const struct job_results *res = spec->unified == UNIFIED_MIXED ? &entry->unified :
									 &entry->results;

	fprintf(out, "3;rdssd-sim;%s;%u;%d", spec->name, entry->first->group, entry->results.error);
	print_direction(out, res, SIM_READ, spec);
	print_direction(out, res, SIM_WRITE, spec);
	fputs(";0.000000%;0.000000%;0;0;0;0.0%;0.0%;0.0%;0.0%;0.0%;0.0%;0.0%", out);
	print_spread(out, &entry->response);
	fputc('\n', out);
}

void report_terse(FILE *out, const struct sim *sim)
{
	report_each(sim, print_entry, out);
}
