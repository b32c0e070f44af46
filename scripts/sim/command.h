/* SPDX-License-Identifier: GPL-2.0 */
/* The command line of rdssd-sim, and what it can ask for. */
#ifndef _SIM_COMMAND_H
#define _SIM_COMMAND_H

#include <rdssd/settings.h>

#include "run.h"
#include "state.h"
#include "trace/flags.h"
#include "workload/flags.h"

struct command {
	command_fn *action;
	struct rdssd_options options;
	struct rdssd_config config;
	const char *output_path;
	u32 formats;		/* for report_print() */
	struct job_flags jobs;
	struct run_flags run;
	struct state_flags state;
	struct trace_flags trace;
};

/* In the order of --help; NULL ends them. */
extern const struct flag_group *const flag_groups[];
extern const struct flag_group list_flag_group;

/* What --output writes. */
extern const struct output_kind report_output;

/* Free @cmd even if this fails. */
int command_parse(struct command *cmd, int argc, char **argv, struct sim_error *err);
void command_free(struct command *cmd);

command_fn command_help;

#endif
