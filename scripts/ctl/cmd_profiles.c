// SPDX-License-Identifier: GPL-2.0
#include <rdssd/settings.h>

#include "command.h"
#include "output.h"

static int run(char **words)
{
	json_object *profiles = put_array(NULL, NULL);

	no_more_words(words);
	for (u64 i = 0; rdssd_profile(i); i++) {
		json_object *row = put_object(profiles, NULL);

		put_text(row, "profile", rdssd_profile(i)->name);
		put_text(row, "summary", rdssd_profile(i)->summary);
	}
	print_table(profiles);
	return CTL_OK;
}

const struct ctl_command cmd_profiles = {
	.name = "profiles",
	.operands = "",
	.summary = "list the kinds of drive that create can make",
	.examples = "  rdssdctl profiles\n",
	.json = true,
	.run = run,
};
