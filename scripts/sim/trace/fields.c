// SPDX-License-Identifier: GPL-2.0
/* Fields and numbers, for the trace formats. */
#include <ctype.h>
#include <string.h>

#include "trace.h"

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

bool trace_is_number(const char *text)
{
	return *text && !text[strspn(text, DIGITS)];
}

/* Read the digits at *@text, times @unit, and move past them. False on overflow. */
static bool take_digits(const char **text, u64 unit, u64 *value)
{
	bool overflow = false;

	for (*value = 0; isdigit((unsigned char)**text); ++*text) {
		overflow |= __builtin_mul_overflow(*value, 10, value);
		overflow |= __builtin_add_overflow(*value, **text - '0', value);
	}
	return !overflow && !__builtin_mul_overflow(*value, unit, value);
}

int trace_number(const char *text, const char *what, u64 unit, u64 *value, struct sim_error *err)
{
	const char *end = text;

	if (!take_digits(&end, unit, value))
		return sim_fail(err, "the %s '%.40s' is too large", what, text);
	if (end == text || *end)
		return sim_fail(err, "the %s '%.40s' is not a whole number", what, text);
	return 0;
}

/* In integers, since a double would lose the nanoseconds of a long trace. */
int trace_decimal(const char *text, const char *what, u64 unit, u64 *value, struct sim_error *err)
{
	const char *end = text;

	if (!take_digits(&end, unit, value))
		return sim_fail(err, "the %s '%.40s' is too large", what, text);
	if (*end == '.')
		for (end++; isdigit((unsigned char)*end); end++) {
			unit /= 10;
			*value += (*end - '0') * unit;
		}
	if (!strpbrk(text, DIGITS) || *end)
		return sim_fail(err, "the %s '%.40s' is not a number", what, text);
	return 0;
}
