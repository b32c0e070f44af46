// SPDX-License-Identifier: GPL-2.0
/*
 * The SLC buffer. Host writes go to stripes with one bit a cell until
 * slc_buffer is full or free space is short, and to native cells after that.
 * When the host pauses, all but slc_keep is folded into native cells.
 */
#include "state.h"

static u64 slc_bytes(const struct rdssd_model *m)
{
	return (u64)m->ftl.in_use[RDSSD_USE_SLC] * rdssd_use_units(m, RDSSD_USE_SLC) <<
	       RDSSD_UNIT_SHIFT;
}

/* How the host's next stripe is to be used. */
enum rdssd_stripe_use rdssd_slc_host_use(const struct rdssd_model *m)
{
	if (slc_bytes(m) < m->cfg.slc_buffer && m->ftl.spare > RDSSD_MIN_SPARE_STRIPES)
		return RDSSD_USE_SLC;
	return RDSSD_USE_NATIVE;
}

/* The stripe to fold next: the one that the buffer would keep least, but not the open one. */
static struct rdssd_stripe *next_to_fold(struct rdssd_model *m)
{
	struct list_head *head = &m->ftl.by_use[RDSSD_USE_SLC];
	bool newest_first = m->cfg.slc_keeps == RDSSD_SLC_OLDEST;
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
static bool open_stripe_is_too_full(const struct rdssd_model *m)
{
	const struct rdssd_stripe *open = m->ftl.host.stripe;

	return open && open->use == RDSSD_USE_SLC &&
	       (u64)open->valid << RDSSD_UNIT_SHIFT > m->cfg.slc_keep;
}

/*
 * What overflowed the buffer has begun a native stripe. Folding goes on with it,
 * so that data written together lies together, and the host returns to SLC.
 * False if that has to wait.
 */
static bool take_over_native_stripe(struct rdssd_model *m)
{
	struct rdssd_stream *host = &m->ftl.host, *moved = &m->ftl.moved;

	if (moved->stripe || !host->stripe || host->stripe->use != RDSSD_USE_NATIVE)
		return true;
	if (!rdssd_stream_flush(m, host) || host->pool.used)
		return false;
	swap(host->stripe, moved->stripe);
	moved->issued = host->issued;
	return true;
}

bool rdssd_slc_plan(struct rdssd_model *m, struct rdssd_move *move)
{
	u64 idle_ns = m->mover.last_write_ns + m->cfg.slc_idle_ms * NSEC_PER_MSEC;
	struct rdssd_stripe *stripe;

	if (!m->ftl.in_use[RDSSD_USE_SLC] || slc_bytes(m) <= m->cfg.slc_keep)
		return false;
	stripe = next_to_fold(m);
	if (!stripe && !open_stripe_is_too_full(m))
		return false;
	if (m->now_ns < idle_ns) {
		m->due_ns[RDSSD_TIMER_IDLE] = idle_ns;
		return false;
	}
	if (!stripe && rdssd_stream_close(m, &m->ftl.host))
		rdssd_chores_due(m);
	if (!stripe || !take_over_native_stripe(m))
		return false;
	rdssd_move_stripe(m, move, stripe, RDSSD_CAUSE_FOLD);
	return true;
}
