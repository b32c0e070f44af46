/* SPDX-License-Identifier: GPL-2.0 */
/* Samples of simple jobs, which an extrapolation repeats: see extrapolate.c. */
#ifndef _SIM_REPEAT_H
#define _SIM_REPEAT_H

#include "sample.h"

/* A sequential job's pace is recorded for this many parts of its range. */
#define REPEAT_PARTS	128

struct repeat {
	struct sample *sample;
	u32 mode;		/* what the drive was doing */
	double cost;		/* of its read map */
	struct job_sample *writer;
	bool random;		/* some job is */
	double reuse_ns;	/* that it may still stand for */

	/* The sequential reader with the longest range, if any. */
	struct job_sample *lead;
	double part_ns[REPEAT_PARTS], part_ios[REPEAT_PARTS];
	u64 noted_ns, noted_ios;
};

/* For the jobs that are running. A @brief one does not wait for whole passes. */
struct repeat *repeat_create(const struct sim *sim, bool brief);
void repeat_destroy(struct repeat *r);

/* In place of sample_resume(). Recording goes on until repeat_step() says that it will do. */
void repeat_resume(struct repeat *r, const struct sim *sim);
bool repeat_step(struct repeat *r, const struct sim *sim);

/* Skip @ns, and credit the jobs and the counters. @ios gets each job's requests. */
void repeat_credit(const struct repeat *r, struct sim *sim, u64 ns, u64 *random, double *ios);

static inline u64 repeat_ios(const struct job_sample *js)
{
	return js->op[js->job->spec.op].ios;
}

#endif
