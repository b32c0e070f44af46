// SPDX-License-Identifier: GPL-2.0
/*
 * Power loss. The store always has the newest bytes, so with power_fault=on
 * each write first saves the sectors that it replaces, and a cut puts them back.
 *
 * A write becomes final when the model has programmed it, and a discard at once.
 * Overlapping requests can become final out of order, so one that does takes its
 * sectors out of all older records: no cut may reach back past it.
 *
 * The log has a fixed size, which is charged when the drive is made. It holds
 * more than the write buffer, so only writes that would wait there wait for it.
 */
#include <linux/blkdev.h>
#include <linux/jiffies.h>
#include <linux/lockdep.h>
#include <linux/slab.h>
#include <rdssd/model.h>

#include "store/store.h"
#include "store/undo.h"

#define RDSSD_UNDO_GFP		(GFP_NOIO | __GFP_NOWARN)
#define RDSSD_UNIT_SECTORS	(RDSSD_UNIT_BYTES >> SECTOR_SHIFT)
/* The most units that one write touches, and the most RAM that each takes. */
#define RDSSD_WRITE_UNITS	(RDSSD_MAX_TRANSFER_BYTES / RDSSD_UNIT_BYTES + 1)
#define RDSSD_UNDO_UNIT_BYTES	(RDSSD_UNIT_BYTES + 128)	/* with its share of the record */

/* A unit as it was, or NULL for zeroes; and a bit for each sector to put back. */
struct rdssd_old_unit {
	void *bytes;
	unsigned long sectors;
};

/**
 * struct rdssd_undo - the record of one write
 * @link: in the log
 * @start: its first byte
 * @end: the byte after its last
 * @buffered: it has completed, and @sequence is valid; set without the mutex
 * @sequence: see &struct rdssd_request
 * @origins: where each unit's old data was: see &struct rdssd_request. They lie after @old
 * @old: one for each unit that it touches
 */
struct rdssd_undo {
	struct list_head link;
	u64 start, end;
	bool buffered;
	u64 sequence;
	u32 *origins;
	struct rdssd_old_unit old[];
};

static u32 first_unit(u64 start)
{
	return start >> RDSSD_UNIT_SHIFT;
}

static u32 end_unit(u64 end)
{
	return (end + RDSSD_UNIT_BYTES - 1) >> RDSSD_UNIT_SHIFT;
}

static struct rdssd_old_unit *old_unit(struct rdssd_undo *undo, u32 unit)
{
	return &undo->old[unit - first_unit(undo->start)];
}

/* The sectors of @unit that lie in a range which touches it. */
static unsigned long sectors_within(u32 unit, u64 start, u64 end)
{
	u64 base = (u64)unit << RDSSD_UNIT_SHIFT;
	u32 first = (max(start, base) - base) >> SECTOR_SHIFT;
	u32 after = min_t(u64, end - base, RDSSD_UNIT_BYTES) >> SECTOR_SHIFT;

	return BIT(after) - BIT(first);
}

/* Free the record of a write: one that is final or undone, or that the model refused. */
void rdssd_undo_drop(struct rdssd_undo_log *log, struct rdssd_undo *undo)
{
	u32 unit;

	for (unit = first_unit(undo->start); unit < end_unit(undo->end); unit++)
		kfree(old_unit(undo, unit)->bytes);
	log->units -= end_unit(undo->end) - first_unit(undo->start);
	list_del(&undo->link);
	kfree(undo);
}

/* Take a range out of the records that come before @newer. */
static void make_final(struct rdssd_undo_log *log, struct list_head *newer, u64 start, u64 end)
{
	struct rdssd_undo *undo;

	lockdep_assert_held(&log->mutex);

	list_for_each_entry(undo, &log->writes, link) {
		u64 from = max(start, undo->start), to = min(end, undo->end);
		u32 unit;

		if (&undo->link == newer)
			break;
		for (unit = first_unit(from); from < to && unit < end_unit(to); unit++)
			old_unit(undo, unit)->sectors &= ~sectors_within(unit, from, to);
		cond_resched();
	}
}

void rdssd_undo_discard(struct rdssd_undo_log *log, u64 offset_bytes, u32 length_bytes)
{
	make_final(log, &log->writes, offset_bytes, offset_bytes + length_bytes);
}

/* Drop the records of writes that are in flash: @all, or those before the first buffered one. */
static void drop_programmed(struct rdssd_undo_log *log, u64 programmed, bool all)
{
	struct rdssd_undo *undo, *newer;

	list_for_each_entry_safe(undo, newer, &log->writes, link) {
		/* Pairs with rdssd_undo_buffered(). */
		if (!smp_load_acquire(&undo->buffered))
			continue;
		if (undo->sequence <= programmed) {
			make_final(log, &undo->link, undo->start, undo->end);
			rdssd_undo_drop(log, undo);
			cond_resched();
		} else if (!all) {
			break;
		}
	}
}

/* Note that a write has succeeded, which means that no cut has dropped its record. Any context. */
void rdssd_undo_buffered(struct rdssd_undo *undo, u64 sequence)
{
	undo->sequence = sequence;
	/* From here on the record may be freed. */
	smp_store_release(&undo->buffered, true);
}

/* The log's size: the write buffer, a write that has partly left it, and two that wait for it. */
static u32 full_units(const struct rdssd_config *cfg)
{
	return (cfg->write_buffer >> RDSSD_UNIT_SHIFT) + 3 * RDSSD_WRITE_UNITS;
}

static bool make_room(struct rdssd_undo_log *log, u64 programmed)
{
	drop_programmed(log, programmed, false);
	/* Writes that overtook a buffered one are rare, and dear to find. */
	if (log->units >= log->full_units &&
	    !time_in_range(jiffies, log->searched, log->searched + 1)) {
		drop_programmed(log, programmed, true);
		log->searched = jiffies;
	}
	WRITE_ONCE(log->full, log->units >= log->full_units);
	return !log->full;
}

/* Log what the write @req is about to replace. NULL means that it has to wait for memory. */
struct rdssd_undo *rdssd_undo_save(struct rdssd_undo_log *log, struct rdssd_request *req,
				   u64 programmed)
{
	u64 offset_bytes = req->offset_bytes, end = offset_bytes + req->length_bytes;
	u32 unit = first_unit(offset_bytes), units = end_unit(end) - unit;
	struct rdssd_undo *undo;

	lockdep_assert_held(&log->mutex);

	if (!make_room(log, programmed))
		return NULL;
	undo = kzalloc(struct_size(undo, old, units) + units * sizeof(u32), RDSSD_UNDO_GFP);
	if (!undo)
		return NULL;
	undo->origins = (u32 *)&undo->old[units];
	req->origins = undo->origins;
	undo->start = offset_bytes;
	undo->end = end;
	list_add_tail(&undo->link, &log->writes);
	log->units += units;

	for (; unit < end_unit(end); unit++) {
		struct rdssd_old_unit *old = old_unit(undo, unit);

		old->sectors = sectors_within(unit, offset_bytes, end);
		if (log->data->keep && rdssd_store_copy(log->data, unit, &old->bytes)) {
			rdssd_undo_drop(log, undo);
			return NULL;
		}
	}
	return undo;
}

/* Undo one write. Old bytes that are not zero still have their page: only a discard frees one. */
static void put_back(struct rdssd_data *data, struct rdssd_undo *undo, rdssd_restore_fn *restoring,
		     void *arg)
{
	unsigned int sector;
	u32 unit;

	for (unit = first_unit(undo->start); unit < end_unit(undo->end); unit++) {
		const struct rdssd_old_unit *old = old_unit(undo, unit);
		u64 base = (u64)unit << RDSSD_UNIT_SHIFT;

		if (old->sectors)
			restoring(arg, unit, undo->origins[old - undo->old]);
		for_each_set_bit(sector, &old->sectors, RDSSD_UNIT_SECTORS) {
			u32 offset = sector << SECTOR_SHIFT;

			rdssd_store_poke(data, base + offset,
					 old->bytes ? old->bytes + offset : NULL, SECTOR_SIZE);
		}
	}
}

/* Undo the writes after @programmed. @restoring hears of each unit, and where its old data was. */
void rdssd_undo_cut(struct rdssd_undo_log *log, u64 programmed, rdssd_restore_fn *restoring,
		    void *arg)
{
	struct rdssd_undo *undo, *older;

	lockdep_assert_held(&log->mutex);

	drop_programmed(log, programmed, true);
	list_for_each_entry_safe_reverse(undo, older, &log->writes, link) {
		put_back(log->data, undo, restoring, arg);
		rdssd_undo_drop(log, undo);
		cond_resched();
	}
}

/* The most RAM that the log takes. One that is nearly full still admits a whole write. */
u64 rdssd_undo_footprint(const struct rdssd_config *cfg)
{
	u64 units = full_units(cfg) + RDSSD_WRITE_UNITS;

	return cfg->power_fault ? units * RDSSD_UNDO_UNIT_BYTES : 0;
}

void rdssd_undo_init(struct rdssd_undo_log *log, struct rdssd_data *data,
		     const struct rdssd_config *cfg)
{
	log->data = data;
	log->full_units = full_units(cfg);
	log->armed = cfg->power_fault;
	mutex_init(&log->mutex);
	INIT_LIST_HEAD(&log->writes);
}

/* Make every write final. None may be in the model. */
void rdssd_undo_forget(struct rdssd_undo_log *log)
{
	struct rdssd_undo *undo, *newer;

	list_for_each_entry_safe(undo, newer, &log->writes, link) {
		rdssd_undo_drop(log, undo);
		cond_resched();
	}
}

void rdssd_undo_destroy(struct rdssd_undo_log *log)
{
	rdssd_undo_forget(log);
	mutex_destroy(&log->mutex);
}
