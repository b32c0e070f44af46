// SPDX-License-Identifier: GPL-2.0
#include "command.h"
#include "drive.h"

static int run(char **words)
{
	struct drive drive = drive_operand(words);

	drive_act_on_range(&drive, "reclaim", "");
	return CTL_OK;
}

const struct ctl_command cmd_reclaim = {
	.name = "reclaim",
	.operands = "[DRIVE]",
	.summary = "rewrite the blocks that hold a range, to clear their disturbance",
	.details = "It returns when the drive has finished.\n",
	.examples = "  rdssdctl reclaim\n"
		    "  rdssdctl reclaim /dev/rdssd1 --offset 1G --length 256M\n",
	.options = {
		OFFSET_OPTION,
		LENGTH_OPTION("its length; the rest of the drive by default"),
	},
	.run = run,
};
