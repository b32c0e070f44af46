/* SPDX-License-Identifier: GPL-2.0 */
/* When jobs start, count and end, by the clock or by one another. The engine calls these. */
#ifndef _SIM_RULES_H
#define _SIM_RULES_H

#include "engine.h"

/* depth.c: the search for the deepest queue that meets latency_target, on the pacing clock. */
struct depth_search {
	u32 good, bad;		/* the deepest known to meet it, and the shallowest known not to */
	u64 window_ns, requests, late;
	bool found;
};

enum depth_event {
	DEPTH_SEARCHING,
	DEPTH_FOUND,		/* one more window is to be measured, at that depth */
	DEPTH_MEASURED,
	DEPTH_MISSED,		/* a request was late at depth 1, where none may be */
};

/* These set job->depth. */
void depth_begin(struct depth_search *s, struct sim_job *job, u64 now_ns);
enum depth_event depth_note(struct depth_search *s, struct sim_job *job, u64 latency_ns,
			    u64 now_ns);

/* steady.c: for steadystate, has a job's rate, or its latency, stopped changing? */
struct job_totals {
	double ios, bytes, latency_ns;
};

/* One interval: requests and bytes a second, and the mean latency. */
struct steady_sample {
	double of[STEADY_LAT + 1];
};

struct steady_watch {
	u64 next_ns;			/* in simulation time */
	struct job_totals before;
	bool begun, attained;
	double criterion, deviation, slope;
	struct steady_sample mean;
	u64 nr_taken;
	struct steady_sample samples[];	/* a ring of steady_samples() */
};

extern const char * const steady_metric_names[];

/* How many make a window; zero if the job has no such rule. */
u64 steady_samples(const struct steady_spec *spec);

/* Call it at each interval. The first call only notes where the totals stand. */
void steady_sample(struct steady_watch *w, const struct steady_spec *spec, struct job_totals now);

/* For rate_min: when a cycle began, or zero, and the totals then. */
struct rate_cycle {
	u64 start_ns, bytes, ios;
};

/* A job has these from its start. Times are simulation time, or RDSSD_NEVER. */
struct job_rules {
	struct sim *sim;
	u64 ramp_end_ns, stop_ns;
	struct job_totals ramp;		/* what it did before its results began */
	u64 ramp_bytes;			/* of its group too, if that reports as one */

	struct rate_cycle cycle[SIM_NR_DIRS];

	u64 verified_ns;		/* on the pacing clock: the latest read after a pass */

	u64 flow_count;
	bool flow_held;

	u64 nr_errors;			/* that it went on from */
	int first_error;
	char why[160];			/* it stopped, if not for the drive's error */

	struct depth_search search;
	struct steady_watch steady;	/* last, as its samples follow it */
};

/* Its startdelay is over. If this returns false, its deadline will be armed again. */
bool rules_may_start(const struct sim *sim, const struct sim_job *job);

/* It is now JOB_RUNNING, and about to issue. Its deadline is these two's from here on. */
void rules_start(struct sim *sim, struct sim_job *job);
void rules_deadline(struct sim *sim, struct sim_job *job);

/* A request failed or the job is watched; @io is not yet counted. It may set results.error. */
void rules_complete(struct sim *sim, struct sim_job *job, struct sim_io *io, u64 latency_ns);

/* It is JOB_DONE. This may stop other jobs. */
void rules_finish(struct sim *sim, struct sim_job *job);

/* Why a job with results.error stopped. */
const char *rules_error_text(const struct sim_job *job);

#endif
