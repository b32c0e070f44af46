// SPDX-License-Identifier: GPL-2.0
#include "command.h"
#include "drive.h"
#include "module.h"
#include "output.h"

static int run(char **words)
{
	json_object *drives = put_array(NULL, NULL);
	struct drive drive;

	no_more_words(words);
	module_require();
	for (unsigned int id = 0; id <= DRIVE_MAX_ID; id++) {
		json_object *row;

		if (!drive_at(&drive, id))
			continue;
		row = put_object(drives, NULL);
		put_text(row, "drive", drive.node);
		put_text(row, "profile", attr_read(drive.sys, "profile").text);
		put_number(row, "capacity_bytes", attr_number(drive.sys, "capacity"));
		put_text(row, "store", attr_read(drive.sys, "store").text);
		put_number(row, "ram_bytes", attr_number(drive.sys, "ram_used"));
		put_number(row, "time_scale", attr_number(drive.sys, "time_scale"));
		put_number(row, "disturb_scale", attr_number(drive.sys, "disturb_scale"));
	}
	print_table(drives);
	return CTL_OK;
}

const struct ctl_command cmd_list = {
	.name = "list",
	.operands = "",
	.summary = "list the drives",
	.examples = "  rdssdctl list\n"
		    "  rdssdctl list --json | jq -r '.[].drive'\n",
	.json = true,
	.run = run,
};
