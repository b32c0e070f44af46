// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "../../common/percentile.h"
#include "report.h"

static bool joins(const struct report_entry *entry, const struct sim_job *job)
{
	return !entry->nr_jobs || (job->spec.group_reporting && job->group == entry->first->group);
}

void report_each(const struct sim *sim, void (*show)(void *context, const struct report_entry *),
		 void *context)
{
	for (u32 i = 0; i < sim->nr_jobs;) {
		struct report_entry entry = { .first = sim->jobs[i] };

		for (; i < sim->nr_jobs && joins(&entry, sim->jobs[i]); i++) {
			const struct job_results *res = &sim->jobs[i]->results;

			entry.nr_jobs++;
			entry.busy_ns += res->end_ns - res->start_ns;
			results_merge(&entry.results, res);
		}
		for (enum sim_op op = 0; op < SIM_NR_OPS; op++)
			latency_merge(&entry.response, &entry.results.op[op].latency);
		show(context, &entry);
		results_free(&entry.results);
	}
}

double report_per_second(const struct job_results *res, u64 amount)
{
	u64 runtime_ns = res->end_ns - res->start_ns;

	return runtime_ns ? (double)amount * SIM_SEC / runtime_ns : 0;
}

static int compare_doubles(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

void report_windows(const struct job_results *res, enum sim_op op, struct window_summary *sum)
{
	size_t count = res->op[op].ios ? results_whole_bins(res) : 0;
	double *rates, squares = 0;

	*sum = (struct window_summary){ .count = count };
	if (!count)
		return;
	rates = sim_zalloc(count, sizeof(*rates));
	for (size_t i = 0; i < count; i++) {
		rates[i] = (double)results_bin_bytes(res, op, i) * SIM_SEC / res->bin_ns;
		sum->mean += rates[i];
	}
	sum->mean /= count;
	for (size_t i = 0; i < count; i++)
		squares += pow(rates[i] - sum->mean, 2);
	qsort(rates, count, sizeof(*rates), compare_doubles);
	sum->min = rates[0];
	sum->p1 = rates[percentile_index(count, 1)];
	sum->max = rates[count - 1];
	sum->stddev = count > 1 ? sqrt(squares / (count - 1)) : 0;
	free(rates);
}

void report_print(FILE *out, const struct sim *sim, u32 formats)
{
	if (formats & REPORT_JSON)
		report_json(out, sim);
	if (formats & REPORT_NORMAL)
		report_text(out, sim);
}
