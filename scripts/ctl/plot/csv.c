// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "../../sim/files.h"
#include "plot.h"

/* Beyond any count of 64 bits, and far from overflowing a double in later arithmetic. */
#define MOST_VALUE	1e20

void csv_blame(const struct csv *csv, const char *format, ...)
{
	char text[256];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	die(CTL_BAD_INPUT, "%s:%llu: %s", csv->lines.name, csv->lines.number, text);
}

char *csv_line(struct csv *csv)
{
	struct sim_error why;
	char *line;
	int got = lines_next(&csv->lines, &line, &why);

	if (got < 0)
		die(CTL_BAD_INPUT, "%s", why.text);
	if (!got)
		input_close(csv->lines.file);
	return got ? line : NULL;
}

double csv_number(const struct csv *csv, const char *text, int column)
{
	char *end;
	double value = strtod(text, &end);

	if (end == text || *end || !(value >= 0 && value <= MOST_VALUE))
		csv_blame(csv, "column %d is '%.40s', not a count or a time", column, text);
	return value;
}

static int split(const struct csv *csv, char *line, char **fields)
{
	int count = 0;

	while (line) {
		if (count == CSV_MAX_COLUMNS)
			csv_blame(csv, "more than %d columns", CSV_MAX_COLUMNS);
		fields[count++] = text_unquote(strsep(&line, ","));
	}
	return count;
}

void csv_open(struct csv *csv, const char *path)
{
	struct sim_error why;
	FILE *file = input_open(path, &why);

	if (!file)
		die(CTL_BAD_INPUT, "%s", why.text);
	*csv = (struct csv){ };
	lines_init(&csv->lines, file, input_name(path));
}

void csv_read_heading(struct csv *csv)
{
	csv->pending = csv_line(csv);
	if (!csv->pending)
		die(CTL_BAD_INPUT, "%s is empty", csv->lines.name);
	if (isdigit((unsigned char)*csv->pending))
		return;
	snprintf(csv->heading, sizeof(csv->heading), "%s", csv->pending);
	csv->nr_names = split(csv, csv->heading, csv->names);
	csv->pending = NULL;
}

bool csv_next(struct csv *csv)
{
	char *line = csv->pending ?: csv_line(csv), *fields[CSV_MAX_COLUMNS];

	csv->pending = NULL;
	if (!line)
		return false;
	csv->nr_values = split(csv, line, fields);
	if (csv->nr_names && csv->nr_values != csv->nr_names)
		csv_blame(csv, "%d columns, where the heading has %d", csv->nr_values,
			  csv->nr_names);
	for (int i = 0; i < csv->nr_values; i++)
		csv->row[i] = csv_number(csv, fields[i], i + 1);
	return true;
}

int csv_find(const struct csv *csv, const char *name)
{
	for (int i = 0; i < csv->nr_names; i++)
		if (!strcmp(csv->names[i], name))
			return i;
	return -1;
}

int csv_column(const struct csv *csv, const char *name)
{
	int column = csv_find(csv, name);

	if (column < 0)
		csv_blame(csv, "there is no column %s", name);
	return column;
}
