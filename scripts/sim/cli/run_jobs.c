// SPDX-License-Identifier: GPL-2.0
/* rdssd-sim JOB.fio, and the rest of fio's command line. */
#include <string.h>

#include "command.h"
#include "engine/iolog.h"
#include "engine/load.h"

static enum file_age age;
static bool readonly, parse_only;

/* As in fio, a replay passes over its writes and trims. */
static int check_readonly(const struct job_file *jobs, struct sim_error *err)
{
	for (struct job_spec *spec = jobs->specs; spec < jobfile_end(jobs); spec++) {
		if (!spec->verify.only && (spec_uses(spec, SIM_WRITE) || spec_uses(spec, SIM_TRIM)))
			return sim_fail(err, "%s: job %s changes the drive, despite --readonly",
					spec->origin, spec->name);
		spec->replay.skip[SIM_WRITE] = true;
		spec->replay.skip[SIM_TRIM] = true;
	}
	return 0;
}

static enum sim_status simulate(struct job_file *jobs, struct sim_error *err)
{
	enum sim_status status = STATUS_BAD_INPUT;
	struct sim *sim = state_create_sim(err);

	if (!sim)
		return status;
	/* Laying out files is simulated too. */
	sim->exact = command.exact;
	sim->skip = command.skip;
	if (!sim_add_jobs(sim, jobs, err))
		status = run_and_report(sim, err);
	sim_destroy(sim);
	return iolog_was_bad(jobs) ? STATUS_BAD_INPUT : status;
}

static enum sim_status run_jobs(struct sim_error *err)
{
	enum sim_status status;
	struct job_file jobs;

	if (jobfile_read(&jobs, &command.input, err))
		return STATUS_BAD_INPUT;
	jobs.files = age;
	if (readonly && check_readonly(&jobs, err))
		status = STATUS_BAD_INPUT;
	else if (parse_only)
		status = jobfile_check(&jobs, &command.config, err) ? STATUS_BAD_INPUT : STATUS_OK;
	else
		status = simulate(&jobs, err);
	sim_free_jobs(&jobs);
	return status;
}

static int take_section(const char *name, struct sim_error *err)
{
	struct job_input *input = &command.input;

	input->sections[input->nr_sections++] = name;
	return 0;
}

static int take_age(const char *text, struct sim_error *err)
{
	age = strcmp(text, "new") ? FILES_EXIST : FILES_NEW;
	if (age == FILES_EXIST && strcmp(text, "existing"))
		return sim_fail(err, "--job-files=%s: use new or existing", text);
	return 0;
}

int job_flags_check(struct sim_error *err)
{
	const struct job_input *input = &command.input;

	if (command.trace_path && input->nr_paths)
		return sim_fail(err, "give a job file or --trace, not both");
	if (command.trace_path && (input->nr_words || input->nr_sections))
		return sim_fail(err, "--%s is for fio jobs, not for --trace",
				input->nr_words ? input->words[0].name : "section");
	if (!command.action && (input->nr_paths || input->nr_words))
		command.action = run_jobs;
	return 0;
}

const struct flag job_flags[] = {
	{ "section", 0, "NAME", NULL, "run only this job of the files; it may be repeated",
	  .take = take_section },
	{ "job-files", 0, "AGE", NULL,
	  "new: lay out the files that jobs name as fio would;\n"
	  "existing: never. By default their options tell", .take = take_age },
	{ "readonly", 0, NULL, NULL, "refuse a job that writes or trims", .set = &readonly },
	{ "parse-only", 0, NULL, NULL, "check the jobs, and run nothing", .set = &parse_only },

	/* These concern only fio's own process and screen. */
	{ "eta", .argument = "WHEN" },
	{ "eta-interval", .argument = "TIME" },
	{ "eta-newline", .argument = "TIME" },
	{ "status-interval", .argument = "TIME" },
	{ "debug", .argument = "TOPICS" },
	{ "alloc-size", .argument = "KB" },
	{ "max-jobs", .argument = "N" },
	{ "aux-path", .argument = "PATH" },
	{ "idle-prof", .argument = "HOW" },
	{ .name = "warnings-fatal" },
	{}
};
