// SPDX-License-Identifier: GPL-2.0
/*
 * A trace is refused with a reason, or gives requests that the drive can take,
 * in order of time. It gives the same ones when it is converted to an iolog,
 * and whether its passes are kept, read again or drawn from. A first line that
 * begins with @ is the text of --trace-columns.
 */
#include "fuzz.h"
#include "trace/replay.h"

static struct trace_replay *open_trace(const u8 *data, size_t size,
				       const struct trace_options *options)
{
	struct trace_options quiet = *options;
	struct trace_replay *replay;
	struct sim_error err = {};

	quiet.quiet = true;
	replay = trace_replay_open(open_bytes(data, size), "trace", &quiet, &err);
	if (!replay)
		require_message(err.text);
	return replay;
}

/* A pass of drawn writes is the pass that was kept. */
static void check_draws(const struct job_source *source)
{
	const struct job_pass *pass = source->pass ? source->pass(source->context) : NULL;
	struct arrival a;

	for (enum sim_op op = 0; pass && op < SIM_NR_DIRS; op++) {
		u64 bytes = 0;

		for (u64 i = 0; i < pass->requests[op]; i++) {
			source->draw(source->context, op, &a);
			require(a.op == op && a.length_bytes);
			bytes += a.length_bytes;
		}
		require(op == SIM_READ || bytes == pass->bytes[op]);
	}
}

static u64 add_to_digest(u64 digest, const struct arrival *a)
{
	digest = (digest * 31 + a->op) * 31 + a->offset_bytes;
	return (digest * 31 + a->length_bytes) * 31 + a->time_ns / SIM_USEC;
}

/* Returns a digest of the requests, or 0 if the trace is refused. Frees @replay. */
static u64 read_all(struct trace_replay *replay)
{
	const struct trace_options *options = &replay->trace.options;
	struct job_source source = trace_replay_source(replay);
	u64 digest = 1, last_ns = 0;
	struct sim_error err = {};
	struct arrival a;
	int ret;

	while ((ret = source.next(replay, &a, &err)) > 0) {
		require(a.op < SIM_NR_OPS && (a.length_bytes || a.op == SIM_FLUSH));
		require((a.offset_bytes | a.length_bytes) % options->block_bytes == 0);
		require(a.offset_bytes < options->capacity_bytes);
		require(a.length_bytes <= options->capacity_bytes - a.offset_bytes);
		require(a.time_ns >= last_ns && a.time_ns <= SIM_MAX_NS);
		last_ns = a.time_ns;
		digest = add_to_digest(digest, &a);
		/* That is how an iolog spells forced unit access. */
		if (a.fua) {
			a = (struct arrival){ SIM_FLUSH, .time_ns = a.time_ns };
			digest = add_to_digest(digest, &a);
		}
	}
	check_draws(&source);
	trace_replay_free(replay);
	if (ret < 0)
		require_message(err.text);
	return ret < 0 ? 0 : digest | 1ULL << 63;
}

static u64 read_converted(struct trace_replay *replay)
{
	const struct trace_options drive = {
		.capacity_bytes = replay->trace.options.capacity_bytes,
		.block_bytes = replay->trace.options.block_bytes,
	};
	struct sim_error err;
	size_t size;
	char *iolog;
	FILE *out = open_memstream(&iolog, &size);
	u64 digest;

	require(out && !trace_write_iolog(replay, out, "/dev/rdssd0", &err));
	fclose(out);
	trace_replay_free(replay);
	replay = open_trace((u8 *)iolog, size, &drive);
	require(replay);
	digest = read_all(replay);
	free(iolog);
	return digest;
}

static void check(const u8 *data, size_t size, const struct trace_options *options)
{
	struct trace_replay *replay = open_trace(data, size, options);
	u64 digest = replay ? read_all(replay) : 0;

	if (!digest)
		return;
	replay = open_trace(data, size, options);
	replay->room = min(replay->room, 2U);
	require(digest == read_converted(replay));
}

/* Columns that are taken print as text which gives the same ones. */
static void check_columns(const char *columns)
{
	struct trace_layout layout, again;
	char text[TRACE_LAYOUT_BYTES];
	struct sim_error err;

	if (layout_from_text(&layout, columns, &err))
		return;
	layout_to_text(&layout, text);
	require(!layout_from_text(&again, text, &err));
	require(!memcmp(layout.role, again.role, sizeof(layout.role)));
	require(!memcmp(layout.unit, again.unit, sizeof(layout.unit)));
	require(!strcmp(layout.codes, again.codes));
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	const u8 *end = size && *data == '@' ? memchr(data, '\n', size) : NULL;
	char *columns = end ? strndup((const char *)data + 1, end - data - 1) : NULL;

	if (columns)
		check_columns(columns);
	check(data, size, &(struct trace_options){
		.capacity_bytes = 1ULL << 40, .block_bytes = 512, .columns = columns,
		.device = size % 4 ? NULL : "0" });
	check(data, size, &(struct trace_options){
		.capacity_bytes = 3 << 20, .block_bytes = 4096, .columns = columns, .wrap = true,
		.repeat = 2, .sort = size % 2 });
	free(columns);
	return 0;
}
