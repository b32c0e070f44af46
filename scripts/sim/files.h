/* SPDX-License-Identifier: GPL-2.0 */
/* Opening and closing files, with errors that name them. "-" is standard input or output. */
#ifndef _SIM_FILES_H
#define _SIM_FILES_H

#include <stdio.h>

#include "util.h"

const char *input_name(const char *path);
FILE *input_open(const char *path, struct sim_error *err);
void input_close(FILE *file);

FILE *output_open(const char *path, struct sim_error *err);

/* Fails if any write to @file did. */
int output_close(FILE *file, const char *path, struct sim_error *err);

/* Would writing to @output destroy @input? Either may be NULL. */
bool output_overwrites(const char *output, const char *input);

#endif
