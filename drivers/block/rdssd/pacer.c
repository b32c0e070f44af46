// SPDX-License-Identifier: GPL-2.0
/*
 * The pacer runs the model against the wall clock.
 *
 * Whoever comes by runs it up to the present: a submitter, a poller, the timer
 * or a worker. Each does one slice under the drive's lock, arranges for the
 * next, and ends the finished requests after unlocking. So while the model has
 * anything to do, the timer is armed or a worker is queued; and while it has
 * nothing, neither is.
 *
 * With timing off there is no present. A slice runs until the model holds no
 * request and no work that an action waits for, and the timer is not used.
 */
#define pr_fmt(fmt) "rdssd: " fmt

#include <linux/delay.h>
#include <linux/ktime.h>
#include <linux/lockdep.h>

#include "compat.h"
#include "drive.h"

/* The most events handled at a time with interrupts off. */
#define RDSSD_SLICE_EVENTS	256
/* The least time between two interrupts; completions in between share one. */
#define RDSSD_TIMER_GAP_NS	(4 * NSEC_PER_USEC)
/* How long the model may lie when no request depends on the timer. */
#define RDSSD_TIMER_SLACK_NS	(250 * NSEC_PER_USEC)

/* How often an action looks whether its internal work is done. */
#define RDSSD_WAIT_MS		2

/* A completion is late if it misses its time by this and by a tenth of its latency. */
#define RDSSD_LATE_NS		(50 * NSEC_PER_USEC)
/* The host is too slow if a quarter of so many completions in a row are late. */
#define RDSSD_JUDGED_CMDS	512

static void judge_host(struct rdssd_drive *drive, bool late)
{
	struct rdssd_pacer *pacer = &drive->pacer;

	pacer->nr_late += late;
	if (++pacer->nr_judged < RDSSD_JUDGED_CMDS)
		return;

	if (pacer->nr_late >= RDSSD_JUDGED_CMDS / 4 && !pacer->warned) {
		pacer->warned = true;
		pr_warn("%s: this machine is too slow for the modelled times (%u of %u requests were late); raise time_scale from %llu\n",
			drive->disk->disk_name, pacer->nr_late, pacer->nr_judged,
			drive->cfg->time_scale);
	}
	pacer->nr_judged = 0;
	pacer->nr_late = 0;
}

void rdssd_pacer_forget_lateness(struct rdssd_drive *drive)
{
	lockdep_assert_held(&drive->lock);

	drive->pacer.nr_judged = 0;
	drive->pacer.nr_late = 0;
	drive->pacer.warned = false;
}

static void record_lateness(struct rdssd_drive *drive, const struct rdssd_cmd *cmd, u64 now_ns)
{
	struct rdssd_stats *stats = rdssd_model_stats(drive->model);
	u64 late_ns = now_ns - cmd->due_ns;
	bool late = late_ns > RDSSD_LATE_NS && late_ns * 10 > cmd->due_ns - cmd->start_ns;

	lockdep_assert_held(&drive->lock);

	rdssd_histogram_add(&stats->histogram[RDSSD_HIST_LATENESS], late_ns, 1);
	stats->counter[RDSSD_LATE_COMPLETIONS] += late;
	judge_host(drive, late);
}

/* The model has finished @req. If its copy has too, it joins @done. */
static void retire(struct rdssd_pacer *pacer, struct rdssd_request *req, struct list_head *done)
{
	struct rdssd_cmd *cmd = container_of(req, struct rdssd_cmd, req);

	pacer->nr_cmds--;
	pacer->nr_polled -= cmd->polled;

	if (unlikely(cmd->undo) && !req->status)
		rdssd_undo_buffered(cmd->undo, req->sequence);

	cmd->time_scale = pacer->clock.scale;
	if (cmd->time_scale)
		cmd->due_ns = rdssd_clock_wall(&pacer->clock, req->done_ns);
	if (atomic_dec_and_test(&cmd->holds))
		list_add_tail(&req->link, done);
}

static bool is_awaited(struct rdssd_drive *drive)
{
	return drive->pacer.nr_cmds || (drive->pacer.nr_waiters && rdssd_model_busy(drive->model));
}

/* Returns false if the slice ran out before the model was up to date. */
static bool run_events(struct rdssd_drive *drive, u64 now_ns, struct list_head *done)
{
	struct rdssd_pacer *pacer = &drive->pacer;
	bool timed = pacer->clock.scale;
	u64 until_ns = timed ? rdssd_clock_present(&pacer->clock, now_ns) : RDSSD_NEVER;
	u32 budget = RDSSD_SLICE_EVENTS;

	while (timed || is_awaited(drive)) {
		struct rdssd_request *req = rdssd_model_run(drive->model, until_ns, &budget);

		if (!req)
			return budget;
		retire(pacer, req, done);
	}
	return true;
}

/* Have the model run at @due_ns in wall time, or not at all for RDSSD_NEVER. */
static void set_timer(struct rdssd_pacer *pacer, u64 due_ns)
{
	u64 fire_ns;

	WRITE_ONCE(pacer->due_ns, due_ns);
	if (due_ns == RDSSD_NEVER) {
		/* A callback that is already running will find nothing to do. */
		if (pacer->armed_ns != RDSSD_NEVER)
			hrtimer_try_to_cancel(&pacer->timer);
		pacer->armed_ns = RDSSD_NEVER;
		return;
	}

	if (pacer->nr_cmds == pacer->nr_polled)
		fire_ns = due_ns + RDSSD_TIMER_SLACK_NS;
	else
		fire_ns = max_t(u64, due_ns, pacer->fired_ns + RDSSD_TIMER_GAP_NS);

	if (pacer->armed_ns < due_ns || pacer->armed_ns > fire_ns) {
		pacer->armed_ns = fire_ns;
		hrtimer_start(&pacer->timer, ns_to_ktime(fire_ns), HRTIMER_MODE_ABS);
	}
}

static u64 next_wake(struct rdssd_drive *drive)
{
	const struct rdssd_clock *clock = &drive->pacer.clock;

	if (!clock->scale)
		return RDSSD_NEVER;
	return rdssd_clock_wall(clock, rdssd_model_next_wake(drive->model));
}

static void run_slice(struct rdssd_drive *drive, u64 now_ns, struct list_head *done)
{
	struct rdssd_pacer *pacer = &drive->pacer;
	struct rdssd_cmd *cmd;

	lockdep_assert_held(&drive->lock);

	if (pacer->stopped)
		return;

	if (run_events(drive, now_ns, done)) {
		set_timer(pacer, next_wake(drive));
	} else {
		WRITE_ONCE(pacer->due_ns, now_ns);
		queue_work(rdssd_wq, &pacer->catch_up);
	}
	rdssd_refill_check(drive);

	if (pacer->clock.scale && !list_empty(done)) {
		/* The slice's own duration is part of the delay. */
		now_ns = ktime_get_ns();
		list_for_each_entry(cmd, done, req.link)
			record_lateness(drive, cmd, now_ns);
	}
}

/* Run one slice. Any change to the model must be followed by one. */
void rdssd_pacer_run(struct rdssd_drive *drive)
{
	unsigned long flags;
	LIST_HEAD(done);

	spin_lock_irqsave(&drive->lock, flags);
	run_slice(drive, ktime_get_ns(), &done);
	spin_unlock_irqrestore(&drive->lock, flags);
	rdssd_queue_end(&done);
}

/* Pollers spin here, so they keep off the lock until something is due. */
void rdssd_pacer_poll(struct rdssd_drive *drive)
{
	/* A torn value on a 32-bit machine costs one needless or one postponed slice. */
	if (ktime_get_ns() >= READ_ONCE(drive->pacer.due_ns))
		rdssd_pacer_run(drive);
}

/* Hard interrupt context, or a softirq on PREEMPT_RT. */
static enum hrtimer_restart timer_fired(struct hrtimer *timer)
{
	struct rdssd_drive *drive = container_of(timer, struct rdssd_drive, pacer.timer);
	struct rdssd_pacer *pacer = &drive->pacer;
	unsigned long flags;
	LIST_HEAD(done);

	spin_lock_irqsave(&drive->lock, flags);
	/* Another CPU may have armed the timer again while this one waited for the lock. */
	if (!hrtimer_is_queued(timer))
		pacer->armed_ns = RDSSD_NEVER;
	pacer->fired_ns = ktime_get_ns();
	run_slice(drive, pacer->fired_ns, &done);
	spin_unlock_irqrestore(&drive->lock, flags);
	rdssd_queue_end(&done);

	/* For the same reason, only hrtimer_start() under the lock sets the expiry. */
	return HRTIMER_NORESTART;
}

/* The slice queues this work again for as long as the model is behind. */
static void catch_up(struct work_struct *work)
{
	rdssd_pacer_run(container_of(work, struct rdssd_drive, pacer.catch_up));
}

/* The model's time at @now_ns. Arrivals never go backwards, even when timing changes. */
static u64 arrival_time(struct rdssd_drive *drive, u64 now_ns)
{
	struct rdssd_pacer *pacer = &drive->pacer;
	u64 arrival_ns = pacer->clock.scale ? rdssd_clock_arrival(&pacer->clock, now_ns) :
					      rdssd_model_now(drive->model);

	return max(arrival_ns, pacer->last_arrival_ns);
}

/* Each of @cmds stays alive until the caller passes it to rdssd_pacer_copied(). */
void rdssd_pacer_submit(struct rdssd_drive *drive, struct rdssd_cmd **cmds, unsigned int count)
{
	struct rdssd_pacer *pacer = &drive->pacer;
	LIST_HEAD(done);
	unsigned int i;
	u64 now_ns;

	spin_lock_irq(&drive->lock);
	now_ns = ktime_get_ns();
	pacer->last_arrival_ns = arrival_time(drive, now_ns);
	for (i = 0; i < count; i++) {
		struct rdssd_cmd *cmd = cmds[i];

		atomic_set(&cmd->holds, 2);
		cmd->start_ns = now_ns;
		cmd->req.arrival_ns = pacer->last_arrival_ns;
		pacer->nr_cmds++;
		pacer->nr_polled += cmd->polled;
		rdssd_model_submit(drive->model, &cmd->req);
		cmd->refused = cmd->req.status;
	}
	run_slice(drive, now_ns, &done);
	spin_unlock_irq(&drive->lock);
	rdssd_queue_end(&done);
}

/* @cmd's data has been copied. If the model has finished it too, it joins @done. */
void rdssd_pacer_copied(struct rdssd_drive *drive, struct rdssd_cmd *cmd, struct list_head *done)
{
	if (!atomic_dec_and_test(&cmd->holds))
		return;

	if (cmd->time_scale) {
		spin_lock_irq(&drive->lock);
		record_lateness(drive, cmd, ktime_get_ns());
		spin_unlock_irq(&drive->lock);
	}
	list_add_tail(&cmd->req.link, done);
}

/* Make the clock follow the settings from this moment on. */
static void rebase_clock(struct rdssd_drive *drive)
{
	struct rdssd_clock *clock = &drive->pacer.clock;
	u32 scale = drive->cfg->timing && !READ_ONCE(drive->dying) ? drive->cfg->time_scale : 0;
	u64 now_ns = ktime_get_ns();

	if (scale == clock->scale)
		return;

	clock->model_ns = arrival_time(drive, now_ns);
	clock->wall_ns = now_ns;
	clock->scale = scale;
	rdssd_pacer_forget_lateness(drive);
}

/* Change a live setting. */
int rdssd_pacer_set(struct rdssd_drive *drive, const struct rdssd_setting *setting, u64 value,
		    struct rdssd_error *err)
{
	int ret;

	/* The time that has passed unattended belongs to the old value. */
	rdssd_pacer_run(drive);

	spin_lock_irq(&drive->lock);
	ret = rdssd_model_set(drive->model, setting, value, err);
	rebase_clock(drive);
	spin_unlock_irq(&drive->lock);

	rdssd_pacer_run(drive);
	return ret;
}

/* Sleep until the internal work that the host asked for is done. */
int rdssd_pacer_wait(struct rdssd_drive *drive)
{
	int err = 0;

	spin_lock_irq(&drive->lock);
	drive->pacer.nr_waiters++;
	while (!err && rdssd_model_busy(drive->model)) {
		spin_unlock_irq(&drive->lock);
		rdssd_pacer_run(drive);
		msleep_interruptible(RDSSD_WAIT_MS);
		err = rdssd_drive_breathe(drive);
		spin_lock_irq(&drive->lock);
	}
	drive->pacer.nr_waiters--;
	spin_unlock_irq(&drive->lock);
	return err;
}

/*
 * Timing starts when the disk has been added, and ends when the drive is dying.
 * So neither the search for partitions nor removal waits out modelled time.
 */
void rdssd_pacer_retime(struct rdssd_drive *drive)
{
	spin_lock_irq(&drive->lock);
	rebase_clock(drive);
	spin_unlock_irq(&drive->lock);
	rdssd_pacer_run(drive);
}

/* No request may be left. Internal work is abandoned where it stands. */
void rdssd_pacer_stop(struct rdssd_drive *drive)
{
	spin_lock_irq(&drive->lock);
	drive->pacer.stopped = true;
	spin_unlock_irq(&drive->lock);

	hrtimer_cancel(&drive->pacer.timer);
	cancel_work_sync(&drive->pacer.catch_up);
}

void rdssd_pacer_init(struct rdssd_drive *drive)
{
	struct rdssd_pacer *pacer = &drive->pacer;

	pacer->due_ns = RDSSD_NEVER;
	pacer->armed_ns = RDSSD_NEVER;
	hrtimer_setup(&pacer->timer, timer_fired, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
	INIT_WORK(&pacer->catch_up, catch_up);
}
