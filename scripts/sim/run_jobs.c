// SPDX-License-Identifier: GPL-2.0
/* rdssd-sim JOB.fio */
#include "command.h"
#include "workload/load.h"

enum sim_status command_run_jobs(const struct command *cmd, struct sim_error *err)
{
	enum sim_status status = STATUS_BAD_INPUT;
	struct job_file jobs;
	struct sim *sim;

	if (jobfile_load(&jobs, cmd->job_path, err))
		return STATUS_BAD_INPUT;
	sim = state_create_sim(cmd, err);
	if (sim) {
		if (!sim_add_jobs(sim, &jobs, err))
			status = run_and_report(cmd, sim, err);
		sim_destroy(sim);
	}
	jobfile_free(&jobs);
	return status;
}
