/* SPDX-License-Identifier: GPL-2.0 */
/* The results of a finished simulation, for people and as fio's JSON. */
#ifndef _SIM_REPORT_H
#define _SIM_REPORT_H

#include <stdio.h>

#include "../engine.h"

/* One job, or with group_reporting one group. Its results start at time zero. */
struct report_entry {
	const struct sim_job *first;
	u32 nr_jobs;
	u64 busy_ns;			/* the jobs' run times, added up */
	struct job_results results;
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
double report_per_second(const struct job_results *res, u64 amount);

enum report_format { REPORT_NORMAL = 1, REPORT_JSON = 2 };

/* @formats is a set of those. */
void report_print(FILE *out, const struct sim *sim, u32 formats);
void report_text(FILE *out, const struct sim *sim);
void report_json(FILE *out, const struct sim *sim);

#endif
