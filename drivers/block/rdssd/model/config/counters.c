// SPDX-License-Identifier: GPL-2.0
/* The table of counters and histograms. */
#include <linux/build_bug.h>
#include <linux/kernel.h>
#include <rdssd/stats.h>

#define OWN_COUNTER(name, help)	{ #name, help }

const struct rdssd_stat_info rdssd_counters[] = {
#define ROW(id, name, help) \
	[id] = { name, help }
#include <rdssd/counter_rows.h>
#define RDSSD_LIST_COUNTERS
#include "rdssd-policies.h"
};

const int rdssd_nr_counters = ARRAY_SIZE(rdssd_counters);
static_assert(ARRAY_SIZE(rdssd_counters) <= RDSSD_MAX_COUNTERS, "raise RDSSD_MAX_COUNTERS");

const struct rdssd_stat_info rdssd_histograms[RDSSD_NR_HISTOGRAMS] = {
	[RDSSD_HIST_READ_LATENCY] = { "read_latency", "Modelled latency of reads, in ns." },
	[RDSSD_HIST_WRITE_LATENCY] = { "write_latency", "Modelled latency of writes, in ns." },
	[RDSSD_HIST_RETRY_STEPS] = { "retry_steps", "Retry steps of each host page read." },
	[RDSSD_HIST_LATENESS] = { "lateness", "Real ns from the modelled time to the completion." },
};

u64 rdssd_histogram_floor(u32 bucket)
{
	u32 shift = max(bucket >> RDSSD_HIST_STEP_BITS, 1U) - 1;

	return (u64)(bucket - (shift << RDSSD_HIST_STEP_BITS)) << shift;
}
