/* SPDX-License-Identifier: GPL-2.0 */
/* Saving a running drive, and putting another state in the place of the saved one. */
#ifndef _RDSSD_SNAPSHOT_H
#define _RDSSD_SNAPSHOT_H

#include "blk/drive.h"
#include "store/image.h"

enum rdssd_snapshot_kind { RDSSD_SNAPSHOT_STATE, RDSSD_SNAPSHOT_DATA, RDSSD_SNAPSHOT_REPLACE };

/**
 * struct rdssd_snapshot - a drive at one moment
 * @kind: what it is taken for
 * @state: its model, saved
 * @link: among the drive's, while it follows the writes since; it may outlive the drive
 * @power_cuts: the drive's count at that moment
 * @changes: likewise
 * @image: for saving the data: its bytes
 * @stats: for replacing: its statistics
 * @changed: for replacing: a bit for each unit that has been written or discarded since
 * @spare: a second such bitmap
 * @claim: the RAM of those three
 */
struct rdssd_snapshot {
	enum rdssd_snapshot_kind kind;
	struct rdssd_state state;
	struct list_head link;
	u32 power_cuts, changes;
	struct rdssd_image image;
	struct rdssd_stats *stats;
	unsigned long *changed, *spare;
	struct rdssd_claim claim;
};

/* snapshot.c. A snapshot starts zeroed, and is released even if taking it failed. */
int rdssd_drive_pause(struct rdssd_drive *drive, unsigned int *noio, struct rdssd_error *why);
void rdssd_drive_resume(struct rdssd_drive *drive, unsigned int noio);
int rdssd_snapshot_take(struct rdssd_snapshot *snap, struct rdssd_drive *drive,
			enum rdssd_snapshot_kind kind, struct rdssd_error *why);
int rdssd_snapshot_next(struct rdssd_snapshot *snap, struct rdssd_drive *drive, u32 *unit,
			void *bytes, struct rdssd_error *why);
void rdssd_snapshot_release(struct rdssd_snapshot *snap);
void rdssd_snapshots_note(struct rdssd_drive *drive, u64 offset_bytes, u32 length_bytes);
void rdssd_snapshots_orphan(struct rdssd_drive *drive);

/* replace.c. It can be tried once. */
int rdssd_snapshot_replace(struct rdssd_snapshot *snap, struct rdssd_drive *drive,
			   const struct rdssd_state *state, struct rdssd_error *why);

#endif
