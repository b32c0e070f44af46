// SPDX-License-Identifier: GPL-2.0
/* Which way of skipping suits the jobs that are running, if any. */
#include <stdlib.h>

#include "skip.h"

#define STEPS_UNSTEADY		256

struct skipper {
	enum { METHOD_UNCHOSEN, METHOD_EXTRAPOLATION, METHOD_WARMING } method;
	struct extrapolator *extrapolator;
	struct warmer *warmer;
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

u32 skipper_poll(struct skipper *sk, struct sim *sim, u64 until_ns)
{
	if (sk->method == METHOD_UNCHOSEN) {
		if (!drive_allows(rdssd_model_config(sim->model)) || !jobs_allow(sim))
			return STEPS_UNSTEADY + sim->nr_jobs;
		sk->method = extrapolator_suits(sim) ? METHOD_EXTRAPOLATION : METHOD_WARMING;
		if (sk->method == METHOD_WARMING)
			sk->warmer = warmer_create(sim);
	}
	if (sk->method == METHOD_WARMING)
		return warmer_poll(sk->warmer, sim, until_ns);
	return extrapolator_poll(sk->extrapolator, sim, until_ns);
}
