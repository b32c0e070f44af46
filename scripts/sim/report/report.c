// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/percentile.h"
#include "report.h"

static void add_job(struct report_entry *entry, const struct sim_job *job)
{
	const struct job_results *res = &job->results;

	if (!entry->nr_jobs++)
		entry->first = job;
	entry->last = job;
	entry->busy_ns += res->end_ns - res->start_ns;
	results_merge(&entry->results, res);
	if (job->rules) {
		entry->nr_errors += job->rules->nr_errors;
		entry->first_error = entry->first_error ?: job->rules->first_error;
	}
}

static void unify(struct report_entry *entry)
{
	const struct job_results *res = &entry->results;
	struct job_results one = { .end_ns = res->end_ns, .bin_ns = res->bin_ns };

	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++) {
		one.op[SIM_READ] = res->op[op];
		if (!res->op[op].ios)
			one.op[SIM_READ].untimed_ns = one.end_ns;
		results_merge(&entry->unified, &one);
	}
}

static bool joins(const struct report_entry *entry, const struct sim_job *job, bool whole_group)
{
	return !entry->nr_jobs ||
	       ((whole_group || job->spec.group_reporting) && job->group == entry->first->group);
}

/* Make an entry of the jobs from number @i on. Returns the number after its last. */
static u32 make_entry(struct report_entry *entry, const struct sim *sim, u32 i, bool whole_group)
{
	results_free(&entry->results);
	results_free(&entry->unified);
	*entry = (struct report_entry){};
	for (; i < sim->nr_jobs && joins(entry, sim->jobs[i], whole_group); i++)
		if (sim->jobs[i]->spec.stats)
			add_job(entry, sim->jobs[i]);
	for (enum sim_op op = 0; op < SIM_NR_OPS; op++)
		latency_merge(&entry->response, &entry->results.op[op].latency);
	unify(entry);
	return i;
}

void report_each(const struct sim *sim, void (*show)(void *context, const struct report_entry *),
		 void *context)
{
	struct report_entry entry = {}, group = {};

	for (u32 i = 0, next; next = make_entry(&entry, sim, i, false), entry.nr_jobs; i = next) {
		if (!group.nr_jobs || group.first->group != entry.first->group)
			make_entry(&group, sim, i, true);
		entry.group = &group;
		show(context, &entry);
	}
	results_free(&entry.unified);
	results_free(&group.results);
	results_free(&group.unified);
}

double report_share(const struct window_summary *windows, const struct job_results *group,
		    enum sim_op op)
{
	if (!windows->count)
		return 0;
	return fmin(100 * windows->mean / report_per_second(group, op, group->op[op].bytes), 100);
}

u32 report_range_top(u32 range)
{
	static const u32 tops[] = { 2, 4, 10, 20, 50, 100, 250, 500, 750, 1000, 2000, U32_MAX };

	return tops[range - REPORT_UNIT_RANGES * min(range / REPORT_UNIT_RANGES, 2U)];
}

/* As in fio, flushes do not count, and a range that is not empty has at least 0.01%. */
void report_ranges(const struct report_entry *entry, double percents[REPORT_RANGES])
{
	static const u64 units_ns[] = { 1, SIM_USEC, SIM_MSEC, SIM_MSEC };
	const struct latency *lat = &entry->unified.op[SIM_READ].latency;

	for (u32 range = 0, bucket = 0; range < REPORT_RANGES; range++) {
		u64 top_ns = report_range_top(range) * units_ns[range / REPORT_UNIT_RANGES];
		u64 count = 0;

		while (bucket < RDSSD_HIST_BUCKETS && rdssd_histogram_floor(bucket) < top_ns)
			count += lat->histogram.count[bucket++];
		percents[range] = count ? fmax(100.0 * count / lat->count, 0.01) : 0;
	}
}

bool report_counts_errors(const struct job_spec *spec)
{
	return spec->continue_on_error || spec->ignore_error[0] || spec->ignore_error[1];
}

const char *report_description(const struct job_spec *spec)
{
	const struct given_option *lists[] = { spec->given, spec->given_globally };

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		for (const struct given_option *option = lists[i]; option; option = option->next)
			if (!strcasecmp(option->name, "description"))
				return option->value;
	return "";
}

const double *report_percents(const struct job_spec *spec)
{
	static const double defaults[SPEC_MAX_PERCENTILES] = {
		1, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 99, 99.5, 99.9, 99.95, 99.99,
	};

	return spec && *spec->percentiles ? spec->percentiles : defaults;
}

double report_per_second(const struct job_results *res, enum sim_op op, u64 amount)
{
	u64 runtime_ns = results_runtime_ns(res, op);

	return runtime_ns ? (double)amount * SIM_SEC / runtime_ns : 0;
}

static int compare_doubles(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

struct window_summary report_windows(const struct job_results *res, enum sim_op op)
{
	size_t count = res->op[op].ios ? results_whole_bins(res) : 0;
	struct window_summary sum = { .count = count };
	double *rates, squares = 0;

	if (!count)
		return sum;
	rates = sim_zalloc(count, sizeof(*rates));
	for (size_t i = 0; i < count; i++) {
		rates[i] = (double)results_bin_bytes(res, op, i) * SIM_SEC / res->bin_ns;
		sum.mean += rates[i];
	}
	sum.mean /= count;
	for (size_t i = 0; i < count; i++)
		squares += pow(rates[i] - sum.mean, 2);
	qsort(rates, count, sizeof(*rates), compare_doubles);
	sum.min = rates[0];
	sum.p1 = rates[percentile_index(count, 1)];
	sum.max = rates[count - 1];
	sum.stddev = count > 1 ? sqrt(squares / (count - 1)) : 0;
	free(rates);
	return sum;
}

void report_print(FILE *out, const struct sim *sim, u32 formats)
{
	if (formats & REPORT_TERSE)
		report_each(sim, report_terse, out);
	if (formats & (REPORT_JSON | REPORT_BINS))
		report_json(out, sim, formats & REPORT_BINS);
	if (formats & REPORT_NORMAL)
		report_text(out, sim);
}
