/* SPDX-License-Identifier: GPL-2.0 */
/* Every job option of fio's manual, and what the simulator makes of it. See also spec_set(). */
#ifndef _SIM_OPTIONS_H
#define _SIM_OPTIONS_H

#include <stdio.h>

#include "spec.h"

enum option_argument { OPTION_UNKNOWN, OPTION_SWITCH, OPTION_VALUE };

/* A switch may stand alone, or take 0 or 1. */
enum option_argument job_option_argument(const char *name);

/* All names of the option @name, with spaces between. fio reports it under the first. */
const char *job_option_names(const char *name);

/* Its value does not matter, or may be empty, so a variable in it need not be set. */
bool job_option_is_lenient(const char *name);

/* How many options begin with @prefix. The name of one is left in @name. */
u32 job_option_complete(const char *prefix, char name[SPEC_NAME_BYTES]);

/* The warning for bit @bit of a spec's caveats. */
const char *job_option_caveat(u32 bit);

/* A line for each: its name, "modelled", "ignored" or "refused", and its topic or the reason. */
void job_options_print(FILE *out);

#endif
