// SPDX-License-Identifier: GPL-2.0
/* The event loop. Nothing in the model happens between events. */
#include "layers.h"

/* How long background work may be left undone when no request waits for it. */
#define UNATTENDED_NS	NSEC_PER_MSEC

static u64 first_due_ns(const struct rdssd_model *m)
{
	u64 first_ns = m->core.first_slow_ns;
	u32 timer;

#pragma GCC unroll 16
	for (timer = 0; timer < RDSSD_TIMER_IDLE; timer++)
		first_ns = min(first_ns, m->core.due_ns[timer]);
	return first_ns;
}

/* The first timer that is due now. There must be one. */
static enum rdssd_timer due_timer(const struct rdssd_model *m)
{
	u32 timer = 0;

	while (m->core.due_ns[timer] != m->core.now_ns)
		timer++;
	return timer;
}

static void timer_event(struct rdssd_model *m, enum rdssd_timer timer)
{
	if (timer < RDSSD_NR_STAGES) {
		rdssd_request_event(&m->hostif, timer);
		return;
	}
	if (timer == RDSSD_TIMER_WAKE)
		m->core.due_ns[timer] = RDSSD_NEVER;
	else
		rdssd_timer_set(&m->core, timer, RDSSD_NEVER);
	if (timer == RDSSD_TIMER_REFRESH) {
		rdssd_refresh_scan(&m->bg);
	} else if (timer == RDSSD_TIMER_POLICY) {
		if (m->bg.policy->timer)
			m->bg.policy->timer(m);
	} else {
		rdssd_retention_tick(&m->nand);
		rdssd_fetch_resume(&m->hostif);
		rdssd_retire_run(&m->ftl);
		m->bg.host_overdue = rdssd_host_is_overdue(&m->hostif);
		rdssd_bg_run(&m->bg, !list_empty(&m->hostif.writers));
		rdssd_write_resume(&m->hostif);
	}
}

void rdssd_model_submit(struct rdssd_model *m, struct rdssd_request *req)
{
	rdssd_request_submit(&m->hostif, req);
}

struct rdssd_request *rdssd_model_run(struct rdssd_model *m, u64 until_ns, u32 *budget)
{
	const struct rdssd_die_event *die = rdssd_first_event(&m->nand.events);
	struct rdssd_request *req;

	while (list_empty(&m->hostif.finished)) {
		u64 timer_ns = first_due_ns(m);
		u64 next_ns = min(timer_ns, die->time_ns);

		if (next_ns > until_ns || next_ns == RDSSD_NEVER) {
			if (until_ns != RDSSD_NEVER)
				m->core.now_ns = max(m->core.now_ns, until_ns);
			return NULL;
		}
		if (!*budget)
			return NULL;
		--*budget;
		rdssd_assert(next_ns >= m->core.now_ns);
		m->core.now_ns = next_ns;
		if (next_ns != timer_ns)
			rdssd_nand_event(&m->nand, die->die);
		else
			timer_event(m, due_timer(m));
	}
	req = list_first_entry(&m->hostif.finished, struct rdssd_request, link);
	list_del(&req->link);
	m->hostif.requests--;
	return req;
}

u64 rdssd_model_now(const struct rdssd_model *m)
{
	return m->core.now_ns;
}

u64 rdssd_model_next_event(const struct rdssd_model *m)
{
	if (!list_empty(&m->hostif.finished))
		return m->core.now_ns;
	return min(first_due_ns(m), rdssd_first_event(&m->nand.events)->time_ns);
}

u64 rdssd_model_next_wake(const struct rdssd_model *m)
{
	u64 next_ns = rdssd_model_next_event(m);

	if (m->hostif.requests)
		return rdssd_earliest_completion(&m->hostif, next_ns);
	return next_ns == RDSSD_NEVER ? next_ns : next_ns + UNATTENDED_NS;
}
