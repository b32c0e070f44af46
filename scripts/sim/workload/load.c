// SPDX-License-Identifier: GPL-2.0
#include "../files.h"
#include "load.h"

int jobfile_load(struct job_file *jobs, const char *path, struct sim_error *err)
{
	FILE *file = input_open(path, err);
	int ret;

	if (!file)
		return -EINVAL;
	ret = jobfile_parse(jobs, file, input_name(path), err);
	input_close(file);
	return ret;
}

int sim_add_jobs(struct sim *sim, struct job_file *jobs, struct sim_error *err)
{
	const char *name = jobs->name;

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
