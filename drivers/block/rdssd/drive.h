/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A drive: the model, the store and the disk that joins them to Linux.
 * Documentation/design-driver.rst follows a request through them.
 */
#ifndef _RDSSD_DRIVE_H
#define _RDSSD_DRIVE_H

#include <linux/blk-mq.h>
#include <linux/hrtimer.h>
#include <linux/llist.h>
#include <linux/spinlock.h>
#include <linux/workqueue.h>
#include <rdssd/model.h>

#include "clock.h"
#include "store.h"
#include "undo.h"

#define RDSSD_MAX_ID		1023
#define RDSSD_ANY_ID		(-1)

/**
 * struct rdssd_cmd - the driver's part of a request, allocated with its tag
 * @req: what the model sees
 * @holds: the model has one and the copy another; the last to let go ends it
 * @polled: it is left for ->poll() to end
 * @refused: the model failed it at once, so it must not be copied
 * @undo: of a write, if the power can be cut
 * @time_scale: in force when the model finished it; 0 with timing off
 * @start_ns: wall time when it arrived; with timing off, only if it is traced
 * @due_ns: wall time of its modelled completion, if @time_scale is not 0
 * @slipped_ns: the pacer's, when it entered the model
 * @next: in its submitter's batch
 * @node: in the inbox, or later in a list of finished requests
 */
struct rdssd_cmd {
	struct rdssd_request req;
	atomic_t holds;
	bool polled, refused;
	struct rdssd_undo *undo;
	u32 time_scale;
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
 * @rested_ns: it should not fire again before
 * @gap_ns: how long it rests
 * @delivery_ns: how late it fires on a busy CPU, as a rule
 * @behind_ns: since when no slice has brought the model up to date, or RDSSD_NEVER
 * @slipped_ns: all the wall time that the model gave up catching up with
 * @nr_judged: completions since the host's speed was last judged
 * @nr_late: those of them that were late
 * @warned: the log already says that the host is too slow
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
	bool stopped;
	struct hrtimer timer;
	struct work_struct catch_up;

	struct llist_head inbox ____cacheline_aligned_in_smp;
	bool inbox_open ____cacheline_aligned_in_smp;
};

/* What a histogram's file in debugfs shows. */
struct rdssd_histogram_file {
	struct rdssd_drive *drive;
	enum rdssd_histogram_id id;
};

/**
 * struct rdssd_drive - one emulated SSD
 * @id: the N of rdssdN
 * @dying: it is being removed; set under the disk's open_mutex, read anywhere
 * @model: the SSD
 * @cfg: the model's settings; live ones need @lock
 * @data: the user's bytes
 * @undo: those that buffered writes have replaced
 * @disk: the block device
 * @tag_set: its queues
 * @polls: for each of them, the requests that await a poll
 * @charged_bytes: counted against ram_limit, @data apart; @refill changes it
 * @promised_bytes: the RAM that it would take when full
 * @refill: keeps the model's pool of tables at its size
 * @debugfs: its directory
 * @histogram_files: one for each histogram
 * @lock: protects every call on @model, and @pacer
 * @pacer: see above
 */
struct rdssd_drive {
	unsigned int id;
	bool dying;
	struct rdssd_model *model;
	const struct rdssd_config *cfg;
	struct rdssd_data data;
	struct rdssd_undo_log undo;
	struct gendisk *disk;
	struct blk_mq_tag_set tag_set;
	struct rdssd_poll_list *polls;
	u64 charged_bytes, promised_bytes;
	struct delayed_work refill;
	struct dentry *debugfs;
	struct rdssd_histogram_file histogram_files[RDSSD_NR_HISTOGRAMS];

	spinlock_t lock ____cacheline_aligned_in_smp;	/* taken by the timer too */
	struct rdssd_pacer pacer;
};

/* main.c */
extern struct workqueue_struct *rdssd_wq;

/* params.c */
extern struct rdssd_options rdssd_load_options;

/* control.c */
int rdssd_control_init(void);
void rdssd_control_exit(void);

/* drive.c */
int rdssd_drive_add(int id, const struct rdssd_options *opts);
int rdssd_drive_remove(unsigned int id);
void rdssd_drive_remove_all(void);
int rdssd_drive_breathe(struct rdssd_drive *drive);
int rdssd_drive_walk(struct rdssd_drive *drive, struct rdssd_range range,
		     void (*fn)(struct rdssd_model *, u32 unit, u32 units, void *), void *arg);

/* queue.c */
u64 rdssd_queue_footprint(const struct rdssd_config *cfg);
int rdssd_queue_create(struct rdssd_drive *drive);
void rdssd_queue_destroy(struct rdssd_drive *drive);
void rdssd_queue_end(struct llist_head *done);

/* pacer.c */
void rdssd_pacer_init(struct rdssd_drive *drive);
void rdssd_pacer_submit(struct rdssd_drive *drive, struct rdssd_cmd *cmds);
void rdssd_pacer_copied(struct rdssd_drive *drive, struct rdssd_cmd *cmd, struct llist_head *done);
void rdssd_pacer_run(struct rdssd_drive *drive);
void rdssd_pacer_poll(struct rdssd_drive *drive);
int rdssd_pacer_set(struct rdssd_drive *drive, const struct rdssd_setting *setting, u64 value,
		    struct rdssd_error *err);
int rdssd_pacer_wait(struct rdssd_drive *drive);
void rdssd_pacer_retime(struct rdssd_drive *drive);
void rdssd_pacer_stop(struct rdssd_drive *drive);

/* lateness.c */
void rdssd_lateness_record(struct rdssd_drive *drive, const struct rdssd_cmd *cmd, u64 now_ns);
void rdssd_lateness_forget(struct rdssd_drive *drive);

/* refill.c */
void rdssd_refill_init(struct rdssd_drive *drive);
void rdssd_refill_check(struct rdssd_drive *drive);
void rdssd_refill_stop(struct rdssd_drive *drive);

/* sysfs.c */
extern const struct attribute_group *rdssd_disk_groups[];
int rdssd_sysfs_init(void);
void rdssd_sysfs_exit(void);

/* debugfs.c */
void rdssd_debugfs_init(void);
void rdssd_debugfs_exit(void);
void rdssd_debugfs_add(struct rdssd_drive *drive);
void rdssd_debugfs_remove(struct rdssd_drive *drive);

/* lost.c */
extern const struct file_operations rdssd_lost_fops;

/* ranges.c */
extern const struct file_operations rdssd_ranges_fops;

/* trace.c */
struct rdssd_observer rdssd_trace_observer(struct rdssd_drive *drive);

#endif
