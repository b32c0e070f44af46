// SPDX-License-Identifier: GPL-2.0
/*
 * The pacer runs the model against the wall clock.
 *
 * Whoever comes by runs it up to the present: a submitter, a poller, the timer
 * or a worker. Each does one slice under the engine's lock, arranges for the
 * next, and ends the finished requests after unlocking. So while the model has
 * anything to do, the timer is armed or a worker is queued; and while it has
 * nothing, neither is.
 *
 * Under a heavy load the timer fires every few microseconds. Reads then go into
 * an inbox with their time of arrival, and their submitters keep off the lock,
 * so that the model stays in the cache of one CPU.
 *
 * With timing off there is no present. A slice runs until the model holds no
 * request, and no action waits for its work. The timer is not used.
 */
#include <linux/ktime.h>
#include <linux/lockdep.h>
#include <linux/prefetch.h>
#include <linux/sched.h>
#include <linux/sched/stat.h>
#include <rdssd/requests.h>
#include <trace/events/rdssd.h>

#include "compat.h"
#include "engine/engine.h"

/* The most events handled at a time with interrupts off. */
#define RDSSD_SLICE_EVENTS	256
/* The least time from an interrupt or a completion to the next interrupt. */
#define RDSSD_TIMER_GAP_NS	(4 * NSEC_PER_USEC)
/* On a busy CPU that gap grows to this many times an interrupt's delay, up to a limit. */
#define RDSSD_GAP_DELIVERIES	16
#define RDSSD_MAX_GAP_NS	NSEC_PER_MSEC
/* Reads may wait in the inbox for a timer that is no further off than this, or than the gap. */
#define RDSSD_INBOX_NS		(16 * NSEC_PER_USEC)
/* How long the model may go unattended when no request depends on the timer. */
#define RDSSD_TIMER_SLACK_NS	(250 * NSEC_PER_USEC)
/* How long the model may be behind before its clock slips. */
#define RDSSD_CATCH_UP_NS	(100 * NSEC_PER_MSEC)

/* Drop a hold on @cmd; true if it was the last. A sole holder needs no atomic operation. */
static bool let_go(struct rdssd_cmd *cmd)
{
	return atomic_read_acquire(&cmd->holds) == 1 || atomic_dec_and_test(&cmd->holds);
}

/* The model has finished @req. If its copy has too, it joins @done. */
static void retire(struct rdssd_pacer *pacer, struct rdssd_request *req, struct llist_head *done)
{
	struct rdssd_cmd *cmd = container_of(req, struct rdssd_cmd, req);

	pacer->nr_cmds--;
	pacer->nr_polled -= cmd->polled;

	if (unlikely(cmd->undo) && !req->status)
		rdssd_undo_buffered(cmd->undo, req->sequence);

	cmd->time_scale = pacer->clock.scale;
	if (cmd->time_scale)
		cmd->due_ns = rdssd_clock_wall(&pacer->clock, req->done_ns) -
			      (pacer->slipped_ns - cmd->slipped_ns);
	if (let_go(cmd))
		__llist_add(&cmd->node, done);
}

/* The model's time at @wall_ns. Arrivals never go backwards, even when timing changes. */
static u64 arrival_time(struct rdssd_engine *engine, u64 wall_ns)
{
	const struct rdssd_clock *clock = &engine->pacer.clock;
	u64 arrival_ns = clock->scale ? rdssd_clock_arrival(clock, max(wall_ns, clock->wall_ns)) :
					rdssd_model_now(engine->model);

	return max(arrival_ns, engine->pacer.last_arrival_ns);
}

static void admit(struct rdssd_engine *engine, struct rdssd_cmd *cmd)
{
	struct rdssd_pacer *pacer = &engine->pacer;

	/* To the model, a time that is past means now. */
	if (pacer->clock.scale)
		pacer->last_arrival_ns = arrival_time(engine, cmd->start_ns);
	cmd->req.arrival_ns = pacer->last_arrival_ns;
	cmd->slipped_ns = pacer->slipped_ns;
	pacer->nr_cmds++;
	pacer->nr_polled += cmd->polled;
	rdssd_model_submit(engine->model, &cmd->req);
}

static bool is_awaited(struct rdssd_engine *engine)
{
	return engine->pacer.nr_cmds ||
	       (engine->pacer.nr_waiters && rdssd_model_busy(engine->model));
}

/* Handle the model's due events. False if the slice ran out before the model was up to date. */
static bool run_events(struct rdssd_engine *engine, u64 now_ns, struct llist_head *done)
{
	struct rdssd_pacer *pacer = &engine->pacer;
	bool timed = pacer->clock.scale;
	u64 until_ns = timed ? rdssd_clock_present(&pacer->clock, now_ns) : RDSSD_NEVER;
	u32 budget = RDSSD_SLICE_EVENTS;

	while (timed || is_awaited(engine)) {
		struct rdssd_request *req = rdssd_model_run(engine->model, until_ns, &budget);

		if (!req)
			return budget;
		retire(pacer, req, done);
	}
	return true;
}

/* Have the timer fire between @due_ns and @fire_ns, or not at all for RDSSD_NEVER. */
static void set_timer(struct rdssd_pacer *pacer, u64 due_ns, u64 fire_ns)
{
	if (pacer->armed_ns >= due_ns && pacer->armed_ns <= fire_ns)
		return;

	pacer->armed_ns = fire_ns;
	if (fire_ns != RDSSD_NEVER)
		hrtimer_start(&pacer->timer, ns_to_ktime(fire_ns), HRTIMER_MODE_ABS);
	else	/* A callback that is already running will find nothing to do. */
		hrtimer_try_to_cancel(&pacer->timer);
}

static u64 next_wake(struct rdssd_engine *engine)
{
	const struct rdssd_clock *clock = &engine->pacer.clock;

	if (!clock->scale)
		return RDSSD_NEVER;
	return rdssd_clock_wall(clock, rdssd_model_next_wake(engine->model));
}

static u64 fire_time(const struct rdssd_pacer *pacer, u64 due_ns)
{
	if (due_ns != RDSSD_NEVER && pacer->nr_cmds == pacer->nr_polled)
		return due_ns + RDSSD_TIMER_SLACK_NS;
	return max(due_ns, pacer->rested_ns);
}

/* Stop taking reads into the inbox. False, and the inbox stays open, if a read came in first. */
static bool close_inbox(struct rdssd_pacer *pacer)
{
	WRITE_ONCE(pacer->inbox_open, false);
	/* Either we see the read, or post_reads() sees the inbox closed. */
	smp_mb();
	if (llist_empty(&pacer->inbox))
		return true;
	WRITE_ONCE(pacer->inbox_open, true);
	return false;
}

static void plan_slice(struct rdssd_engine *engine, u64 now_ns)
{
	struct rdssd_pacer *pacer = &engine->pacer;
	u64 due_ns = next_wake(engine), fire_ns = fire_time(pacer, due_ns);

	if (fire_ns <= now_ns + max_t(u64, RDSSD_INBOX_NS, pacer->gap_ns)) {
		if (!pacer->inbox_open)
			WRITE_ONCE(pacer->inbox_open, true);
	} else if (pacer->inbox_open && !close_inbox(pacer)) {
		due_ns = ktime_get_ns();
		fire_ns = due_ns + RDSSD_TIMER_GAP_NS;
	}
	WRITE_ONCE(pacer->due_ns, due_ns);
	set_timer(pacer, due_ns, fire_ns);
}

/*
 * Empty the inbox, oldest first. Other CPUs have its reads cached, so the timer
 * does this before it takes the lock. A task could be preempted in between.
 */
static struct llist_node *collect_reads(struct rdssd_pacer *pacer)
{
	LLIST_HEAD(reads);
	struct rdssd_cmd *cmd, *older;
	size_t offset;

	if (llist_empty(&pacer->inbox))
		return NULL;

	llist_for_each_entry_safe(cmd, older, llist_del_all(&pacer->inbox), node) {
		for (offset = 0; offset < sizeof(*cmd); offset += L1_CACHE_BYTES)
			prefetchw((char *)cmd + offset);
		__llist_add(&cmd->node, &reads);
	}
	return reads.first;
}

static __always_inline void admit_reads(struct rdssd_engine *engine, struct llist_node *reads)
{
	struct rdssd_cmd *cmd;

	llist_for_each_entry(cmd, reads, node)
		admit(engine, cmd);
}

/*
 * Internal work can have more events than any CPU keeps up with, for ever. The
 * backlog would then delay each request longer than the last, so it is dropped.
 * Returns whether it was.
 */
static bool slip_clock(struct rdssd_engine *engine, u64 now_ns)
{
	struct rdssd_pacer *pacer = &engine->pacer;
	u64 model_ns = rdssd_model_now(engine->model);

	if (!pacer->clock.scale)
		return false;
	pacer->behind_ns = min(pacer->behind_ns, now_ns);
	if (now_ns - pacer->behind_ns < RDSSD_CATCH_UP_NS)
		return false;

	pacer->slipped_ns += now_ns - min(rdssd_clock_wall(&pacer->clock, model_ns), now_ns);
	pacer->clock.model_ns = model_ns;
	pacer->clock.wall_ns = now_ns;
	return true;
}

static void run_slice(struct rdssd_engine *engine, u64 now_ns, struct llist_head *done)
{
	struct rdssd_pacer *pacer = &engine->pacer;
	struct rdssd_cmd *cmd;

	lockdep_assert_held(&engine->lock);

	if (pacer->stopped)
		return;

	if (run_events(engine, now_ns, done)) {
		pacer->behind_ns = RDSSD_NEVER;
		/* While submitters come by and end the requests, the timer keeps out of the way. */
		if (!llist_empty(done))
			pacer->rested_ns = now_ns + pacer->gap_ns;
		plan_slice(engine, now_ns);
	} else if (slip_clock(engine, now_ns) && !pacer->nr_cmds) {
		/* Leave the CPU to others for as long as this slice had it. */
		u64 due_ns = 2 * ktime_get_ns() - now_ns;

		WRITE_ONCE(pacer->due_ns, due_ns);
		set_timer(pacer, due_ns, fire_time(pacer, due_ns));
	} else {
		WRITE_ONCE(pacer->due_ns, now_ns);
		queue_work(rdssd_wq, &pacer->catch_up);
	}
	rdssd_refill_check(engine);

	if (pacer->clock.scale && !llist_empty(done)) {
		/* The slice's own duration is part of the delay. */
		now_ns = ktime_get_ns();
		llist_for_each_entry(cmd, done->first, node)
			rdssd_lateness_record(engine, cmd, now_ns);
	}
}

static void lock_and_run(struct rdssd_engine *engine, struct llist_head *done)
{
	unsigned long flags;

	spin_lock_irqsave(&engine->lock, flags);
	admit_reads(engine, collect_reads(&engine->pacer));
	run_slice(engine, ktime_get_ns(), done);
	spin_unlock_irqrestore(&engine->lock, flags);
}

/* Run one slice. Any change to the model must be followed by one. */
void rdssd_pacer_run(struct rdssd_engine *engine)
{
	LLIST_HEAD(done);

	lock_and_run(engine, &done);
	if (!llist_empty(&done))
		engine->end(&done);
}

/* Pollers spin here, so they keep off the lock until something is due. */
void rdssd_pacer_poll(struct rdssd_engine *engine, struct llist_head *done)
{
	/* A torn value on a 32-bit machine costs one needless or one postponed slice. */
	if (ktime_get_ns() >= READ_ONCE(engine->pacer.due_ns))
		lock_and_run(engine, done);
}

/* On PREEMPT_RT the timer runs in a thread, which then is the CPU's only task. */
static bool cpu_was_idle(void)
{
	return in_hardirq() ? is_idle_task(current) : single_task_running();
}

/*
 * Where interrupts are dear, as under emulation, one for each request would take
 * the CPU from the application. So the gap grows while the CPU is busy. An idle
 * CPU has time, and someone may be waiting.
 */
static u64 timer_gap(struct rdssd_pacer *pacer, u64 now_ns)
{
	if (now_ns < pacer->armed_ns)
		return pacer->gap_ns;
	if (cpu_was_idle())
		return pacer->gap_ns / 2;

	/* Steps of a sixteenth settle at the median delay, so a stray one does not count. */
	if (now_ns - pacer->armed_ns > pacer->delivery_ns)
		pacer->delivery_ns += pacer->delivery_ns / 16 + 1;
	else
		pacer->delivery_ns -= pacer->delivery_ns / 16;
	return min(pacer->gap_ns + pacer->gap_ns / 4, RDSSD_GAP_DELIVERIES * pacer->delivery_ns);
}

/* The timer runs a slice, in hard interrupt context or, on PREEMPT_RT, in a softirq. */
static enum hrtimer_restart timer_fired(struct hrtimer *timer)
{
	struct rdssd_engine *engine = container_of(timer, struct rdssd_engine, pacer.timer);
	struct rdssd_pacer *pacer = &engine->pacer;
	struct llist_node *reads = collect_reads(pacer);
	unsigned long flags;
	LLIST_HEAD(done);
	u64 now_ns;

	spin_lock_irqsave(&engine->lock, flags);
	now_ns = ktime_get_ns();
	pacer->gap_ns = clamp_t(u64, timer_gap(pacer, now_ns), RDSSD_TIMER_GAP_NS,
				RDSSD_MAX_GAP_NS);
	pacer->rested_ns = now_ns + pacer->gap_ns;
	/* Another CPU may have armed the timer again while this one waited for the lock. */
	if (!hrtimer_is_queued(timer))
		pacer->armed_ns = RDSSD_NEVER;
	admit_reads(engine, reads);
	run_slice(engine, now_ns, &done);
	spin_unlock_irqrestore(&engine->lock, flags);
	if (!llist_empty(&done))
		engine->end(&done);

	/* Another CPU may arm the timer, so only hrtimer_start() under the lock sets its expiry. */
	return HRTIMER_NORESTART;
}

/* The slice queues this work again for as long as the model is behind. */
static void catch_up(struct work_struct *work)
{
	rdssd_pacer_run(container_of(work, struct rdssd_engine, pacer.catch_up));
}

/* Only unpolled reads may use the inbox: a write must know before its copy if it is refused. */
static bool are_plain_reads(const struct rdssd_cmd *cmd)
{
	for (; cmd; cmd = cmd->next)
		if (cmd->req.op != RDSSD_OP_READ || cmd->polled)
			return false;
	return true;
}

static void post_reads(struct rdssd_engine *engine, struct rdssd_cmd *cmds)
{
	u64 now_ns = ktime_get_ns();
	struct rdssd_cmd *cmd;
	LLIST_HEAD(reads);

	for (cmd = cmds; cmd; cmd = cmd->next) {
		atomic_set(&cmd->holds, 2);
		cmd->start_ns = now_ns;
		cmd->refused = false;
		__llist_add(&cmd->node, &reads);
	}
	/* This is a full barrier, which pairs with that of close_inbox(). */
	llist_add_batch(reads.first, &cmds->node, &engine->pacer.inbox);
	if (!READ_ONCE(engine->pacer.inbox_open))
		rdssd_pacer_run(engine);
}

/* Put the list @cmds into the model. Each lives until it is passed to rdssd_pacer_copied(). */
void rdssd_pacer_submit(struct rdssd_engine *engine, struct rdssd_cmd *cmds,
			struct llist_head *done)
{
	struct rdssd_pacer *pacer = &engine->pacer;
	struct rdssd_cmd *cmd;
	u64 now_ns;

	if (READ_ONCE(pacer->inbox_open) && are_plain_reads(cmds)) {
		post_reads(engine, cmds);
		return;
	}

	rdssd_engine_lock(engine);
	admit_reads(engine, collect_reads(pacer));
	now_ns = pacer->clock.scale || trace_rdssd_request_enabled() ? ktime_get_ns() : 0;
	for (cmd = cmds; cmd; cmd = cmd->next) {
		atomic_set(&cmd->holds, 2);
		cmd->start_ns = now_ns;
		admit(engine, cmd);
		cmd->refused = cmd->req.status;
	}
	run_slice(engine, now_ns, done);
	rdssd_engine_unlock(engine);
}

/* @cmd's data has been copied. If the model has finished it too, it joins @done. */
void rdssd_pacer_copied(struct rdssd_engine *engine, struct rdssd_cmd *cmd,
			struct llist_head *done)
{
	if (!let_go(cmd))
		return;

	if (cmd->time_scale) {
		rdssd_engine_lock(engine);
		rdssd_lateness_record(engine, cmd, ktime_get_ns());
		rdssd_engine_unlock(engine);
	}
	__llist_add(&cmd->node, done);
}

/* Make the clock follow the settings from this moment on. */
static void rebase_clock(struct rdssd_engine *engine)
{
	struct rdssd_clock *clock = &engine->pacer.clock;
	u32 scale = engine->cfg->timing && !READ_ONCE(engine->dying) ? engine->cfg->time_scale : 0;
	u64 now_ns = ktime_get_ns();

	if (engine->pacer.slowed)
		scale *= RDSSD_SLOWDOWN;
	if (scale == clock->scale)
		return;

	clock->model_ns = arrival_time(engine, now_ns);
	clock->wall_ns = now_ns;
	clock->scale = scale;
	rdssd_lateness_forget(engine);
}

/* Change a live setting. */
int rdssd_pacer_set(struct rdssd_engine *engine, const struct rdssd_setting *setting, u64 value,
		    struct rdssd_error *err)
{
	int ret;

	/* The time that has passed unattended belongs to the old value. */
	rdssd_pacer_run(engine);

	rdssd_engine_lock(engine);
	ret = rdssd_model_set(engine->model, setting, value, err);
	rebase_clock(engine);
	rdssd_engine_unlock(engine);

	rdssd_pacer_run(engine);
	return ret;
}

/*
 * Timing starts when the disk has been added, and ends when the drive is dying.
 * So neither the search for partitions nor removal waits out modelled time.
 */
void rdssd_pacer_retime(struct rdssd_engine *engine)
{
	rdssd_engine_lock(engine);
	rebase_clock(engine);
	rdssd_engine_unlock(engine);
	rdssd_pacer_run(engine);
}

/* Stop the timer and the worker. No request may be left; internal work stays where it stands. */
void rdssd_pacer_stop(struct rdssd_engine *engine)
{
	rdssd_engine_lock(engine);
	engine->pacer.stopped = true;
	rdssd_engine_unlock(engine);

	hrtimer_cancel(&engine->pacer.timer);
	cancel_work_sync(&engine->pacer.catch_up);
}

void rdssd_pacer_init(struct rdssd_engine *engine)
{
	struct rdssd_pacer *pacer = &engine->pacer;

	pacer->due_ns = RDSSD_NEVER;
	pacer->armed_ns = RDSSD_NEVER;
	pacer->behind_ns = RDSSD_NEVER;
	hrtimer_setup(&pacer->timer, timer_fired, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
	INIT_WORK(&pacer->catch_up, catch_up);
}
