// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "change.h"
#include "command.h"

static const char *life, *days, *reads;

static int run(char **words)
{
	char *changes[3] = { }, **next = changes;
	struct drive drive;

	if (!life && !days && !reads)
		usage_error("give --life, --days or --reads");
	if ((range_offset || range_length) && !reads)
		usage_error("a range applies to --reads only");
	if (reads)
		parse_count("--reads", reads, 1, U32_MAX);
	drive = drive_operand(words);

	if (life)
		*next++ = text_of("lifetime_used=%s", life);
	if (days)
		*next++ = text_of("retention_days=%s", days);
	change_check(&drive, changes);
	if (reads)
		drive_act_on_range(&drive, "disturb", reads);
	change_apply(&drive, changes);
	while (next > changes)
		free(*--next);
	return CTL_OK;
}

const struct ctl_command cmd_age = {
	.name = "age",
	.operands = "[DRIVE]",
	.summary = "wear a drive, age its data or disturb a range, at once",
	.details = "Days and reads affect only data that is written already.\n",
	.examples = "  rdssdctl age --life 80 --days 90\n"
		    "  rdssdctl age --reads 150 --length 1G\n",
	.options = {
		{ "life", 0, "PERCENT", &life, "set lifetime_used" },
		{ "days", 0, "N", &days, "make the stored data this old" },
		{ "reads", 0, "N", &reads, "disturb the range as reading it N more times would" },
		OFFSET_OPTION,
		LENGTH_OPTION("its length; the rest of the drive by default"),
	},
	.run = run,
};
