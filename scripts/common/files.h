/* SPDX-License-Identifier: GPL-2.0 */
/* Opening and closing files, with errors that name them. "-" is standard input or output. */
#ifndef _COMMON_FILES_H
#define _COMMON_FILES_H

#include <stdio.h>

#include "util.h"

const char *input_name(const char *path);
FILE *input_open(const char *path, struct sim_error *err);
void input_close(FILE *file);

/**
 * struct output_kind - a kind of file that a program writes
 * @name: for messages, such as "a stats log"
 * @start: an extended regular expression that the first 4 KiB of such a file match
 */
struct output_kind {
	const char *name, *start;
};

/* Set by --force, which lets an output replace any file. */
extern const char *output_force;

/* Fails if writing @path would destroy a file of another @kind, or one that was opened here. */
int output_check(const char *path, const struct output_kind *kind, struct sim_error *err);

/* Open @path for writing, if output_check() allows it. Returns NULL on failure. */
FILE *output_open(const char *path, const struct output_kind *kind, struct sim_error *err);

/* Fails if any write to @file did. */
int output_close(FILE *file, const char *path, struct sim_error *err);

/* Would writing to @output destroy @input? Either may be NULL. */
bool output_overwrites(const char *output, const char *input);

/* Would two outputs go to one regular file, which need not exist yet? Either may be NULL. */
bool outputs_collide(const char *a, const char *b);

#endif
