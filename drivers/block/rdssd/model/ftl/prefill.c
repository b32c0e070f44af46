// SPDX-License-Identifier: GPL-2.0
/* The state that writing the start of a new drive in order, and a long rest, would leave. */
#include <linux/sched.h>

#include "ftl/ftl.h"

static int fill(struct rdssd_ftl *ftl, u32 unit, u32 end, enum rdssd_stripe_use use)
{
	struct rdssd_stream stream = {};

	while (unit < end) {
		if (!stream.stripe)
			stream = (struct rdssd_stream){
				.ftl = ftl, .stripe = rdssd_stripe_open(ftl, use),
			};
		if (rdssd_pool_fill(&ftl->tables))
			return -ENOMEM;
		unit += rdssd_stream_write_at_once(&stream, unit, end - unit);
		cond_resched();
	}
	if (stream.stripe)
		rdssd_stripe_close(ftl, stream.stripe);
	return 0;
}

static u32 prefill_units(const struct rdssd_ftl *ftl)
{
	return div_u64((u64)ftl->geo.user_units * ftl->cfg->prefill, 100);
}

/* The most map tables that prefill takes, but for a few. A sequential one leaves formulas. */
u64 rdssd_prefill_tables(const struct rdssd_ftl *ftl)
{
	if (ftl->cfg->prefill_pattern != RDSSD_PREFILL_RANDOM || !ftl->cfg->prefill)
		return 0;
	return prefill_units(ftl) / RDSSD_CHUNK_UNITS + (u64)ftl->p2l.nr_chunks;
}

int rdssd_prefill(struct rdssd_ftl *ftl)
{
	u32 units = prefill_units(ftl);
	u32 slc_units = rdssd_use_units(ftl, RDSSD_USE_SLC);
	u32 kept = min_t(u64, ftl->cfg->slc_keep >> RDSSD_UNIT_SHIFT, units);
	u32 first;
	int error;

	if (units && ftl->cfg->prefill_pattern == RDSSD_PREFILL_RANDOM)
		return rdssd_prefill_random(ftl, units);
	error = fill(ftl, 0, units, RDSSD_USE_NATIVE);
	if (error || !kept)
		return error;
	/* What the SLC buffer keeps is whole stripes, and only as many as there is room for. */
	kept = min(kept / slc_units, ftl->nr_free - RDSSD_MIN_SPARE_STRIPES) * slc_units;
	first = ftl->cfg->slc_keeps == RDSSD_SLC_OLDEST ? 0 : units - kept;
	return fill(ftl, first, first + kept, RDSSD_USE_SLC);
}
