/* SPDX-License-Identifier: GPL-2.0 */
/* The tables of flags from which rdssd-sim's parser and --help come. */
#ifndef _SIM_FLAG_H
#define _SIM_FLAG_H

#include <stddef.h>

#include "files.h"

enum sim_status {
	STATUS_OK,
	STATUS_FAILED,		/* the run could not finish, or its output could not be written */
	STATUS_BAD_INPUT,
	STATUS_IO_ERROR,	/* the drive failed a request; the report is complete */
};

struct command;

/* On any status but STATUS_OK, @err says why. */
typedef enum sim_status command_fn(const struct command *cmd, struct sim_error *err);

/**
 * struct flag - one flag of the command line
 * @name: without the dashes
 * @argument: what --help calls its value; NULL if it takes none
 * @help: a newline in it continues the text on the next line; without any, it is not shown
 * @take: the handler. Without one, the flag chooses @action, sets @field, or does nothing.
 * @action: what to do instead of a run
 * @field: a string in struct command or, if there is no @argument, a bool
 * @file: whether @field names a file, so that no output overwrites an input
 * @kind: of a file that it writes
 */
struct flag {
	const char *name, *argument, *help;
	int (*take)(struct command *cmd, const char *value, struct sim_error *err);
	command_fn *action;
	size_t field;
	enum { FLAG_NO_FILE, FLAG_READS, FLAG_WRITES } file;
	const struct output_kind *kind;
};

#define FLAG_FIELD(member)	.field = offsetof(struct command, member)
#define FLAG_INPUT(member)	FLAG_FIELD(member), .file = FLAG_READS
#define FLAG_OUTPUT(member, what)	FLAG_FIELD(member), .file = FLAG_WRITES, .kind = &(what)

/**
 * struct flag_group - a paragraph of --help
 * @title: its heading
 * @flags: they end with an empty one
 * @finish: optional; called once all flags are read, before the settings are resolved.
 *	It may refuse a combination, and choose the action if there is none yet.
 */
struct flag_group {
	const char *title;
	const struct flag *flags;
	int (*finish)(struct command *cmd, struct sim_error *err);
};

#endif
