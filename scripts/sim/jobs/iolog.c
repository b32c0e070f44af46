// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "../trace/replay.h"
#include "iolog.h"
#include "layout.h"

struct job_replay {
	struct job_replay *next;
	struct trace_replay *trace;
	struct replay_spec spec;
	u64 capacity_bytes, align_bytes;
	bool gave_one;
	char path[LAYOUT_PATH_BYTES];
};

static int next_request(void *context, struct arrival *a, struct sim_error *err)
{
	struct job_replay *r = context;
	struct job_source source = trace_replay_source(r->trace);

	do {
		int ret = source.next(source.context, a, err);

		if (ret <= 0)
			return ret;
		/* replay_skip may leave nothing, however often the trace is repeated. */
		if (r->trace->pass && !r->gave_one)
			return 0;
	} while (r->spec.skip[a->op]);
	r->gave_one = true;
	a->length_bytes = min_t(u64, a->length_bytes, r->capacity_bytes);
	a->offset_bytes = min(a->offset_bytes / r->spec.scale, r->capacity_bytes - a->length_bytes);
	a->offset_bytes -= a->offset_bytes % r->align_bytes;
	a->time_ns = r->spec.no_stall ? 0 :
		     fmin(100.0 / r->spec.time_scale_percent * a->time_ns, SIM_MAX_NS);
	/* fio's latency runs from when it issues. */
	a->timed = false;
	return 1;
}

int iolog_open(struct job_file *jobs, const struct job_spec *spec, u32 copy,
	       const struct rdssd_config *cfg, struct job_source *source, struct sim_error *err)
{
	struct job_replay *r = jobfile_alloc(jobs, sizeof(*r));
	const struct replay_spec *replay = &spec->replay;
	struct trace_options options = {};
	struct rdssd_config scaled = *cfg;

	if (replay->align_bytes & (replay->align_bytes - 1))
		return sim_fail(err, "replay_align must be a power of two");
	if (spec->time_based)
		options.repeat_for_ns = SIM_MAX_NS;
	else
		options.repeat = spec->loops;
	if (!path_list_item(replay->paths, copy % (path_list_length(replay->paths) ?: 1), r->path))
		return sim_fail(err, "read_iolog names no file");
	scaled.capacity = fmin((double)cfg->capacity * replay->scale, SIM_MAX_BYTES);
	r->trace = trace_replay_load(r->path, &options, &scaled, err);
	if (!r->trace)
		return -EINVAL;
	r->spec = *replay;
	r->capacity_bytes = cfg->capacity;
	r->align_bytes = max(replay->align_bytes, cfg->logical_block_size);
	r->next = jobs->replays;
	jobs->replays = r;
	*source = (struct job_source){ .next = next_request, .context = r };
	return 0;
}

bool iolog_was_bad(const struct job_file *jobs)
{
	for (const struct job_replay *r = jobs->replays; r; r = r->next)
		if (r->trace->bad_input)
			return true;
	return false;
}

void iolog_close_all(struct job_file *jobs)
{
	for (; jobs->replays; jobs->replays = jobs->replays->next)
		trace_replay_free(jobs->replays->trace);
}
