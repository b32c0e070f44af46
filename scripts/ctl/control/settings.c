// SPDX-License-Identifier: GPL-2.0
/* The commands that show and change settings. */
#include <stdlib.h>
#include <string.h>

#include "ctl/drive/drive.h"

static const char *life, *days, *reads;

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

/* Check all the KEY=VALUE @words before any is applied, so that a mistake changes nothing. */
static void change_check(const struct drive *drive, char **words)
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

static void change_apply(const struct drive *drive, char **words)
{
	for (; *words; words++) {
		const char *value;
		const struct rdssd_setting *setting = setting_in(*words, &value);

		module_store(drive->sys, setting->name, value);
	}
}

/* Besides the settings, a drive's directory has figures such as total_dies. */
static struct attr_value value_of(const struct drive *drive, const char *key)
{
	const struct rdssd_setting *setting = rdssd_setting_find(key, strlen(key));
	struct attr_value value;

	if (strchr(key, '/') || attr_try_read(drive->sys, setting ? setting->name : key, &value))
		die(CTL_BAD_INPUT, "unknown setting \"%s\"; 'rdssdctl get' lists them", key);
	return value;
}

/* As text, each group has a heading. The table begins with the settings that users set. */
static void print_all(const struct drive *drive)
{
	const struct rdssd_setting *end = rdssd_settings + RDSSD_NR_SETTINGS;

	for (const struct rdssd_setting *row = rdssd_settings; row < end;) {
		json_object *values = put_object(NULL, NULL);
		const char *group = row->group;

		if (!output_json)
			printf("%s# %s\n", row == rdssd_settings ? "" : "\n", group);
		for (; row < end && (output_json || !strcmp(row->group, group)); row++)
			put_word(values, row->name, attr_read(drive->sys, row->name).text);
		print_pairs(values, true);
	}
}

static int run_get(char **words)
{
	struct drive drive = drive_take(&words);
	json_object *values;

	if (!words[0]) {
		print_all(&drive);
		return CTL_OK;
	}
	if (!words[1] && !output_json) {
		puts(value_of(&drive, *words).text);
		return CTL_OK;
	}

	values = put_object(NULL, NULL);
	for (; *words; words++)
		put_word(values, *words, value_of(&drive, *words).text);
	print_pairs(values, true);
	return CTL_OK;
}

const struct ctl_command cmd_get = {
	.name = "get",
	.operands = "[DRIVE] [KEY]...",
	.summary = "show a drive's settings",
	.details = "With no key it shows them all: first those that users set, then the fit\n"
		   "parameters, which describe the drive. With one key it shows only its value.\n",
	.examples = "  rdssdctl get\n"
		    "  rdssdctl get /dev/rdssd1 reclaim_threshold\n",
	.json = true,
	.run = run_get,
};

static int run_set(char **words)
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
	.run = run_set,
};

static int run_age(char **words)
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
	.run = run_age,
};
