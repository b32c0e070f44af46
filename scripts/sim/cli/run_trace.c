// SPDX-License-Identifier: GPL-2.0
/* rdssd-sim --trace FILE: replay it, or convert it to a fio iolog. */
#include <string.h>

#include "command.h"
#include "common/units.h"
#include "report/report.h"
#include "trace/replay.h"

/* fio reads the name with a fixed-size, space-delimited scan. */
#define IOLOG_NAME_BYTES	256

/* Without the last flag, fio before 3.36 reaps nothing until its queue is full, and times that. */
#define IOLOG_FIO_FLAGS	"--ioengine=libaio --direct=1 --iodepth=128 --iodepth_batch_complete_min=0"

static const char *iolog_path, *device;
static struct trace_options options;

static enum sim_status end_trace(struct trace_replay *replay, enum sim_status status)
{
	if (!replay || replay->bad_input)
		status = STATUS_BAD_INPUT;
	else
		trace_print_totals(&replay->trace);
	trace_replay_free(replay);
	return status;
}

static enum sim_status command_replay(struct sim_error *err)
{
	struct sim *sim = state_create_sim(err);
	struct trace_replay *replay;
	enum sim_status status;

	if (!sim)
		return STATUS_BAD_INPUT;
	replay = sim_add_trace(sim, command.trace_path, &options, err);
	status = replay ? run_and_report(sim, err) : STATUS_BAD_INPUT;
	sim_destroy(sim);
	return end_trace(replay, status);
}

static enum sim_status convert(struct trace_replay *replay, struct sim_error *err)
{
	FILE *out = output_open(iolog_path, &iolog_output, err);
	int ret;

	if (!out)
		return STATUS_FAILED;
	ret = trace_write_iolog(replay, out, device ?: "/dev/rdssd0", err);
	if (output_close(out, iolog_path, err))
		return STATUS_FAILED;
	if (ret)
		return STATUS_BAD_INPUT;
	fprintf(stderr, "Replay it with: fio --name=replay --read_iolog=FILE %s\n",
		IOLOG_FIO_FLAGS);
	return STATUS_OK;
}

static enum sim_status command_convert(struct sim_error *err)
{
	struct trace_replay *replay;

	replay = trace_replay_load(command.trace_path, &options, &command.config, err);
	return replay ? end_trace(replay, convert(replay, err)) : STATUS_BAD_INPUT;
}

static int take_depth(const char *text, struct sim_error *err)
{
	u64 *depth = &options.depth;

	if (units_parse_size(text, depth, err) || !*depth || *depth > SPEC_MAX_DEPTH)
		return sim_fail(err, "--trace-depth=%s: use 1 to %d", text, SPEC_MAX_DEPTH);
	return 0;
}

static int take_repeat(const char *text, struct sim_error *err)
{
	u64 *repeat = &options.repeat;

	if (trace_number(text, "count", 1, repeat, err) || !*repeat)
		return sim_fail(err, "--repeat=%s: use a whole number of passes, from 1", text);
	return 0;
}

static int take_repeat_for(const char *text, struct sim_error *err)
{
	u64 *ns = &options.repeat_for_ns;

	if (units_parse_time(text, SIM_SEC, ns, err))
		return sim_prefix(err, "--repeat-for=%s", text);
	return *ns ? 0 : sim_fail(err, "--repeat-for=%s: use a time above zero", text);
}

static int take_device(const char *path, struct sim_error *err)
{
	if (!*path || strpbrk(path, " \t\n") || strlen(path) >= IOLOG_NAME_BYTES)
		return sim_fail(err,
				"--device: an iolog needs a path of under %d bytes, without spaces",
				IOLOG_NAME_BYTES);
	device = path;
	return 0;
}

int trace_flags_check(struct sim_error *err)
{
	const struct trace_options *o = &options;

	if (!command.trace_path && (o->format || o->columns || o->device || o->events || o->sort ||
				    o->depth || o->wrap || o->repeat || o->repeat_for_ns ||
				    iolog_path))
		return sim_fail(err, "--wrap, --repeat, --to-iolog and their like need --trace");
	if (device && !iolog_path)
		return sim_fail(err,
				"--device is only for --to-iolog; --trace-device picks a volume");
	if (command.trace_path && !command.action)
		command.action = iolog_path ? command_convert : command_replay;
	return 0;
}

const struct flag trace_flags[] = {
	{ "trace", 0, "FILE", &command.trace_path, "replay FILE, or standard input if it is -",
	  .reads = true },
	{ "trace-format", 0, "FORMAT", &options.format,
	  "alibaba, biosnoop, blkparse, cloudphysics, disksim, fiu,\n"
	  "ftrace, iolog, k5, mqsim, msr, spc, systor or tencent;\ndetected by default" },
	{ "trace-columns", 0, "LIST", &options.columns,
	  "a format of your own, such as\n"
	  "time:us,device,op,-,offset:sectors,length:bytes" },
	{ "trace-device", 0, "NAME", &options.device, "replay only this volume of the trace" },
	{ "trace-events", 0, "D|Q|C", &options.events,
	  "of blkparse or ftrace: those issued, queued or completed" },
	{ "trace-sort", 0, NULL, NULL, "sort all of it in memory, not only within a window",
	  .set = &options.sort },
	{ "trace-depth", 0, "N", NULL, "the most requests in flight", .take = take_depth },
	{ "wrap", 0, NULL, NULL, "fold addresses past the end of the drive back into it",
	  .set = &options.wrap },
	{ "repeat", 0, "N", NULL, "play the trace N times", .take = take_repeat },
	{ "repeat-for", 0, "TIME", NULL, "play it again and again for TIME, such as 8h",
	  .take = take_repeat_for },
	{ "to-iolog", 0, "FILE", &iolog_path, "do not replay, but convert the trace to a fio iolog",
	  .writes = &iolog_output },
	{ "device", 0, "PATH", NULL, "the device that the iolog names; /dev/rdssd0 by default",
	  .take = take_device },
	{}
};
