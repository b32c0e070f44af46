/* SPDX-License-Identifier: GPL-2.0 */
/* Percentiles by nearest rank, for every tool. */
#ifndef _COMMON_PERCENTILE_H
#define _COMMON_PERCENTILE_H

#include <math.h>
#include <rdssd/stats.h>

/* Of @count values in rising order, the index of the percentile. */
static inline u64 percentile_index(u64 count, double percent)
{
	return fmax(ceil(count * percent / 100), 1) - 1;
}

/* The bucket of @hist that holds a percentile; 0 if @hist is empty. */
static inline u32 percentile_bucket(const struct rdssd_histogram *hist, double percent)
{
	u64 total = 0, index;
	u32 i;

	for (i = 0; i < RDSSD_HIST_BUCKETS; i++)
		total += hist->count[i];
	for (i = 0, index = percentile_index(total, percent); total && index >= hist->count[i]; i++)
		index -= hist->count[i];
	return i;
}

/* A percentile of @hist, as the middle of its bucket, so within 1/64; 0 if @hist is empty. */
static inline u64 percentile_of(const struct rdssd_histogram *hist, double percent)
{
	u32 i = percentile_bucket(hist, percent);

	return (rdssd_histogram_floor(i) + rdssd_histogram_floor(i + 1)) / 2;
}

#endif
