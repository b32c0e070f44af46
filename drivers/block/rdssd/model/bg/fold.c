// SPDX-License-Identifier: GPL-2.0
/*
 * The SLC buffer. Host writes go to stripes with one bit a cell until the buffer
 * is full or free space is short, and to native cells after that.
 *
 * The buffer shrinks as the native cells fill, and what no longer fits is folded
 * into them at once. When the host pauses, so is all but slc_keep, and stripes of
 * garbage are erased until the whole buffer has room again.
 */
#include "bg/bg.h"

/* Stripes looked at for the one to fold or to erase. */
#define WINDOW	32

static u64 stripe_bytes(const struct rdssd_bg *bg)
{
	return (u64)rdssd_use_units(bg->ftl, RDSSD_USE_SLC) << RDSSD_UNIT_SHIFT;
}

static u64 slc_bytes(const struct rdssd_bg *bg)
{
	return bg->ftl->in_use[RDSSD_USE_SLC] * stripe_bytes(bg);
}

/* The size of the SLC buffer while native cells hold so many @units. */
u64 rdssd_slc_size_bytes(const struct rdssd_bg *bg, u32 units)
{
	u64 shrinks = div_u64((bg->cfg->slc_buffer >> RDSSD_UNIT_SHIFT) *
			      (100 - bg->cfg->slc_full_percent), 100);

	shrinks = div_u64(shrinks * units, bg->geo.user_units) << RDSSD_UNIT_SHIFT;
	return max(bg->cfg->slc_buffer - shrinks, bg->cfg->slc_keep);
}

static u64 size_now(const struct rdssd_bg *bg)
{
	return rdssd_slc_size_bytes(bg, bg->ftl->valid[RDSSD_USE_NATIVE]);
}

/* How the host's next stripe is to be used. */
enum rdssd_stripe_use rdssd_host_stripe_use(const struct rdssd_bg *bg)
{
	if (slc_bytes(bg) < size_now(bg) && bg->ftl->nr_free > RDSSD_MIN_SPARE_STRIPES)
		return RDSSD_USE_SLC;
	return RDSSD_USE_NATIVE;
}

/* The stripe to fold next: the one that the buffer would keep least, but not the open one. */
static struct rdssd_stripe *next_to_fold(struct rdssd_bg *bg)
{
	struct list_head *head = &bg->ftl->by_use[RDSSD_USE_SLC];
	bool newest_first = bg->cfg->slc_keeps == RDSSD_SLC_OLDEST;
	struct rdssd_stripe *best = NULL;
	struct list_head *node;
	u32 window = bg->cfg->slc_keeps == RDSSD_SLC_MOST_READ ? WINDOW : 1;

	for (node = newest_first ? head->prev : head->next; node != head && window;
	     node = newest_first ? node->prev : node->next) {
		struct rdssd_stripe *stripe = list_entry(node, struct rdssd_stripe, by_use);

		if (!rdssd_stripe_movable(stripe))
			continue;
		if (!best || stripe->sb.blocks->reads < best->sb.blocks->reads)
			best = stripe;
		window--;
	}
	return best;
}

/* A stripe of garbage to erase, if the SLC buffer lacks the free stripes to reach its full size. */
static struct rdssd_stripe *next_to_erase(struct rdssd_bg *bg)
{
	u32 free = bg->ftl->nr_free - min_t(u32, bg->ftl->nr_free, RDSSD_MIN_SPARE_STRIPES);
	struct rdssd_stripe *stripe;
	u32 window = WINDOW;

	if (slc_bytes(bg) + free * stripe_bytes(bg) >= size_now(bg))
		return NULL;
	list_for_each_entry(stripe, &bg->ftl->buckets[0], link) {
		if (rdssd_stripe_is_garbage(stripe))
			return stripe;
		if (!--window)
			break;
	}
	return NULL;
}

/* Whether the open SLC stripe alone holds more than slc_keep, as it can on a small drive. */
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

/* Whether writes have paused for @ms. If not, a timer is set for when they may have. */
bool rdssd_host_has_paused(struct rdssd_bg *bg, u64 ms)
{
	u64 idle_ns = rdssd_pause_ns(bg, ms);

	if (bg->core->now_ns >= idle_ns)
		return true;
	rdssd_wake_at(bg->core, idle_ns);
	return false;
}

/* The stripe to fold now, if any. */
static struct rdssd_stripe *stripe_to_fold(struct rdssd_bg *bg)
{
	struct rdssd_stripe *stripe;

	if (slc_bytes(bg) <= bg->cfg->slc_keep)
		return NULL;
	if (!rdssd_host_has_paused(bg, bg->cfg->slc_idle_ms))
		return slc_bytes(bg) >= size_now(bg) + stripe_bytes(bg) ? next_to_fold(bg) : NULL;
	stripe = next_to_fold(bg);
	if (!stripe && open_stripe_is_too_full(bg) &&
	    rdssd_stream_close(&bg->ftl->streams[RDSSD_STREAM_HOST]))
		rdssd_wake(bg->core);
	return stripe && take_over_native_stripe(bg) ? stripe : NULL;
}

bool rdssd_fold_plan(struct rdssd_bg *bg, struct rdssd_move *move)
{
	struct rdssd_stripe *stripe = stripe_to_fold(bg);

	if (stripe) {
		rdssd_move_stripe(bg, move, stripe, RDSSD_CAUSE_FOLD);
		return true;
	}
	stripe = bg->cfg->slc_buffer ? next_to_erase(bg) : NULL;
	if (!stripe || !rdssd_host_has_paused(bg, bg->cfg->slc_idle_ms))
		return false;
	rdssd_move_stripe(bg, move, stripe, RDSSD_CAUSE_GC);
	return true;
}
