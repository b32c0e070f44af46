/* SPDX-License-Identifier: GPL-2.0 */
/* Finding a drive. Every command goes through here, so none can touch another kind of device. */
#ifndef _CTL_DRIVE_H
#define _CTL_DRIVE_H

#include <rdssd/settings.h>

#include "attr.h"

#define DRIVE_MAX_ID	1023

struct drive {
	unsigned int id;
	char name[16];
	char node[24];		/* in /dev */
	char disk[32];		/* in /sys/block */
	char sys[40];		/* its settings and actions */
	char debug[48];
};

/* Describe drive @id, and return whether it exists. */
bool drive_at(struct drive *drive, unsigned int id);

/* The drive that @name means, or the only one if @name is NULL. */
struct drive drive_find(const char *name);

/* The same for the first of *@words, which is taken off if it can be a drive's name. */
struct drive drive_take(char ***words);

/* The same where @words may hold nothing else. */
struct drive drive_operand(char **words);

/* Its directory in debugfs, once that is known to be readable. */
const char *drive_debug(const struct drive *drive);

/* Its settings as they are now. */
void drive_options(const struct drive *drive, struct rdssd_options *opts);
struct rdssd_config drive_config(const struct drive *drive);

/* The common --offset and --length, which default to the whole drive. */
extern const char *range_offset, *range_length;

#define OFFSET_OPTION \
	{ "offset", 'o', "SIZE", &range_offset, "where the range starts; 0 by default" }
#define LENGTH_OPTION(help)	{ "length", 'l', "SIZE", &range_length, help }

/* Write "OFFSET LENGTH" and then @more to the file of an action. */
void drive_act_on_range(const struct drive *drive, const char *action, const char *more);

#endif
