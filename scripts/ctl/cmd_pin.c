// SPDX-License-Identifier: GPL-2.0
#include "command.h"
#include "drive.h"

static const char *undo;

static int run(char **words)
{
	struct drive drive;

	if (!range_length)
		usage_error("give --length");
	drive = drive_operand(words);
	drive_act_on_range(&drive, undo ? "unpin" : "pin", "");
	return CTL_OK;
}

const struct ctl_command cmd_pin = {
	.name = "pin",
	.operands = "[DRIVE]",
	.summary = "keep a range in SLC, which endures more reads",
	.examples = "  rdssdctl pin --offset 1G --length 64M\n"
		    "  rdssdctl pin --undo --offset 1G --length 64M\n",
	.options = {
		OFFSET_OPTION,
		LENGTH_OPTION("its length"),
		{ "undo", 'u', NULL, &undo, "release a range that was pinned" },
	},
	.run = run,
};
