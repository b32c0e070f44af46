// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "columns.h"
#include "common/lines.h"

#define DIGITS	"0123456789"

u32 trace_split(char *line, const char *separators, char **fields)
{
	u32 count = 0;
	char *rest;

	for (; count < TRACE_MAX_FIELDS; line = NULL) {
		fields[count] = strtok_r(line, separators, &rest);
		if (!fields[count])
			break;
		count++;
	}
	return count;
}

u32 trace_split_words(char *line, char **fields)
{
	return trace_split(line, " \t", fields);
}

/* The separator is the first mark to occur twice, as a request has three cells or more; or 0. */
static char find_separator(const char *line)
{
	for (const char *mark = ";\t|,"; *mark; mark++)
		if (strchr(line, *mark) != strrchr(line, *mark))
			return *mark;
	return 0;
}

static char *tidy(char *cell)
{
	char *end;

	cell = text_trim(cell);
	end = cell + strlen(cell);
	/* Spreadsheets and R put quotes around a cell. */
	if (end - cell >= 2 && *cell == '"' && end[-1] == '"') {
		end[-1] = '\0';
		cell = text_trim(cell + 1);
	}
	/* pandas writes 1.0 for 1, in a column that once had a gap. */
	end = cell + strspn(cell, DIGITS);
	if (end > cell && !strcmp(end, ".0"))
		*end = '\0';
	return cell;
}

u32 trace_split_cells(char *line, char **fields)
{
	char separator = find_separator(line);
	u32 count = 0;

	if (!separator)
		return trace_split(line, " \t\"", fields);
	while (line && count < TRACE_MAX_FIELDS) {
		char *cell = line, *unquoted = *cell == '"' ? strchr(cell + 1, '"') : NULL;

		line = strchr(unquoted ?: cell, separator);
		if (line)
			*line++ = '\0';
		fields[count++] = tidy(cell);
	}
	while (count && !*fields[count - 1])
		count--;
	return count;
}

bool trace_is_number(const char *text)
{
	return *text && !text[strspn(text, DIGITS)];
}

/* Digits, perhaps with a decimal point or comma among them, and perhaps an exponent. */
struct numeral {
	int digits, whole_digits;
	int point;		/* the digits before the point, once the exponent has moved it */
	bool exponent;
};

static bool scan(const char *text, struct numeral *n)
{
	n->digits = strspn(text, DIGITS);
	n->whole_digits = n->digits;
	n->point = n->digits;
	text += n->digits;
	if (*text == '.' || *text == ',') {
		n->digits += strspn(++text, DIGITS);
		text += n->digits - n->whole_digits;
	}
	n->exponent = *text == 'e' || *text == 'E';
	if (!n->exponent)
		return n->digits && !*text;
	text++;
	if (strlen(text) > 4 || !trace_is_number(text + (*text == '+' || *text == '-')))
		return false;
	n->point += strtol(text, NULL, 10);
	return n->digits;
}

bool trace_has_fraction(const char *text)
{
	struct numeral n;

	return scan(text, &n) && n.digits > n.point;
}

/* Read @text times @unit, in integers, as a double would lose the nanoseconds of a long trace. */
static int convert(const char *text, const char *what, u64 unit, bool whole, u64 *value,
		   struct sim_error *err)
{
	bool overflow = false, fraction = false;
	u64 part = 0, weight = unit;
	struct numeral n;

	if (!scan(text, &n))
		return sim_fail(err, "the %s '%.40s' is not a %snumber", what, text,
				whole ? "whole " : "");
	if (n.point > n.digits)
		return sim_fail(err, "the %s '%.40s' may have lost digits; write it out in full",
				what, text);
	for (int i = n.point; i < 0; i++)
		weight /= 10;
	*value = 0;
	for (int i = 0; i < n.digits; i++) {
		int digit = text[i + (i >= n.whole_digits)] - '0';

		if (i < n.point) {
			overflow |= __builtin_mul_overflow(*value, 10, value);
			overflow |= __builtin_add_overflow(*value, digit, value);
		} else {
			weight /= 10;
			part += digit * weight;
			fraction |= digit;
		}
	}
	/* 4096.0 is whole, but 4.000 may be four thousand. */
	if (whole && (fraction || (!n.exponent && n.digits - n.point == 3)))
		return sim_fail(err, "the %s '%.40s' is not a whole number", what, text);
	if (overflow || __builtin_mul_overflow(*value, unit, value))
		return sim_fail(err, "the %s '%.40s' is too large", what, text);
	/* This may wrap: a time before the first may be printed as just under 2^64 ns. */
	*value += part;
	return 0;
}

int trace_number(const char *text, const char *what, u64 unit, u64 *value, struct sim_error *err)
{
	return convert(text, what, unit, true, value, err);
}

int trace_decimal(const char *text, const char *what, u64 unit, u64 *value, struct sim_error *err)
{
	return convert(text, what, unit, false, value, err);
}
