// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "change.h"
#include "command.h"
#include "module.h"

static const struct rdssd_setting *setting_in(const char *word, const char **value)
{
	int len = strcspn(word, "=");
	const struct rdssd_setting *setting = rdssd_setting_find(word, len);

	if (!word[len])
		usage_error("'%s' is not of the form KEY=VALUE", word);
	if (!setting)
		die(CTL_BAD_INPUT, "unknown setting \"%.*s\"; 'rdssdctl get' lists them", len,
		    word);
	if (!setting->live)
		die(CTL_BAD_INPUT, "%s is fixed once a drive runs; give it to 'rdssdctl create'",
		    setting->name);
	*value = word + len + 1;
	return setting;
}

void change_check(const struct drive *drive, char **words)
{
	struct rdssd_options opts;
	struct rdssd_config cfg;
	struct rdssd_error why;

	drive_options(drive, &opts);
	for (; *words; words++) {
		const char *value;
		const struct rdssd_setting *setting = setting_in(*words, &value);

		if (rdssd_options_set(&opts, setting, value, strlen(value), &why) ||
		    rdssd_config_resolve(&cfg, &opts, RDSSD_CAPACITY_NATIVE, &why))
			die(CTL_BAD_INPUT, "%s", why.text);
	}
}

void change_apply(const struct drive *drive, char **words)
{
	for (; *words; words++) {
		const char *value;
		const struct rdssd_setting *setting = setting_in(*words, &value);

		module_store(drive->sys, setting->name, value);
	}
}
