// SPDX-License-Identifier: GPL-2.0
/*
 * The life of a drive, from its settings to its removal.
 *
 * drives_mutex is held while a drive comes or goes. Removal waits under it for
 * the drive's sysfs and debugfs handlers, so those must never take it.
 */
#include <linux/mm.h>
#include <linux/mutex.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/xarray.h>

#include "blk/snapshot.h"

#define RDSSD_DEFAULT_CAPACITY	(8ULL * SZ_1G)
#define RDSSD_LEAST_DEFAULT	(16ULL * SZ_1M)

static DEFINE_MUTEX(drives_mutex);
static DEFINE_XARRAY(drives);

static u64 driver_bytes(const struct rdssd_config *cfg)
{
	return sizeof(struct rdssd_drive) + rdssd_queue_footprint(cfg) + rdssd_undo_footprint(cfg);
}

/* The RAM that a drive takes before it is used. */
static u64 footprint(const struct rdssd_config *cfg)
{
	return driver_bytes(cfg) + rdssd_model_footprint(cfg);
}

/* The RAM that a drive can come to take. */
static u64 full_bytes(const struct rdssd_drive *drive)
{
	u64 pages = drive->data.keep ? DIV_ROUND_UP_ULL(drive->cfg->capacity, PAGE_SIZE) : 0;

	return driver_bytes(drive->cfg) + rdssd_model_full_bytes(drive->engine.model) +
	       rdssd_store_cost(pages);
}

/* The largest capacity that a drive like @cfg could fill within what is not yet promised. */
static u64 affordable_capacity(const struct rdssd_config *cfg)
{
	u64 room = rdssd_ram_unpromised();
	/* Allow 1/128 for the maps and the store's index, and 16M for the spare stripes' map. */
	u64 overhead = footprint(cfg) + room / 128 + SZ_16M;

	return round_down(room - min(room, overhead), SZ_1M);
}

static int configure(struct rdssd_config *cfg, const struct rdssd_options *opts,
		     struct rdssd_error *why)
{
	int err = rdssd_config_resolve(cfg, opts, RDSSD_DEFAULT_CAPACITY, why);
	u64 capacity;

	if (err || rdssd_options_give(opts, "capacity") || cfg->store == RDSSD_STORE_NONE)
		return err;

	capacity = affordable_capacity(cfg);
	if (capacity >= cfg->capacity)
		return 0;
	if (capacity < RDSSD_LEAST_DEFAULT)
		return rdssd_fail(why, -ENOMEM,
				  "ram_limit (%lluM, %lluM promised) leaves no room for a drive; raise it, or give a capacity",
				  rdssd_ram_limit() / SZ_1M, rdssd_ram_promised() / SZ_1M);
	return rdssd_config_resolve(cfg, opts, capacity, why);
}

static void announce_read_only(void *context)
{
	struct rdssd_drive *drive = context;

	/* This can run in the timer's interrupt, so there is no calling process to name. */
	pr_warn("rdssd%u: bad blocks have used up the spare space; the drive is now read-only\n",
		drive->id);
}

static struct rdssd_drive *alloc_drive(const struct rdssd_drive_ops *ops)
{
	struct rdssd_drive *drive = kzalloc(sizeof(*drive), GFP_KERNEL);

	if (drive) {
		drive->ops = ops;
		drive->observer = ops->observer;
		drive->observer.context = drive;
		drive->observer.read_only = announce_read_only;
		init_rwsem(&drive->change_lock);
		INIT_LIST_HEAD(&drive->snapshots);
	}
	return drive;
}

/* Give @drive its @model, an engine and a store, but no disk yet. */
static void equip_drive(struct rdssd_drive *drive, struct rdssd_model *model)
{
	drive->cfg = rdssd_model_config(model);
	rdssd_store_init(&drive->data, drive->cfg->store == RDSSD_STORE_RAM);
	rdssd_undo_init(&drive->undo, &drive->data, drive->cfg);
	rdssd_engine_init(&drive->engine, model, rdssd_complete_cmds);
	/* Prefill may have taken a few tables beyond what was claimed. */
	drive->engine.charged_bytes = driver_bytes(drive->cfg) + rdssd_model_bytes(model);
	rdssd_ram_charge(drive->engine.charged_bytes);
}

/* Free a drive whose disk was never added, or has been removed. */
void rdssd_drive_free(struct rdssd_drive *drive)
{
	rdssd_snapshots_orphan(drive);
	rdssd_undo_destroy(&drive->undo);
	rdssd_store_destroy(&drive->data);
	rdssd_model_destroy(drive->engine.model);
	rdssd_ram_uncharge(drive->engine.charged_bytes);
	kfree(drive);
}

/* Add the drive's disk. Requests arrive before this returns, as the kernel looks for partitions. */
static int publish_drive(struct rdssd_drive *drive)
{
	int err;

	err = xa_insert(&drives, drive->id, drive, GFP_KERNEL);
	if (err)
		return err;

	err = rdssd_identity_add(drive);
	if (err)
		goto erase;

	err = rdssd_queue_create(drive);
	if (err)
		goto remove_identity;

	/* User space may look for these files as soon as it hears of the disk. */
	drive->added = drive->ops->add(drive);
	err = device_add_disk(drive->parent, drive->disk, drive->ops->groups);
	if (err)
		goto destroy_queue;

	rdssd_pacer_retime(&drive->engine);
	return 0;

destroy_queue:
	WRITE_ONCE(drive->engine.dying, true);
	drive->ops->remove(drive->added);
	rdssd_engine_stop(&drive->engine);
	rdssd_queue_destroy(drive);
remove_identity:
	rdssd_identity_remove(drive);
erase:
	xa_erase(&drives, drive->id);
	return err;
}

static void announce_drive(struct rdssd_drive *drive)
{
	const char *name = drive->disk->disk_name;

	pr_info("%s: %s, %llu MiB\n", name, rdssd_profile(drive->cfg->profile)->name,
		drive->cfg->capacity / SZ_1M);

	drive->promised_bytes = full_bytes(drive);
	if (!rdssd_ram_promise(drive->promised_bytes))
		rdssd_warn("%s: full drives would take %lluM and ram_limit is %lluM, so writes may fail",
			   name, rdssd_ram_promised() / SZ_1M, rdssd_ram_limit() / SZ_1M);
}

/* Make @drive visible as rdssd@id. It is freed if that fails. */
static int bring_up(struct rdssd_drive *drive, unsigned int id, struct rdssd_error *why)
{
	int err;

	drive->id = id;
	drive->engine.id = id;
	/* Keep snapshots out: the debugfs files appear before the drive can be paused. */
	down_read(&drive->change_lock);
	err = publish_drive(drive);
	if (!err)
		announce_drive(drive);
	up_read(&drive->change_lock);
	if (err) {
		rdssd_fail(why, err, "cannot add rdssd%u: %pe", id, ERR_PTR(err));
		rdssd_drive_free(drive);
	}
	return err;
}

static int create_drive(unsigned int id, const struct rdssd_config *cfg,
			const struct rdssd_drive_ops *ops, struct rdssd_error *why)
{
	struct rdssd_claim claim = { };
	struct rdssd_model *model;
	struct rdssd_drive *drive;

	if (rdssd_ram_claim(&claim, footprint(cfg), why))
		return -ENOMEM;
	drive = alloc_drive(ops);
	model = drive ? rdssd_model_create(cfg, &drive->observer) : NULL;
	if (model)
		equip_drive(drive, model);
	rdssd_ram_uncharge(claim.bytes);
	if (model)
		return bring_up(drive, id, why);
	kfree(drive);
	return rdssd_fail(why, -ENOMEM, "out of memory: the drive needs %lluK",
			  claim.bytes / SZ_1K);
}

static int choose_id(int id, struct rdssd_error *why)
{
	if (id != RDSSD_ANY_ID) {
		if (!xa_load(&drives, id))
			return id;
		return rdssd_fail(why, -EEXIST, "id is %d, but rdssd%d exists", id, id);
	}

	for (id = 0; id <= RDSSD_MAX_ID; id++)
		if (!xa_load(&drives, id))
			return id;
	return rdssd_fail(why, -ENOSPC, "every id from 0 to %d is in use", RDSSD_MAX_ID);
}

/* Add rdssd@id, or the first that is free for RDSSD_ANY_ID. */
int rdssd_drive_add(int id, const struct rdssd_options *opts, const struct rdssd_drive_ops *ops,
		    struct rdssd_error *why)
{
	struct rdssd_config *cfg = kmalloc(sizeof(*cfg), GFP_KERNEL);
	int err;

	if (!cfg)
		return -ENOMEM;

	mutex_lock(&drives_mutex);
	id = choose_id(id, why);
	err = id < 0 ? id : configure(cfg, opts, why);
	if (!err) {
		/* The members of an array must not have the same weak blocks. */
		if (!rdssd_options_give(opts, "seed"))
			cfg->seed += id;
		err = create_drive(id, cfg, ops, why);
	}
	mutex_unlock(&drives_mutex);

	kfree(cfg);
	return err;
}

/* Make the drive *@loaded from a saved state. It has no disk yet, so its store can be filled. */
int rdssd_drive_load(const struct rdssd_state *state, const struct rdssd_options *changes,
		     const struct rdssd_drive_ops *ops, struct rdssd_drive **loaded,
		     struct rdssd_error *why)
{
	struct rdssd_drive *drive = alloc_drive(ops);
	struct rdssd_model *model = NULL;
	struct rdssd_claim claim = { };
	struct rdssd_loading how = { changes, NULL, rdssd_ram_claim, &claim };
	int err;

	if (!drive)
		return rdssd_fail(why, -ENOMEM, "out of memory");

	how.observer = &drive->observer;
	err = rdssd_state_load(state, &how, &model, why) ?:
	      rdssd_ram_claim(&claim, driver_bytes(rdssd_model_config(model)), why);
	if (err) {
		rdssd_model_destroy(model);
		kfree(drive);
	} else {
		equip_drive(drive, model);
		*loaded = drive;
	}
	rdssd_ram_uncharge(claim.bytes);
	return err;
}

/* Add a drive from rdssd_drive_load() as rdssd@id. It is freed if that fails. */
int rdssd_drive_publish(struct rdssd_drive *drive, int id, struct rdssd_error *why)
{
	int err;

	mutex_lock(&drives_mutex);
	id = choose_id(id, why);
	err = id < 0 ? id : bring_up(drive, id, why);
	mutex_unlock(&drives_mutex);
	if (id < 0)
		rdssd_drive_free(drive);
	return err;
}

/* The drive must be dying, which cuts short its handlers and the waits of its requests. */
static void destroy_drive(struct rdssd_drive *drive)
{
	lockdep_assert_held(&drives_mutex);

	rdssd_pacer_retime(&drive->engine);
	drive->ops->remove(drive->added);
	/* This waits for requests, which need the engine to the last. */
	del_gendisk(drive->disk);
	rdssd_engine_stop(&drive->engine);
	rdssd_queue_destroy(drive);
	rdssd_identity_remove(drive);

	xa_erase(&drives, drive->id);
	rdssd_ram_withdraw(drive->promised_bytes);
	rdssd_drive_free(drive);
}

/* del_gendisk() would not mind an opener, so keep new ones out and look for old ones. */
static bool condemn_if_closed(struct rdssd_drive *drive)
{
	bool closed;

	mutex_lock(&drive->disk->open_mutex);
	closed = !disk_openers(drive->disk);
	WRITE_ONCE(drive->engine.dying, closed);
	mutex_unlock(&drive->disk->open_mutex);
	return closed;
}

int rdssd_drive_remove(unsigned int id, struct rdssd_error *why)
{
	struct rdssd_drive *drive;
	int err = 0;

	mutex_lock(&drives_mutex);
	drive = xa_load(&drives, id);
	if (!drive)
		err = rdssd_fail(why, -ENODEV, "cannot remove rdssd%u: there is no such drive", id);
	else if (!condemn_if_closed(drive))
		err = rdssd_fail(why, -EBUSY, "cannot remove rdssd%u: it is open", id);
	else
		destroy_drive(drive);
	mutex_unlock(&drives_mutex);
	return err;
}

/* Remove all drives as the module is unloaded. None is open, as that would pin the module. */
void rdssd_drive_remove_all(void)
{
	struct rdssd_drive *drive;
	unsigned long id;

	mutex_lock(&drives_mutex);
	xa_for_each(&drives, id, drive) {
		WRITE_ONCE(drive->engine.dying, true);
		destroy_drive(drive);
	}
	mutex_unlock(&drives_mutex);
}
