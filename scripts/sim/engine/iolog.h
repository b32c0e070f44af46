/* SPDX-License-Identifier: GPL-2.0 */
/* read_iolog: a trace as the requests of a job, changed by the replay_* options. */
#ifndef _SIM_IOLOG_H
#define _SIM_IOLOG_H

#include "jobs/job.h"
#include "jobs/jobfile.h"

/* The source for copy number @copy of @spec. It lasts as long as @jobs. */
int iolog_open(struct job_file *jobs, const struct job_spec *spec, u32 copy,
	       const struct rdssd_config *cfg, struct job_source *source, struct sim_error *err);

/* Call this with the job that was made of that source, at the time when it was added. */
void iolog_attach(struct sim_job *job, u64 now_ns);

/* Did a run fail at a bad line of one? */
bool iolog_was_bad(const struct job_file *jobs);
void iolog_close_all(struct job_file *jobs);

#endif
