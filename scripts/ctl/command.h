/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A command describes itself in one struct, from which come its parser, its
 * --help, and through that its part of the man page and of the completion.
 */
#ifndef _CTL_COMMAND_H
#define _CTL_COMMAND_H

#include "fail.h"

#define CTL_MAX_OPTIONS		8

struct ctl_option {
	const char *name;
	char letter;		/* or 0 */
	const char *argument;	/* NULL for a flag */
	const char **value;	/* set if the option is given; to "" for a flag */
	const char *help;
};

struct ctl_command {
	const char *name;
	const char *operands;
	const char *summary;
	const char *details;
	const char *examples;
	struct ctl_option options[CTL_MAX_OPTIONS];
	bool json;		/* takes --json */
	bool wraps;		/* "--" and a command follow, whose status becomes ours */

	/* @words are the operands, and end with NULL. A wrapping command keeps its "--". */
	int (*run)(char **words);
};

/* What a command that wraps another exits with after a failure of its own. */
#define CTL_WRAPPER_FAILED	125

extern const struct ctl_command cmd_list, cmd_profiles, cmd_create, cmd_destroy, cmd_get, cmd_set,
	cmd_stats, cmd_smart, cmd_age, cmd_reclaim, cmd_pin, cmd_hold, cmd_fault, cmd_repair,
	cmd_top, cmd_record, cmd_plot;

/* @argv[0] is the command's name. */
int command_run(const struct ctl_command *cmd, int argc, char **argv);
void command_help(const struct ctl_command *cmd);

/* These end the program if the command line is wrong. */
noreturn __printf(1, 2) void usage_error(const char *format, ...);
void no_more_words(char **words);
u64 parse_count(const char *option, const char *text, u64 least, u64 most);
u64 parse_size(const char *option, const char *text);
double parse_seconds(const char *option, const char *text);

#endif
