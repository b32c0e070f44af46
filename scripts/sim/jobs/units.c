// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "units.h"

/* Returns the suffix, or NULL. */
static const char *parse_digits(const char *text, u64 *value, struct sim_error *err)
{
	char *end;

	if (!isdigit((unsigned char)*text)) {
		sim_fail(err, "expected a whole number");
		return NULL;
	}
	*value = strtoull(text, &end, strncasecmp(text, "0x", 2) ? 10 : 16);
	if (*end == '.' || *end == ',') {
		/* fio drops the rest without a word, and would run another job than meant. */
		sim_fail(err, "fio reads whole numbers only, without '%c'", *end);
		return NULL;
	}
	return end + strspn(end, " \t");
}

static int scale(u64 *value, u64 factor, u64 limit, struct sim_error *err)
{
	if (*value > limit / factor)
		return sim_fail(err, "the number is too large");
	*value *= factor;
	return 0;
}

/* Returns 0 for what is no unit. */
static u64 size_factor(const char *suffix)
{
	static const char prefixes[] = "kmgtp";
	const char *prefix;
	u64 factor = 1, base = 1024;

	if (!*suffix || !strcasecmp(suffix, "b"))
		return 1;
	prefix = strchr(prefixes, tolower((unsigned char)*suffix++));
	if (!prefix)
		return 0;
	if (!strcasecmp(suffix, "i") || !strcasecmp(suffix, "ib"))
		base = 1000;
	else if (*suffix && strcasecmp(suffix, "b"))
		return 0;
	for (const char *p = prefixes; p <= prefix; p++)
		factor *= base;
	return factor;
}

int units_parse_size(const char *text, u64 *value, struct sim_error *err)
{
	const char *suffix = parse_digits(text, value, err);
	u64 factor;

	if (!suffix)
		return -EINVAL;
	factor = size_factor(suffix);
	if (!factor)
		return sim_fail(err, "unknown unit '%s'; use k, m, g, t or p", suffix);
	return scale(value, factor, SIM_MAX_BYTES, err);
}

int units_parse_time(const char *text, u64 unit_ns, u64 *ns, struct sim_error *err)
{
	static const struct {
		const char *suffix;
		u64 ns;
	} units[] = {
		{ "us", SIM_USEC }, { "usec", SIM_USEC }, { "ms", SIM_MSEC }, { "msec", SIM_MSEC },
		{ "s", SIM_SEC }, { "sec", SIM_SEC }, { "m", 60 * SIM_SEC },
		{ "h", 3600 * SIM_SEC }, { "d", 86400 * SIM_SEC },
	};
	const char *suffix = parse_digits(text, ns, err);

	if (!suffix)
		return -EINVAL;
	if (!*suffix)
		return scale(ns, unit_ns, SIM_MAX_NS, err);
	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		if (!strcasecmp(suffix, units[i].suffix))
			return scale(ns, units[i].ns, SIM_MAX_NS, err);
	return sim_fail(err, "unknown unit '%s'; use us, ms, s, m, h or d", suffix);
}
