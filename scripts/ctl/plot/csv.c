// SPDX-License-Identifier: GPL-2.0
/* Tables of numbers, as programs write them and as spreadsheets save them. libcsv splits a row. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "../../sim/files.h"
#include "plot.h"

/* Beyond any count of 64 bits, and far from overflowing a double in later arithmetic. */
#define MOST_VALUE	1e20
#define LEAST_SECONDS	(1 / 1e9)
#define MOST_TITLE_LINES	100
#define LEAST_COLUMNS	3
#define DIGITS		"0123456789"

void csv_blame(const struct csv *csv, const char *format, ...)
{
	char text[256];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	die(CTL_BAD_INPUT, "%s:%llu: %s", csv->lines.name, csv->lines.number, text);
}

void csv_open(struct csv *csv, const char *path)
{
	struct sim_error why;
	FILE *file = input_open(path, &why);

	if (!file)
		die(CTL_BAD_INPUT, "%s", why.text);
	*csv = (struct csv){ };
	lines_init(&csv->lines, file, input_name(path));
	csv_init(&csv->parser, CSV_APPEND_NULL);
}

void csv_close(struct csv *csv)
{
	if (csv->lines.file)
		input_close(csv->lines.file);
	csv->lines.file = NULL;
	csv_free(&csv->parser);
}

char *csv_line(struct csv *csv)
{
	struct sim_error why;
	char *line;
	int got = lines_next(&csv->lines, &line, &why);

	if (got < 0)
		die(CTL_BAD_INPUT, "%s", why.text);
	return got ? line : NULL;
}

static bool parse_number(const char *text, double *value)
{
	char *end;

	*value = strtod(text, &end);
	return end > text && !*end && *value >= 0 && *value <= MOST_VALUE;
}

static noreturn void not_a_number(const struct csv *csv, const char *text, int column)
{
	csv_blame(csv, "column %d is '%.40s', not a count or a time in plain digits", column + 1,
		  text);
}

double csv_number(const struct csv *csv, const char *text, int column)
{
	double value;

	if (!parse_number(text, &value))
		not_a_number(csv, text, column);
	return value;
}

static const char *cell_at(const struct csv *csv, int column)
{
	return column < csv->row.count ? csv->row.cells[column] : "";
}

/* Where commas do not part the cells, one may be the decimal mark. */
static bool parse_cell(struct csv *csv, const char *cell, double *value)
{
	size_t comma = strcspn(cell, ",");
	char text[64];

	if (!cell[comma] || csv_get_delim(&csv->parser) == ',' || strlen(cell) >= sizeof(text))
		return parse_number(cell, value);
	snprintf(text, sizeof(text), "%s", cell);
	text[comma] = '.';
	return parse_number(text, value);
}

static double cell_value(struct csv *csv, int column)
{
	const char *cell = cell_at(csv, column);
	double value;

	if (!parse_cell(csv, cell, &value))
		not_a_number(csv, cell, column);
	/* A spreadsheet saves a number of twelve digits or more as it shows it: 1.23457E+11. */
	if (value >= 1e11 && strcspn(cell, "eE") <= strlen("1.23457") && !csv->told_of_rounding) {
		say("warning: %s:%llu: '%s' has lost its last digits, so the plot is rough",
		    csv->lines.name, csv->lines.number, cell);
		csv->told_of_rounding = true;
	}
	return value;
}

double csv_count(struct csv *csv, int column)
{
	const char *cell = cell_at(csv, column), *mark = cell + strspn(cell, DIGITS);

	if (*cell > '0' && mark > cell && mark - cell <= 3 && (*mark == '.' || *mark == ',') &&
	    strspn(mark + 1, DIGITS) == 3 && !mark[4] && csv_get_delim(&csv->parser) != ',')
		csv_blame(csv, "column %d is '%s': thousands, or a fraction? Write plain digits",
			  column + 1, cell);
	return cell_value(csv, column);
}

/* Thousands that were taken for a fraction make the time go back, which the callers refuse. */
double csv_seconds(struct csv *csv, int column)
{
	double seconds = cell_value(csv, column);

	return seconds < LEAST_SECONDS ? 0 : seconds;
}

static void end_cell(void *text, size_t len, void *context)
{
	struct csv *csv = context;
	struct csv_row *row = &csv->row;

	if (row->count == CSV_MAX_COLUMNS)
		csv_blame(csv, "more than %d columns", CSV_MAX_COLUMNS);
	if (len >= sizeof(row->text) - row->used)
		csv_blame(csv, "the row is longer than %d bytes", LINE_MAX_BYTES);
	row->cells[row->count] = text_trim(memcpy(row->text + row->used, text, len + 1));
	row->used += len + 1;
	if (*row->cells[row->count++])
		row->filled = row->count;
}

static void end_row(int terminator, void *context)
{
	((struct csv *)context)->row_ended = true;
}

static void feed(struct csv *csv, const char *text)
{
	size_t len = strlen(text);

	if (csv_parse(&csv->parser, text, len, end_cell, end_row, csv) != len)
		csv_blame(csv, "%s", csv_strerror(csv_error(&csv->parser)));
}

static void start_row(struct csv *csv, const char *line)
{
	csv->row.count = 0;
	csv->row.filled = 0;
	csv->row.used = 0;
	csv->row_ended = false;
	/* The line comes trimmed, but a tab in front of it may end an empty cell. */
	while (line > csv->lines.buffer && isblank((unsigned char)line[-1]))
		line--;
	feed(csv, line);
}

/* A note in quotes may run over several lines. */
static void finish_row(struct csv *csv)
{
	u64 first = csv->lines.number;
	size_t len = 0;
	char *line;

	for (feed(csv, "\n"); !csv->row_ended; feed(csv, "\n")) {
		line = csv_line(csv);
		len += line ? strlen(line) + 1 : 0;
		if (!line || len > LINE_MAX_BYTES) {
			csv->lines.number = first;
			csv_blame(csv, "a quote is not closed");
		}
		feed(csv, line);
	}
}

static int numbers_in_row(struct csv *csv)
{
	int count = 0;
	double value;

	for (int i = 0; i < csv->row.filled; i++)
		count += parse_cell(csv, csv->row.cells[i], &value);
	return count;
}

/* "Time (s)" becomes time_s. */
static void simplify_name(char *name)
{
	char *out = name;

	for (const char *in = name; *in; in++) {
		if (isalnum((unsigned char)*in))
			*out++ = tolower((unsigned char)*in);
		else if (out > name && out[-1] != '_')
			*out++ = '_';
	}
	out[out > name && out[-1] == '_' ? -1 : 0] = '\0';
}

static bool take_heading(struct csv *csv)
{
	struct csv_row *heading = &csv->heading;

	*heading = csv->row;
	for (int i = 0; i < heading->count; i++) {
		heading->cells[i] = heading->text + (csv->row.cells[i] - csv->row.text);
		simplify_name(heading->cells[i]);
	}
	if (csv_find(csv, "time_s") >= 0)
		return true;
	heading->count = 0;
	heading->filled = 0;
	return false;
}

/* Or Markdown's fence. A spreadsheet's error, such as #DIV/0!, begins alike, but is a cell. */
static bool is_comment(const char *line)
{
	const char *end;

	if (*line != '#')
		return !strncmp(line, "```", 3);
	end = line + strcspn(line, " ,;\t");
	return *end == ' ' || !*end || !isdigit((unsigned char)end[strspn(end, " ,;\t\"")]);
}

enum line_kind { LINE_TITLE, LINE_NAMES, LINE_HEADING, LINE_NUMBERS };

/* The separator is the one that makes a heading or a row of numbers of the line. */
static enum line_kind classify(struct csv *csv, const char *line)
{
	enum line_kind kind = LINE_TITLE;

	for (const char *separator = ";,\t"; *separator && !is_comment(line); separator++) {
		csv_set_delim(&csv->parser, *separator);
		start_row(csv, line);
		csv_fini(&csv->parser, end_cell, end_row, csv);
		if (csv->row.filled < LEAST_COLUMNS)
			continue;
		if (take_heading(csv))
			return LINE_HEADING;
		if (numbers_in_row(csv) > csv->row.filled / 2)
			return LINE_NUMBERS;
		kind = LINE_NAMES;
	}
	return kind;
}

bool csv_find_start(struct csv *csv)
{
	u64 names_line = 0;
	int titles;
	char *line;

	for (titles = 0; titles < MOST_TITLE_LINES && (line = csv_line(csv)); titles++) {
		enum line_kind kind = classify(csv, line);

		if (kind == LINE_NAMES)
			names_line = csv->lines.number;
		/* Under names of the user's own, the columns could be in any order and unit. */
		if (kind == LINE_NUMBERS && names_line) {
			csv->lines.number = names_line;
			csv_blame(csv, "a recording's heading has time_s, and a fio log has none");
		}
		csv->row_pending = kind == LINE_NUMBERS;
		if (kind == LINE_HEADING || kind == LINE_NUMBERS)
			return true;
	}
	if (!titles)
		return false;
	die(CTL_BAD_INPUT,
	    "%s is neither a recording nor a fio log: it starts with no time_s and no numbers",
	    csv->lines.name);
}

bool csv_next(struct csv *csv)
{
	const struct csv_row *row = &csv->row, *heading = &csv->heading;
	char *line;

	while (!csv->row_pending) {
		line = csv_line(csv);
		if (!line)
			return false;
		if (is_comment(line))
			continue;
		start_row(csv, line);
		finish_row(csv);
		csv->row_pending = row->filled;
	}
	csv->row_pending = false;
	/* Tabs at the end of a line are lost. */
	if (heading->count && row->count != heading->count &&
	    (row->filled > heading->filled || csv_get_delim(&csv->parser) != '\t'))
		csv_blame(csv, "%d columns, where the heading has %d%s", row->count, heading->count,
			  row->count > heading->count ? "; is there a comma in a number?" : "");
	return true;
}

int csv_find(const struct csv *csv, const char *name)
{
	int found = -1;

	for (int i = 0; i < csv->heading.filled; i++) {
		if (strcmp(csv->heading.cells[i], name))
			continue;
		if (found >= 0)
			csv_blame(csv, "columns %d and %d are both %s", found + 1, i + 1, name);
		found = i;
	}
	return found;
}

int csv_column(const struct csv *csv, const char *name)
{
	int column = csv_find(csv, name);

	if (column < 0)
		csv_blame(csv, "there is no column %s", name);
	return column;
}
