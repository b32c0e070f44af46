/* SPDX-License-Identifier: GPL-2.0 */
/* From a job file to jobs of a simulation. */
#ifndef _SIM_LOAD_H
#define _SIM_LOAD_H

#include "engine.h"
#include "jobs/jobfile.h"

/* Place the jobs' files, and check the jobs against the drive, as sim_add_jobs() does. */
int jobfile_check(struct job_file *jobs, const struct rdssd_config *cfg, struct sim_error *err);

/*
 * Add every job to @sim, with warnings on standard error. Files that fio would lay out
 * are written first, so time may pass. Keep @jobs until @sim has stopped running.
 */
int sim_add_jobs(struct sim *sim, struct job_file *jobs, struct sim_error *err);

/* iolog.c: add copy number @copy of @spec, which has read_iolog. */
int iolog_add_job(struct sim *sim, const struct job_spec *spec, u32 copy, struct sim_error *err);

#endif
