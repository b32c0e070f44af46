// SPDX-License-Identifier: GPL-2.0
/* The commands that list, make and remove drives. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "common/state_file.h"
#include "ctl/drive/drive.h"

static const char *module_path, *state_path, *all;

static int run_list(char **words)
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
	.run = run_list,
};

static int run_profiles(char **words)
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
	.run = run_profiles,
};

/* The kernel takes a page at most, and would take a longer text for two. */
#define MAX_TEXT	4000

/* Parse the KEY=VALUE @words into @opts, and join them in @text. Returns the id= given, or -1. */
static int gather(char **words, struct rdssd_options *opts, char *text)
{
	struct rdssd_error why;
	int id = -1, used = 0;

	for (; *words; words++) {
		if (!strncasecmp(*words, "id=", strlen("id="))) {
			id = parse_count("id", *words + strlen("id="), 0, DRIVE_MAX_ID);
			continue;
		}
		if (rdssd_options_parse(opts, *words, &why))
			die(CTL_BAD_INPUT, "%s", why.text);
		if (used + strlen(*words) + 1 >= MAX_TEXT)
			usage_error("the settings are longer than %d bytes", MAX_TEXT);
		used += sprintf(text + used, " %s", *words);
	}
	return id;
}

/* Check the settings and the saved state first, so that a mistake in them loads no module. */
static void check(const struct rdssd_options *opts, struct state_input *saved)
{
	struct rdssd_error why;
	struct sim_error err;
	FILE *file;

	if (!state_path) {
		/* Any default capacity will do for the check; the module applies its own. */
		if (rdssd_config_resolve(&saved->cfg, opts, 1ULL << 30, &why))
			die(CTL_BAD_INPUT, "%s", why.text);
		return;
	}
	file = input_open(state_path, &err);
	if (!file || state_input_begin(saved, file, input_name(state_path), opts, &err) ||
	    (!saved->more && state_input_frame(saved, NULL, &err)))
		die(CTL_BAD_INPUT, "%s", err.text);
	if (saved->more && saved->cfg.store == RDSSD_STORE_NONE && !output_force)
		die(CTL_BAD_INPUT, "store=none would leave out the data of %s; %s", saved->name,
		    "--force allows that");
}

/* The module adds the drive when it has the last frame, which is known to end the file. */
static void send_saved(char *line, struct state_input *saved)
{
	char *path = text_of("%s/load", module_debug());
	int fd = open(path, O_WRONLY | O_CLOEXEC), failed, more;
	struct rdssd_frame frame;
	struct sim_error err;

	if (fd < 0)
		die_errno("cannot write %s", path);
	for (char *end = line; (end = strchr(end, '\n'));)
		*end = ' ';
	module_log_mark();
	failed = write_all(fd, line, strlen(line)) || write_all(fd, "\n", 1) ||
		 write_all(fd, saved->state.bytes, saved->state.size);
	while (!failed && (more = state_input_frame(saved, &frame, &err))) {
		if (more < 0)
			die(CTL_BAD_INPUT, "%s", err.text);
		failed = write_all(fd, &frame, sizeof(frame));
	}
	if (failed)
		module_refused(saved->name, "load the saved drive");
	module_repeat_warnings();
	if (!rdssd_state_has_data(&saved->state) && saved->cfg.store != RDSSD_STORE_NONE)
		say("%s has no data, so the drive reads as zeroes; 'save --data' keeps it",
		    saved->name);
	close(fd);
	free(path);
	free(saved->state.bytes);
	input_close(saved->file);
}

static int free_id(void)
{
	struct drive drive;

	for (int id = 0; id <= DRIVE_MAX_ID; id++)
		if (!drive_at(&drive, id))
			return id;
	die(CTL_FAILED, "every id from 0 to %d is in use", DRIVE_MAX_ID);
}

static int run_create(char **words)
{
	char settings[MAX_TEXT] = "", *text;
	struct rdssd_options opts = { };
	int id = gather(words, &opts, settings);
	static struct state_input saved;
	struct drive drive;
	FILE *turn;

	check(&opts, &saved);
	/* Two of us at once would both load the module, or pick the same id. */
	turn = attr_open("/sys", "kernel");
	if (!geteuid() && flock(fileno(turn), LOCK_EX))
		die_errno("cannot lock /sys/kernel");
	if (!module_loaded())
		module_load(module_path);
	drive_at(&drive, id < 0 ? free_id() : id);
	text = text_of("%sid=%u%s", state_path && output_force ? "force " : "", drive.id, settings);
	if (state_path)
		send_saved(text, &saved);
	else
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
	"it is not yet. With --state, the drive is the saved one, with its data if the file has\n"
	"that; the keys may change its live settings, store, queue_depth, poll_queues and\n"
	"power_fault.\n",
	.examples = "  rdssdctl create\n"
		    "  drive=$(rdssdctl create profile=ssd-l capacity=4G lifetime_used=80)\n"
		    "  rdssdctl create --state worn.rdssd time_scale=10\n"
		    "  rdssdctl create --module rdssd.ko id=3 capacity=native store=none\n",
	.options = {
		{ "module", 'm', "FILE", &module_path, "load this file, not the installed module" },
		{ "state", 's', "FILE", &state_path, "start from a saved drive" },
		FORCE_OPTION("let store=none leave out the saved data"),
	},
	.run = run_create,
};

static int run_destroy(char **words)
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
	.run = run_destroy,
};
