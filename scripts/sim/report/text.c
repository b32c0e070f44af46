// SPDX-License-Identifier: GPL-2.0
/* The summary for people. Its MB and GB are powers of ten, as in data sheets. */
#include <string.h>

#include "common/basis.h"
#include "report.h"

static void print_bytes(FILE *out, double bytes)
{
	static const char * const units[] = { "B", "kB", "MB", "GB", "TB", "PB" };
	size_t unit = 0;

	for (; bytes >= 1000 && unit < ARRAY_SIZE(units) - 1; unit++)
		bytes /= 1000;
	fprintf(out, "%.4g %s", bytes, units[unit]);
}

static const char *mark(bool supported)
{
	return supported ? "" : "?";
}

static const char *mark_figure(const struct job_results *res, enum sim_op op,
			       enum report_figure which)
{
	return mark(!res->op[op].doubt.diverged || report_interval(res, op, which).supported);
}

/* The latencies @lat, which are as sure as those of @op in @res. */
static void print_latency(FILE *out, const char *title, const struct latency *lat,
			  const struct job_results *res, enum sim_op op,
			  const struct job_spec *spec)
{
	static const double brief[] = { 50, 99, 99.9, 99.99, 0 };
	const double *percents = *spec->percentiles ? spec->percentiles : brief;

	fprintf(out, "%s (us): mean %.1f%s", title, latency_mean_ns(lat) / SIM_USEC,
		mark_figure(res, op, REPORT_MEAN));
	for (size_t i = 0; percents[i]; i++)
		fprintf(out, ", P%.10g %.1f%s", percents[i],
			(double)latency_percentile_ns(lat, percents[i]) / SIM_USEC,
			mark(report_supports(res, op, percents[i])));
	fprintf(out, ", max %.1f%s\n", (double)lat->max_ns / SIM_USEC,
		mark(report_supports(res, op, 100)));
}

static void print_intervals(FILE *out, const struct job_results *res, enum sim_op op)
{
	struct interval bandwidth = report_interval(res, op, REPORT_BANDWIDTH);
	struct interval mean = report_interval(res, op, REPORT_MEAN);
	struct interval p99 = report_interval(res, op, REPORT_P99);

	fputs("    95% intervals: ", out);
	if (res->op[op].bytes)
		fprintf(out, "%.1f to %.1f MB/s, ", bandwidth.low / 1e6, bandwidth.high / 1e6);
	fprintf(out, "mean %.1f to %.1f us, P99 %.1f to %.1f us\n", mean.low / SIM_USEC,
		mean.high / SIM_USEC, p99.low / SIM_USEC, p99.high / SIM_USEC);
}

static void print_op(FILE *out, const char *title, const struct job_results *res, enum sim_op op,
		     const struct job_spec *spec)
{
	const struct op_results *r = &res->op[op];
	struct window_summary windows = report_windows(res, op);
	const char *unsure = mark(!r->doubt.ios);

	fprintf(out, "  %s: %llu requests, %.0f IOPS", title, r->ios,
		report_per_second(res, op, r->ios));
	if (r->bytes) {
		fputs(", ", out);
		print_bytes(out, r->bytes);
		fprintf(out, ", %.1f%s MB/s", report_per_second(res, op, r->bytes) / 1e6,
			mark_figure(res, op, REPORT_BANDWIDTH));
	}
	fputc('\n', out);
	if (r->bytes && windows.count > 1)
		fprintf(out, "    bandwidth by %g s (MB/s): min %.1f%s, P1 %.1f%s, max %.1f%s\n",
			(double)res->bin_ns / SIM_SEC, windows.min / 1e6, unsure, windows.p1 / 1e6,
			unsure, windows.max / 1e6, unsure);
	print_latency(out, "    latency", &r->latency, res, op, spec);
	if (r->doubt.diverged)
		print_intervals(out, res, op);
}

static void print_rules(FILE *out, const struct report_entry *entry)
{
	const struct job_rules *rules = entry->first->rules;
	const struct job_spec *spec = &entry->first->spec;

	if (entry->results.error)
		fprintf(out, "  stopped by an I/O error: %s\n", strerror(entry->results.error));
	if (entry->nr_errors)
		fprintf(out, "  went on from %llu errors, the first: %s\n", entry->nr_errors,
			strerror(entry->first_error));
	if (!rules)
		return;
	if (entry->first->ramping)
		fputs("  ended within its ramp, which is therefore counted\n", out);
	if (spec->latency_target_ns)
		fprintf(out, "  latency target: %s depth %u\n",
			rules->search.found ? "met up to" : "the search ended at",
			entry->first->depth);
	if (steady_samples(&spec->steady))
		fprintf(out, "  steady state: %s, at %.0f IOPS; %s %s %.4g%s\n",
			rules->steady.attained ? "reached" : "not reached",
			rules->steady.mean.of[STEADY_IOPS],
			steady_metric_names[spec->steady.metric],
			spec->steady.slope ? "slope" : "deviation", rules->steady.criterion,
			spec->steady.percent ? "%" : "");
}

static void print_entry(void *context, const struct report_entry *entry)
{
	const struct job_results *res = &entry->results;
	const struct job_spec *spec = &entry->first->spec;
	FILE *out = context;

	fprintf(out, "\n%s: group %u, %u job%s, %.3f s\n", spec->name,
		entry->first->group, entry->nr_jobs, entry->nr_jobs == 1 ? "" : "s",
		(double)res->end_ns / SIM_SEC);
	print_rules(out, entry);
	for (enum sim_op op = 0; op < SIM_NR_OPS; op++)
		if (res->op[op].ios && (spec->unified != UNIFIED_MIXED || op == SIM_FLUSH))
			print_op(out, sim_op_names[op], res, op, spec);
	if (spec->unified)
		print_op(out, "mixed", &entry->unified, SIM_READ, spec);
	if (entry->first->source.next)
		print_latency(out, "  response time", &entry->response, &entry->unified, SIM_READ,
			      spec);
}

static void print_counters(FILE *out, const struct sim *sim)
{
	const struct rdssd_stats *stats = rdssd_model_stats(sim->model);

	fputs("\nCounters that are not zero:\n", out);
	for (u32 i = 0; i < RDSSD_NR_COUNTERS; i++)
		if (stats->counter[i])
			fprintf(out, "  %-24s %llu%s\n", rdssd_counters[i].name, stats->counter[i],
				mark(report_supports_counter(sim, i)));
}

void report_text(FILE *out, const struct sim *sim)
{
	const struct rdssd_config *cfg = rdssd_model_config(sim->model);
	json_object *basis = basis_of(sim->model, rdssd_model_stats(sim->model)->counter);

	fprintf(out, "Drive: %s, ", rdssd_profile(cfg->profile)->name);
	print_bytes(out, cfg->capacity);
	fprintf(out, ". Simulated %.3f s", (double)sim_now(sim) / SIM_SEC);
	if (sim->skipped_ns)
		fprintf(out, ", %.1f%% of it by skipping ahead",
			100.0 * sim->skipped_ns / sim_now(sim));
	fprintf(out, ".\nBasis: %s.\n", basis_text(basis));
	json_object_put(basis);
	report_each(sim, print_entry, out);
	print_counters(out, sim);
	if (sim->skipped_ns)
		fputs("\nA skip's samples cannot support a figure with a ?; --exact gives it.\n",
		      out);
}
