/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A stretch of exact simulation, recorded so that it can stand for a skip. It may
 * be made of several pieces, when other work of the drive comes in between.
 */
#ifndef _SIM_SAMPLE_H
#define _SIM_SAMPLE_H

#include "engine/hooks.h"

struct job_sample {
	struct sim_job *job;
	u64 wanted_ios;
	double lag_ns;		/* how much further it fell behind its schedule */
	struct {
		u64 ios, bytes;
		struct latency latency;
	} op[SIM_NR_OPS];
};

struct sample {
	u64 ns;
	u64 work_ns;		/* the drive's own: see rdssd_warm_asked_ns() */
	s64 backlog_units;	/* how much fuller the write buffer became */
	struct rdssd_stats stats;
	u32 nr_jobs, laggard;
	struct job_sample jobs[];
};

/* For the jobs that are running and can be skipped over. Free it. */
struct sample *sample_create(const struct sim *sim);

/* Recording goes on between these two, and meanwhile sample_is_full() says if that will do. */
void sample_resume(struct sample *s, const struct sim *sim);
void sample_pause(struct sample *s, const struct sim *sim);
bool sample_is_full(struct sample *s);

/* Whether the write buffer neither filled nor drained: the rates of such a time cannot go on. */
bool sample_is_level(const struct sample *s, const struct sim *sim);

void sample_merge(struct sample *sum, const struct sample *s);

/* The requests that it takes for random ones to settle in the drive's queues. */
u64 sample_settling_ios(const struct sim *sim);

/* The requests of each of so many jobs that tell its rate within 3%, and its P99 within 10%. */
u64 sample_job_ios(u32 nr_jobs);

/*
 * Deep queues and many jobs need more requests than a sample can have while the drive
 * changes. So one stands for no more than this, and together they have enough.
 * The jobs have been the same @since_ns, and the run goes on to @until_ns at most.
 */
double sample_most_ns(const struct sample *s, const struct sim *sim, u64 since_ns, u64 until_ns);

/* Credit a job with @ios requests and their @bytes, in the @ns that are being skipped. */
void sample_credit(const struct job_sample *js, enum sim_op op, u64 ios, u64 bytes, u64 from_ns,
		   u64 ns, u64 *random);

/* Add to the drive's histogram or counter what @ns more of the sample would. */
void sample_credit_histogram(const struct sample *s, struct sim *sim, enum rdssd_histogram_id id,
			     u64 ns, u64 *random);
u64 sample_credit_counter(const struct sample *s, struct sim *sim, enum rdssd_counter counter,
			  u64 ns, u64 *random);

/* How far a job is behind its rate, or its arrivals; 0 if it has neither. */
double job_lag_ns(const struct sim *sim, const struct sim_job *job);

/* From which lag on it runs flat out to catch up. */
double job_slack_ns(const struct sim_job *job);

static inline u64 job_ios(const struct sim_job *job)
{
	const struct op_results *r = job->results.op;

	return r[SIM_READ].ios + r[SIM_WRITE].ios + r[SIM_TRIM].ios + r[SIM_FLUSH].ios;
}

static inline u64 sample_ios(const struct job_sample *js)
{
	return js->op[SIM_READ].ios + js->op[SIM_WRITE].ios + js->op[SIM_TRIM].ios +
	       js->op[SIM_FLUSH].ios;
}

static inline double sample_rate(const struct sample *s, u64 count)
{
	return (double)count * SIM_SEC / s->ns;
}

#endif
