// SPDX-License-Identifier: GPL-2.0
/*
 * A trace is refused with a reason, or gives requests that the drive can take,
 * in order of time. Converted to an iolog, it gives the same ones.
 */
#include "fuzz.h"
#include "trace/trace.h"

/* Returns a digest of the requests, or 0 if the trace is refused. */
static u64 read_all(const u8 *data, size_t size, const struct trace_options *options)
{
	FILE *file = open_bytes(data, size);
	u64 digest = 1, last_ns = 0;
	struct trace_reader trace;
	struct sim_error err = {};
	struct arrival a;
	int ret = trace_open(&trace, file, "trace", options, &err);

	while (ret >= 0 && (ret = trace_next(&trace, &a, &err)) > 0) {
		require(a.op < SIM_NR_OPS && (a.length_bytes || a.op == SIM_FLUSH));
		require((a.offset_bytes | a.length_bytes) % options->block_bytes == 0);
		require(a.offset_bytes < options->capacity_bytes);
		require(a.length_bytes <= options->capacity_bytes - a.offset_bytes);
		require(a.time_ns >= last_ns && a.time_ns <= SIM_MAX_NS);
		last_ns = a.time_ns;
		digest = (digest * 31 + a.op) * 31 + a.offset_bytes;
		digest = (digest * 31 + a.length_bytes) * 31 + a.time_ns / SIM_USEC;
	}
	fclose(file);
	if (ret < 0)
		require_message(err.text);
	return ret < 0 ? 0 : digest | 1ULL << 63;
}

static u64 read_converted(const u8 *data, size_t size, const struct trace_options *options)
{
	FILE *file = open_bytes(data, size), *out;
	struct trace_reader trace;
	struct sim_error err;
	char *iolog;
	u64 digest;

	out = open_memstream(&iolog, &size);
	require(out && !trace_open(&trace, file, "trace", options, &err));
	require(!trace_write_iolog(&trace, out, "/dev/rdssd0", &err));
	fclose(out);
	fclose(file);
	digest = read_all((u8 *)iolog, size, options);
	free(iolog);
	return digest;
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static const struct trace_options drives[] = {
		{ .capacity_bytes = 1ULL << 40, .block_bytes = 512 },
		{ .capacity_bytes = 3 << 20, .block_bytes = 4096, .wrap = true },
	};

	for (u32 i = 0; i < ARRAY_SIZE(drives); i++) {
		u64 digest = read_all(data, size, &drives[i]);

		require(!digest || digest == read_converted(data, size, &drives[i]));
	}
	return 0;
}
