// SPDX-License-Identifier: GPL-2.0
/* rdssd-sim JOB.fio */
#include "command.h"
#include "files.h"
#include "jobs/jobfile.h"

static int load(struct job_file *jobs, const char *path, struct sim_error *err)
{
	FILE *file = input_open(path, err);
	int ret;

	if (!file)
		return -EINVAL;
	ret = jobfile_parse(jobs, file, input_name(path), err);
	input_close(file);
	return ret;
}

static int add_jobs(struct sim *sim, const struct job_file *jobs, const char *name,
		    struct sim_error *err)
{
	for (u32 i = 0; i < jobs->nr_specs; i++) {
		const struct job_spec *spec = &jobs->specs[i];

		if (!sim_add_job(sim, spec, err))
			return sim_prefix(err, "%s:%llu: job %s", name, spec->line, spec->name);
		if (spec_depth(spec) < spec->iodepth)
			sim_warn("%s:%llu: job %s runs at depth 1, as in fio; for iodepth=%llu add ioengine=libaio",
				 name, spec->line, spec->name, spec->iodepth);
	}
	return 0;
}

enum sim_status command_run_jobs(const struct command *cmd, struct sim_error *err)
{
	enum sim_status status = STATUS_BAD_INPUT;
	struct job_file jobs;
	struct sim *sim;

	if (load(&jobs, cmd->job_path, err))
		return STATUS_BAD_INPUT;
	sim = sim_create(&cmd->config, err);
	if (sim) {
		if (!add_jobs(sim, &jobs, input_name(cmd->job_path), err))
			status = run_and_report(cmd, sim, err);
		sim_destroy(sim);
	}
	jobfile_free(&jobs);
	return status;
}
