// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "command.h"
#include "drive.h"
#include "module.h"

/* The kernel takes a page at most, and would take a longer text for two. */
#define MAX_TEXT	4000

static const char *module_path;

/* Check the words, so that a mistake loads nothing, and join them. Returns the id, or -1. */
static int gather(char **words, char *text)
{
	struct rdssd_options opts = { };
	struct rdssd_config cfg;
	struct rdssd_error why;
	int id = -1, used = 0;

	for (; *words; words++) {
		if (!strncasecmp(*words, "id=", strlen("id="))) {
			id = parse_count("id", *words + strlen("id="), 0, DRIVE_MAX_ID);
			continue;
		}
		if (rdssd_options_parse(&opts, *words, &why))
			die(CTL_BAD_INPUT, "%s", why.text);
		if (used + strlen(*words) + 1 >= MAX_TEXT)
			usage_error("the settings are longer than %d bytes", MAX_TEXT);
		used += sprintf(text + used, " %s", *words);
	}
	if (rdssd_config_resolve(&cfg, &opts, 1ULL << 30, &why))
		die(CTL_BAD_INPUT, "%s", why.text);
	return id;
}

static int free_id(void)
{
	struct drive drive;

	for (int id = 0; id <= DRIVE_MAX_ID; id++)
		if (!drive_at(&drive, id))
			return id;
	die(CTL_FAILED, "every id from 0 to %d is in use", DRIVE_MAX_ID);
}

static int run(char **words)
{
	char settings[MAX_TEXT] = "", *text;
	int id = gather(words, settings);
	/* Two of us at once would both load the module, or pick the same id. */
	FILE *turn = attr_open("/sys", "kernel");
	struct drive drive;

	if (!geteuid() && flock(fileno(turn), LOCK_EX))
		die_errno("cannot lock /sys/kernel");
	if (!module_loaded())
		module_load(module_path);
	drive_at(&drive, id < 0 ? free_id() : id);
	text = text_of("id=%u%s", drive.id, settings);
	module_store(MODULE_CONTROL, "add", text);
	free(text);
	fclose(turn);

	puts(drive.node);
	return CTL_OK;
}

const struct ctl_command cmd_create = {
	.name = "create",
	.operands = "[KEY=VALUE]...",
	.summary = "make a drive, and print its name",
	.details =
	"The keys are the settings, and id for the N of /dev/rdssdN. The module is loaded if\n"
	"it is not yet.\n",
	.examples = "  rdssdctl create\n"
		    "  drive=$(rdssdctl create profile=ssd-l capacity=4G lifetime_used=80)\n"
		    "  rdssdctl create --module rdssd.ko id=3 capacity=native store=none\n",
	.options = {
		{ "module", 'm', "FILE", &module_path, "load this file, not the installed module" },
	},
	.run = run,
};
