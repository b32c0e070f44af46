// SPDX-License-Identifier: GPL-2.0
/* The table of formats, and which of them a trace has. */
#include <ctype.h>
#include <string.h>

#include "survey.h"

#define COLUMNS(name, columns, traits, ...) \
	(&(const struct trace_format){ name, columns, traits, .heading = { __VA_ARGS__ } })

static const struct trace_format * const formats[] = {
	&trace_iolog,
	&trace_blkparse,
	&trace_ftrace,
	COLUMNS("spc", "device,offset:sectors,length:bytes,op:r/w,time:s",
		TRACE_EXTRA, "timestamp", "lba", "size", "opcode"),
	COLUMNS("msr", "time:100ns,device,device,op,offset:bytes,length:bytes",
		TRACE_EXTRA | TRACE_WHOLE | TRACE_DATED, "timestamp", "offset", "size", "type"),
	COLUMNS("alibaba", "device,op,offset:bytes,length:bytes,time:us",
		TRACE_WHOLE | TRACE_DATED, "timestamp", "offset", "length", "opcode"),
	COLUMNS("systor", "time:s,-,op:optional,device,offset:bytes,length:bytes",
		TRACE_DATED, "timestamp", "offset", "size", "iotype"),
	COLUMNS("k5", "device,time:s,op,offset:bytes,length:bytes", 0),
	COLUMNS("fiu", "time:ns,-,text,offset:sectors,length:sectors,op,device,device",
		TRACE_EXTRA | TRACE_WHOLE),
	COLUMNS("tencent", "time:s,offset:sectors,length:sectors,op:0/1,device",
		TRACE_DATED | TRACE_NUMBERED,
		"timestamp", "offset", "size", "iotype"),
	COLUMNS("mqsim", "time:ns,device,offset:sectors,length:sectors,op:1/0",
		TRACE_WHOLE | TRACE_HOMEMADE | TRACE_NUMBERED),
	COLUMNS("disksim", "time:ms,device,offset:sectors,length:sectors,op:flags",
		TRACE_FRACTION | TRACE_HOMEMADE | TRACE_NUMBERED),
	COLUMNS("cloudphysics", "-,time:s,op:scsi,length:bytes,offset:sectors",
		0, "time", "lbn", "size", "op"),
	COLUMNS("biosnoop", "time:s,text,-,device,op,offset:sectors,length:bytes", TRACE_EXTRA),
};

/* What --trace-columns describes, or a heading that gives every unit. */
static const struct trace_format own_columns = { "columns", .traits = TRACE_EXTRA };

static int fail_with_formats(struct sim_error *err, const char *problem)
{
	char names[256];

	for (size_t i = 0, len = 0; i < ARRAY_SIZE(formats); i++)
		len += scnprintf(names + len, sizeof(names) - len, "%s%s", i ? ", " : "",
				 formats[i]->name);
	return sim_fail(err, "%s; the formats are %s, and --trace-columns describes others",
			problem, names);
}

static int take_options(struct trace_reader *trace, struct sim_error *err)
{
	const struct trace_options *options = &trace->options;

	if (options->columns && options->format)
		return sim_fail(err, "give --trace-format or --trace-columns, not both");
	if (options->columns) {
		trace->format = &own_columns;
		if (layout_from_text(&trace->layout, options->columns, err))
			return sim_prefix(err, "--trace-columns");
		trace->layout.traits = own_columns.traits;
	}
	for (size_t i = 0; options->format && i < ARRAY_SIZE(formats); i++)
		if (!strcasecmp(options->format, formats[i]->name))
			trace->format = formats[i];
	if (trace->format || !options->format)
		return 0;
	fail_with_formats(err, "unknown trace format");
	return sim_prefix(err, "%s", options->format);
}

static bool read_heading(const char *line, const struct trace_format *format,
			 struct trace_layout *heading)
{
	char *copy = strdupa(line), *fields[TRACE_MAX_FIELDS];
	u32 count = trace_split_cells(copy, fields);

	return layout_from_heading(heading, fields, count, format->heading);
}

/* Is @line a request, perhaps damaged, and not a title? Two of four signs make it one. */
static bool is_request(const struct trace_reader *trace, const char *line, bool after_heading)
{
	char *copy = strdupa(line), *fields[TRACE_MAX_FIELDS];
	u32 count = trace_split(copy, " \t,;|\"", fields), numbers = 0, signs;
	bool leading = isdigit((unsigned char)line[strspn(line, "\"+-.")]);
	struct trace_record record;
	struct sim_error ignored;

	for (u32 i = 0; i < count; i++)
		numbers += isdigit((unsigned char)*fields[i]) &&
			   !fields[i][strspn(fields[i], "0123456789.eE+-")];
	signs = leading + (numbers >= 3) + (numbers * 2 >= count) + after_heading;
	if (signs >= 2)
		return true;
	count = layout_split(&trace->layout, strdupa(line), fields);
	return trace->options.columns &&
	       layout_parse(&trace->layout, fields, count, &record, &ignored) > 0;
}

static const struct trace_format *begins_at(const struct trace_format *wanted, const char *line)
{
	char *fields[TRACE_MAX_FIELDS];

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		if ((!wanted || wanted == formats[i]) && formats[i]->begins &&
		    formats[i]->begins(fields, formats[i]->split(strdupa(line), fields)))
			return formats[i];
	return NULL;
}

/* Pass over titles, and keep the last line that names columns in @heading. */
static int find_start(struct trace_reader *trace, char *heading, struct sim_error *err)
{
	const struct trace_line *line;
	struct trace_layout layout;
	char *text;
	int ret;

	do {
		line = trace_input_peek(&trace->input, NULL);
		if (line && begins_at(trace->format, line->text)) {
			trace->format = begins_at(trace->format, line->text);
			return 0;
		}
		if (line && read_heading(line->text, &own_columns, &layout))
			memcpy(heading, line->text, strlen(line->text) + 1);
		else if (line && is_request(trace, line->text, *heading))
			return 0;
		ret = trace_input_take(&trace->input, &text, err);
	} while (ret > 0);
	if (ret)
		return ret;
	fail_with_formats(err, "no requests found");
	return sim_prefix(err, "%s", trace->name);
}

static bool contradicts(const struct trace_layout *heading, const struct trace_layout *layout)
{
	for (enum trace_role role = 0; role < TRACE_NR_NAMED; role++)
		if (layout_column(heading, role) >= 0 &&
		    layout_column(heading, role) != layout_column(layout, role))
			return true;
	return false;
}

static void take_places(struct trace_layout *layout, const struct trace_layout *heading)
{
	memcpy(layout->role, heading->role, sizeof(layout->role));
	layout->nr_columns = heading->nr_columns;
	layout->traits |= TRACE_EXTRA;
}

static u32 count_cells(struct trace_input *in)
{
	char *copy = strdupa(trace_input_peek(in, NULL)->text), *fields[TRACE_MAX_FIELDS];

	return trace_split_cells(copy, fields);
}

/* Is this heading only a title? It may be, if it has more words than a request has cells. */
static bool is_prose(const char *line, const struct trace_layout *heading,
		     const struct trace_format *format, struct trace_input *in)
{
	return heading->nr_columns > count_cells(in) &&
	       (format->traits & TRACE_HOMEMADE || !strpbrk(line, ",;|\t"));
}

/* Lay @format out under the heading, if there is one. Returns false if that rules it out. */
static bool lay_out(struct trace_reader *trace, const struct trace_format *format,
		    const char *line, struct trace_survey *s)
{
	struct trace_layout heading;

	*s = (struct trace_survey){ .format = format };
	if (format->columns)
		layout_from_text(&s->layout, format->columns, &s->first_error);
	s->layout.traits = format->traits;
	if (!read_heading(line, format, &heading))
		return format->columns;
	s->named = heading.traits & TRACE_NAMED;
	if (s->named || !format->columns)
		take_places(&s->layout, &heading);
	else if (trace->format || is_prose(line, &heading, format, &trace->input))
		return true;
	else if (contradicts(&heading, &s->layout))
		return false;
	for (enum trace_role role = 0; role < TRACE_NR_UNITS; role++) {
		s->stated[role] = heading.unit[role];
		s->layout.unit[role] = heading.unit[role] ?: s->layout.unit[role];
		if (!s->layout.unit[role])
			return false;
	}
	return layout_column(&s->layout, TRACE_OP) >= 0;
}

static bool fits(const struct trace_survey *s)
{
	return s->requests && s->requests * 2 >= s->lines &&
	       (s->fractions || !(s->layout.traits & TRACE_FRACTION));
}

static bool is_better(const struct trace_survey *a, const struct trace_survey *b)
{
	return a->requests != b->requests ? a->requests > b->requests :
					    survey_oddness(a) < survey_oddness(b);
}

/* @near is a format that the heading names, or that would fit but for a number, if any. */
static int refuse(struct trace_reader *trace, const char *line, const struct trace_survey *near,
		  struct sim_error *err)
{
	const char *problem = "not a line of any known trace";
	char text[TRACE_LAYOUT_BYTES], *first;
	struct trace_layout heading;

	if (near->format) {
		sim_fail(err, "%s; as %s, %s", problem, near->format->name, near->first_error.text);
	} else if (read_heading(line, &own_columns, &heading)) {
		layout_to_text(&heading, text);
		sim_fail(err,
			 "%s under this heading; give the units, and any codes of the type, with --trace-columns %s",
			 problem, text);
	} else {
		snprintf(text, sizeof(text), "%s: none has %u cells like these", problem,
			 count_cells(&trace->input));
		fail_with_formats(err, text);
	}
	trace_input_take(&trace->input, &first, err);
	return trace_input_blame(&trace->input, err);
}

static int detect(struct trace_reader *trace, const char *heading, struct sim_error *err)
{
	struct trace_survey s, best = {}, second = {}, near = {};

	for (size_t i = 0; i <= ARRAY_SIZE(formats); i++) {
		const struct trace_format *format = &own_columns;

		if (i < ARRAY_SIZE(formats))
			format = formats[i];
		else if (best.format)
			break;
		if (format->begins || !lay_out(trace, format, heading, &s))
			continue;
		survey_lines(&s, &trace->input);
		if ((s.first_status == -ERANGE || (s.first_status < 0 && s.named)) &&
		    (!near.format || s.requests > near.requests))
			near = s;
		if (!fits(&s))
			continue;
		if (is_better(&s, &best))
			swap(s, best);
		if (is_better(&s, &second) && !survey_is_ragged(&s))
			second = s;
	}
	if (!best.format)
		return refuse(trace, heading, &near, err);
	trace->format = best.format;
	trace->layout = best.layout;
	if (second.requests == best.requests && !is_better(&best, &second))
		return sim_fail(err, "%s: it fits both %s and %s; --trace-format decides",
				trace->name, best.format->name, second.format->name);
	if (second.requests == best.requests)
		sim_fail(trace_new_doubt(trace),
			 "it is read as %s, but fits %s too; --trace-format decides",
			 best.format->name, second.format->name);
	if (survey_check_units(&best, trace, err))
		return sim_prefix(err, "%s", trace->name);
	return 0;
}

int trace_find_format(struct trace_reader *trace, struct sim_error *err)
{
	char heading[LINE_MAX_BYTES + 1] = "";
	struct trace_survey s;

	if (take_options(trace, err) || find_start(trace, heading, err))
		return -EINVAL;
	if (!trace->format)
		return detect(trace, heading, err);
	if (trace->format->columns) {
		lay_out(trace, trace->format, heading, &s);
		trace->layout = s.layout;
	}
	return 0;
}

/* Pass over a heading within the trace, as joined files have. Returns false if it is none. */
static bool take_later_heading(struct trace_reader *trace, char **fields, u32 count)
{
	struct trace_layout heading;

	if (!layout_from_heading(&heading, fields, count, trace->format->heading))
		return false;
	if (heading.traits & TRACE_NAMED)
		take_places(&trace->layout, &heading);
	return trace->options.columns || !contradicts(&heading, &trace->layout);
}

int trace_parse_line(struct trace_reader *trace, char *line, struct trace_record *record,
		     struct sim_error *err)
{
	char *fields[TRACE_MAX_FIELDS];
	u32 count;
	int ret;

	if (trace->format->parse)
		return trace->format->parse(trace, fields, trace->format->split(line, fields),
					    record, err);
	count = layout_split(&trace->layout, line, fields);
	ret = layout_parse(&trace->layout, fields, count, record, err);
	trace->totals.not_requests += !ret;
	return ret < 0 && take_later_heading(trace, fields, count) ? 0 : ret;
}
