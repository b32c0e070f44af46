// SPDX-License-Identifier: GPL-2.0
/* rdssd-sim --trace FILE: replay it, or convert it to a fio iolog. */
#include <string.h>

#include "command.h"
#include "files.h"
#include "jobs/units.h"
#include "trace/trace.h"

/* fio reads the name with a fixed-size, space-delimited scan. */
#define IOLOG_NAME_BYTES	256

struct replay {
	struct trace_reader trace;
	bool bad_input;
};

static int next_arrival(void *context, struct arrival *arrival, struct sim_error *err)
{
	struct replay *replay = context;
	int ret = trace_next(&replay->trace, arrival, err);

	replay->bad_input = ret < 0;
	return ret;
}

/* An untimed trace says nothing of concurrency, so it gets fio's default depth. */
static void describe(struct job_spec *spec, const struct command *cmd,
		     const struct trace_reader *trace)
{
	spec_init(spec);
	snprintf(spec->name, sizeof(spec->name), "%s", trace->lines.name);
	spec->tenant = 1;
	spec->synchronous = false;
	spec->iodepth = cmd->trace.depth ?: trace->timed ? cmd->config.queue_depth : 1;
}

static enum sim_status replay_trace(const struct command *cmd, struct replay *replay,
				    struct sim_error *err)
{
	struct sim *sim = sim_create(&cmd->config, err);
	enum sim_status status;
	struct job_spec spec;

	if (!sim)
		return STATUS_BAD_INPUT;
	describe(&spec, cmd, &replay->trace);
	sim_add_source(sim, &spec, &(struct job_source){ next_arrival, .context = replay });
	status = run_and_report(cmd, sim, err);
	sim_destroy(sim);
	return replay->bad_input ? STATUS_BAD_INPUT : status;
}

static enum sim_status convert_trace(const struct command *cmd, struct replay *replay,
				     struct sim_error *err)
{
	const char *device = cmd->trace.device ?: "/dev/rdssd0";
	FILE *out;
	int ret;

	if (!*device || strpbrk(device, " \t\n") || strlen(device) >= IOLOG_NAME_BYTES) {
		sim_fail(err, "--device: an iolog needs a path of under %d bytes, without spaces",
			 IOLOG_NAME_BYTES);
		return STATUS_BAD_INPUT;
	}
	out = output_open(cmd->trace.iolog_path, err);
	if (!out)
		return STATUS_FAILED;
	ret = trace_write_iolog(&replay->trace, out, device, err);
	if (output_close(out, cmd->trace.iolog_path, err))
		return STATUS_FAILED;
	return ret ? STATUS_BAD_INPUT : STATUS_OK;
}

static enum sim_status with_trace(const struct command *cmd, typeof(replay_trace) *use,
				  struct sim_error *err)
{
	const struct trace_options options = {
		.format = cmd->trace.format,
		.capacity_bytes = cmd->config.capacity,
		.block_bytes = cmd->config.logical_block_size,
		.wrap = cmd->trace.wrap,
	};
	enum sim_status status = STATUS_BAD_INPUT;
	const char *name = input_name(cmd->trace.path);
	FILE *file = input_open(cmd->trace.path, err);
	struct replay replay = {};

	if (!file)
		return STATUS_BAD_INPUT;
	if (!trace_open(&replay.trace, file, name, &options, err))
		status = use(cmd, &replay, err);
	input_close(file);
	if (status == STATUS_OK && replay.trace.nr_backward)
		sim_warn("%s:%llu: time goes back; %llu such requests arrived with the one before",
			 name, replay.trace.first_backward_line, replay.trace.nr_backward);
	return status;
}

static enum sim_status command_replay(const struct command *cmd, struct sim_error *err)
{
	return with_trace(cmd, replay_trace, err);
}

static enum sim_status command_convert(const struct command *cmd, struct sim_error *err)
{
	return with_trace(cmd, convert_trace, err);
}

static int take_format(struct command *cmd, const char *name, struct sim_error *err)
{
	cmd->trace.format = trace_format_find(name, err);
	return cmd->trace.format ? 0 : -EINVAL;
}

static int take_depth(struct command *cmd, const char *text, struct sim_error *err)
{
	u64 *depth = &cmd->trace.depth;

	if (units_parse_size(text, depth, err) || !*depth || *depth > SPEC_MAX_DEPTH)
		return sim_fail(err, "--trace-depth=%s: use 1 to %d", text, SPEC_MAX_DEPTH);
	return 0;
}

static int finish(struct command *cmd, struct sim_error *err)
{
	const struct trace_flags *trace = &cmd->trace;

	if (!trace->path && (trace->wrap || trace->format || trace->depth || trace->iolog_path))
		return sim_fail(err,
				"--wrap, --trace-format, --trace-depth and --to-iolog need --trace");
	if (trace->device && !trace->iolog_path)
		return sim_fail(err, "--device is only for --to-iolog");
	if (trace->path && !cmd->action)
		cmd->action = trace->iolog_path ? command_convert : command_replay;
	return 0;
}

static const struct flag flags[] = {
	{ "trace", "FILE", "replay FILE, or standard input if it is -", FLAG_INPUT(trace.path) },
	{ "trace-format", "FORMAT", "msr, mqsim, disksim, blkparse or iolog; detected by default",
	  .take = take_format },
	{ "trace-depth", "N", "the most requests in flight", .take = take_depth },
	{ "wrap", NULL, "fold addresses past the end of the drive back into it",
	  FLAG_FIELD(trace.wrap) },
	{ "to-iolog", "FILE", "do not replay, but convert the trace to a fio iolog",
	  FLAG_OUTPUT(trace.iolog_path) },
	{ "device", "PATH", "the device that the iolog names; /dev/rdssd0 by default",
	  FLAG_FIELD(trace.device) },
	{}
};

const struct flag_group trace_flag_group = { "Traces", flags, finish };
