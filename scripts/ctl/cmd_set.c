// SPDX-License-Identifier: GPL-2.0
#include "change.h"
#include "command.h"

static int run(char **words)
{
	struct drive drive = drive_take(&words);

	if (!*words)
		usage_error("give a KEY=VALUE");
	change_check(&drive, words);
	change_apply(&drive, words);
	return CTL_OK;
}

const struct ctl_command cmd_set = {
	.name = "set",
	.operands = "[DRIVE] KEY=VALUE...",
	.summary = "change settings of a running drive",
	.details = "They are applied in order. If one is wrong, none is applied.\n",
	.examples = "  rdssdctl set time_scale=4 disturb_scale=100\n"
		    "  rdssdctl set /dev/rdssd1 reclaim_policy=progressive\n",
	.run = run,
};
