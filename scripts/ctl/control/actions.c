// SPDX-License-Identifier: GPL-2.0
/* The commands that start one of a drive's actions. */
#include <rdssd/model.h>

#include "ctl/drive/drive.h"

static const char *undo, *ms, *corrupt, *failed_die, *power;

static int run_reclaim(char **words)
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
	.run = run_reclaim,
};

static int run_pin(char **words)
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
	.run = run_pin,
};

static int run_hold(char **words)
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
	.run = run_hold,
};

static int run_fault(char **words)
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
	.run = run_fault,
};
