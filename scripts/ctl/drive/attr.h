/* SPDX-License-Identifier: GPL-2.0 */
/* Reading and writing the kernel's small files. Each takes a directory and a name in it. */
#ifndef _CTL_ATTR_H
#define _CTL_ATTR_H

#include "../fail.h"

/* A file's first line, without its newline. */
struct attr_value {
	char text[256];
};

bool attr_exists(const char *dir, const char *name);

/* These return -1 and set errno on failure. */
int attr_try_read(const char *dir, const char *name, struct attr_value *value);
int attr_try_write(const char *dir, const char *name, const char *text);

/* These end the program on failure. */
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

/* Closes the file at its end. */
bool rows_next(struct rows *rows);
const char *rows_word(const struct rows *rows, const char *heading);
u64 rows_number(const struct rows *rows, const char *heading);

/* For files without headings. */
u64 rows_number_at(const struct rows *rows, int column);

#endif
