/* SPDX-License-Identifier: GPL-2.0 */
/* The command line of rdssd-sim, and what it can ask for. */
#ifndef _SIM_COMMAND_H
#define _SIM_COMMAND_H

#include "common/flags.h"
#include "engine.h"
#include "jobs/jobfile.h"

enum sim_status {
	STATUS_OK,
	STATUS_FAILED,		/* the run could not finish, or its output could not be written */
	STATUS_BAD_INPUT,
	STATUS_IO_ERROR,	/* the drive failed a request; the report is complete */
};

/* The parts of the command line that several files need. Each keeps its other flags to itself. */
struct command {
	/* On any status but STATUS_OK, @err says why. */
	enum sim_status (*action)(struct sim_error *err);
	struct rdssd_options options;
	struct rdssd_config config;
	struct job_input input;		/* each array has room for every word */
	const char *trace_path, *output_path;
	u32 formats;			/* for report_print() */
	bool exact, skip;
};

/* command.c */
extern struct command command;
extern const struct flag_group flag_groups[];
extern const struct output_kind report_output;
int command_parse(int argc, char **argv, struct sim_error *err);

/*
 * The flags of run_jobs.c, state.c, run.c, run_trace.c and help.c. Each file's check is made once
 * all flags are read, before the settings are resolved. It may refuse them, or choose the action.
 */
extern const struct flag job_flags[], state_flags[], run_flags[], trace_flags[], list_flags[];
int job_flags_check(struct sim_error *err);
int state_flags_check(struct sim_error *err);
int run_flags_check(struct sim_error *err);
int trace_flags_check(struct sim_error *err);
void list_flags_check(void);

/* state.c: work out command.config, from the profile or the saved drive and the user's settings. */
int state_resolve(struct sim_error *err);

/* A sim with that drive, or NULL. There is one for each command. */
struct sim *state_create_sim(struct sim_error *err);

/* Save the drive, if that was asked for. */
int state_save(struct sim *sim, struct sim_error *err);

/* run.c: take a simulation from its jobs to its report, for job files and traces alike. */
enum sim_status run_and_report(struct sim *sim, struct sim_error *err);

#endif
