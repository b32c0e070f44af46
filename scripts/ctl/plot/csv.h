/* SPDX-License-Identifier: GPL-2.0 */
/* Files of numbers between commas, with or without a heading. A fault ends the program. */
#ifndef _CTL_CSV_H
#define _CTL_CSV_H

#include "../../sim/lines.h"
#include "../fail.h"

#define CSV_MAX_COLUMNS	128

struct csv {
	struct line_reader lines;
	char heading[LINE_MAX_BYTES + 1];
	char *names[CSV_MAX_COLUMNS];
	int nr_names;			/* 0 without a heading */
	double row[CSV_MAX_COLUMNS];
	int nr_values;

	/* private: */
	char *pending;
};

void csv_open(struct csv *csv, const char *path);
void csv_read_heading(struct csv *csv);

/* The next row, or the next line as it is. Both close the file at its end. */
bool csv_next(struct csv *csv);
char *csv_line(struct csv *csv);
double csv_number(const struct csv *csv, const char *text, int column);

/* A column's index. One that is absent is -1 to the first, and a fault to the second. */
int csv_find(const struct csv *csv, const char *name);
int csv_column(const struct csv *csv, const char *name);

noreturn __printf(2, 3) void csv_blame(const struct csv *csv, const char *format, ...);

#endif
