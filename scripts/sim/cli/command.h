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

/* What the flags say; the tables in command.c tell which sets which. */
struct command {
	struct rdssd_options options;	/* --profile, --set and --settings */
	struct rdssd_config config;	/* from state_resolve() */
	struct job_input input;		/* each array has room for every word */
	enum file_age age;		/* --job-files */
	struct trace_options trace;
	const char *trace_path, *iolog_path, *iolog_device;
	const char *load_path, *save_path, *output_path, *stats_path;
	u64 stats_interval_ns;
	u32 formats;			/* for report_print() */
	bool exact, skip, readonly, parse_only;
};

/* command.c */
extern struct command command;
extern const struct flag_group flag_groups[];
extern const struct output_kind report_output;
int command_parse(int argc, char **argv, struct sim_error *err);

/* help.c */
extern const struct flag list_flags[];
bool lists_are_asked(void);
enum sim_status print_lists(struct sim_error *err);

/* state.c: work out command.config, from the profile or the saved drive and the user's settings. */
int state_resolve(struct sim_error *err);

/* A sim with that drive, or NULL. There is one for each command. */
struct sim *state_create_sim(struct sim_error *err);

/* Save the drive, if that was asked for. */
int state_save(struct sim *sim, struct sim_error *err);

/* run.c: simulate any @jobs or trace, and report. On any status but STATUS_OK, @err says why. */
enum sim_status run_and_report(struct job_file *jobs, struct sim_error *err);

#endif
