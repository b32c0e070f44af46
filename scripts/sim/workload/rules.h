/* SPDX-License-Identifier: GPL-2.0 */
/* When jobs start, count and end, by the clock or by one another. The engine calls these. */
#ifndef _SIM_RULES_H
#define _SIM_RULES_H

#include "../engine.h"

/* Its startdelay is over. If this returns false, its deadline will be armed again. */
bool rules_may_start(const struct sim *sim, const struct sim_job *job);

/* It is now JOB_RUNNING, and about to issue. Its deadline is these two's from here on. */
void rules_start(struct sim *sim, struct sim_job *job);
void rules_deadline(struct sim *sim, struct sim_job *job);

/* A request failed or the job is watched; @io is not yet counted. It may set results.error. */
void rules_complete(struct sim *sim, struct sim_job *job, struct sim_io *io, u64 latency_ns);

/* It is JOB_DONE. This may stop other jobs. */
void rules_finish(struct sim *sim, struct sim_job *job);

/* Why a job with results.error stopped. */
const char *rules_error_text(const struct sim_job *job);

#endif
