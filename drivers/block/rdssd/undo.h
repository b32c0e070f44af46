/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _RDSSD_UNDO_H
#define _RDSSD_UNDO_H

#include <linux/list.h>
#include <linux/mutex.h>

#define RDSSD_MAX_TRANSFER_BYTES	(1024 * 1024)

struct rdssd_config;
struct rdssd_drive;
struct rdssd_error;
struct rdssd_request;
struct rdssd_undo;

/**
 * struct rdssd_undo_log - what a power cut would have to put back
 * @armed: the drive's power can be cut
 * @full: the last write had to wait for room; also read without the mutex
 * @mutex: protects the rest, and is held from a request's reservation to its copy
 * @writes: those that may not be in flash yet, in the order of their copies
 * @units: that they touch
 * @searched: when all of them were last looked at, in jiffies
 */
struct rdssd_undo_log {
	bool armed, full;
	struct mutex mutex;	/* outside the drive's lock */
	struct list_head writes;
	u32 units;
	unsigned long searched;
};

u64 rdssd_undo_footprint(const struct rdssd_config *cfg);
void rdssd_undo_init(struct rdssd_undo_log *log, const struct rdssd_config *cfg);
void rdssd_undo_destroy(struct rdssd_undo_log *log);

struct rdssd_undo *rdssd_undo_save(struct rdssd_drive *drive, struct rdssd_request *req);
void rdssd_undo_buffered(struct rdssd_undo *undo, u64 sequence);
void rdssd_undo_drop(struct rdssd_undo_log *log, struct rdssd_undo *undo);
void rdssd_undo_discard(struct rdssd_undo_log *log, u64 offset_bytes, u32 length_bytes);
int rdssd_undo_power(struct rdssd_drive *drive, bool on, struct rdssd_error *why);

#endif
