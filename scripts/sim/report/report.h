/* SPDX-License-Identifier: GPL-2.0 */
/* The results of a finished simulation, for people and as fio's JSON. */
#ifndef _SIM_REPORT_H
#define _SIM_REPORT_H

#include <stdio.h>

#include "engine/rules.h"

/* What stands for fio's version. It names no fio, as none made the figures. */
#define REPORT_VERSION	"rdssd-sim"

/* fio counts latencies in ten ranges of ns, ten of us and twelve of ms. */
#define REPORT_UNIT_RANGES	10
#define REPORT_RANGES		(3 * REPORT_UNIT_RANGES + 2)

/* One job, or with group_reporting one group. Its results start at time zero. */
struct report_entry {
	const struct sim_job *first, *last;
	u32 nr_jobs;
	u64 busy_ns;			/* the jobs' run times, added up */
	u64 nr_errors;			/* that they went on from */
	int first_error;
	struct job_results results;
	struct job_results unified;	/* all directions as reads */
	struct latency response;	/* of requests of every kind */
	const struct report_entry *group;	/* as if its whole group reported as one */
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

/* Its mean bandwidth as a percentage of @group's; zero if it had no whole window. */
double report_share(const struct window_summary *windows, const struct job_results *group,
		    enum sim_op op);

/* The top of range @range in its own unit, and the percentage of requests in each range. */
u32 report_range_top(u32 range);
void report_ranges(const struct report_entry *entry, double percents[REPORT_RANGES]);

/* Does it go on from some errors, and so report how many there were? */
bool report_counts_errors(const struct job_spec *spec);

/* The job's description, or an empty string. */
const char *report_description(const struct job_spec *spec);

/* percentile_list, or fio's default if it is not set or @spec is NULL. Returns how many. */
u32 report_percents(const struct job_spec *spec, const double **percents);

enum report_format { REPORT_NORMAL = 1, REPORT_JSON = 2, REPORT_BINS = 4, REPORT_TERSE = 8 };

/* @formats is a set of those. */
void report_print(FILE *out, const struct sim *sim, u32 formats);
void report_text(FILE *out, const struct sim *sim);
void report_terse(FILE *out, const struct sim *sim);
void report_json(FILE *out, const struct sim *sim, bool bins);

#endif
