/* SPDX-License-Identifier: GPL-2.0 */
/* --stats-log: a row of the drive's counters and latencies for each interval. */
#ifndef _SIM_STATS_LOG_H
#define _SIM_STATS_LOG_H

#include <stdio.h>

#include "../engine.h"

/* The log is sim->stats_log until it ends, with a last row for what is left of an interval. */
void stats_log_begin(struct sim *sim, FILE *csv, u64 interval_ns);
void stats_log_end(struct sim *sim);

/* The time has come to sim->next_row_ns. */
void stats_log_write(struct stats_log *log);

/*
 * A log never cuts a skip short. Mark it before one, and spread afterwards what the @ns
 * brought over the rows within them: evenly, or as @progress grows. @log may be NULL.
 */
void stats_log_mark(struct stats_log *log);
void stats_log_spread(struct stats_log *log, u64 ns, double (*progress)(const void *, u64 ns),
		      const void *context);

#endif
