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
 * @link: in the drive's list, while it follows later writes; the snapshot may outlive the drive
 * @power_cuts: the drive's count of power cuts at that moment
 * @changes: the drive's count of settings and actions written, at that moment
 * @image: for saving the data: its bytes
 * @stats: for replacing: its statistics
 * @changed: for replacing: a bit for each unit that has been written or discarded since
 * @spare: a second such bitmap, to swap with @changed while that is worked through
 * @claim: the RAM of @stats, @changed and @spare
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

/* replace.c. A snapshot serves for one attempt at replacing the state. */
int rdssd_snapshot_replace(struct rdssd_snapshot *snap, struct rdssd_drive *drive,
			   const struct rdssd_state *state, struct rdssd_error *why);

#endif
