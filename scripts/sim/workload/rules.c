// SPDX-License-Identifier: GPL-2.0
#include "rules.h"

bool rules_may_start(const struct sim *sim, const struct sim_job *job)
{
	return true;
}

void rules_start(struct sim *sim, struct sim_job *job)
{
	if (job->spec.runtime_ns)
		timer_arm(&sim->deadlines, &job->deadline, sim_now(sim) + job->spec.runtime_ns);
}

void rules_deadline(struct sim *sim, struct sim_job *job)
{
	sim_stop_job(sim, job);
}

void rules_complete(struct sim *sim, struct sim_job *job, struct sim_io *io, u64 latency_ns)
{
	job->results.error = job->results.error ?: -io->req.status;
}

void rules_finish(struct sim *sim, struct sim_job *job)
{
}

const char *rules_error_text(const struct sim_job *job)
{
	return job->results.error == ENODATA ? "the drive failed a request: an uncorrectable read" :
					       "the drive failed a request: an I/O error";
}
