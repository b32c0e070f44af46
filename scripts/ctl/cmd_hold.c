// SPDX-License-Identifier: GPL-2.0
#include <rdssd/model.h>

#include "command.h"
#include "drive.h"
#include "module.h"

static const char *ms;

static int run(char **words)
{
	struct drive drive;

	if (!ms)
		usage_error("give --ms");
	parse_count("--ms", ms, 0, RDSSD_MAX_HOLD_NS / 1000000);
	drive = drive_operand(words);
	module_store(drive.sys, "hold", ms);
	return CTL_OK;
}

const struct ctl_command cmd_hold = {
	.name = "hold",
	.operands = "[DRIVE]",
	.summary = "put off a drive's internal work for a while",
	.details = "Work that keeps data from being lost goes on, as does GC that writes need.\n",
	.examples = "  rdssdctl hold --ms 5000\n",
	.options = {
		{ "ms", 0, "N", &ms, "for this many milliseconds; 0 ends a hold" },
	},
	.run = run,
};
