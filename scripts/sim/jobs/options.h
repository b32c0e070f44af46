/* SPDX-License-Identifier: GPL-2.0 */
/* Every job option of fio's manual, and what the simulator makes of it. See also spec_set(). */
#ifndef _SIM_OPTIONS_H
#define _SIM_OPTIONS_H

#include <stdio.h>

#include "spec.h"

/* One name of an option. */
struct option_name {
	const char *name;
	const struct option_group *group;
	const struct job_option *option;	/* NULL unless it is modelled */
	const char *chief;	/* likewise: the name that fio reports it under */
	bool is_switch;		/* it may stand alone, or take 0 or 1 */
	/* Its value does not matter, or may be empty, so a variable in it need not be set. */
	bool is_lenient;
};

/* Returns NULL if fio has no such option. */
const struct option_name *job_option_find(const char *name);

/* How many options begin with @prefix. One of them is left in *@found. */
u32 job_option_complete(const char *prefix, const struct option_name **found);

/* The warning for bit @bit of a spec's caveats. */
const char *job_option_caveat(u32 bit);

/* A line for each: its name, "modelled", "ignored" or "refused", and its topic or the reason. */
void job_options_print(FILE *out);

#endif
