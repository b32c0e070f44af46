// SPDX-License-Identifier: GPL-2.0
/* Which way of skipping suits the jobs that are running, if any. */
#include <stdlib.h>

#include "model/skip.h"
#include "model/warm.h"
#include "skip.h"

#define STEPS_UNSTEADY		256
/* Extrapolation is given up once reclaims of so many stripes have had such a part of the reads. */
#define TRIAL_RECLAIMS		8
#define MOST_IN_RECLAIM		0.08

struct skipper {
	struct sim_skipper calls;
	bool chosen;
	struct extrapolator *extrapolator;
	struct warmer *warmer;		/* if that is the method */
	u64 first_reads, first_blocks;	/* the drive's counts when the method was chosen */
	u64 polled_reads, reads_in_reclaim;
};

static struct skipper *skipper_of(const struct sim *sim)
{
	return container_of(sim->skipper, struct skipper, calls);
}

static void forget(struct sim *sim)
{
	struct skipper *sk = skipper_of(sim);

	extrapolator_forget(sk->extrapolator, sim_now(sim));
	warmer_destroy(sk->warmer);
	*sk = (struct skipper){ .calls = sk->calls, .extrapolator = sk->extrapolator };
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

/* Only warming skips within a reclaim, and some policies reclaim gently for much of the time. */
static bool reclaims_too_much(struct skipper *sk, const struct sim *sim, const u64 *counter)
{
	u64 reads = counter[RDSSD_HOST_READS];

	if (reads != sk->polled_reads && rdssd_skip_steadiness(sim->model, false).busy)
		sk->reads_in_reclaim += reads - sk->polled_reads;
	return counter[RDSSD_RECLAIMED_BLOCKS] - sk->first_blocks >=
	       TRIAL_RECLAIMS * rdssd_model_geometry(sim->model)->stripe_blocks &&
	       sk->reads_in_reclaim > MOST_IN_RECLAIM * (reads - sk->first_reads);
}

static u32 poll(struct sim *sim, u64 until_ns)
{
	struct skipper *sk = skipper_of(sim);
	const u64 *counter = rdssd_model_stats(sim->model)->counter;
	u32 steps;

	if (!sk->chosen) {
		if (!drive_allows(rdssd_model_config(sim->model)) || !jobs_allow(sim))
			return STEPS_UNSTEADY + sim->nr_jobs;
		sk->chosen = true;
		sk->first_reads = counter[RDSSD_HOST_READS];
		sk->first_blocks = counter[RDSSD_RECLAIMED_BLOCKS];
		sk->polled_reads = sk->first_reads;
		sk->warmer = extrapolator_suits(sim) ? NULL : warmer_create(sim);
	}
	if (!sk->warmer && reclaims_too_much(sk, sim, counter))
		sk->warmer = warmer_create(sim);
	if (sk->warmer)
		return warmer_poll(sk->warmer, sim, until_ns);
	steps = extrapolator_poll(sk->extrapolator, sim, until_ns);
	sk->polled_reads = counter[RDSSD_HOST_READS];
	return steps;
}

struct sim_skipper *skipper_create(struct rdssd_model *m)
{
	struct skipper *sk = sim_zalloc(1, sizeof(*sk));

	sk->calls = (struct sim_skipper){ .poll = poll, .forget = forget };
	sk->extrapolator = extrapolator_create(m);
	rdssd_warm_attach(m);
	return &sk->calls;
}

void skipper_destroy(struct sim *sim)
{
	struct skipper *sk = skipper_of(sim);

	extrapolator_destroy(sk->extrapolator);
	warmer_destroy(sk->warmer);
	rdssd_warm_detach(sim->model);
	free(sk);
}
