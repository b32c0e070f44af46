// SPDX-License-Identifier: GPL-2.0
#include "command.h"
#include "drive.h"
#include "module.h"

static const char *all;

static int run(char **words)
{
	bool chosen[DRIVE_MAX_ID + 1] = { };
	struct drive drive;

	if (all)
		no_more_words(words);
	else if (!*words)
		usage_error("name a drive, or give --all");

	/* A wrong name, wherever it stands, destroys nothing. */
	for (; *words; words++)
		chosen[drive_find(*words).id] = true;
	module_require();
	for (unsigned int id = 0; id <= DRIVE_MAX_ID; id++)
		if (all ? drive_at(&drive, id) : chosen[id])
			module_remove_drive(id);
	return CTL_OK;
}

const struct ctl_command cmd_destroy = {
	.name = "destroy",
	.operands = "DRIVE...",
	.summary = "remove drives, and lose their data",
	.details = "It stops at a drive that is mounted or open. The module stays loaded.\n",
	.examples = "  rdssdctl destroy /dev/rdssd1\n"
		    "  rdssdctl destroy --all\n",
	.options = {
		{ "all", 'a', NULL, &all, "remove every drive" },
	},
	.run = run,
};
