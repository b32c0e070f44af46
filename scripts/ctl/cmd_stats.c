// SPDX-License-Identifier: GPL-2.0
#include "command.h"
#include "module.h"
#include "sample.h"

static const char *reset;

static int run(char **words)
{
	struct drive drive = drive_operand(words);
	json_object *stats = put_object(NULL, NULL);
	static struct sample now;

	sample_take(&drive, &now);
	if (reset)
		module_store(drive.sys, "reset_stats", "1");
	for (int i = 0; i < RDSSD_NR_COUNTERS; i++)
		put_number(stats, rdssd_counters[i].name, now.counter[i]);
	for (int i = 0; i < NR_LATENCIES; i++)
		put_number(stats, latency_names[i], sample_latency_ns(&now, i));
	print_pairs(stats, true);
	return CTL_OK;
}

const struct ctl_command cmd_stats = {
	.name = "stats",
	.operands = "[DRIVE]",
	.summary = "show a drive's counters and latency",
	.details = "Latency is the model's, before time_scale.\n",
	.examples = "  rdssdctl stats --reset >/dev/null\n"
		    "  rdssdctl stats --json | jq .reclaimed_blocks\n",
	.options = {
		{ "reset", 'r', NULL, &reset, "then set them to zero" },
	},
	.json = true,
	.run = run,
};
