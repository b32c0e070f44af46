/* SPDX-License-Identifier: GPL-2.0 */
/* steadystate: has a job's rate, or its latency, stopped changing? */
#ifndef _SIM_STEADY_H
#define _SIM_STEADY_H

#include "jobs/spec.h"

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

#endif
