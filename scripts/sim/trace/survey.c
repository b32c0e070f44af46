// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "survey.h"

/* Unix times from 2004 to 2039 are taken for dates. */
#define FIRST_DATE_NS		(1100000000 * SIM_SEC)
#define LAST_DATE_NS		(2200000000 * SIM_SEC)

/* The limits of real traces: the mean gap between requests, their lengths and their offsets. */
#define LEAST_GAP_NS		SIM_USEC
#define MOST_GAP_NS		(60 * SIM_SEC)
#define MOST_LENGTH_BYTES	(32 << 20)
#define MOST_OFFSET_BYTES	(64ULL << 40)

/* A trace that counts bytes has some request of a page or more. */
#define PAGE_BYTES		4096

/* A trace of fewer requests may be written by hand, so its pace and sizes prove nothing. */
#define PACED_REQUESTS		8

static void add_record(struct trace_survey *s, const struct trace_record *record)
{
	const u64 *unit = s->layout.unit;

	s->earliest_ns = s->requests++ ? min(s->earliest_ns, record->time_ns) : record->time_ns;
	s->latest_ns = max(s->latest_ns, record->time_ns);
	s->fractions += record->fraction;
	s->empty += !record->length_bytes && record->op != SIM_FLUSH && !record->preflush;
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

/* An odd pace is weaker evidence than the other signs, so it counts half. */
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

enum verdict { KEEP_UNITS, CHANGE_UNITS, CANNOT_TELL };

/*
 * Choose between the format's units and those of @other, in which zero stands for any unit.
 * Whatever the verdict, say how to get the reading that is not taken.
 */
static int choose(struct trace_reader *trace, struct trace_layout *other, enum verdict verdict,
		  const char *finding, struct sim_error *err)
{
	char text[TRACE_LAYOUT_BYTES], own[TRACE_LAYOUT_BYTES];

	if (verdict == CHANGE_UNITS)
		swap(trace->layout, *other);
	layout_to_text(other, text);
	layout_to_text(&trace->layout, own);
	if (verdict == CANNOT_TELL)
		return sim_fail(err,
				"%s; give --trace-columns %s, or --trace-format %s to read it as %s",
				finding, text, trace->format->name, own);
	sim_fail(trace_new_doubt(trace), "%s, %s; for the other reading give --trace-columns %s",
		 finding,
		 verdict == CHANGE_UNITS ? "and are read so" : "but keep the format's unit", text);
	return 0;
}

static int check_times(const struct trace_survey *s, struct trace_reader *trace,
		       struct sim_error *err)
{
	bool has_dates = s->layout.traits & TRACE_DATED && !lacks_dates(s);
	struct trace_layout other = trace->layout;

	other.unit[TRACE_TIME] = unit_of_dates(s);
	if (other.unit[TRACE_TIME])
		return choose(trace, &other,
			      s->fractions || has_odd_pace(s) || lacks_dates(s) ? CHANGE_UNITS :
										  CANNOT_TELL,
			      "the times look like Unix time in another unit than the format's",
			      err);
	if (s->requests >= PACED_REQUESTS && has_odd_pace(s) && !has_dates)
		return choose(trace, &other, CANNOT_TELL, mean_gap_ns(s) < LEAST_GAP_NS ?
			      "the first requests would come at over a million a second" :
			      "the first requests would come at under one a minute", err);
	if (lacks_dates(s))
		return choose(trace, &other, KEEP_UNITS, "the times are not dates", err);
	if (s->layout.traits & TRACE_FRACTION && s->fractions * 2 < s->requests)
		return choose(trace, &other, KEEP_UNITS, "most times have no fraction", err);
	return 0;
}

static bool nearly_all(const struct trace_survey *s, u32 count)
{
	return count * 10 >= s->requests * 9;
}

static int check_sizes(const struct trace_survey *s, struct trace_reader *trace,
		       struct sim_error *err)
{
	bool round_offsets = nearly_all(s, s->round_offsets), stated = s->stated[TRACE_OFFSET];
	struct trace_layout other = trace->layout;
	enum verdict verdict = CANNOT_TELL;

	if (survey_is_ragged(s) && s->requests >= PACED_REQUESTS) {
		other.unit[TRACE_LENGTH] = TRACE_SECTOR_BYTES;
		if (!round_offsets && !stated)
			other.unit[TRACE_OFFSET] = TRACE_SECTOR_BYTES;
		return choose(trace, &other, CANNOT_TELL, "the lengths look like sectors", err);
	}
	if (other.unit[TRACE_LENGTH] != TRACE_SECTOR_BYTES || !s->most_length_bytes ||
	    !nearly_all(s, s->round_lengths))
		return 0;
	other.unit[TRACE_LENGTH] = 1;
	if (round_offsets && !stated)
		other.unit[TRACE_OFFSET] = 1;
	if (s->most_length_bytes > MOST_LENGTH_BYTES ||
	    (round_offsets && !stated && s->most_offset_bytes > MOST_OFFSET_BYTES))
		verdict = CHANGE_UNITS;
	else if (s->most_length_bytes / TRACE_SECTOR_BYTES < PAGE_BYTES)
		verdict = KEEP_UNITS;
	return choose(trace, &other, verdict, round_offsets && !stated ?
		      "the offsets and lengths look like bytes" : "the lengths look like bytes",
		      err);
}

int survey_check_units(const struct trace_survey *survey, struct trace_reader *trace,
		       struct sim_error *err)
{
	if (survey->requests >= PACED_REQUESTS && survey->empty > survey->requests / 4)
		return sim_fail(err,
				"as %s, %u of its first %u requests have no length; confirm that with --trace-format, or give --trace-columns",
				survey->format->name, survey->empty, survey->requests);
	if (!survey->stated[TRACE_LENGTH] && check_sizes(survey, trace, err))
		return -EINVAL;
	if (!survey->stated[TRACE_TIME] && survey->layout.unit[TRACE_TIME])
		return check_times(survey, trace, err);
	return 0;
}
