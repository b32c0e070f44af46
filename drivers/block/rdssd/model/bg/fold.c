// SPDX-License-Identifier: GPL-2.0
/*
 * The SLC buffer. Host writes go to stripes with one bit a cell until
 * slc_buffer is full or free space is short, and to native cells after that.
 * When the host pauses, all but slc_keep is folded into native cells.
 */
#include "bg/bg.h"

static u64 slc_bytes(const struct rdssd_bg *bg)
{
	return (u64)bg->ftl->in_use[RDSSD_USE_SLC] * rdssd_use_units(bg->ftl, RDSSD_USE_SLC) <<
	       RDSSD_UNIT_SHIFT;
}

/* How the host's next stripe is to be used. */
enum rdssd_stripe_use rdssd_host_stripe_use(const struct rdssd_bg *bg)
{
	if (slc_bytes(bg) < bg->cfg->slc_buffer && bg->ftl->nr_free > RDSSD_MIN_SPARE_STRIPES)
		return RDSSD_USE_SLC;
	return RDSSD_USE_NATIVE;
}

/* The stripe to fold next: the one that the buffer would keep least, but not the open one. */
static struct rdssd_stripe *next_to_fold(struct rdssd_bg *bg)
{
	struct list_head *head = &bg->ftl->by_use[RDSSD_USE_SLC];
	bool newest_first = bg->cfg->slc_keeps == RDSSD_SLC_OLDEST;
	struct list_head *node;

	for (node = newest_first ? head->prev : head->next; node != head;
	     node = newest_first ? node->prev : node->next) {
		struct rdssd_stripe *stripe = list_entry(node, struct rdssd_stripe, by_use);

		if (rdssd_stripe_movable(stripe))
			return stripe;
	}
	return NULL;
}

/* On a small drive, one stripe holds more than the buffer keeps. */
static bool open_stripe_is_too_full(const struct rdssd_bg *bg)
{
	const struct rdssd_stripe *open = bg->ftl->streams[RDSSD_STREAM_HOST].stripe;

	return open && open->use == RDSSD_USE_SLC &&
	       (u64)open->valid << RDSSD_UNIT_SHIFT > bg->cfg->slc_keep;
}

/*
 * What overflowed the buffer has begun a native stripe. Folding goes on with it,
 * so that data written together lies together, and the host returns to SLC.
 * False if that has to wait.
 */
static bool take_over_native_stripe(struct rdssd_bg *bg)
{
	struct rdssd_stream *host = &bg->ftl->streams[RDSSD_STREAM_HOST];
	struct rdssd_stream *moved = &bg->ftl->streams[RDSSD_STREAM_MOVED];

	if (moved->stripe || !host->stripe || host->stripe->use != RDSSD_USE_NATIVE)
		return true;
	return rdssd_stream_hand_over(host, moved);
}

bool rdssd_fold_plan(struct rdssd_bg *bg, struct rdssd_move *move)
{
	u64 idle_ns = bg->last_write_ns + bg->cfg->slc_idle_ms * NSEC_PER_MSEC;
	struct rdssd_stripe *stripe;

	if (!bg->ftl->in_use[RDSSD_USE_SLC] || slc_bytes(bg) <= bg->cfg->slc_keep)
		return false;
	stripe = next_to_fold(bg);
	if (!stripe && !open_stripe_is_too_full(bg))
		return false;
	if (bg->core->now_ns < idle_ns) {
		rdssd_timer_set(bg->core, RDSSD_TIMER_IDLE, idle_ns);
		return false;
	}
	if (!stripe && rdssd_stream_close(&bg->ftl->streams[RDSSD_STREAM_HOST]))
		rdssd_wake(bg->core);
	if (!stripe || !take_over_native_stripe(bg))
		return false;
	rdssd_move_stripe(bg, move, stripe, RDSSD_CAUSE_FOLD);
	return true;
}
