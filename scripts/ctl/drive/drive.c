// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "drive.h"

#define DEBUGFS		"/sys/kernel/debug"
#define PREFIX		"rdssd"

const char *range_offset, *range_length;

bool drive_at(struct drive *drive, unsigned int id)
{
	drive->id = id;
	snprintf(drive->name, sizeof(drive->name), PREFIX "%u", id);
	snprintf(drive->node, sizeof(drive->node), "/dev/%s", drive->name);
	snprintf(drive->disk, sizeof(drive->disk), "/sys/block/%s", drive->name);
	snprintf(drive->sys, sizeof(drive->sys), "%s/rdssd", drive->disk);
	snprintf(drive->debug, sizeof(drive->debug), DEBUGFS "/rdssd/%s", drive->name);
	return attr_exists(drive->sys, "profile");
}

static struct drive only_drive(void)
{
	struct drive drive, found = { };

	module_require();
	for (unsigned int id = 0; id <= DRIVE_MAX_ID; id++) {
		if (!drive_at(&drive, id))
			continue;
		if (*found.name)
			usage_error("there are several drives; name one, such as %s", found.node);
		found = drive;
	}
	if (!*found.name)
		die(CTL_ABSENT, "there is no drive; 'rdssdctl create' makes one");
	return found;
}

/* The N of "N" or "rdssdN", or -1. */
static int id_in(const char *name)
{
	size_t digits;

	if (!strncmp(name, PREFIX, strlen(PREFIX)))
		name += strlen(PREFIX);
	digits = strspn(name, "0123456789");
	return digits && digits < 9 && !name[digits] ? atoi(name) : -1;
}

/* A device goes by its number, as a name in /dev can point anywhere. */
static int id_of_node(const char *path)
{
	char link[64], dir[PATH_MAX];
	struct stat node;

	if (stat(path, &node)) {
		if (!strncmp(path, "/dev/" PREFIX, strlen("/dev/" PREFIX)))
			module_require();
		die(CTL_ABSENT, "cannot find %s: %m; 'rdssdctl list' shows the drives", path);
	}
	snprintf(link, sizeof(link), "/sys/dev/block/%u:%u", major(node.st_rdev),
		 minor(node.st_rdev));
	if (!S_ISBLK(node.st_mode) || !realpath(link, dir))
		die(CTL_BAD_INPUT, "%s is not an rdssd drive", path);
	if (attr_exists(dir, "partition") && attr_exists(dir, "../rdssd"))
		die(CTL_BAD_INPUT, "%s is a partition; name the whole drive", path);
	if (!attr_exists(dir, "rdssd"))
		die(CTL_BAD_INPUT, "%s is not an rdssd drive", path);
	return id_in(basename(dir));
}

struct drive drive_find(const char *name)
{
	struct drive drive;
	int id;

	if (!name)
		return only_drive();
	id = id_in(name);
	if (id < 0)
		id = id_of_node(name);
	module_require();
	if (!drive_at(&drive, id))
		die(CTL_ABSENT, "there is no %s; 'rdssdctl list' shows the drives", drive.name);
	return drive;
}

bool drive_is_name(const char *word)
{
	return id_in(word) >= 0 || !strncmp(word, "/dev/" PREFIX, strlen("/dev/" PREFIX));
}

struct drive drive_take(char ***words)
{
	const char *first = **words;

	if (!first || (id_in(first) < 0 && !strchr(first, '/')) || strchr(first, '='))
		return drive_find(NULL);
	++*words;
	return drive_find(first);
}

struct drive drive_operand(char **words)
{
	if (*words)
		no_more_words(words + 1);
	return drive_find(*words);
}

static const char *debug_dir(const char *dir, const char *owner)
{
	struct statfs fs;

	if (!access(dir, X_OK))
		return dir;
	if (errno == EACCES)
		die_errno("cannot read the counters in " DEBUGFS);
	if (statfs(DEBUGFS, &fs) || fs.f_type != DEBUGFS_MAGIC)
		die(CTL_ABSENT, "debugfs is not mounted; run 'mount -t debugfs none " DEBUGFS "'");
	die(CTL_ABSENT, "%s is gone", owner);
}

const char *drive_debug(const struct drive *drive)
{
	return debug_dir(drive->debug, drive->name);
}

const char *module_debug(void)
{
	return debug_dir(DEBUGFS "/rdssd", "the module");
}

void drive_options(const struct drive *drive, struct rdssd_options *opts)
{
	struct rdssd_error why;

	for (size_t i = 0; i < RDSSD_NR_SETTINGS; i++) {
		struct attr_value value = attr_read(drive->sys, rdssd_settings[i].name);

		if (rdssd_options_set(opts, &rdssd_settings[i], value.text, strlen(value.text),
				      &why))
			die(CTL_FAILED, "%s; is the module of another version?", why.text);
	}
}

struct rdssd_config drive_config(const struct drive *drive)
{
	struct rdssd_options opts;
	struct rdssd_config cfg;
	struct rdssd_error why;

	drive_options(drive, &opts);
	if (rdssd_config_resolve(&cfg, &opts, RDSSD_CAPACITY_NATIVE, &why))
		die(CTL_FAILED, "%s; is the module of another version?", why.text);
	return cfg;
}

void drive_act_on_range(const struct drive *drive, const char *action, const char *more)
{
	u64 capacity = attr_number(drive->sys, "capacity");
	u64 offset = range_offset ? parse_size("--offset", range_offset) : 0;
	u64 length = range_length ? parse_size("--length", range_length) :
				    capacity - min(offset, capacity);
	char text[80];

	snprintf(text, sizeof(text), "%llu %llu %s", offset, length, more);
	module_store(drive->sys, action, text);
}
