// SPDX-License-Identifier: GPL-2.0
/*
 * Refresh rewrites blocks whose data is older than refresh_days. A scan goes
 * through the stripes in slices, then sleeps until the oldest data that it saw
 * can be due.
 */
#include "state.h"

/* The least time between scans, however fast the retention clock runs. */
#define MIN_PAUSE_NS	(100 * NSEC_PER_MSEC)

void rdssd_refresh_restart(struct rdssd_model *m)
{
	m->sweeper.refresh_cursor = 0;
	m->sweeper.oldest_s = 0;
	m->due_ns[RDSSD_TIMER_REFRESH] = m->cfg.refresh_days ? m->now_ns : RDSSD_NEVER;
}

static void scan_stripe(struct rdssd_model *m, struct rdssd_stripe *stripe, u64 limit_s)
{
	u32 slot;

	for (slot = 0; stripe->valid && slot < m->geo.stripe_blocks; slot++) {
		u64 age_s = rdssd_block_age_s(m, &stripe->blocks[slot]);

		if (age_s >= limit_s)
			rdssd_rewrite_block(m, stripe, slot, RDSSD_CAUSE_REFRESH);
		else
			m->sweeper.oldest_s = max(m->sweeper.oldest_s, age_s);
	}
}

void rdssd_refresh_scan(struct rdssd_model *m)
{
	u64 limit_s = m->cfg.refresh_days * RDSSD_DAY_SECONDS;
	struct rdssd_sweeper *sweeper = &m->sweeper;
	u64 pause_ns = NSEC_PER_USEC;

	rdssd_retention_tick(m);
	scan_stripe(m, &m->ftl.stripes[sweeper->refresh_cursor], limit_s);
	if (++sweeper->refresh_cursor == m->geo.stripes) {
		pause_ns = max_t(u64, rdssd_retention_wait_ns(m, limit_s - sweeper->oldest_s),
				 MIN_PAUSE_NS);
		rdssd_refresh_restart(m);
	}
	m->due_ns[RDSSD_TIMER_REFRESH] = m->now_ns + pause_ns;
}
