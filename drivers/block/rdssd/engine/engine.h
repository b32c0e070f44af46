/* SPDX-License-Identifier: GPL-2.0 */
/* The engine: the lock, the clock and the timer that drive one model. */
#ifndef _RDSSD_ENGINE_H
#define _RDSSD_ENGINE_H

#include <linux/hrtimer.h>
#include <linux/llist.h>
#include <linux/spinlock.h>
#include <linux/workqueue.h>
#include <rdssd/model.h>

#include "engine/clock.h"
#include "store/undo.h"

/**
 * struct rdssd_cmd - the driver's part of a request, allocated with its tag
 * @req: what the model sees
 * @holds: the model has one and the copy another; the last to let go ends it
 * @polled: it is left for ->poll() to end
 * @refused: the model failed it at once, so it must not be copied
 * @undo: a write's record in the undo log, if the power can be cut
 * @time_scale: in force when the model finished it; 0 with timing off
 * @thread: the id of the issuing thread, or 0 for a kernel thread; set only while traced
 * @start_ns: wall time when it arrived; with timing off, only if it is traced
 * @due_ns: wall time of its modelled completion, if @time_scale is not 0
 * @slipped_ns: the pacer's slipped_ns when the request entered the model
 * @next: in its submitter's batch
 * @node: in the inbox, or later in a list of finished requests
 */
struct rdssd_cmd {
	struct rdssd_request req;
	atomic_t holds;
	bool polled, refused;
	struct rdssd_undo *undo;
	u32 time_scale;
	pid_t thread;
	u64 start_ns;
	u64 due_ns;
	u64 slipped_ns;
	struct rdssd_cmd *next;
	struct llist_node node;
};

/**
 * struct rdssd_pacer - what keeps the model in step with the wall clock
 * @clock: the map between the two times
 * @last_arrival_ns: of the newest request, in the model's time
 * @nr_cmds: requests in the model
 * @nr_polled: those of them that need no interrupt
 * @nr_waiters: actions that wait for internal work
 * @due_ns: wall time when the model must next run; also read without the lock
 * @armed_ns: when @timer will fire, or RDSSD_NEVER
 * @rested_ns: wall time before which @timer should not fire again
 * @gap_ns: the least time between two firings of @timer
 * @delivery_ns: the median delay with which @timer fires on a busy CPU
 * @behind_ns: since when no slice has brought the model up to date, or RDSSD_NEVER
 * @slipped_ns: all the wall time that the model gave up catching up with
 * @nr_judged: completions since the machine's speed was last judged
 * @nr_late: those of them that were late
 * @warned: the log already says that the machine is too slow
 * @slowed: the drive is RDSSD_SLOWDOWN times slower than its time_scale says
 * @stopped: nothing may be armed or queued any more
 * @timer: the drive's only timer
 * @catch_up: takes over when more events are due than one slice may handle
 * @inbox: reads that have arrived, for the next slice to admit; needs no lock
 * @inbox_open: a slice is sure to come soon; also read without the lock
 */
struct rdssd_pacer {
	struct rdssd_clock clock;
	u64 last_arrival_ns;
	unsigned int nr_cmds, nr_polled, nr_waiters;
	u64 due_ns, armed_ns, rested_ns, gap_ns, delivery_ns;
	u64 behind_ns, slipped_ns;
	unsigned int nr_judged, nr_late;
	bool warned;
	bool slowed;
	bool stopped;
	struct hrtimer timer;
	struct work_struct catch_up;

	struct llist_head inbox ____cacheline_aligned_in_smp;
	bool inbox_open ____cacheline_aligned_in_smp;
};

/**
 * struct rdssd_engine - a model, and all that it takes to run it in a kernel
 * @id: of the drive, for the log
 * @dying: the drive is being removed, which ends timing and long jobs; read anywhere
 * @model: the SSD; it can be replaced, so only a request may look at this without @lock
 * @cfg: @model's settings, under the same rule; the live ones always need @lock
 * @geo: its geometry, which stays; read anywhere
 * @end: ends finished requests; called in any context, without @lock
 * @charged_bytes: the drive's part of ram_limit, its data apart; @refill changes it
 * @refill: keeps the model's pool of tables at its size
 * @recover: ends a slowdown of @pacer
 * @lock: protects every call on @model, and @pacer
 * @pacer: keeps @model in step with the wall clock
 */
struct rdssd_engine {
	unsigned int id;
	bool dying;
	struct rdssd_model *model;
	const struct rdssd_config *cfg;
	struct rdssd_geometry geo;
	void (*end)(struct llist_head *done);
	u64 charged_bytes;
	struct delayed_work refill, recover;

	spinlock_t lock ____cacheline_aligned_in_smp;	/* taken by the timer too */
	struct rdssd_pacer pacer;
};

/* Lock the engine in process context. The timer takes the lock too, so interrupts go off. */
static inline void rdssd_engine_lock(struct rdssd_engine *engine)
	__acquires(&engine->lock)
{
	spin_lock_irq(&engine->lock);
}

static inline void rdssd_engine_unlock(struct rdssd_engine *engine)
	__releases(&engine->lock)
{
	spin_unlock_irq(&engine->lock);
}

/* engine.c */
extern struct workqueue_struct *rdssd_wq;
void rdssd_engine_init(struct rdssd_engine *engine, struct rdssd_model *model,
		       void (*end)(struct llist_head *done));
void rdssd_engine_stop(struct rdssd_engine *engine);
void rdssd_engine_slow(struct rdssd_engine *engine, unsigned int ms);
int rdssd_engine_yield(struct rdssd_engine *engine);
int rdssd_engine_walk(struct rdssd_engine *engine, struct rdssd_range range,
		      void (*fn)(struct rdssd_model *, u32 unit, u32 units, void *), void *arg);
int rdssd_engine_wait(struct rdssd_engine *engine);

/* pause.c */
bool rdssd_engine_try_pause(struct rdssd_engine *engine);
void rdssd_engine_resume(struct rdssd_engine *engine);
struct rdssd_model *rdssd_engine_swap(struct rdssd_engine *engine, struct rdssd_model *model);

/* power.c */
u64 rdssd_engine_programmed(struct rdssd_engine *engine);
struct rdssd_health rdssd_engine_health(struct rdssd_engine *engine);
int rdssd_engine_power(struct rdssd_engine *engine, struct rdssd_undo_log *log, bool on,
		       struct rdssd_error *why);

/* pacer.c. A caller that passes @done has to end the requests that join it. */
void rdssd_pacer_init(struct rdssd_engine *engine);
void rdssd_pacer_submit(struct rdssd_engine *engine, struct rdssd_cmd *cmds,
			struct llist_head *done);
void rdssd_pacer_copied(struct rdssd_engine *engine, struct rdssd_cmd *cmd,
			struct llist_head *done);
void rdssd_pacer_run(struct rdssd_engine *engine);
void rdssd_pacer_poll(struct rdssd_engine *engine, struct llist_head *done);
int rdssd_pacer_set(struct rdssd_engine *engine, const struct rdssd_setting *setting, u64 value,
		    struct rdssd_error *err);
void rdssd_pacer_retime(struct rdssd_engine *engine);
void rdssd_pacer_stop(struct rdssd_engine *engine);

/* lateness.c */
void rdssd_lateness_record(struct rdssd_engine *engine, const struct rdssd_cmd *cmd, u64 now_ns);
void rdssd_lateness_forget(struct rdssd_engine *engine);

/* refill.c */
void rdssd_refill(struct work_struct *work);
void rdssd_refill_check(struct rdssd_engine *engine);

#endif
