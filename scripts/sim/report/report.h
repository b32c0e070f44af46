/* SPDX-License-Identifier: GPL-2.0 */
/* The results of a finished simulation, for people and as fio's JSON. */
#ifndef _SIM_REPORT_H
#define _SIM_REPORT_H

#include <stdio.h>

#include "../workload/rules.h"

/* One job, or with group_reporting one group. Its results start at time zero. */
struct report_entry {
	const struct sim_job *first;
	u32 nr_jobs;
	u64 busy_ns;			/* the jobs' run times, added up */
	u64 nr_errors;			/* that they went on from */
	int first_error;
	struct job_results results;
	struct job_results unified;	/* all directions as reads, for unified_rw_reporting */
	struct latency response;	/* of requests of every kind */
};

/* Bandwidth over the whole windows of a run, in bytes a second. */
struct window_summary {
	size_t count;
	double min, p1, mean, max, stddev;
};

/* Call @show for each entry, in the jobs' order. */
void report_each(const struct sim *sim, void (*show)(void *context, const struct report_entry *),
		 void *context);
void report_windows(const struct job_results *res, enum sim_op op, struct window_summary *sum);
double report_per_second(const struct job_results *res, enum sim_op op, u64 amount);

/* percentile_list, or fio's default if it is not set or @spec is NULL. Returns how many. */
u32 report_percents(const struct job_spec *spec, const double **percents);

enum report_format { REPORT_NORMAL = 1, REPORT_JSON = 2, REPORT_BINS = 4, REPORT_TERSE = 8 };

/* @formats is a set of those. */
void report_print(FILE *out, const struct sim *sim, u32 formats);
void report_text(FILE *out, const struct sim *sim);
void report_terse(FILE *out, const struct sim *sim);
void report_json(FILE *out, const struct sim *sim, bool bins);

#endif
