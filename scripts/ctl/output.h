/* SPDX-License-Identifier: GPL-2.0 */
/* A query builds its answer as JSON, which is printed as it is or laid out for people. */
#ifndef _CTL_OUTPUT_H
#define _CTL_OUTPUT_H

#include "../common/json.h"
#include "fail.h"

extern const char *output_json;		/* set by --json */

/* As a number if it reads as one. */
void put_word(json_object *object, const char *key, const char *word);

/* Such as "1.5G". */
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
