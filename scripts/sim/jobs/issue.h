/* SPDX-License-Identifier: GPL-2.0 */
/* What job.c, which makes a job, and issue.c, which runs it, both ask of its options. */
#ifndef _SIM_ISSUE_H
#define _SIM_ISSUE_H

#include "job.h"

/* At the end of a pass fio flushes each file by itself, even one that it has closed. */
static inline u32 job_end_flushes(const struct sim_job *job)
{
	const struct job_spec *spec = &job->spec;

	if (!spec_uses(spec, SIM_WRITE) || spec->verify.only)
		return 0;
	return spec->end_fsync || spec->fsync_on_close ? job->extent.nr_ranges : spec->end_syncfs;
}

static inline bool job_flushes_on_close(const struct sim_job *job)
{
	return job->spec.fsync_on_close && job_end_flushes(job) > 1;
}

/* With holes, a pass reaches the end of its files before it has transferred their size. */
static inline bool job_has_short_passes(const struct sim_job *job)
{
	const struct job_spec *spec = &job->spec;

	return !spec->random && spec->modifier > 0 && !spec->time_based && !spec->strided;
}

/* To a block device, a synchronous direct write is one with forced unit access. */
static inline bool job_forces_writes(const struct sim_job *job)
{
	return (job->spec.sync || job->spec.writefua) && spec_uses(&job->spec, SIM_WRITE);
}

#endif
