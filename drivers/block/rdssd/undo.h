/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _RDSSD_UNDO_H
#define _RDSSD_UNDO_H

#include <linux/list.h>
#include <linux/mutex.h>

struct rdssd_config;
struct rdssd_drive;
struct rdssd_error;
struct rdssd_undo;

/**
 * struct rdssd_undo_log - what a power cut would have to put back
 * @armed: the drive keeps data, and its power can be cut
 * @mutex: protects @writes, and is held from a request's reservation to its copy
 * @writes: those that may not be in flash yet, in the order of their copies
 */
struct rdssd_undo_log {
	bool armed;
	struct mutex mutex;	/* outside the drive's lock */
	struct list_head writes;
};

u64 rdssd_undo_footprint(const struct rdssd_config *cfg);
void rdssd_undo_init(struct rdssd_undo_log *log, const struct rdssd_config *cfg);
void rdssd_undo_destroy(struct rdssd_undo_log *log);

struct rdssd_undo *rdssd_undo_save(struct rdssd_drive *drive, u64 offset_bytes, u32 length_bytes);
void rdssd_undo_buffered(struct rdssd_undo *undo, u64 sequence);
void rdssd_undo_drop(struct rdssd_undo *undo);
void rdssd_undo_discard(struct rdssd_undo_log *log, u64 offset_bytes, u32 length_bytes);
int rdssd_undo_power(struct rdssd_drive *drive, bool on, struct rdssd_error *why);

#endif
