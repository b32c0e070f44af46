/* SPDX-License-Identifier: GPL-2.0 */
/* How well a layout fits the first lines of a trace, and whether its units make sense there. */
#ifndef _SIM_TRACE_SURVEY_H
#define _SIM_TRACE_SURVEY_H

#include "trace.h"

#define TRACE_SURVEY_LINES	1000

struct trace_survey {
	const struct trace_format *format;
	struct trace_layout layout;
	bool named;			/* the heading has the format's own names */
	bool stated[TRACE_NR_UNITS];	/* the heading gives this unit */

	u32 lines, requests;
	u32 fractions, empty;
	u32 round_offsets, round_lengths;	/* the number as written is a multiple of 512 */
	u64 earliest_ns, latest_ns, most_offset_bytes, most_length_bytes;
	int first_status;		/* layout_parse()'s, for the first line */
	struct sim_error first_error;
};

/* Read the trace's first lines by @survey's format and layout, and fill in its other members. */
void survey_lines(struct trace_survey *survey, struct trace_input *in);

/* Are the lengths read as bytes, yet mostly not whole sectors? */
bool survey_is_ragged(const struct trace_survey *survey);

/* For choosing among layouts that fit alike: the lower the likelier. */
u32 survey_oddness(const struct trace_survey *survey);

/*
 * Give trace->layout the likely units, and note any doubt. It fails if neither of two
 * readings is the likely one.
 */
int survey_check_units(const struct trace_survey *survey, struct trace_reader *trace,
		       struct sim_error *err);

/* Room for one more of the reader's doubts. */
static inline struct sim_error *trace_new_doubt(struct trace_reader *trace)
{
	return &trace->doubts[trace->nr_doubts++];
}

#endif
