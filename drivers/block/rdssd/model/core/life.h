/* SPDX-License-Identifier: GPL-2.0 */
/* What a drive remembers of its whole life, for SMART. No reset of the counters touches it. */
#ifndef _RDSSD_LIFE_H
#define _RDSSD_LIFE_H

#include <rdssd/stats.h>

#define RDSSD_LOGGED_ERRORS	16

/**
 * struct rdssd_life - the totals and the log of errors behind SMART
 * @earlier: what resets have taken from each counter
 * @powered_ms: the drive's own time, skipped time included, up to the retention clock's last tick
 * @errors: reads that ended in a medium error
 * @error_offsets: where the last of them failed, in bytes; a ring
 */
struct rdssd_life {
	u64 earlier[RDSSD_NR_DRIVE_COUNTERS];
	u64 powered_ms;
	u64 errors;
	u64 error_offsets[RDSSD_LOGGED_ERRORS];
};

/* A counter's total over the drive's life. It saturates, as a saved state may hold any numbers. */
static inline u64 rdssd_life_total(const struct rdssd_life *life, const struct rdssd_stats *stats,
				   enum rdssd_counter counter)
{
	return life->earlier[counter] + min(stats->counter[counter], ~life->earlier[counter]);
}

static inline void rdssd_life_log_error(struct rdssd_life *life, u64 offset_bytes)
{
	life->error_offsets[life->errors++ % RDSSD_LOGGED_ERRORS] = offset_bytes;
}

#endif
