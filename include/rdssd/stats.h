/* SPDX-License-Identifier: GPL-2.0 */
/* Counters and histograms. counter_rows.h and model/config/counters.c name and explain each. */
#ifndef _RDSSD_STATS_H
#define _RDSSD_STATS_H

#include <linux/bitops.h>
#include <linux/minmax.h>
#include <linux/types.h>

enum rdssd_counter {
#define ROW(id, ...)	id
#include <rdssd/counter_rows.h>
	RDSSD_NR_DRIVE_COUNTERS
};

/* The policies' counters follow. Only the linker knows how many: size arrays by MAX. */
#define RDSSD_MAX_COUNTERS	(RDSSD_NR_DRIVE_COUNTERS + 48)
#define RDSSD_NR_COUNTERS	rdssd_nr_counters
extern const int rdssd_nr_counters;

enum rdssd_histogram_id {
	RDSSD_HIST_READ_LATENCY,
	RDSSD_HIST_WRITE_LATENCY,
	RDSSD_HIST_RETRY_STEPS,
	RDSSD_HIST_LATENESS,		/* kept by the model's caller */
	RDSSD_NR_HISTOGRAMS
};

struct rdssd_stat_info {
	const char *name;
	const char *help;
};

extern const struct rdssd_stat_info rdssd_counters[];
extern const struct rdssd_stat_info rdssd_histograms[RDSSD_NR_HISTOGRAMS];

/* Values under 64 have a bucket each; above, each doubling has 32 buckets, up to 2^44. */
#define RDSSD_HIST_STEP_BITS	5
#define RDSSD_HIST_BUCKETS	(40 << RDSSD_HIST_STEP_BITS)

struct rdssd_histogram {
	u64 count[RDSSD_HIST_BUCKETS];
};

struct rdssd_stats {
	u64 counter[RDSSD_MAX_COUNTERS];
	struct rdssd_histogram histogram[RDSSD_NR_HISTOGRAMS];
};

static inline void rdssd_histogram_add(struct rdssd_histogram *hist, u64 value, u64 count)
{
	u32 shift = fls64(value >> (RDSSD_HIST_STEP_BITS + 1));
	u32 bucket = (shift << RDSSD_HIST_STEP_BITS) + (u32)(value >> shift);

	hist->count[min_t(u32, bucket, RDSSD_HIST_BUCKETS - 1)] += count;
}

/* The smallest value that falls in @bucket, for buckets up to RDSSD_HIST_BUCKETS. */
u64 rdssd_histogram_floor(u32 bucket);

#endif
