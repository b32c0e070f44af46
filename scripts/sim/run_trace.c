// SPDX-License-Identifier: GPL-2.0
/* rdssd-sim --trace FILE: replay it, or convert it to a fio iolog. */
#include <string.h>

#include "command.h"
#include "files.h"
#include "report/logs.h"
#include "jobs/units.h"
#include "trace/replay.h"

/* fio reads the name with a fixed-size, space-delimited scan. */
#define IOLOG_NAME_BYTES	256

/* Without the last, fio before 3.36 reaps nothing until its queue is full, and times that wait. */
#define IOLOG_FIO_FLAGS	"--ioengine=libaio --direct=1 --iodepth=128 --iodepth_batch_complete_min=0"

static enum sim_status end_trace(struct trace_replay *replay, enum sim_status status)
{
	if (!replay || replay->bad_input)
		status = STATUS_BAD_INPUT;
	else
		trace_print_totals(&replay->trace);
	trace_replay_free(replay);
	return status;
}

static enum sim_status command_replay(const struct command *cmd, struct sim_error *err)
{
	struct sim *sim = state_create_sim(cmd, err);
	struct trace_replay *replay;
	enum sim_status status;

	if (!sim)
		return STATUS_BAD_INPUT;
	replay = sim_add_trace(sim, cmd->trace.path, &cmd->trace.options, err);
	status = replay ? run_and_report(cmd, sim, err) : STATUS_BAD_INPUT;
	sim_destroy(sim);
	return end_trace(replay, status);
}

static enum sim_status convert(const struct trace_flags *flags, struct trace_replay *replay,
			       struct sim_error *err)
{
	FILE *out = output_open(flags->iolog_path, &iolog_output, err);
	int ret;

	if (!out)
		return STATUS_FAILED;
	ret = trace_write_iolog(replay, out, flags->device ?: "/dev/rdssd0", err);
	if (output_close(out, flags->iolog_path, err))
		return STATUS_FAILED;
	if (ret)
		return STATUS_BAD_INPUT;
	fprintf(stderr, "Replay it with: fio --name=replay --read_iolog=FILE %s\n",
		IOLOG_FIO_FLAGS);
	return STATUS_OK;
}

static enum sim_status command_convert(const struct command *cmd, struct sim_error *err)
{
	const struct trace_flags *flags = &cmd->trace;
	struct trace_replay *replay;

	replay = trace_replay_load(flags->path, &flags->options, &cmd->config, err);
	return replay ? end_trace(replay, convert(flags, replay, err)) : STATUS_BAD_INPUT;
}

static int take_depth(struct command *cmd, const char *text, struct sim_error *err)
{
	u64 *depth = &cmd->trace.options.depth;

	if (units_parse_size(text, depth, err) || !*depth || *depth > SPEC_MAX_DEPTH)
		return sim_fail(err, "--trace-depth=%s: use 1 to %d", text, SPEC_MAX_DEPTH);
	return 0;
}

static int take_repeat(struct command *cmd, const char *text, struct sim_error *err)
{
	u64 *repeat = &cmd->trace.options.repeat;

	if (trace_number(text, "count", 1, repeat, err) || !*repeat)
		return sim_fail(err, "--repeat=%s: use a whole number of passes, from 1", text);
	return 0;
}

static int take_repeat_for(struct command *cmd, const char *text, struct sim_error *err)
{
	u64 *ns = &cmd->trace.options.repeat_for_ns;

	if (units_parse_time(text, SIM_SEC, ns, err))
		return sim_prefix(err, "--repeat-for=%s", text);
	return *ns ? 0 : sim_fail(err, "--repeat-for=%s: use a time above zero", text);
}

static int take_device(struct command *cmd, const char *path, struct sim_error *err)
{
	if (!*path || strpbrk(path, " \t\n") || strlen(path) >= IOLOG_NAME_BYTES)
		return sim_fail(err,
				"--device: an iolog needs a path of under %d bytes, without spaces",
				IOLOG_NAME_BYTES);
	cmd->trace.device = path;
	return 0;
}

static int finish(struct command *cmd, struct sim_error *err)
{
	const struct trace_flags *trace = &cmd->trace;
	const struct trace_options *o = &trace->options;

	if (!trace->path && (o->format || o->columns || o->device || o->events || o->sort ||
			     o->depth || o->wrap || o->repeat || o->repeat_for_ns ||
			     trace->iolog_path))
		return sim_fail(err, "--wrap, --repeat, --to-iolog and their like need --trace");
	if (trace->device && !trace->iolog_path)
		return sim_fail(err,
				"--device is only for --to-iolog; --trace-device picks a volume");
	if (trace->path && !cmd->action)
		cmd->action = trace->iolog_path ? command_convert : command_replay;
	return 0;
}

static const struct flag flags[] = {
	{ "trace", "FILE", "replay FILE, or standard input if it is -", FLAG_INPUT(trace.path) },
	{ "trace-format", "FORMAT", "alibaba, biosnoop, blkparse, cloudphysics, disksim, fiu,\n"
	  "ftrace, iolog, k5, mqsim, msr, spc, systor or tencent;\ndetected by default",
	  FLAG_FIELD(trace.options.format) },
	{ "trace-columns", "LIST", "a format of your own, such as\n"
	  "time:us,device,op,-,offset:sectors,length:bytes", FLAG_FIELD(trace.options.columns) },
	{ "trace-device", "NAME", "replay only this volume of the trace",
	  FLAG_FIELD(trace.options.device) },
	{ "trace-events", "D|Q|C", "of blkparse or ftrace: those issued, queued or completed",
	  FLAG_FIELD(trace.options.events) },
	{ "trace-sort", NULL, "sort all of it in memory, not only within a window",
	  FLAG_FIELD(trace.options.sort) },
	{ "trace-depth", "N", "the most requests in flight", .take = take_depth },
	{ "wrap", NULL, "fold addresses past the end of the drive back into it",
	  FLAG_FIELD(trace.options.wrap) },
	{ "repeat", "N", "play the trace N times", .take = take_repeat },
	{ "repeat-for", "TIME", "play it again and again for TIME, such as 8h",
	  .take = take_repeat_for },
	{ "to-iolog", "FILE", "do not replay, but convert the trace to a fio iolog",
	  FLAG_OUTPUT(trace.iolog_path, iolog_output) },
	{ "device", "PATH", "the device that the iolog names; /dev/rdssd0 by default",
	  .take = take_device },
	{}
};

const struct flag_group trace_flag_group = { "Traces", flags, finish };
