// SPDX-License-Identifier: GPL-2.0
#include "command.h"
#include "drive.h"
#include "module.h"

static const char *corrupt, *failed_die, *power;

static int run(char **words)
{
	struct drive drive;

	if (!*words)
		usage_error("name the drive");
	if (!!corrupt + !!failed_die + !!power != 1)
		usage_error("give one of --corrupt, --die and --power");
	if (corrupt ? !range_length : range_offset || range_length)
		usage_error("--corrupt needs --length, and no other fault takes a range");
	if ((failed_die && !*failed_die) || (power && !*power))
		usage_error("the value is empty");
	drive = drive_operand(words);

	if (corrupt)
		drive_act_on_range(&drive, "corrupt", "");
	else
		module_store(drive.sys, power ? "power" : "fail_die", power ?: failed_die);
	return CTL_OK;
}

const struct ctl_command cmd_fault = {
	.name = "fault",
	.operands = "DRIVE",
	.summary = "inject a fault, which loses data",
	.details = "A lost 4 KiB unit gives a medium error until it is rewritten whole.\n",
	.examples = "  rdssdctl fault /dev/rdssd1 --die 3\n"
		    "  rdssdctl fault /dev/rdssd1 --corrupt --offset 1M --length 64K\n"
		    "  rdssdctl fault /dev/rdssd1 --power off\n",
	.options = {
		{ "die", 0, "N", &failed_die, "fail this die, and lose what it holds" },
		{ "corrupt", 0, NULL, &corrupt, "lose the range" },
		OFFSET_OPTION,
		LENGTH_OPTION("its length"),
		{ "power", 0, "off|on", &power, "cut the power, or bring it back" },
	},
	.run = run,
};
