// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "input.h"

static void advance(struct trace_input *in)
{
	free(in->taken);
	in->taken = in->ahead;
	if (!in->taken)
		return;
	in->ahead = in->taken->next;
	in->ahead_bytes -= sizeof(*in->taken) + strlen(in->taken->text);
}

void trace_input_free(struct trace_input *in)
{
	while (in->taken || in->ahead)
		advance(in);
}

/* A row that starts with #VALUE! or #N/A is a damaged request, not a comment. */
static bool is_comment(const char *line)
{
	size_t len;

	if (*line != '#')
		return false;
	len = strspn(line, "#/0ABCDEFGHIJKLMNOPQRSTUVWXYZ");
	return !(len > 1 && (line[len] == '!' || line[len] == '?')) && strncmp(line, "#N/A", 4);
}

/* Spreadsheets save an empty row as its separators. */
static bool is_filler(const char *line)
{
	return is_comment(line) || !line[strspn(line, ",;|\" \t")];
}

/* Tracers write files that only their own tools read. @line is what came before a zero byte. */
static void explain_binary(const char *line, const char *name, struct sim_error *err)
{
	static const struct {
		const char *magic, *command;
	} kinds[] = {
		{ "\atae", "blkparse -i" }, { "eat\a", "blkparse -i" },	/* in either byte order */
		{ "PERFILE2", "perf script -i" }, { "\027\bDtracing", "trace-cmd report -i" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (!strncmp(line, kinds[i].magic, strlen(kinds[i].magic)))
			sim_fail(err, "%s is a tracer's binary file; replay the output of %s FILE",
				 name, kinds[i].command);
}

static char *read_line(struct trace_input *in)
{
	char *line;

	while (in->status > 0) {
		in->status = lines_next(&in->lines, &line, &in->error);
		if (in->status > 0 && !is_filler(line))
			return line;
		if (in->status < 0)
			explain_binary(in->lines.buffer, in->lines.name, &in->error);
	}
	return NULL;
}

int trace_input_take(struct trace_input *in, char **line, struct sim_error *err)
{
	advance(in);
	*line = in->taken ? in->taken->text : read_line(in);
	in->number = in->taken ? in->taken->number : in->lines.number;
	if (*line)
		return 1;
	if (in->status)
		*err = in->error;
	return in->status;
}

struct trace_line *trace_input_peek(struct trace_input *in, struct trace_line *line)
{
	struct trace_line **link = line ? &line->next : &in->ahead;
	const char *text;

	if (*link || in->ahead_bytes >= TRACE_AHEAD_BYTES)
		return *link;
	text = read_line(in);
	if (!text)
		return NULL;
	*link = sim_zalloc(1, sizeof(**link) + strlen(text) + 1);
	(*link)->number = in->lines.number;
	memcpy((*link)->text, text, strlen(text));
	in->ahead_bytes += sizeof(**link) + strlen(text);
	return *link;
}

bool trace_input_is_cut(const struct trace_input *in)
{
	return in->number == in->lines.unended;
}

int trace_input_blame(const struct trace_input *in, struct sim_error *err)
{
	return sim_prefix(err, "%s:%llu", in->lines.name, in->number);
}
