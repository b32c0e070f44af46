// SPDX-License-Identifier: GPL-2.0
/*
 * Refresh rewrites blocks whose data is older than refresh_days. A scan goes
 * through the stripes in slices, then sleeps until the oldest data that it saw
 * can be due.
 */
#include "bg/bg.h"

/* The least time between scans, however fast the retention clock runs. */
#define MIN_PAUSE_NS	(100 * NSEC_PER_MSEC)

void rdssd_refresh_restart(struct rdssd_bg *bg)
{
	bg->refresh.cursor = 0;
	bg->refresh.oldest_s = 0;
	rdssd_timer_set(bg->core, RDSSD_TIMER_REFRESH,
			bg->cfg->refresh_days ? bg->core->now_ns : RDSSD_NEVER);
}

static void scan_stripe(struct rdssd_bg *bg, struct rdssd_stripe *stripe, u64 limit_s)
{
	u32 column;

	for (column = 0; stripe->valid && column < bg->geo.stripe_blocks; column++) {
		u64 age_s = rdssd_block_age_s(bg->nand, &stripe->sb.blocks[column]);

		if (age_s >= limit_s)
			rdssd_rewrite_block(bg, stripe, column, RDSSD_CAUSE_REFRESH);
		else
			bg->refresh.oldest_s = max(bg->refresh.oldest_s, age_s);
	}
}

void rdssd_refresh_scan(struct rdssd_bg *bg)
{
	u64 limit_s = bg->cfg->refresh_days * RDSSD_DAY_SECONDS;
	u64 pause_ns = NSEC_PER_USEC;

	rdssd_retention_tick(bg->nand);
	scan_stripe(bg, &bg->ftl->stripes[bg->refresh.cursor], limit_s);
	if (++bg->refresh.cursor == bg->geo.stripes) {
		pause_ns = max_t(u64,
				 rdssd_retention_wait_ns(bg->nand, limit_s - bg->refresh.oldest_s),
				 MIN_PAUSE_NS);
		rdssd_refresh_restart(bg);
	}
	rdssd_timer_set(bg->core, RDSSD_TIMER_REFRESH, bg->core->now_ns + pause_ns);
}
