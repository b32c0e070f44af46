/* SPDX-License-Identifier: GPL-2.0 */
/* From a job file to jobs of a simulation. */
#ifndef _SIM_LOAD_H
#define _SIM_LOAD_H

#include "engine.h"
#include "jobs/jobfile.h"

/* Check the jobs against the drive, as sim_add_jobs() would. */
int jobfile_check(struct job_file *jobs, const struct rdssd_config *cfg, struct sim_error *err);

/*
 * Add every job to @sim, with warnings on standard error. Files that fio would lay out
 * are written first, so time may pass. Keep @jobs until @sim has stopped running.
 */
int sim_add_jobs(struct sim *sim, struct job_file *jobs, struct sim_error *err);

/* jobfile_free(), for jobs that sim_add_jobs() may have opened iologs for. */
void sim_free_jobs(struct job_file *jobs);

#endif
