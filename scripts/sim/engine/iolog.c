// SPDX-License-Identifier: GPL-2.0
/* read_iolog: a trace as the requests of a job, changed by the replay_* options. */
#include <math.h>
#include <stdlib.h>

#include "load.h"
#include "trace/replay.h"

struct job_replay {
	struct trace_replay *trace;
	struct sim_job *job;
	u64 capacity_bytes, align_bytes;
	u64 epoch_ns;		/* when the jobs were added, in simulation time */
	u64 delay_ns;		/* from then until this one started */
	u64 previous_ns;	/* the trace's time for the request before */
};

/*
 * When the job reaches @time_ns of its trace. fio counts each gap from when the request before
 * went out, so a replay that falls behind never catches up. The waits of a version 2 iolog
 * count from fio's own start, and are not scaled.
 */
static u64 due_ns(struct job_replay *r, u64 time_ns)
{
	const struct replay_spec *spec = &r->job->spec.replay;
	double gap_ns = 100.0 / spec->time_scale_percent * (time_ns - r->previous_ns);

	r->previous_ns = time_ns;
	if (spec->no_stall)
		return 0;
	if (!r->trace->trace.timed)
		return time_ns - min(time_ns, r->delay_ns);
	return fmin(r->job->arrived_ns + gap_ns, SIM_MAX_NS);
}

static int next_request(void *context, struct arrival *a, struct sim_error *err)
{
	struct job_replay *r = context;
	const struct replay_spec *spec = &r->job->spec.replay;
	const struct trace_reader *trace = &r->trace->trace;
	int ret;

	if (!trace->nr_requests)
		r->delay_ns = r->job->results.start_ns - r->epoch_ns;
	do
		ret = trace_replay_next(r->trace, a, err);
	while (ret > 0 && spec->skip[a->op]);
	if (ret >= 0 && trace->totals.nr_devices > 1 && !spec->redirect)
		return sim_fail(err,
				"%s has several files or devices; replay_redirect lays them over each other on the drive",
				trace->name);
	if (!ret) {
		trace_print_totals(trace);
		a->time_ns = due_ns(r, max(trace->latest_ns, trace->end_ns));
	}
	if (ret <= 0)
		return ret;
	a->length_bytes = min_t(u64, a->length_bytes, r->capacity_bytes);
	a->offset_bytes = min(a->offset_bytes / spec->scale, r->capacity_bytes - a->length_bytes);
	a->offset_bytes -= a->offset_bytes % r->align_bytes;
	a->time_ns = due_ns(r, a->time_ns);
	/* fio's latency runs from when it issues. */
	a->timed = false;
	return 1;
}

/* An option that fio heeds in a replay, and the simulator only in other jobs; or NULL. */
static const char *unmodelled_option(const struct job_spec *spec)
{
	if ((spec->verify.method || spec->verify.pattern) && spec->verify.do_verify)
		return "verify";
	if (spec->end_fsync || spec->fsync_on_close || spec->end_syncfs)
		return "a flush at the end, such as end_fsync,";
	if (spec->serialize_overlap && spec_depth(spec) > 1)
		return "serialize_overlap";
	return spec->flow ? "flow" : NULL;
}

static void close_replay(void *context)
{
	struct job_replay *r = context;

	trace_replay_free(r->trace);
	free(r);
}

/* As in fio, the trace is played once, whatever loops and time_based say. */
int iolog_add_job(struct sim *sim, const struct job_spec *spec, u32 copy, struct sim_error *err)
{
	const struct rdssd_config *cfg = rdssd_model_config(sim->model);
	const struct replay_spec *replay = &spec->replay;
	struct rdssd_config scaled = *cfg;
	char path[LAYOUT_PATH_BYTES];
	struct trace_replay *trace;
	struct job_replay *r;

	if (replay->align_bytes & (replay->align_bytes - 1))
		return sim_fail(err, "replay_align must be a power of two");
	if (unmodelled_option(spec))
		return sim_fail(err, "%s is not modelled with read_iolog", unmodelled_option(spec));
	if (!path_list_item(replay->paths, copy % (path_list_length(replay->paths) ?: 1), path))
		return sim_fail(err, "read_iolog names no file");
	scaled.capacity = fmin((double)cfg->capacity * replay->scale, SIM_MAX_BYTES);
	trace = trace_replay_load(path, &(struct trace_options){ .as_fio = true }, &scaled, err);
	if (!trace)
		return -EINVAL;
	r = sim_zalloc(1, sizeof(*r));
	r->trace = trace;
	r->capacity_bytes = cfg->capacity;
	r->align_bytes = max(replay->align_bytes, cfg->logical_block_size);
	r->epoch_ns = sim_now(sim);
	r->job = sim_add_source(sim, spec,
				&(struct job_source){ next_request, r, .close = close_replay });
	job_keep_bins(r->job);
	return 0;
}
