/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The drive's conditions are sorted into strata, within each of which the jobs run
 * alike. A stratum is sampled by windows of exact simulation, and each window earns
 * it a time that may be skipped: longer while the windows agree, shorter if not.
 */
#ifndef _SIM_STRATA_H
#define _SIM_STRATA_H

#include "model/warm.h"
#include "sample.h"

#define STRATA_MOST	128
#define STRATA_PROBES	512

struct conditions {
	struct rdssd_activity activity;
	struct rdssd_read_cost cost;
	u64 behind;		/* a hash of the jobs that are catching up */
};

struct stratum {
	struct conditions conditions;
	struct sample *window;	/* being filled */
	struct sample *sample;	/* the latest windows that agree */
	double gain;		/* time earned for the time of a window */
	double credit_ns;
	double backlog_units;	/* in the write buffer, as a rule */
	u64 looks;		/* that this is the mean of */
	u64 met_ns;		/* when the drive was last in it */
};

struct strata {
	struct stratum stratum[STRATA_MOST];
	u32 count, room;
	u32 probes[STRATA_PROBES], nr_probes;	/* typical units that the jobs read */
	struct conditions now;
	double stride;		/* in cost.safe_reads: how soon to assess again */
	struct stratum *current, *recording;
	u64 since_ns, random;
	bool writes;
};

void strata_init(struct strata *st, struct sim *sim);
void strata_free(struct strata *st);

/* Whether one unit is read clearly more than all others. */
bool strata_are_skewed(const struct strata *st);

/* Whether the drive's work, or that or a job's lag, has changed since st->current was set. */
bool strata_work_changed(const struct strata *st, const struct sim *sim);
bool strata_outdated(const struct strata *st, const struct sim *sim);
void strata_assess(struct strata *st, const struct sim *sim);

/* Call this now and then to add to the current stratum's window; and to stop doing so. */
void strata_record(struct strata *st, const struct sim *sim, u64 until_ns);
void strata_pause(struct strata *st, const struct sim *sim);

/* The pass of a job that repeats a trace, or NULL. */
static inline const struct job_pass *pass_of(const struct sim_job *job)
{
	return job->source.pass ? job->source.pass(job->source.context) : NULL;
}

static inline u64 pass_requests(const struct job_pass *pass)
{
	return pass->requests[SIM_READ] + pass->requests[SIM_WRITE] + pass->requests[SIM_TRIM] +
	       pass->requests[SIM_FLUSH];
}

#endif
