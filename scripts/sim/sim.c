// SPDX-License-Identifier: GPL-2.0
/* A simulation's life, in which the engine is given its skipper, and what programs ask of it. */
#include <stdlib.h>

#include "engine/load.h"
#include "skip/skip.h"

struct sim *sim_adopt(struct rdssd_model *model, struct sim_error *err)
{
	const struct rdssd_config *cfg = rdssd_model_config(model);
	struct sim *sim;

	if (!cfg->timing) {
		sim_fail(err, "timing=off leaves nothing to simulate: no time would pass");
		rdssd_model_destroy(model);
		return NULL;
	}
	sim = sim_zalloc(1, sizeof(*sim));
	sim->model = model;
	sim->time_scale = cfg->time_scale;
	sim->next_row_ns = RDSSD_NEVER;
	sim->skipper = skipper_create(sim);
	return sim;
}

struct sim *sim_create(const struct rdssd_config *cfg, struct sim_error *err)
{
	struct rdssd_model *model = rdssd_model_create(cfg, NULL);

	if (model)
		return sim_adopt(model, err);
	sim_fail(err, "out of memory for a drive of this capacity");
	return NULL;
}

void sim_destroy(struct sim *sim)
{
	skipper_destroy(sim);
	rdssd_model_destroy(sim->model);
	for (u32 i = 0; i < sim->nr_jobs; i++)
		job_destroy(sim->jobs[i]);
	if (sim->job_file)
		jobfile_free(sim->job_file);
	free(sim->job_file);
	timers_free(&sim->paces);
	timers_free(&sim->deadlines);
	free(sim->jobs);
	free(sim);
}

bool sim_has_ended(const struct sim *sim)
{
	return sim->nr_jobs && !sim->unfinished;
}

int sim_first_error(const struct sim *sim)
{
	for (u32 i = 0; i < sim->nr_jobs; i++)
		if (sim->jobs[i]->results.error)
			return sim->jobs[i]->results.error;
	return 0;
}

u64 sim_job_elapsed_ns(const struct sim *sim, const struct sim_job *job)
{
	return sim->clock_ns - job->origin_ns;
}

u32 sim_job_in_flight(const struct sim_job *job)
{
	return job->in_flight;
}

u64 sim_job_seed(const struct sim_job *job)
{
	return job->random;
}
