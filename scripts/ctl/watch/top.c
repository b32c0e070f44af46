// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "watch.h"

static const char *interval, *count, *batch;

static void put_nearest(json_object *state, const struct nearest *nearest)
{
	json_object *blocks = put_array(state, "nearest");

	for (int i = 0; i < nearest->count; i++) {
		json_object *row = put_object(blocks, NULL);

		put_number(row, "block", nearest->blocks[i].block);
		put_number(row, "reads", nearest->blocks[i].reads);
		put_number(row, "errors", nearest->blocks[i].errors);
		put_real(row, "percent", nearest->blocks[i].percent, 1);
		put_text(row, "limit", nearest->blocks[i].limit);
	}
}

static void print_state(const struct sampler *sampler, const struct nearest *nearest)
{
	json_object *state = put_object(NULL, NULL), *warnings;
	const struct sample *span = &sampler->span;
	const char *const *advice = advice_on_load(span->counter, &sampler->config);

	put_real(state, "time_s", sampler_elapsed(sampler), 3);
	put_number(state, "time_scale", span->time_scale);
	put_real(state, "read_mbps", span_mbps(span, RDSSD_HOST_READ_BYTES), 3);
	put_real(state, "write_mbps", span_mbps(span, RDSSD_HOST_WRITE_BYTES), 3);
	put_real(state, "read_iops", span_rate(span, RDSSD_HOST_READS), 1);
	put_real(state, "write_iops", span_rate(span, RDSSD_HOST_WRITES), 1);
	for (int i = 0; i < NR_LATENCIES; i++)
		put_number(state, latency_names[i], sample_latency_ns(span, i));
	put_real(state, "retries_per_s", span_rate(span, RDSSD_READ_RETRIES), 1);
	put_real(state, "reclaim_mbps", span_mbps(span, RDSSD_RECLAIM_WRITE_BYTES), 3);
	put_number(state, "reclaimed_blocks", sampler->last.counter[RDSSD_RECLAIMED_BLOCKS]);
	put_value(state, "too_slow", json_object_new_boolean(!!span_too_late(span)));
	put_nearest(state, nearest);
	warnings = put_array(state, "warnings");
	for (int i = 0; advice[i]; i++)
		put_text(warnings, NULL, advice[i]);
	print_json(stdout, state, JSON_C_TO_STRING_PLAIN);
}

/* Print each warning only once. Each kind has its own fixed address, which tells them apart. */
static void warn_once(const struct sampler *sampler)
{
	static const char *said[8];
	const char *const *advice = advice_on_load(sampler->span.counter, &sampler->config);

	for (int i = 0; advice[i]; i++) {
		const char **slot = said;

		while (*slot && *slot != advice[i])
			slot++;
		if (!*slot)
			say("warning: %s", advice[i]);
		*slot = advice[i];
	}
}

static void run_in_lines(struct sampler *sampler, u64 left)
{
	struct nearest nearest = { };

	if (!output_json)
		ticker_heading(stdout);
	while (left-- && !fflush(stdout) && !ferror(stdout)) {
		struct timespec wait = timespec_of(sampler_wait(sampler));

		nanosleep(&wait, NULL);
		sampler_step(sampler);
		if (output_json) {
			nearest_refresh(&nearest, sampler->drive);
			print_state(sampler, &nearest);
		} else {
			ticker_line(stdout, sampler);
			warn_once(sampler);
		}
	}
}

static void run_on_screen(struct sampler *sampler, u64 left)
{
	struct nearest nearest = { };

	screen_open();
	nearest_refresh(&nearest, sampler->drive);
	while (screen_show(sampler, &nearest) && left--) {
		sampler_step(sampler);
		screen_remember(&sampler->span);
		nearest_refresh(&nearest, sampler->drive);
	}
	screen_close();
}

static int run(char **words)
{
	double seconds = interval ? parse_seconds("--interval", interval) : 1;
	u64 samples = count ? parse_count("--count", count, 1, U32_MAX) : U64_MAX;
	struct drive drive = drive_operand(words);
	struct sampler sampler;

	sampler_start(&sampler, &drive, seconds);
	if (batch || output_json || !isatty(STDOUT_FILENO))
		run_in_lines(&sampler, samples);
	else
		run_on_screen(&sampler, samples);
	return CTL_OK;
}

const struct ctl_command cmd_top = {
	.name = "top",
	.operands = "[DRIVE]",
	.summary = "watch a drive live",
	.details =
	"It shows bandwidth, latency, retries, reclaim and the blocks nearest their limit, and\n"
	"warns when the host is too slow for the model, when reads miss ordinary flash, or when\n"
	"a small drive has more spare than spare_percent. Latency on the screen is the model's\n"
	"times time_scale; --json prints the model's own, in one object a line.\n",
	.examples = "  rdssdctl top\n"
		    "  rdssdctl top --json --count 10 | jq .read_mbps\n",
	.options = {
		{ "interval", 'i', "SECONDS", &interval, "between samples; 1 by default" },
		{ "count", 'n', "N", &count, "stop after N samples" },
		{ "batch", 'b', NULL, &batch, "print a line a sample, as when not on a terminal" },
	},
	.json = true,
	.run = run,
};
