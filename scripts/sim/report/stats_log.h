/* SPDX-License-Identifier: GPL-2.0 */
/* --stats-log: a row of the drive's counters and latencies for each interval. */
#ifndef _SIM_STATS_LOG_H
#define _SIM_STATS_LOG_H

#include <stdio.h>

#include "engine.h"

/* The log is sim->recorder until it ends, with a last row for what is left of an interval. */
void stats_log_begin(struct sim *sim, FILE *csv, u64 interval_ns);
void stats_log_end(struct sim *sim);

#endif
