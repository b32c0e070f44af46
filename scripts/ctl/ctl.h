/* SPDX-License-Identifier: GPL-2.0 */
/* What all commands stand on: failure, other programs, the command line and output. */
#ifndef _CTL_H
#define _CTL_H

#include <linux/kernel.h>
#include <stdnoreturn.h>
#include <sys/types.h>

#include "common/flags.h"
#include "common/json.h"

enum ctl_status {
	CTL_OK,
	CTL_FAILED,
	CTL_BAD_INPUT,
	CTL_ABSENT,		/* no module, drive, debugfs or gnuplot */
	CTL_DENIED,
};

noreturn __printf(2, 3) void die(enum ctl_status status, const char *format, ...);

/* The same, adding errno's text, and the cure if that is to be root. */
noreturn __printf(1, 2) void die_errno(const char *format, ...);
__printf(1, 2) void say(const char *format, ...);

/* Have die() call @undo, which may be NULL, before it prints. */
void on_failure(void (*undo)(void));

/* Have die() exit with @status, whatever the cause. */
void fail_with(int status);

/* As sim_must(), but through die(), so that a suspended array is resumed before it prints. */
void *must(void *memory);

/* As sprintf(), into memory that the caller frees. */
__printf(1, 2) char *text_of(const char *format, ...);

#define CHILD_CANNOT_RUN	126
#define CHILD_NOT_FOUND		127
#define CHILD_SIGNALLED		128

/* Start @argv with no signal blocked. Returns -1 and sets errno if it cannot be run. */
pid_t child_start(const char *const *argv);
int child_wait(pid_t pid);
int child_run(const char *const *argv);

/*
 * A command describes itself in one struct, from which come its parser, its
 * --help, and through that its part of the man page and of the completion.
 */
#define CTL_MAX_OPTIONS		18

#define FORCE_OPTION(help)	{ "force", 'f', NULL, &output_force, help }

struct ctl_command {
	const char *name;
	const char *operands;
	const char *summary;
	const char *details;
	const char *examples;
	struct flag options[CTL_MAX_OPTIONS];
	bool json;		/* takes --json */
	bool wraps;		/* "--" and a command follow, whose status becomes ours */

	/* @words are the operands, and end with NULL. */
	int (*run)(char **words);
};

/* What a command that wraps another exits with after a failure of its own. */
#define CTL_WRAPPER_FAILED	125

extern const struct ctl_command cmd_list, cmd_profiles, cmd_create, cmd_destroy, cmd_save,
	cmd_get, cmd_set, cmd_stats, cmd_smart, cmd_age, cmd_reclaim, cmd_pin, cmd_hold, cmd_fault,
	cmd_repair, cmd_top, cmd_record, cmd_plot, cmd_fast_forward;

/* @argv[0] is the command's name. */
int command_run(const struct ctl_command *cmd, char **argv);
void command_help(const struct ctl_command *cmd);

extern const struct ctl_command *current_command;
extern char **wrapped_command;		/* the words after "--", or NULL */

/* These end the program if the command line is wrong. */
#define usage_error(format, ...) \
	die(CTL_BAD_INPUT, format "; see 'rdssdctl %s --help'", ##__VA_ARGS__, \
	    current_command->name)
void no_more_words(char **words);
u64 parse_count(const char *option, const char *text, u64 least, u64 most);
u64 parse_size(const char *option, const char *text);
double parse_seconds(const char *option, const char *text);

extern const char *output_json;		/* set by --json */

/* Add @word to @object: as a number if it is all digits, else as text. */
void put_word(json_object *object, const char *key, const char *word);

/* A size as people read it, such as "1.5G". */
struct size_text {
	char text[16];
};

struct size_text size_text(u64 bytes);

/*
 * These free their argument. Unless the output is JSON or @exact, a number
 * whose key ends in _bytes is shown as a size, and its key without that ending.
 */
void print_pairs(json_object *object, bool exact);
void print_table(json_object *array);

#endif
