/* SPDX-License-Identifier: GPL-2.0 */
/* The syntax of fio job files: sections, comments and ${VARIABLES}. */
#ifndef _SIM_JOBFILE_H
#define _SIM_JOBFILE_H

#include <stdio.h>

#include "spec.h"

struct job_file {
	struct job_spec *specs;		/* one a section; its tenant is its number, from 1 */
	u32 nr_specs;
	const char *name;
};

/* @name is for messages. On failure there is nothing to free. */
int jobfile_parse(struct job_file *jobs, FILE *file, const char *name, struct sim_error *err);
void jobfile_free(struct job_file *jobs);

#endif
