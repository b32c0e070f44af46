/* SPDX-License-Identifier: GPL-2.0 */
/* Files in sysfs and debugfs, the module, and its drives. */
#ifndef _CTL_DRIVE_H
#define _CTL_DRIVE_H

#include <rdssd/state.h>

#include "ctl/ctl.h"

/* A file's first line, without its newline. */
struct attr_value {
	char text[256];
};

bool attr_exists(const char *dir, const char *name);

/* These return -1 and set errno on failure. */
int attr_try_read(const char *dir, const char *name, struct attr_value *value);
int attr_try_write(const char *dir, const char *name, const char *text);

/* These end the program on failure. */
void attr_write(const char *dir, const char *name, const char *text);
FILE *attr_open(const char *dir, const char *name);
struct attr_value attr_read(const char *dir, const char *name);
u64 attr_number(const char *dir, const char *name);
bool attr_is(const char *dir, const char *name, const char *text);

#define ROWS_MAX_COLUMNS	32

/* A file of words in columns, read a line at a time. */
struct rows {
	FILE *file;
	const char *name;
	int nr_headings, nr_words;
	char *headings[ROWS_MAX_COLUMNS], *words[ROWS_MAX_COLUMNS];
	char first[512], line[512];
};

/* A first line that starts with a letter names the columns, if @headed. */
void rows_open(struct rows *rows, const char *dir, const char *name, bool headed);

/* Read the next line into @words. At the end, close the file and return false. */
bool rows_next(struct rows *rows);
const char *rows_word(const struct rows *rows, const char *heading);
u64 rows_number(const struct rows *rows, const char *heading);

/* For files without headings. */
u64 rows_number_at(const struct rows *rows, int column);

#define MODULE_CONTROL	"/sys/kernel/rdssd"

bool module_loaded(void);
void module_require(void);

/* Load it, with no drive, from @path or else by modprobe. */
void module_load(const char *path);

/*
 * The module gives its reasons in the kernel's log. Mark its end before a call on one of the
 * module's files; afterwards repeat the warnings, or end the program with the reason for errno.
 */
void module_log_mark(void);
void module_repeat_warnings(void);
noreturn void module_refused(const char *prefix, const char *attempt);

/* Write to one of its files and repeat its warnings, or end the program with its reason. */
void module_store(const char *dir, const char *name, const char *text);
void module_remove_drive(unsigned int id);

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

/* Does @word look like a drive's usual name, rather than a file's? */
bool drive_is_name(const char *word);

/* drive_find() for the first of *@words, which is taken off if it can be a drive's name. */
struct drive drive_take(char ***words);

/* drive_find() for a command whose only operand, which is optional, is the drive. */
struct drive drive_operand(char **words);

/* The drive's directory in debugfs. It ends the program if that cannot be read. */
const char *drive_debug(const struct drive *drive);

/* The same for the module's directory there. */
const char *module_debug(void);

/* Open one of the drive's files in debugfs that takes a snapshot of it. */
int drive_open_saved(const struct drive *drive, const char *name, int flags);

/*
 * Save the running drive into @state, which the caller frees. The descriptor that
 * this returns is for replacing its state by another; the second call closes it.
 */
int drive_snapshot(const struct drive *drive, struct rdssd_state *state);
void drive_replace(int fd, const struct rdssd_state *state);

/* Returns -1 and sets errno unless all of it was written. */
int write_all(int fd, const void *bytes, size_t count);

/* The drive's settings as they are now. */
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
