// SPDX-License-Identifier: GPL-2.0
/* rdssd-sim: the SSD model on a virtual clock. See Documentation/simulator.rst. */
#include "command.h"
#include "engine/load.h"
#include "report/report.h"
#include "trace/replay.h"

/* Without the last flag, fio before 3.36 reaps nothing until its queue is full, and times that. */
#define IOLOG_FIO_FLAGS	"--ioengine=libaio --direct=1 --iodepth=128 --iodepth_batch_complete_min=0"

static enum sim_status write_iolog(struct trace_replay *replay, struct sim_error *err)
{
	FILE *out = output_open(command.iolog_path, &iolog_output, err);
	int ret;

	if (!out)
		return STATUS_FAILED;
	ret = trace_write_iolog(replay, out, command.iolog_device ?: "/dev/rdssd0", err);
	if (output_close(out, command.iolog_path, err))
		return STATUS_FAILED;
	if (ret)
		return STATUS_BAD_INPUT;
	fprintf(stderr, "Replay it with: fio --name=replay --read_iolog=FILE %s\n",
		IOLOG_FIO_FLAGS);
	return STATUS_OK;
}

static enum sim_status convert_trace(struct sim_error *err)
{
	struct trace_replay *replay;
	enum sim_status status;

	replay = trace_replay_load(command.trace_path, &command.trace, &command.config, err);
	if (!replay)
		return STATUS_BAD_INPUT;
	status = write_iolog(replay, err);
	if (replay->bad_input)
		status = STATUS_BAD_INPUT;
	else
		trace_print_totals(&replay->trace);
	trace_replay_free(replay);
	return status;
}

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

static enum sim_status run_jobs(struct sim_error *err)
{
	enum sim_status status;
	struct job_file jobs;

	if (jobfile_read(&jobs, &command.input, err))
		return STATUS_BAD_INPUT;
	jobs.files = command.age;
	if (command.readonly && check_readonly(&jobs, err))
		status = STATUS_BAD_INPUT;
	else if (command.parse_only)
		status = jobfile_check(&jobs, &command.config, err) ? STATUS_BAD_INPUT : STATUS_OK;
	else
		status = run_and_report(&jobs, err);
	jobfile_free(&jobs);
	return status;
}

static enum sim_status act(struct sim_error *err)
{
	if (lists_are_asked())
		return print_lists(err);
	if (command.iolog_path)
		return convert_trace(err);
	if (command.input.nr_paths || command.input.nr_words)
		return run_jobs(err);
	/* Without a workload, the drive is reported and saved as it is. */
	if (command.trace_path || command.load_path || command.save_path)
		return run_and_report(NULL, err);
	sim_fail(err, "give a fio job file, --name or --trace FILE; see --help");
	return STATUS_BAD_INPUT;
}

int main(int argc, char **argv)
{
	enum sim_status status = STATUS_BAD_INPUT;
	struct sim_error err;

	if (!command_parse(argc, argv, &err) && !state_resolve(&err))
		status = act(&err);
	if (status != STATUS_OK)
		fprintf(stderr, "rdssd-sim: %s\n", err.text);
	return status;
}
