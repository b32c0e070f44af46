/* SPDX-License-Identifier: GPL-2.0 */
/* fio's logs of bandwidth, IOPS, latency and requests, under fio's names. */
#ifndef _SIM_LOGS_H
#define _SIM_LOGS_H

#include "common/files.h"
#include "engine.h"

struct job_logs;

/*
 * Open them before the run, so that a path that cannot be written costs no
 * waiting. *@list has to be closed even after a failure.
 */
int logs_open(struct job_logs **list, struct sim *sim, struct sim_error *err);

/* Write the averaged logs, close them all and free @logs. */
int logs_close(struct job_logs *logs, struct sim_error *err);

/* What write_iolog and --to-iolog write. */
extern const struct output_kind iolog_output;

#endif
