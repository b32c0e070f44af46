// SPDX-License-Identifier: GPL-2.0
/* The event loop. Nothing in the model happens between events. */
#include "state.h"

/* How long internal work may be left undone when no request waits for it. */
#define UNATTENDED_NS	NSEC_PER_MSEC

static u64 first_due_ns(const struct rdssd_model *m)
{
	u64 first_ns = m->due_ns[0];
	u32 timer;

#pragma GCC unroll 16
	for (timer = 1; timer < RDSSD_NR_TIMERS; timer++)
		first_ns = min(first_ns, m->due_ns[timer]);
	return first_ns;
}

/* The first timer that is due now. There must be one. */
static enum rdssd_timer due_timer(const struct rdssd_model *m)
{
	u32 timer = 0;

	while (m->due_ns[timer] != m->now_ns)
		timer++;
	return timer;
}

static void timer_event(struct rdssd_model *m, enum rdssd_timer timer)
{
	m->due_ns[timer] = RDSSD_NEVER;
	if (timer < RDSSD_NR_STAGES) {
		rdssd_request_event(m, timer);
	} else if (timer == RDSSD_TIMER_REFRESH) {
		rdssd_refresh_scan(m);
	} else if (timer == RDSSD_TIMER_POLICY) {
		if (m->policy->timer)
			m->policy->timer(m);
	} else {
		rdssd_retention_tick(m);
		rdssd_read_resume(m);
		rdssd_retire_run(m);
		rdssd_mover_run(m);
		rdssd_sweeper_run(m);
		rdssd_write_resume(m);
	}
}

struct rdssd_request *rdssd_model_run(struct rdssd_model *m, u64 until_ns, u32 *budget)
{
	const struct rdssd_agenda_node *die = rdssd_agenda_first(&m->flash.agenda);
	struct rdssd_request *req;

	while (list_empty(&m->host.finished)) {
		u64 timer_ns = first_due_ns(m);
		u64 next_ns = min(timer_ns, die->time_ns);

		if (next_ns > until_ns || next_ns == RDSSD_NEVER) {
			if (until_ns != RDSSD_NEVER)
				m->now_ns = max(m->now_ns, until_ns);
			return NULL;
		}
		if (!*budget)
			return NULL;
		--*budget;
		m->now_ns = next_ns;
		if (next_ns != timer_ns)
			rdssd_flash_event(m, die->die);
		else if (next_ns != m->due_ns[RDSSD_TIMER_DONE])
			timer_event(m, due_timer(m));
		else
			return rdssd_request_done(m);
	}
	req = list_first_entry(&m->host.finished, struct rdssd_request, link);
	list_del(&req->link);
	m->host.requests--;
	return req;
}

u64 rdssd_model_now(const struct rdssd_model *m)
{
	return m->now_ns;
}

u64 rdssd_model_next_event(const struct rdssd_model *m)
{
	if (!list_empty(&m->host.finished))
		return m->now_ns;
	return min(first_due_ns(m), rdssd_agenda_first(&m->flash.agenda)->time_ns);
}

static u64 after(u64 time_ns, u64 ns)
{
	return time_ns == RDSSD_NEVER ? time_ns : time_ns + ns;
}

/* Each event is followed by the least that must still happen before a request is done. */
u64 rdssd_model_next_wake(const struct rdssd_model *m)
{
	const struct rdssd_host *host = &m->host;
	u64 next_ns = rdssd_model_next_event(m);
	u64 tail_ns = m->cfg.firmware_ns + rdssd_link_ns(host, host->least_tail_bytes);
	u64 flash_ns = rdssd_transfer_ns(&m->flash, 1) + m->cfg.decode_ns + tail_ns;
	u64 wake_ns;

	if (!host->requests)
		return after(next_ns, UNATTENDED_NS);
	if (!list_empty(&host->finished) || !list_empty(&host->intake) ||
	    !list_empty(&host->syncing) || !list_empty(&host->readers))
		return next_ns;

	wake_ns = min(m->due_ns[RDSSD_TIMER_DONE], m->due_ns[RDSSD_TIMER_RECEIVED]);
	wake_ns = min(wake_ns, after(m->due_ns[RDSSD_TIMER_FETCHED], tail_ns));
	wake_ns = min(wake_ns, after(m->due_ns[RDSSD_TIMER_ARRIVAL], tail_ns));
	return min(wake_ns, after(next_ns, flash_ns));
}
