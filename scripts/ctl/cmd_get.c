// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "command.h"
#include "drive.h"
#include "output.h"

/* Besides the settings, a drive's directory has facts such as total_dies. */
static struct attr_value value_of(const struct drive *drive, const char *key)
{
	const struct rdssd_setting *setting = rdssd_setting_find(key, strlen(key));
	struct attr_value value;

	if (strchr(key, '/') || attr_try_read(drive->sys, setting ? setting->name : key, &value))
		die(CTL_BAD_INPUT, "unknown setting \"%s\"; 'rdssdctl get' lists them", key);
	return value;
}

static int run(char **words)
{
	struct drive drive = drive_take(&words);
	json_object *values;

	if (words[0] && !words[1] && !output_json) {
		puts(value_of(&drive, *words).text);
		return CTL_OK;
	}

	values = put_object(NULL, NULL);
	for (size_t i = 0; !*words && i < RDSSD_NR_SETTINGS; i++)
		put_word(values, rdssd_settings[i].name,
			 attr_read(drive.sys, rdssd_settings[i].name).text);
	for (; *words; words++)
		put_word(values, *words, value_of(&drive, *words).text);
	print_pairs(values, true);
	return CTL_OK;
}

const struct ctl_command cmd_get = {
	.name = "get",
	.operands = "[DRIVE] [KEY]...",
	.summary = "show a drive's settings",
	.details = "With no key it shows them all, and with one key only its value.\n",
	.examples = "  rdssdctl get\n"
		    "  rdssdctl get /dev/rdssd1 reclaim_threshold\n",
	.json = true,
	.run = run,
};
