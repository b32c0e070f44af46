// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "survey.h"

/* Unix times from 2004 to 2039 are taken for dates. */
#define FIRST_DATE_NS		(1100000000 * SIM_SEC)
#define LAST_DATE_NS		(2200000000 * SIM_SEC)

/* What real traces keep within; the gaps are means. */
#define LEAST_GAP_NS		SIM_USEC
#define MOST_GAP_NS		(60 * SIM_SEC)
#define MOST_LENGTH_BYTES	(32 << 20)
#define MOST_OFFSET_BYTES	(64ULL << 40)

/* Fewer requests were written by hand, at any pace. */
#define PACED_REQUESTS		8

static void add_record(struct trace_survey *s, const struct trace_record *record)
{
	const u64 *unit = s->layout.unit;

	s->earliest_ns = s->requests++ ? min(s->earliest_ns, record->time_ns) : record->time_ns;
	s->latest_ns = max(s->latest_ns, record->time_ns);
	s->fractions += record->fraction;
	s->empty += !record->length_bytes;
	s->round_offsets += record->offset_bytes / unit[TRACE_OFFSET] % TRACE_SECTOR_BYTES == 0;
	s->round_lengths += record->length_bytes / unit[TRACE_LENGTH] % TRACE_SECTOR_BYTES == 0;
	s->most_offset_bytes = max(s->most_offset_bytes, record->offset_bytes);
	s->most_length_bytes = max(s->most_length_bytes, record->length_bytes);
}

void survey_lines(struct trace_survey *s, struct trace_input *in)
{
	char copy[LINE_MAX_BYTES + 1], *fields[TRACE_MAX_FIELDS];
	struct trace_line *line = NULL;

	while (s->lines < TRACE_SURVEY_LINES && (line = trace_input_peek(in, line))) {
		struct trace_record record = {};
		struct sim_error later;
		u32 count;
		int ret;

		memcpy(copy, line->text, strlen(line->text) + 1);
		count = layout_split(&s->layout, copy, fields);
		ret = layout_parse(&s->layout, fields, count, &record,
				   s->lines ? &later : &s->first_error);
		if (!s->lines++)
			s->first_status = ret;
		if (ret > 0)
			add_record(s, &record);
	}
}

static double mean_gap_ns(const struct trace_survey *s)
{
	return (double)(s->latest_ns - s->earliest_ns) / max(s->requests - 1, 1U);
}

static bool has_odd_pace(const struct trace_survey *s)
{
	return mean_gap_ns(s) && (mean_gap_ns(s) < LEAST_GAP_NS || mean_gap_ns(s) > MOST_GAP_NS);
}

static bool lacks_dates(const struct trace_survey *s)
{
	return s->layout.traits & TRACE_DATED && s->earliest_ns < FIRST_DATE_NS;
}

bool survey_is_ragged(const struct trace_survey *s)
{
	return s->layout.unit[TRACE_LENGTH] == 1 && s->round_lengths * 2 < s->requests;
}

u32 survey_oddness(const struct trace_survey *s)
{
	return 2 * (lacks_dates(s) + survey_is_ragged(s) + !!s->empty) + has_odd_pace(s);
}

/* The other unit in which the times are Unix dates, at a likely pace; or zero. */
static u64 unit_of_dates(const struct trace_survey *s)
{
	u64 unit = s->layout.unit[TRACE_TIME], first = s->earliest_ns / unit;

	if (!(s->layout.traits & (TRACE_DATED | TRACE_HOMEMADE)))
		return 0;
	for (u64 other = 1; other <= SIM_SEC; other *= 1000)
		if (other != unit && first >= FIRST_DATE_NS / other &&
		    first < LAST_DATE_NS / other && mean_gap_ns(s) / unit * other <= MOST_GAP_NS)
			return other;
	return 0;
}

/* Of two readings, take the new one only if @change. Either way, say how to get the other. */
static void choose(struct trace_reader *trace, struct trace_layout *new, bool change,
		   const char *finding)
{
	char text[TRACE_LAYOUT_BYTES];

	if (change)
		swap(trace->layout, *new);
	layout_to_text(new, text);
	sim_fail(trace_new_doubt(trace), "%s, %s; for the other reading give --trace-columns %s",
		 finding, change ? "and are read so" : "but are not read so", text);
}

static void doubt_times(struct trace_reader *trace, const char *finding)
{
	struct trace_layout unknown = trace->layout;
	char text[TRACE_LAYOUT_BYTES];

	unknown.unit[TRACE_TIME] = 0;
	layout_to_text(&unknown, text);
	sim_fail(trace_new_doubt(trace),
		 "%s; if the times have another unit, give --trace-columns %s", finding, text);
}

static void check_times(const struct trace_survey *s, struct trace_reader *trace)
{
	struct trace_layout new = trace->layout;

	new.unit[TRACE_TIME] = unit_of_dates(s);
	if (new.unit[TRACE_TIME])
		choose(trace, &new, s->fractions || has_odd_pace(s),
		       "the times look like Unix time in another unit than the format's");
	else if (s->requests >= PACED_REQUESTS && has_odd_pace(s))
		doubt_times(trace, mean_gap_ns(s) < LEAST_GAP_NS ?
				   "the first requests come at over a million a second" :
				   "the first requests come at under one a minute");
	else if (lacks_dates(s))
		doubt_times(trace, "the times are not dates, as this format's are");
	else if (s->layout.traits & TRACE_FRACTION && s->fractions * 2 < s->requests)
		doubt_times(trace, "only some times have a fraction, and all are read as ms");
}

static bool nearly_all(const struct trace_survey *s, u32 count)
{
	return count * 10 >= s->requests * 9;
}

static void check_sizes(const struct trace_survey *s, struct trace_reader *trace)
{
	struct trace_layout new = trace->layout;

	if (survey_is_ragged(s) && s->requests >= PACED_REQUESTS) {
		new.unit[TRACE_LENGTH] = TRACE_SECTOR_BYTES;
		if (!nearly_all(s, s->round_offsets) && !s->stated[TRACE_OFFSET])
			new.unit[TRACE_OFFSET] = TRACE_SECTOR_BYTES;
		choose(trace, &new, false, "the lengths look like sectors");
	} else if (new.unit[TRACE_LENGTH] == TRACE_SECTOR_BYTES && s->most_length_bytes &&
		   nearly_all(s, s->round_lengths)) {
		bool both = nearly_all(s, s->round_offsets) && !s->stated[TRACE_OFFSET];

		new.unit[TRACE_LENGTH] = 1;
		if (both)
			new.unit[TRACE_OFFSET] = 1;
		choose(trace, &new,
		       s->most_length_bytes > MOST_LENGTH_BYTES ||
		       (both && s->most_offset_bytes > MOST_OFFSET_BYTES),
		       both ? "the offsets and lengths look like bytes" :
			      "the lengths look like bytes");
	}
}

void survey_check_units(const struct trace_survey *survey, struct trace_reader *trace)
{
	if (!survey->stated[TRACE_LENGTH])
		check_sizes(survey, trace);
	if (!survey->stated[TRACE_TIME] && survey->layout.unit[TRACE_TIME])
		check_times(survey, trace);
}
