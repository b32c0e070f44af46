/* SPDX-License-Identifier: GPL-2.0 */
/* What a simulation writes: its report, for people or in fio's formats; its logs; its progress. */
#ifndef _SIM_REPORT_H
#define _SIM_REPORT_H

#include "common/files.h"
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
struct window_summary report_windows(const struct job_results *res, enum sim_op op);
double report_per_second(const struct job_results *res, enum sim_op op, u64 amount);

/* The mean bandwidth of @windows as a percentage of @group's; zero if there is no window. */
double report_share(const struct window_summary *windows, const struct job_results *group,
		    enum sim_op op);

/* The top of range @range in its own unit, and the percentage of requests in each range. */
u32 report_range_top(u32 range);
void report_ranges(const struct report_entry *entry, double percents[REPORT_RANGES]);

/* Does the job go on after some errors, and so report how many there were? */
bool report_counts_errors(const struct job_spec *spec);

/* The job's description, or an empty string. */
const char *report_description(const struct job_spec *spec);

/* percentile_list, or fio's default if it is not set or @spec is NULL. A zero ends it. */
const double *report_percents(const struct job_spec *spec);

/* doubt.c: for a kind of request that a skip has left in doubt, a figure's 95% interval. */
enum report_figure { REPORT_BANDWIDTH, REPORT_MEAN, REPORT_P99, REPORT_FIGURES };

struct interval {
	double low, high;
	bool supported;		/* it is as narrow as the manual promises */
};

extern const char * const report_figure_names[REPORT_FIGURES];
struct interval report_interval(const struct job_results *res, enum sim_op op,
				enum report_figure which);

/*
 * Whether the samples support a percentile of latency, where 100 is the greatest; the
 * figures of all jobs that have intervals; or a counter.
 */
bool report_supports(const struct job_results *res, enum sim_op op, double percent);
bool report_is_sure(const struct sim *sim);
bool report_supports_counter(const struct sim *sim, u32 index);

enum report_format { REPORT_NORMAL = 1, REPORT_JSON = 2, REPORT_BINS = 4, REPORT_TERSE = 8 };

/* @formats is a set of enum report_format. */
void report_print(FILE *out, const struct sim *sim, u32 formats);
void report_text(FILE *out, const struct sim *sim);
void report_terse(void *out, const struct report_entry *entry);
void report_json(FILE *out, const struct sim *sim, bool bins);

/* logs.c: fio's logs of bandwidth, IOPS, latency and requests, under fio's names. */
struct job_logs;

/*
 * Open them before the run, so that a path that cannot be written costs no
 * waiting. *@list has to be closed even after a failure.
 */
int logs_open(struct job_logs **list, struct sim *sim, struct sim_error *err);

/* Write the averaged logs, close them all and free @logs. */
int logs_close(struct job_logs *logs, struct sim_error *err);

/* What write_iolog and --to-iolog write. */
extern const struct output_kind iolog_output;

/* progress.c: a line of progress on standard error, if that is a terminal. */
void progress_start(struct sim *sim);
void progress_end(struct sim *sim);

#endif
