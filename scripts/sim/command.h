/* SPDX-License-Identifier: GPL-2.0 */
/* The command line of rdssd-sim, and what it can ask for. */
#ifndef _SIM_COMMAND_H
#define _SIM_COMMAND_H

#include <rdssd/settings.h>

#include "util.h"

enum sim_status {
	STATUS_OK,
	STATUS_FAILED,		/* the run could not finish, or its output could not be written */
	STATUS_BAD_INPUT,
	STATUS_IO_ERROR,	/* the drive failed a request; the report is complete */
};

struct command;

/* On any status but STATUS_OK, @err says why. */
typedef enum sim_status command_fn(const struct command *cmd, struct sim_error *err);

struct command {
	command_fn *action;
	struct rdssd_options options;
	struct rdssd_config config;
	const char *job_path, *trace_path;
	const char *output_path, *stats_path, *iolog_path;
	const char *device;
	const struct trace_format *trace_format;	/* NULL: detect it */
	u64 trace_depth;				/* zero: by the format */
	bool wrap, exact, json;
};

int command_parse(struct command *cmd, int argc, char **argv, struct sim_error *err);

command_fn command_help;
command_fn command_list_profiles;
command_fn command_list_settings;
command_fn command_list_counters;
command_fn command_run_jobs;
command_fn command_replay;
command_fn command_convert;

#endif
