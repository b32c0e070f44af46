// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lines.h"
#include "units.h"

#define MAX_NESTING	32

/* A number that is being read. Without a @kb_base it is a time. */
struct number {
	const char *at;
	u64 kb_base, plain_unit, limit;
	u32 nesting;
	struct sim_error *err;
};

/* size_factor() and time_factor() return the bytes or ns that a suffix means, or 0 if none. */
static u64 size_factor(const char *suffix, u64 kb_base)
{
	static const char prefixes[] = "kmgtp";
	const char *prefix;
	u64 factor = 1;

	if (!strcasecmp(suffix, "b"))
		return 1;
	prefix = strchr(prefixes, tolower((unsigned char)*suffix++));
	if (!prefix)
		return 0;
	if (!strcasecmp(suffix, "ib"))
		kb_base = kb_base == 1000 ? 1024 : 1000;
	else if (*suffix && strcasecmp(suffix, "b") && strcasecmp(suffix, "i"))
		return 0;
	for (const char *p = prefixes; p <= prefix; p++)
		factor *= kb_base;
	return factor;
}

static u64 time_factor(const char *suffix)
{
	static const struct {
		const char *suffix;
		u64 ns;
	} units[] = {
		{ "us", SIM_USEC }, { "usec", SIM_USEC }, { "ms", SIM_MSEC }, { "msec", SIM_MSEC },
		{ "s", SIM_SEC }, { "sec", SIM_SEC }, { "m", 60 * SIM_SEC },
		{ "min", 60 * SIM_SEC }, { "h", 3600 * SIM_SEC }, { "d", 86400 * SIM_SEC },
	};

	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		if (!strcasecmp(suffix, units[i].suffix))
			return units[i].ns;
	return 0;
}

static char peek(struct number *n)
{
	n->at += strspn(n->at, " \t");
	return *n->at;
}

/* Read a suffix, up to any of @ends, and return its factor; or 0 on failure. */
static u64 read_unit(struct number *n, const char *ends)
{
	char suffix[32];
	int length;
	u64 factor;

	peek(n);
	length = strcspn(n->at, ends);
	if (!length)
		return n->plain_unit;
	snprintf(suffix, sizeof(suffix), "%.*s", length, n->at);
	n->at += length;
	factor = n->kb_base ? size_factor(suffix, n->kb_base) : time_factor(suffix);
	if (!factor)
		sim_fail(n->err, "unknown unit '%s'; use %s", suffix,
			 n->kb_base ? "k, m, g, t or p" : "us, ms, s, m, h or d");
	return factor;
}

static double read_terms(struct number *n, int level);

/* Arithmetic gives NAN on any failure. */
static double read_operand(struct number *n)
{
	double value;
	char *end;

	if (peek(n) == '(') {
		n->at++;
		value = read_terms(n, 0);
		if (peek(n) != ')')
			return NAN;
		n->at++;
		return value;
	}
	value = strtod(n->at, &end);
	if (end == n->at)
		return NAN;
	n->at = end;
	/* A time's terms count in microseconds. */
	return value * ((double)read_unit(n, " \t+-*/%^()") ?: NAN) / n->plain_unit;
}

static double apply(char operator, double a, double b)
{
	switch (operator) {
	case '+':
		return a + b;
	case '-':
		return a - b;
	case '*':
		return a * b;
	case '/':
		return b ? a / b : NAN;
	case '%':
		return fmod(a, b);
	default:
		return isnan(a + b) ? NAN : pow(a, b);
	}
}

static double read_terms(struct number *n, int level)
{
	static const char * const levels[] = { "+-", "*/%", "^" };
	double value;

	if (level == ARRAY_SIZE(levels))
		return read_operand(n);
	if (n->nesting == MAX_NESTING * ARRAY_SIZE(levels))
		return NAN;
	n->nesting++;
	value = read_terms(n, level + 1);
	while (peek(n) && strchr(levels[level], *n->at)) {
		char operator = *n->at++;

		/* Powers group to the right. */
		value = apply(operator, value, read_terms(n, operator == '^' ? level : level + 1));
	}
	n->nesting--;
	return value;
}

static int read_arithmetic(struct number *n, u64 *value)
{
	double result;

	n->plain_unit = n->kb_base ? 1 : SIM_USEC;
	result = read_operand(n) * n->plain_unit;
	if (peek(n) || !(result >= 0 && result <= n->limit))
		return sim_fail(n->err, "the arithmetic gives no number that fits here");
	*value = result;
	return 0;
}

static int read_number(struct number *n, u64 *value)
{
	u64 factor;
	char *end;

	if (*n->at == '(')
		return read_arithmetic(n, value);
	if (!isdigit((unsigned char)*n->at))
		return sim_fail(n->err, "expected a whole number");
	*value = strtoull(n->at, &end, strncasecmp(n->at, "0x", 2) ? 10 : 16);
	/* fio drops the rest without a word, and would run another job than meant. */
	if (*end == '.' || *end == ',')
		return sim_fail(n->err, "fio reads whole numbers only, without '%c'", *end);
	n->at = end;
	factor = read_unit(n, "");
	if (!factor)
		return -EINVAL;
	if (*value > n->limit / factor)
		return sim_fail(n->err, "the number is too large");
	*value *= factor;
	return 0;
}

int units_parse_based(const char *text, u64 kb_base, u64 *value, struct sim_error *err)
{
	return read_number(&(struct number){ text, kb_base, 1, SIM_MAX_BYTES, .err = err }, value);
}

int units_parse_size(const char *text, u64 *value, struct sim_error *err)
{
	return units_parse_based(text, 1024, value, err);
}

int units_parse_time(const char *text, u64 unit_ns, u64 *ns, struct sim_error *err)
{
	return read_number(&(struct number){ text, 0, unit_ns, SIM_MAX_NS, .err = err }, ns);
}

int units_parse_real(const char *text, double *value, struct sim_error *err)
{
	char *end;

	*value = strtod(text, &end);
	if (end == text || *end || !isfinite(*value) || *value < 0)
		return sim_fail(err, "expected a number such as 0.5, not '%.40s'", text);
	return 0;
}

char *units_next(char **list, const char *separators)
{
	char *item = *list, *at = item;

	for (int depth = 0; *at && (depth || !strchr(separators, *at)); at++)
		depth += (*at == '(') - (*at == ')');
	*list = *at ? at + 1 : NULL;
	*at = '\0';
	return text_trim(item);
}
