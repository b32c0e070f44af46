/* SPDX-License-Identifier: GPL-2.0 */
/* The command lines of all programs: tables of flags, from which come the parser and --help. */
#ifndef _COMMON_FLAGS_H
#define _COMMON_FLAGS_H

#include "files.h"

/**
 * struct flag - one flag. A table of them ends with an empty one.
 * @name: without the dashes. Users may shorten it, unless --help hides it.
 * @letter: its short form, or 0
 * @argument: what --help calls its value; NULL if it takes none
 * @value: if not NULL, gets the value; or "" if the flag takes none
 * @help: a newline in it continues the text on the next line; without any, it is not shown
 * @set: if not NULL, becomes true
 * @take: if not NULL, is called with the value
 * @reads: @value names an input, of which there can be only one
 * @writes: @value names an output of this kind
 */
struct flag {
	const char *name;
	char letter;
	const char *argument;
	const char **value;
	const char *help;
	bool *set;
	int (*take)(const char *value, struct sim_error *err);
	bool reads;
	const struct output_kind *writes;
};

/* A paragraph of --help. A list of them ends with an empty one. */
struct flag_group {
	const char *title;
	const struct flag *flags;
};

/**
 * struct flag_parser - how far a command line has been read
 * @groups: the flags
 * @words: those yet to be read, up to a NULL
 * @foreign: for a program that also takes fio's options; it then takes a name after one dash too,
 *	     as fio does. It is offered each @word that is not a flag's whole name, and then as
 *	     @shortened if it is not the start of one either. It returns 1 if it has taken the
 *	     word, and any value from @words; or 0, or -errno.
 * @last: the flag that was taken last, or NULL after a foreign option or "--"
 * @only_operands: "--" has been passed
 */
struct flag_parser {
	const struct flag_group *groups;
	char **words;
	int (*foreign)(const char *word, bool shortened, char ***words, struct sim_error *err);
	const struct flag *last;
	bool only_operands;
};

/* Take the flags up to the next operand. Returns 1 with that, 0 at the end, or -EINVAL. */
int flags_next(struct flag_parser *parser, char **operand, struct sim_error *err);

/* Flag number @n through all @groups, or NULL past the last. */
const struct flag *flags_nth(const struct flag_group *groups, int n);

/* The whole number @text, which was given for @option. */
int flag_number(const char *option, const char *text, u64 least, u64 most, u64 *value,
		struct sim_error *err);

void flags_print(FILE *out, const struct flag_group *groups);

#endif
