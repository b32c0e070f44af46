// SPDX-License-Identifier: GPL-2.0
/* A trace as a job of the engine. */
#include "common/files.h"
#include "engine.h"
#include "trace/replay.h"

struct trace_replay *sim_add_trace(struct sim *sim, const char *path,
				   const struct trace_options *options, struct sim_error *err)
{
	const struct rdssd_config *cfg = rdssd_model_config(sim->model);
	struct trace_replay *replay = trace_replay_load(path, options, cfg, err);
	struct job_source source;
	struct job_spec spec;

	if (!replay)
		return NULL;
	spec_init(&spec);
	snprintf(spec.name, sizeof(spec.name), "%s", input_name(path));
	spec.tenant = 1;
	spec.synchronous = false;
	/* An untimed trace says nothing of concurrency, so it gets fio's default depth. */
	spec.iodepth = options->depth ?: replay->trace.timed ? cfg->queue_depth : 1;
	spec.runtime_ns = options->repeat_for_ns;
	source = trace_replay_source(replay);
	sim_add_source(sim, &spec, &source);
	return replay;
}

void sim_trace_print_totals(const struct trace_replay *replay)
{
	trace_print_totals(&replay->trace);
}

bool sim_trace_was_bad(const struct trace_replay *replay)
{
	return replay->bad_input;
}
