/* SPDX-License-Identifier: GPL-2.0 */
/* What the command line says of fio jobs. The table is in run_jobs.c. */
#ifndef _SIM_WORKLOAD_FLAGS_H
#define _SIM_WORKLOAD_FLAGS_H

#include "../flag.h"
#include "../jobs/jobfile.h"

struct job_flags {
	struct job_input input;		/* each array has room for every word */
	enum file_age age;
	bool readonly, parse_only;
};

extern const struct flag_group job_flag_group;

#endif
