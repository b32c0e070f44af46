/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A stretch of exact simulation, recorded so that a skip can repeat it. It may
 * be made of several pieces, when internal work comes in between.
 */
#ifndef _SIM_SAMPLE_H
#define _SIM_SAMPLE_H

#include "../engine.h"

/* A sequential job's pace is recorded for this many parts of its range. */
#define SAMPLE_PARTS	128

struct job_sample {
	struct sim_job *job;
	u64 wanted_ios;
	u64 ios;
	struct latency latency;
};

struct sample {
	u32 mode;		/* what the drive was doing: see skip.c */
	double cost;		/* of its read map */
	u64 ns;
	bool writes;
	struct rdssd_stats stats;

	/* The sequential reader with the longest range, if any. */
	struct job_sample *lead;
	double part_ns[SAMPLE_PARTS], part_ios[SAMPLE_PARTS];
	u64 noted_ns, noted_ios;

	u32 nr_jobs, laggard;
	struct job_sample jobs[];
};

/* For the jobs that are running. A @brief sample does not wait for whole passes. Free it. */
struct sample *sample_create(const struct sim *sim, bool brief);

/* Recording goes on between these two; sample_step() says when there is enough. */
void sample_resume(struct sample *s, const struct sim *sim);
void sample_pause(struct sample *s, const struct sim *sim);
bool sample_step(struct sample *s, const struct sim *sim);

/* Credit the jobs and the counters with @ns more of the same; @ios gets each job's requests. */
void sample_repeat(const struct sample *s, struct sim *sim, u64 ns, u64 *random, double *ios);

static inline double sample_rate(const struct sample *s, u64 count)
{
	return (double)count * SIM_SEC / s->ns;
}

#endif
