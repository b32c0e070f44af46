/* SPDX-License-Identifier: GPL-2.0 */
/* Taking a simulation from its jobs to its report, for job files and traces alike. */
#ifndef _SIM_RUN_H
#define _SIM_RUN_H

#include "engine.h"
#include "flag.h"

struct run_flags {
	const char *stats_path;
	u64 stats_interval_ns;
	bool exact;
};

extern const struct flag_group run_flag_group;

enum sim_status run_and_report(const struct command *cmd, struct sim *sim, struct sim_error *err);

#endif
