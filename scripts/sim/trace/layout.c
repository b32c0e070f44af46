// SPDX-License-Identifier: GPL-2.0
/* Where a layout comes from: the text of --trace-columns, or a file's heading. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "columns.h"
#include "common/lines.h"
#include "jobs/values.h"

/* The largest unit of a column, in ns or bytes: a second, or nearly a gigabyte. */
#define MOST_UNIT	1000000000

const char * const trace_role_names[] = { "time", "offset", "length", "op", "device", "text", "-" };

/* What headings call the columns. A word of TRACE_SKIP overrules others, as in response_time. */
static const char * const role_words[] = {
	[TRACE_TIME] = "time timestamp ts arrival",
	[TRACE_OFFSET] = "offset lba lbn sector address addr",
	[TRACE_LENGTH] = "length len size iosize sectors bytes",
	[TRACE_OP] = "op opcode operation type iotype rw rwbs flags",
	[TRACE_DEVICE] =
		"device dev deviceid volume volumeid vol disk disknumber hostname lun asu major minor",
	[TRACE_TEXT] = "",
	[TRACE_SKIP] = "response latency duration service completion elapsed",
};

static const struct unit {
	const char *name, *words;
	u64 size;
	bool of_time;
} units[] = {
	{ "s", "s sec secs second seconds", SIM_SEC, true },
	{ "ms", "ms msec millis milliseconds", SIM_MSEC, true },
	{ "us", "us usec micros microseconds \xc2\xb5s \xce\xbcs", SIM_USEC, true },
	{ "ns", "ns nsec nanos nanoseconds", 1, true },
	{ "sectors", "sector sectors", TRACE_SECTOR_BYTES, false },
	{ "k", "kib kb", 1024, false },
	{ "bytes", "byte bytes", 1, false },
};

static bool suits(const struct unit *unit, enum trace_role role)
{
	return unit->of_time == (role == TRACE_TIME);
}

/* The reader of lines puts a question mark for what is not ASCII in UTF-16. */
static bool is_letter(unsigned char c)
{
	return isalnum(c) || c >= 0x80 || c == '?';
}

static bool has_word(const char *text, const char *words)
{
	for (size_t len; *text; text += len ?: 1) {
		for (len = 0; is_letter(text[len]);)
			len++;
		if (len && word_is_listed(words, strndupa(text, len)))
			return true;
	}
	return false;
}

int layout_column(const struct trace_layout *layout, enum trace_role role)
{
	const u8 *at = memchr(layout->role, role, layout->nr_columns);

	return at ? at - layout->role : -1;
}

/* A unit is a name, perhaps after a number; for a size, the number alone is of bytes. */
static int take_unit(u64 *size, enum trace_role role, const char *text, struct sim_error *err)
{
	size_t digits = strspn(text, "0123456789");
	const char *name = text + digits;
	bool time = role == TRACE_TIME;

	*size = digits && !*name && !time;
	for (const struct unit *unit = units; unit < units + ARRAY_SIZE(units); unit++)
		if (suits(unit, role) &&
		    (!strcasecmp(name, unit->name) || word_is_listed(unit->words, name)))
			*size = unit->size;
	if (digits)
		*size *= digits <= 10 ? strtoull(text, NULL, 10) : 0;
	if (*size && *size <= MOST_UNIT)
		return 0;
	if (time)
		return sim_fail(err, "use time:s, time:ms, time:us, time:ns or such as time:100ns");
	return sim_fail(err, "use %s:bytes, %s:sectors or such as %s:4k", trace_role_names[role],
			trace_role_names[role], trace_role_names[role]);
}

static int take_codes(struct trace_layout *layout, const char *text, struct sim_error *err)
{
	u32 slashes = 0;

	for (const char *at = text; *at; at++)
		slashes += *at == '/';
	if (strlen(text) >= sizeof(layout->codes) || slashes >= SIM_NR_OPS ||
	    (*text && !slashes && !word_is_listed("flags scsi optional", text)))
		return sim_fail(err,
				"use op, op:optional, op:flags, op:scsi or the codes for a read and a write, such as op:1/0");
	memcpy(layout->codes, text, strlen(text) + 1);
	return 0;
}

static int take_column(struct trace_layout *layout, char *text, struct sim_error *err)
{
	const char *name = text_trim(strsep(&text, ":")), *detail = text ? text_trim(text) : "";
	enum trace_role role = 0;

	while (strcasecmp(name, trace_role_names[role]) &&
	       (role >= TRACE_TEXT || !word_is_listed(role_words[role], name)))
		if (++role > TRACE_SKIP)
			return sim_fail(err,
					"unknown column '%.40s'; use time, offset, length, op, device, text or -",
					name);
	if (role != TRACE_DEVICE && role != TRACE_SKIP && layout_column(layout, role) >= 0)
		return sim_fail(err, "there are two %s columns", trace_role_names[role]);
	if (layout->nr_columns == TRACE_MAX_FIELDS)
		return sim_fail(err, "there are more than %d columns", TRACE_MAX_FIELDS);
	layout->role[layout->nr_columns++] = role;
	if (role < TRACE_NR_UNITS)
		return take_unit(&layout->unit[role], role, detail, err);
	if (role == TRACE_OP)
		return take_codes(layout, detail, err);
	return *detail ? sim_fail(err, "'%s' takes no unit", name) : 0;
}

int layout_from_text(struct trace_layout *layout, const char *text, struct sim_error *err)
{
	char copy[LINE_MAX_BYTES], *rest = copy;

	*layout = (struct trace_layout){};
	if (snprintf(copy, sizeof(copy), "%s", text) >= sizeof(copy))
		return sim_fail(err, "it is too long");
	while (rest)
		if (take_column(layout, strsep(&rest, ","), err))
			return -EINVAL;
	for (enum trace_role role = TRACE_OFFSET; role <= TRACE_OP; role++)
		if (layout_column(layout, role) < 0)
			return sim_fail(err, "there is no %s column", trace_role_names[role]);
	return 0;
}

static int print_unit(char *text, size_t room, enum trace_role role, u64 size)
{
	if (!size)
		return scnprintf(text, room, ":UNIT");
	for (const struct unit *unit = units; unit < units + ARRAY_SIZE(units); unit++)
		if (suits(unit, role) && unit->size == size)
			return scnprintf(text, room, ":%s", unit->name);
	return scnprintf(text, room, ":%llu%s", size, role == TRACE_TIME ? "ns" : "");
}

void layout_to_text(const struct trace_layout *layout, char text[TRACE_LAYOUT_BYTES])
{
	const char *end = text + TRACE_LAYOUT_BYTES;

	*text = '\0';
	for (u32 i = 0; i < layout->nr_columns; i++) {
		enum trace_role role = layout->role[i];

		text += scnprintf(text, end - text, "%s%s", i ? "," : "", trace_role_names[role]);
		if (role < TRACE_NR_UNITS)
			text += print_unit(text, end - text, role, layout->unit[role]);
		else if (role == TRACE_OP && *layout->codes)
			text += scnprintf(text, end - text, ":%s", layout->codes);
	}
}

/* In "offset in bytes" and "size in sectors", the last word is only the unit. */
static enum trace_role role_of_name(const char *name)
{
	if (has_word(name, role_words[TRACE_SKIP]))
		return TRACE_SKIP;
	if (has_word(name, "length len size") ||
	    (has_word(name, "sector") && has_word(name, "count")))
		return TRACE_LENGTH;
	for (enum trace_role role = 0; role < TRACE_TEXT; role++)
		if (has_word(name, role_words[role]))
			return role;
	return TRACE_SKIP;
}

static u64 unit_of_name(const char *name, enum trace_role role)
{
	for (const struct unit *unit = units; unit < units + ARRAY_SIZE(units); unit++)
		if (suits(unit, role) && has_word(name, unit->words))
			return unit->size;
	return 0;
}

static bool find_names(char **fields, u32 count, const char *const *names, u32 *columns)
{
	for (enum trace_role role = 0; role < TRACE_NR_NAMED; role++) {
		u32 i = 0;

		while (i < count && strcasecmp(fields[i], names[role]))
			i++;
		if (i == count)
			return false;
		columns[role] = i;
	}
	return true;
}

bool layout_from_heading(struct trace_layout *layout, char **fields, u32 count,
			 const char *const *names)
{
	u32 columns[TRACE_NR_NAMED], known = 0;
	bool named = *names && find_names(fields, count, names, columns);

	*layout = (struct trace_layout){ .traits = named ? TRACE_NAMED : 0 };
	for (u32 i = 0; i < count; i++) {
		enum trace_role role = role_of_name(fields[i]);

		if (role < TRACE_NR_NAMED &&
		    (named ? columns[role] != i : layout_column(layout, role) >= 0))
			role = TRACE_SKIP;
		if (role < TRACE_NR_UNITS)
			layout->unit[role] = unit_of_name(fields[i], role);
		known += role < TRACE_NR_NAMED;
		layout->role[layout->nr_columns++] = role;
	}
	return known >= TRACE_NR_NAMED - 1;
}
