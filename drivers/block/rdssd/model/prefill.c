// SPDX-License-Identifier: GPL-2.0
/* The state that writing the start of a new drive in order, and a long rest, would leave. */
#include <linux/sched.h>

#include "state.h"

static int fill(struct rdssd_model *m, u32 unit, u32 end, enum rdssd_stripe_use use)
{
	while (unit < end) {
		struct rdssd_stripe *stripe = rdssd_stripe_open(m, use);
		u32 slot;

		while (unit < end && stripe->written < stripe->size) {
			if (rdssd_pool_fill(&m->ftl.tables))
				return -ENOMEM;
			unit += rdssd_map_append(m, stripe, unit, end - unit);
		}
		for (slot = 0; slot < m->geo.stripe_blocks; slot++)
			stripe->blocks[slot].programmed_s = 0;
		stripe->durable = stripe->written;
		rdssd_stripe_close(m, stripe);
		cond_resched();
	}
	return 0;
}

int rdssd_prefill(struct rdssd_model *m)
{
	u32 units = div_u64((u64)m->geo.user_units * m->cfg.prefill, 100);
	u32 slc_units = rdssd_use_units(m, RDSSD_USE_SLC);
	u32 kept = min_t(u64, m->cfg.slc_keep >> RDSSD_UNIT_SHIFT, units);
	u32 first;
	int error = fill(m, 0, units, RDSSD_USE_NATIVE);

	if (error || !kept)
		return error;
	/* What the SLC buffer keeps is whole stripes, and only as many as there is room for. */
	kept = min(kept / slc_units, m->ftl.spare - RDSSD_MIN_SPARE_STRIPES) * slc_units;
	first = m->cfg.slc_keeps == RDSSD_SLC_OLDEST ? 0 : units - kept;
	return fill(m, first, first + kept, RDSSD_USE_SLC);
}
