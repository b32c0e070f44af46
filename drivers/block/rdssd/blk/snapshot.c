// SPDX-License-Identifier: GPL-2.0
/*
 * A drive pauses while its model is saved to memory. It runs again while the user
 * reads that, and a snapshot that needs to follows its writes and discards.
 */
#include <linux/bitmap.h>
#include <linux/delay.h>
#include <linux/sched/mm.h>
#include <linux/slab.h>

#include "blk/snapshot.h"
#include "compat.h"

/* A pause looks whether requests have drained at intervals that grow between these two. */
#define RDSSD_DRAIN_US		200
#define RDSSD_MAX_DRAIN_US	10000U

/*
 * Protects every drive's list of snapshots, and what those follow. Requests take it,
 * so no user memory is touched under it. It is not the drive's, which may go first.
 */
static DEFINE_MUTEX(snapshots_mutex);

static void set_quiesced(struct rdssd_drive *drive, bool *quiesced, bool wanted)
{
	if (wanted && !*quiesced)
		blk_mq_quiesce_queue(drive->disk->queue);
	else if (!wanted && *quiesced)
		blk_mq_unquiesce_queue(drive->disk->queue);
	*quiesced = wanted;
}

/*
 * Keep settings, actions and requests away from the model, and stop it. Freezing the
 * queue would do for requests, but no signal could end its wait for a modelled stall.
 *
 * A setting can end such a stall, or a long action. So this neither queues for the
 * semaphore nor holds it between tries. While an action has it, requests go on.
 */
int rdssd_drive_pause(struct rdssd_drive *drive, unsigned int *noio, struct rdssd_error *why)
{
	unsigned int wait_us = RDSSD_DRAIN_US;
	bool quiesced = false;
	int err;

	*noio = memalloc_noio_save();
	while (!(err = rdssd_engine_yield(&drive->engine))) {
		if (down_write_trylock(&drive->change_lock)) {
			set_quiesced(drive, &quiesced, true);
			if (rdssd_engine_try_pause(&drive->engine))
				return 0;
			up_write(&drive->change_lock);
		} else {
			set_quiesced(drive, &quiesced, false);
		}
		fsleep(wait_us);
		wait_us = min(wait_us + wait_us / 4, RDSSD_MAX_DRAIN_US);
	}
	set_quiesced(drive, &quiesced, false);
	memalloc_noio_restore(*noio);
	return rdssd_fail(why, err, err == -EINTR ? "interrupted" : "the drive is being removed");
}

void rdssd_drive_resume(struct rdssd_drive *drive, unsigned int noio)
{
	rdssd_engine_resume(&drive->engine);
	blk_mq_unquiesce_queue(drive->disk->queue);
	memalloc_noio_restore(noio);
	up_write(&drive->change_lock);
}

static int prepare_replacing(struct rdssd_snapshot *snap, u32 units, struct rdssd_error *why)
{
	size_t bytes = BITS_TO_LONGS((u64)units) * sizeof(long);
	int err = rdssd_ram_claim(&snap->claim, 2 * bytes + sizeof(*snap->stats), why);

	if (err)
		return err;
	snap->stats = kvmalloc(sizeof(*snap->stats), GFP_KERNEL);
	snap->changed = kvzalloc(bytes, GFP_KERNEL);
	snap->spare = kvzalloc(bytes, GFP_KERNEL);
	if (!snap->stats || !snap->changed || !snap->spare)
		return rdssd_fail(why, -ENOMEM, "out of memory");
	return 0;
}

static int follow(struct rdssd_snapshot *snap, struct rdssd_drive *drive, struct rdssd_error *why)
{
	struct rdssd_snapshot *other;
	int err = 0;

	mutex_lock(&snapshots_mutex);
	list_for_each_entry(other, &drive->snapshots, link)
		if (snap->changed && other->changed)
			err = rdssd_fail(why, -EBUSY,
					 "another program is about to replace its state");
	if (!err && snap->kind != RDSSD_SNAPSHOT_STATE)
		list_add(&snap->link, &drive->snapshots);
	mutex_unlock(&snapshots_mutex);
	return err;
}

static int capture(struct rdssd_snapshot *snap, struct rdssd_drive *drive, struct rdssd_error *why)
{
	struct rdssd_engine *engine = &drive->engine;
	unsigned int noio;
	int err = rdssd_drive_pause(drive, &noio, why);

	if (err)
		return err;

	snap->power_cuts = rdssd_engine_health(engine).power_cuts;
	snap->changes = atomic_read(&drive->changes);
	if (snap->stats)
		*snap->stats = *rdssd_model_stats(engine->model);
	err = follow(snap, drive, why) ?:
	      rdssd_state_save(engine->model, snap->kind == RDSSD_SNAPSHOT_DATA, &snap->state, why);
	rdssd_drive_resume(drive, noio);
	return err;
}

/* Fill @parts with the devices of the disk and its partitions, referenced. Returns how many. */
static unsigned int get_parts(struct gendisk *disk, struct block_device **parts)
{
	struct block_device *part;
	unsigned int count = 0;
	unsigned long index;

	mutex_lock(&disk->open_mutex);
	xa_for_each_range(&disk->part_tbl, index, part, 0, DISK_MAX_PARTS - 1) {
		get_device(&part->bd_device);
		parts[count++] = part;
	}
	mutex_unlock(&disk->open_mutex);
	return count;
}

/*
 * Capture the drive with its page cache written back and its file systems frozen. They
 * thaw within the same system call, so a process that is killed cannot leave them frozen.
 */
static int capture_frozen(struct rdssd_snapshot *snap, struct rdssd_drive *drive,
			  struct rdssd_error *why)
{
	struct block_device **parts = kcalloc(DISK_MAX_PARTS, sizeof(*parts), GFP_KERNEL);
	DECLARE_BITMAP(frozen, DISK_MAX_PARTS) = { };
	unsigned int i, count;
	int err;

	if (!parts)
		return rdssd_fail(why, -ENOMEM, "out of memory");

	count = get_parts(drive->disk, parts);
	/* A file system that refuses, as on 6.1 if the user has frozen it, is saved as it is. */
	for (i = 0; i < count; i++)
		__assign_bit(i, frozen, !rdssd_freeze(parts[i]));
	err = capture(snap, drive, why);
	for (i = 0; i < count; i++) {
		if (test_bit(i, frozen))
			rdssd_thaw(parts[i]);
		put_device(&parts[i]->bd_device);
	}
	kfree(parts);
	return err;
}

int rdssd_snapshot_take(struct rdssd_snapshot *snap, struct rdssd_drive *drive,
			enum rdssd_snapshot_kind kind, struct rdssd_error *why)
{
	int err = 0;

	snap->kind = kind;
	INIT_LIST_HEAD(&snap->link);
	rdssd_image_init(&snap->image, &drive->data);
	if (kind == RDSSD_SNAPSHOT_DATA && !drive->data.keep)
		return rdssd_fail(why, -EINVAL, "it has store=none, and so no data to save");
	if (kind == RDSSD_SNAPSHOT_DATA)
		return capture_frozen(snap, drive, why);
	if (kind == RDSSD_SNAPSHOT_REPLACE)
		err = prepare_replacing(snap, drive->engine.geo.user_units, why);
	return err ?: capture(snap, drive, why);
}

/* Get the image's next unit that is not all zeroes. After the last, *@unit is RDSSD_LAST_FRAME. */
int rdssd_snapshot_next(struct rdssd_snapshot *snap, struct rdssd_drive *drive, u32 *unit,
			void *bytes, struct rdssd_error *why)
{
	int err;

	do {
		cond_resched();
		mutex_lock(&snapshots_mutex);
		err = rdssd_image_next(&snap->image, unit, bytes);
		mutex_unlock(&snapshots_mutex);
	} while (!err && !memchr_inv(bytes, 0, RDSSD_UNIT_BYTES));

	if (!err)
		return 0;
	if (err != -ENOENT)
		return rdssd_fail(why, err,
				  "no memory to keep what was overwritten while it was saved; raise ram_limit, or stop the writer");
	/* A power cut puts old bytes back without a request, so the image has missed them. */
	if (rdssd_engine_health(&drive->engine).power_cuts != snap->power_cuts)
		return rdssd_fail(why, -EIO, "its power was cut while it was saved");
	*unit = RDSSD_LAST_FRAME;
	memset(bytes, 0, RDSSD_UNIT_BYTES);
	return 0;
}

/* Tell the drive's snapshots that a request is about to change this range. */
void rdssd_snapshots_note(struct rdssd_drive *drive, u64 offset_bytes, u32 length_bytes)
{
	u32 end = (offset_bytes + length_bytes + RDSSD_UNIT_BYTES - 1) >> RDSSD_UNIT_SHIFT;
	u32 unit = offset_bytes >> RDSSD_UNIT_SHIFT;
	struct rdssd_snapshot *snap;

	mutex_lock(&snapshots_mutex);
	list_for_each_entry(snap, &drive->snapshots, link) {
		if (snap->kind == RDSSD_SNAPSHOT_DATA)
			rdssd_image_keep(&snap->image, unit, end);
		else
			bitmap_set(snap->changed, unit, end - unit);
	}
	mutex_unlock(&snapshots_mutex);
}

void rdssd_snapshots_orphan(struct rdssd_drive *drive)
{
	mutex_lock(&snapshots_mutex);
	while (!list_empty(&drive->snapshots))
		list_del_init(drive->snapshots.next);
	mutex_unlock(&snapshots_mutex);
}

void rdssd_snapshot_release(struct rdssd_snapshot *snap)
{
	mutex_lock(&snapshots_mutex);
	list_del(&snap->link);
	mutex_unlock(&snapshots_mutex);

	rdssd_image_destroy(&snap->image);
	kvfree(snap->state.bytes);
	kvfree(snap->stats);
	kvfree(snap->changed);
	kvfree(snap->spare);
	rdssd_ram_uncharge(snap->claim.bytes);
}
