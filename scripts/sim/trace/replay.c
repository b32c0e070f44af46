// SPDX-License-Identifier: GPL-2.0
/*
 * The first pass is read from the file, and kept if it is to be repeated and
 * not too long. Later passes come from memory, where they can be skipped over,
 * or else from the file again.
 */
#include <stdlib.h>

#include "common/files.h"
#include "replay.h"

struct kept_request {
	u64 offset_bytes, time_ns;
	u32 length_bytes;
	u8 op;		/* enum sim_op */
	bool fua;
};

static void forget(struct trace_replay *replay)
{
	free(replay->kept);
	replay->kept = NULL;
	replay->room = 0;
	for (enum sim_op op = 0; op < SIM_NR_OPS; op++) {
		free(replay->kind[op].index);
		replay->kind[op] = (struct kept_kind){};
	}
}

static int refuse_pipe(const struct trace_replay *replay, struct sim_error *err)
{
	return sim_fail(err, "%s: a pipe of over %u requests cannot be repeated; save it as a file",
			replay->trace.name, replay->nr_kept);
}

static int keep(struct trace_replay *replay, const struct arrival *a, struct sim_error *err)
{
	struct kept_kind *kind = &replay->kind[a->op];

	if (replay->nr_kept == replay->room) {
		forget(replay);
		/* A run that is limited in time may never need a second pass. */
		return replay->start < 0 && !replay->trace.options.repeat_for_ns ?
		       refuse_pipe(replay, err) : 0;
	}
	kind->index = sim_grow(kind->index, kind->count, sizeof(*kind->index));
	kind->index[kind->count++] = replay->nr_kept;
	replay->kept = sim_grow(replay->kept, replay->nr_kept, sizeof(*replay->kept));
	replay->kept[replay->nr_kept++] = (struct kept_request){
		a->offset_bytes, a->time_ns, a->length_bytes, a->op, a->fua
	};
	return 0;
}

static void recall(const struct trace_replay *replay, u32 position, struct arrival *arrival)
{
	const struct kept_request *k = &replay->kept[position];

	*arrival = (struct arrival){
		.op = k->op, .offset_bytes = k->offset_bytes, .length_bytes = k->length_bytes,
		.time_ns = k->time_ns, .timed = replay->trace.timed, .fua = k->fua,
	};
}

static int next_of_pass(struct trace_replay *replay, struct arrival *arrival, struct sim_error *err)
{
	int ret;

	if (!replay->pass) {
		ret = trace_next(&replay->trace, arrival, err);
		return ret > 0 && replay->room ? keep(replay, arrival, err) ?: 1 : ret;
	}
	if (!replay->room)
		return trace_next(&replay->again, arrival, err);
	if (replay->position == replay->nr_kept)
		return 0;
	recall(replay, replay->position++, arrival);
	return 1;
}

static int read_again(struct trace_replay *replay, struct sim_error *err)
{
	struct trace_options options = replay->trace.options;
	FILE *file = replay->trace.input.lines.file;

	options.quiet = true;
	if (fseeko(file, replay->start, SEEK_SET))
		return refuse_pipe(replay, err);
	trace_close(&replay->again);
	return trace_open(&replay->again, file, replay->trace.name, &options, err);
}

static int begin_pass(struct trace_replay *replay, struct sim_error *err)
{
	replay->pass++;
	replay->base_ns += replay->trace.totals.pass.ns;
	if (replay->base_ns > SIM_MAX_NS - replay->trace.latest_ns)
		return sim_fail(err, "%s: %llu passes would take decades",
				replay->trace.name, replay->pass + 1);
	replay->position = 0;
	return replay->room ? 0 : read_again(replay, err);
}

int trace_replay_next(void *context, struct arrival *arrival, struct sim_error *err)
{
	struct trace_replay *replay = context;
	int ret = next_of_pass(replay, arrival, err);

	if (!ret && replay->pass + 1 < replay->nr_passes)
		ret = begin_pass(replay, err) ?: next_of_pass(replay, arrival, err);
	replay->bad_input = ret < 0;
	if (ret <= 0)
		return ret;
	arrival->time_ns += replay->base_ns;
	/* Passes that take no time follow each other as fast as the drive serves them. */
	if (replay->pass && !replay->trace.totals.pass.ns)
		arrival->timed = false;
	return 1;
}

/* Draw a request for a skip: reads evenly spread, the rest in turn so that a pass has each once. */
static void draw(void *context, enum sim_op op, struct arrival *arrival)
{
	struct trace_replay *replay = context;
	struct kept_kind *kind = &replay->kind[op];
	u32 nth;

	*arrival = (struct arrival){ .op = op };
	if (!kind->count)
		return;
	if (op == SIM_READ) {
		nth = sim_even_below(&replay->random, kind->count);
	} else {
		nth = kind->next % kind->count;
		kind->next = nth + 1;
	}
	recall(replay, kind->index[nth], arrival);
}

static const struct job_pass *whole_pass(void *context)
{
	const struct trace_replay *replay = context;

	return replay->pass && replay->room ? &replay->trace.totals.pass : NULL;
}

static u64 passes_left(void *context)
{
	const struct trace_replay *replay = context;

	if (!whole_pass(context))
		return 0;
	return min(replay->nr_passes - replay->pass - 1, SIM_MAX_BYTES / replay->nr_kept);
}

static void forward(void *context, u64 passes)
{
	struct trace_replay *replay = context;

	replay->pass += passes;
}

struct job_source trace_replay_source(struct trace_replay *replay)
{
	if (replay->nr_passes == 1)
		return (struct job_source){ .next = trace_replay_next, .context = replay };
	return (struct job_source){
		.next = trace_replay_next, .context = replay, .draw = draw, .pass = whole_pass,
		.passes_left = passes_left, .forward = forward,
	};
}

struct trace_replay *trace_replay_open(FILE *file, const char *name,
				       const struct trace_options *options, struct sim_error *err)
{
	struct trace_replay *replay = sim_zalloc(1, sizeof(*replay));

	replay->start = ftello(file);
	replay->nr_passes = options->repeat ?: options->repeat_for_ns ? U64_MAX : 1;
	replay->room = replay->nr_passes > 1 ? TRACE_KEPT_REQUESTS : 0;
	if (!trace_open(&replay->trace, file, name, options, err))
		return replay;
	trace_replay_free(replay);
	return NULL;
}

struct trace_replay *trace_replay_load(const char *path, const struct trace_options *options,
				       const struct rdssd_config *cfg, struct sim_error *err)
{
	struct trace_options fitted = *options;
	FILE *file = input_open(path, err);

	fitted.capacity_bytes = cfg->capacity;
	fitted.block_bytes = cfg->logical_block_size;
	return file ? trace_replay_open(file, input_name(path), &fitted, err) : NULL;
}

void trace_replay_free(struct trace_replay *replay)
{
	if (!replay)
		return;
	forget(replay);
	trace_close(&replay->again);
	trace_close(&replay->trace);
	input_close(replay->trace.input.lines.file);
	free(replay);
}
