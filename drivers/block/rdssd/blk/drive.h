/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A drive: an engine, a store and the disk that joins them to Linux.
 * Documentation/design-driver.rst follows a request through them.
 */
#ifndef _RDSSD_DRIVE_H
#define _RDSSD_DRIVE_H

#include <linux/blk-mq.h>
#include <linux/rwsem.h>
#include <rdssd/nvme.h>
#include <rdssd/state.h>

#include "engine/engine.h"
#include "store/store.h"

#define RDSSD_MAX_ID		1023
#define RDSSD_ANY_ID		(-1)

/*
 * Log why the calling process was refused, or a warning for it. The message ends with
 * its id, by which rdssdctl tells its own messages from those of other commands.
 */
#define rdssd_err(fmt, ...)	pr_err(fmt " (pid %d)\n", ##__VA_ARGS__, task_tgid_vnr(current))
#define rdssd_warn(fmt, ...)	pr_warn(fmt " (pid %d)\n", ##__VA_ARGS__, task_tgid_vnr(current))

struct rdssd_drive;

/**
 * struct rdssd_drive_ops - how a drive is shown to users
 * @groups: its files in sysfs
 * @observer: hears from its model; the context is the drive
 * @add: called before its disk appears
 * @remove: called with what @add returned, before the disk goes; waits for handlers
 */
struct rdssd_drive_ops {
	const struct attribute_group **groups;
	struct rdssd_observer observer;
	struct dentry *(*add)(struct rdssd_drive *drive);
	void (*remove)(struct dentry *added);
};

/**
 * struct rdssd_drive - one emulated SSD
 * @id: the N of rdssdN
 * @cfg: its settings: the same pointer as @engine's, under the same locking rules
 * @data: the user's bytes
 * @undo: the old bytes that buffered writes have replaced, for a power cut
 * @disk: the block device; its open_mutex is held to mark @engine as dying
 * @parent: the device above @disk; its sysfs files show @identity
 * @identity: its names, which never change
 * @tag_set: its queues
 * @polls: for each queue, the finished requests that await a poll
 * @promised_bytes: the RAM that it would take when full
 * @ops: how it is shown to users
 * @observer: that of @ops, with this drive as its context
 * @added: what @ops->add() returned
 * @change_lock: held shared to change a setting or run an action, and alone to pause the drive
 * @changes: how many settings and actions have been written to it
 * @snapshots: those that follow its writes; see snapshot.c
 * @engine: runs its model
 */
struct rdssd_drive {
	unsigned int id;
	const struct rdssd_config *cfg;
	struct rdssd_data data;
	struct rdssd_undo_log undo;
	struct gendisk *disk;
	struct device *parent;
	struct rdssd_identity identity;
	struct blk_mq_tag_set tag_set;
	struct rdssd_poll_list *polls;
	u64 promised_bytes;
	const struct rdssd_drive_ops *ops;
	struct rdssd_observer observer;
	struct dentry *added;
	struct rw_semaphore change_lock;
	atomic_t changes;
	struct list_head snapshots;
	struct rdssd_engine engine;
};

/* drive.c */
int rdssd_drive_add(int id, const struct rdssd_options *opts, const struct rdssd_drive_ops *ops,
		    struct rdssd_error *why);
int rdssd_drive_load(const struct rdssd_state *state, const struct rdssd_options *changes,
		     const struct rdssd_drive_ops *ops, struct rdssd_drive **loaded,
		     struct rdssd_error *why);
int rdssd_drive_publish(struct rdssd_drive *drive, int id, struct rdssd_error *why);
void rdssd_drive_free(struct rdssd_drive *drive);
int rdssd_drive_remove(unsigned int id, struct rdssd_error *why);
void rdssd_drive_remove_all(void);

/* queue.c */
u64 rdssd_queue_footprint(const struct rdssd_config *cfg);
int rdssd_queue_create(struct rdssd_drive *drive);
void rdssd_queue_destroy(struct rdssd_drive *drive);

/* identity.c and ioctl.c */
extern const struct attribute_group rdssd_identity_group;
int rdssd_identity_add(struct rdssd_drive *drive);
void rdssd_identity_remove(struct rdssd_drive *drive);
int rdssd_ioctl(struct rdssd_drive *drive, unsigned int code, void __user *arg);

/* complete.c */
void rdssd_complete_rq(struct request *rq);
void rdssd_complete_cmds(struct llist_head *done);
int rdssd_poll(struct blk_mq_hw_ctx *hctx, struct io_comp_batch *iob);
struct rdssd_poll_list *rdssd_polls_create(unsigned int nr_queues);
void rdssd_polls_destroy(struct rdssd_poll_list *polls, unsigned int nr_queues);

#endif
