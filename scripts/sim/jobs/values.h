/* SPDX-License-Identifier: GPL-2.0 */
/* How the value of each kind of job option is read. options.c says which has which. */
#ifndef _SIM_VALUES_H
#define _SIM_VALUES_H

#include "spec.h"

struct option_value;

typedef int value_fn(const struct option_value *v);

/**
 * struct job_option - an option that is modelled
 * @names: its own and its aliases, with spaces between
 * @parse: reads its value
 * @offset: of its field in struct job_spec
 * @min: the least number; for a path, not zero if it may not be empty
 * @max: the greatest number or percentage; for a time, the unit of a bare number
 * @choices: "a=0 b|c=1" lets b and c mean 1
 */
struct job_option {
	const char *names;
	value_fn *parse;
	size_t offset;
	u64 min, max;
	const char *choices;
};

/* @field points into @spec. @text is empty only for an option that may stand alone. */
struct option_value {
	const struct job_option *option;
	struct job_spec *spec;
	void *field;
	char *text;
	struct sim_error *err;
};

/* Is @word in the space-separated @list? A '=' after a word of the list is passed over. */
bool word_is_listed(const char *list, const char *word);

/* The same for several lists, which end with NULL. */
bool word_is_in_lists(const char * const *lists, const char *word);

/* For any field of the type that the name suggests. */
value_fn parse_flag, parse_number, parse_real, parse_time, parse_choice, parse_amount;
value_fn parse_numbers, parse_times, parse_size_range, parse_time_range;
value_fn parse_name, parse_path, parse_log;

/* For one option each. */
value_fn parse_rw, parse_write_percent, parse_bsrange, parse_bssplit, parse_distribution;
value_fn parse_file_service, parse_ioengine, parse_direct, parse_buffered;
value_fn parse_filename, parse_zonemode, parse_verify, parse_exitall, parse_flow_sleep;
value_fn parse_steadystate, parse_percentiles, parse_ignore_error, parse_replay_skip;

#endif
