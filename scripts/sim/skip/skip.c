// SPDX-License-Identifier: GPL-2.0
/* Which way of skipping suits the jobs that are running, if any. */
#include <stdlib.h>

#include "skip.h"

#define STEPS_UNSTEADY		256
/* Extrapolation is given up if, by the reclaim of so many stripes, it has skipped less. */
#define TRIAL_RECLAIMS		16
#define LEAST_SKIPPED		0.88

struct skipper {
	bool chosen;
	struct extrapolator *extrapolator;
	struct warmer *warmer;		/* if that is the method */
	u64 chosen_ns, skipped_ns, reclaimed_blocks;	/* when the method was chosen */
};

struct skipper *skipper_create(struct rdssd_model *m)
{
	struct skipper *sk = sim_zalloc(1, sizeof(*sk));

	sk->extrapolator = extrapolator_create(m);
	return sk;
}

void skipper_destroy(struct skipper *sk)
{
	extrapolator_destroy(sk->extrapolator);
	warmer_destroy(sk->warmer);
	free(sk);
}

void skipper_forget(struct skipper *sk, const struct sim *sim)
{
	extrapolator_forget(sk->extrapolator, sim_now(sim));
	warmer_destroy(sk->warmer);
	*sk = (struct skipper){ .extrapolator = sk->extrapolator };
}

/* Each fault has to be drawn. */
static bool drive_allows(const struct rdssd_config *cfg)
{
	return !cfg->read_faults && !cfg->program_faults && !cfg->erase_faults &&
	       !rdssd_config_needs_exact(cfg);
}

static bool jobs_allow(const struct sim *sim)
{
	bool any = false;

	for (u32 i = 0; i < sim->nr_jobs; i++) {
		const struct sim_job *job = sim->jobs[i];

		if (job->state == JOB_WAITING || job->state == JOB_DONE)
			continue;
		if (job->state != JOB_RUNNING ||
		    !(job_is_steady(job) || (sim->state_only && job->source.next)))
			return false;
		/* The passes of a trace are kept whole only if it runs alone. */
		if (job->source.pass && sim->unfinished > 1)
			return false;
		any |= job_is_steady(job);
	}
	return any;
}

static u64 reclaimed_blocks(const struct sim *sim)
{
	return rdssd_model_stats(sim->model)->counter[RDSSD_RECLAIMED_BLOCKS];
}

/* Only warming skips within a reclaim, and some policies reclaim for much of the time. */
static bool reclaims_too_much(const struct skipper *sk, const struct sim *sim)
{
	return reclaimed_blocks(sim) - sk->reclaimed_blocks >=
	       TRIAL_RECLAIMS * rdssd_model_geometry(sim->model)->stripe_blocks &&
	       sim->skipped_ns - sk->skipped_ns < LEAST_SKIPPED * (sim_now(sim) - sk->chosen_ns);
}

u32 skipper_poll(struct skipper *sk, struct sim *sim, u64 until_ns)
{
	if (!sk->chosen) {
		if (!drive_allows(rdssd_model_config(sim->model)) || !jobs_allow(sim))
			return STEPS_UNSTEADY + sim->nr_jobs;
		sk->chosen = true;
		sk->chosen_ns = sim_now(sim);
		sk->skipped_ns = sim->skipped_ns;
		sk->reclaimed_blocks = reclaimed_blocks(sim);
		sk->warmer = extrapolator_suits(sim) ? NULL : warmer_create(sim);
	}
	if (!sk->warmer && reclaims_too_much(sk, sim))
		sk->warmer = warmer_create(sim);
	if (sk->warmer)
		return warmer_poll(sk->warmer, sim, until_ns);
	return extrapolator_poll(sk->extrapolator, sim, until_ns);
}
