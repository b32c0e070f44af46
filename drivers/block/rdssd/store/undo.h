/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _RDSSD_UNDO_H
#define _RDSSD_UNDO_H

#include <linux/list.h>
#include <linux/mutex.h>

struct rdssd_config;
struct rdssd_data;
struct rdssd_request;
struct rdssd_undo;

/**
 * struct rdssd_undo_log - what a power cut would have to put back
 * @armed: the drive's power can be cut
 * @full: the last write had to wait for room; also read without the mutex
 * @data: the bytes that it saves and puts back
 * @full_units: how many @units fill it
 * @mutex: protects the rest, and is held from a request's reservation to its copy
 * @writes: those that may not be in flash yet, in the order of their copies
 * @units: how many units @writes touch
 * @searched: when all of @writes were last searched for final ones, in jiffies
 */
struct rdssd_undo_log {
	bool armed, full;
	struct rdssd_data *data;
	u32 full_units;
	struct mutex mutex;	/* outside the engine's lock */
	struct list_head writes;
	u32 units;
	unsigned long searched;
};

typedef void rdssd_restore_fn(void *arg, u32 unit, u32 origin);

u64 rdssd_undo_footprint(const struct rdssd_config *cfg);
void rdssd_undo_init(struct rdssd_undo_log *log, struct rdssd_data *data,
		     const struct rdssd_config *cfg);
void rdssd_undo_forget(struct rdssd_undo_log *log);
void rdssd_undo_destroy(struct rdssd_undo_log *log);

/* @programmed is what rdssd_model_programmed() has just said. */
struct rdssd_undo *rdssd_undo_save(struct rdssd_undo_log *log, struct rdssd_request *req,
				   u64 programmed);
void rdssd_undo_buffered(struct rdssd_undo *undo, u64 sequence);
void rdssd_undo_drop(struct rdssd_undo_log *log, struct rdssd_undo *undo);
void rdssd_undo_discard(struct rdssd_undo_log *log, u64 offset_bytes, u32 length_bytes);
void rdssd_undo_cut(struct rdssd_undo_log *log, u64 programmed, rdssd_restore_fn *restoring,
		    void *arg);

#endif
