/* SPDX-License-Identifier: GPL-2.0 */
/* When jobs start, count and end, by the clock or by one another. The engine calls these. */
#ifndef _SIM_RULES_H
#define _SIM_RULES_H

#include "depth.h"
#include "engine.h"
#include "steady.h"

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
