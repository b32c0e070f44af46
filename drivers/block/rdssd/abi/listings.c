// SPDX-License-Identifier: GPL-2.0
/*
 * The debugfs files "blocks", "ranges" and "lost". They can have millions of lines, or take
 * long over each, so they are printed as they are read.
 */
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "abi/abi.h"

#define RDSSD_MAX_REGIONS	1024
/* The whole drive's regions are multiples of this, so that few share a flash page. */
#define RDSSD_REGION_UNITS	(SZ_1M >> RDSSD_UNIT_SHIFT)
#define RDSSD_MAX_QUERY_BYTES	256
#define RDSSD_LISTING_END	LLONG_MAX

/**
 * struct rdssd_listing - one opener's view of such a file; the seq_file's lock protects it
 * @drive: the file's drive
 * @show: prints the line at position @at, and sets @next; past the last, it does neither
 * @next: the position of the line after the one just printed
 * @range: for "ranges": the range that the opener asks about
 * @region_units: for "ranges": the size of its regions
 */
struct rdssd_listing {
	struct rdssd_drive *drive;
	int (*show)(struct seq_file *seq, struct rdssd_listing *list, u32 at);
	loff_t next;
	struct rdssd_range range;
	u32 region_units;
};

static int show_block(struct seq_file *seq, struct rdssd_listing *list, u32 block)
{
	struct rdssd_engine *engine = &list->drive->engine;
	struct rdssd_block_info info;

	if (!block) {
		/* An idle model's clock stands still, and ages depend on it. */
		rdssd_pacer_run(engine);
		seq_puts(seq, "block stripe die plane state bits_per_cell pe_cycles age_days");
		seq_puts(seq, " valid_percent reads worst_stress worst_errors\n");
	}
	if (block >= engine->geo.blocks)
		return 0;

	rdssd_engine_lock(engine);
	rdssd_model_block_info(engine->model, block, &info);
	rdssd_engine_unlock(engine);

	seq_printf(seq, "%u %u %u %u %s %u %u %u %u %llu %llu %u\n", block, info.stripe, info.die,
		   info.plane, info.state, info.bits_per_cell, info.pe_cycles, info.age_days,
		   info.valid_percent, info.reads, info.worst_stress, info.worst_errors);
	list->next = block + 1;
	return 0;
}

static u32 divide_up(u32 units, u32 by)
{
	return (units - 1) / by + 1;
}

static void inspect_slice(struct rdssd_model *model, u32 unit, u32 units, void *info)
{
	rdssd_model_range_info(model, unit, units, info);
}

/*
 * "ranges": disturbance by address, a line for each region. It covers the whole drive, unless
 * its opener has written a range to it.
 */
static int show_region(struct seq_file *seq, struct rdssd_listing *list, u32 index)
{
	u32 skipped = index * list->region_units;
	struct rdssd_range_info info = { };
	struct rdssd_range region;
	int err;

	if (!index) {
		/* An idle model's clock stands still, and errors depend on age. */
		rdssd_pacer_run(&list->drive->engine);
		seq_puts(seq, "offset_bytes length_bytes pages slc_pages retry_steps most_reads");
		seq_puts(seq, " worst_stress worst_errors\n");
	}
	if (index >= divide_up(list->range.units, list->region_units))
		return 0;

	region.first_unit = list->range.first_unit + skipped;
	region.units = min(list->region_units, list->range.units - skipped);
	err = rdssd_engine_walk(&list->drive->engine, region, inspect_slice, &info);
	if (err)
		return err;

	seq_printf(seq, "%llu %llu %llu %llu %llu %llu %llu %u\n",
		   (u64)region.first_unit << RDSSD_UNIT_SHIFT,
		   (u64)region.units << RDSSD_UNIT_SHIFT, info.pages, info.slc_pages,
		   info.retry_steps, info.most_reads, info.worst_stress, info.worst_errors);
	list->next = index + 1;
	return 0;
}

/* Advance *@unit past the run of lost units there or, if @lost is false, of sound ones. */
static int pass_over(struct rdssd_drive *drive, u32 *unit, bool lost)
{
	u32 end = drive->engine.geo.user_units;

	while (*unit < end) {
		int err = rdssd_engine_yield(&drive->engine);
		u32 units = end - *unit;
		bool same;

		if (err)
			return err;

		rdssd_engine_lock(&drive->engine);
		same = rdssd_model_lost(drive->engine.model, *unit, &units) == lost;
		rdssd_engine_unlock(&drive->engine);
		if (!same)
			break;
		*unit += units;
	}
	return 0;
}

/*
 * "lost": the extents that read as medium errors, in order. The file's position is the unit at
 * which the search goes on.
 */
static int show_lost(struct seq_file *seq, struct rdssd_listing *list, u32 unit)
{
	/* An extent can heal between the finding of its start and of its end. */
	while (unit < list->drive->engine.geo.user_units) {
		int err = pass_over(list->drive, &unit, false);
		u32 first = unit;

		err = err ?: pass_over(list->drive, &unit, true);
		if (err)
			return err;
		if (first < unit) {
			seq_printf(seq, "%llu %llu\n", (u64)first << RDSSD_UNIT_SHIFT,
				   (u64)(unit - first) << RDSSD_UNIT_SHIFT);
			list->next = unit;
			break;
		}
	}
	return 0;
}

static void *listing_start(struct seq_file *seq, loff_t *pos)
{
	return *pos == RDSSD_LISTING_END ? NULL : pos;
}

static void *listing_next(struct seq_file *seq, void *item, loff_t *pos)
{
	const struct rdssd_listing *list = seq->private;

	cond_resched();
	*pos = list->next;
	return listing_start(seq, pos);
}

/* No file holds a lock from one line to the next, so there is nothing to release. */
static void listing_stop(struct seq_file *seq, void *item)
{
}

static int listing_show(struct seq_file *seq, void *pos)
{
	struct rdssd_listing *list = seq->private;

	list->next = RDSSD_LISTING_END;
	return list->show(seq, list, *(loff_t *)pos);
}

static const struct seq_operations listing_sops = {
	.start	= listing_start,
	.next	= listing_next,
	.stop	= listing_stop,
	.show	= listing_show,
};

static int listing_open(struct inode *inode, struct file *file)
{
	struct rdssd_listing *list = __seq_open_private(file, &listing_sops, sizeof(*list));

	if (!list)
		return -ENOMEM;

	list->drive = rdssd_debugfs_drive(file);
	list->show = inode->i_private;
	list->range.units = list->drive->engine.geo.user_units;
	list->region_units = round_up(divide_up(list->range.units, RDSSD_MAX_REGIONS),
				      RDSSD_REGION_UNITS);
	return 0;
}

static int narrow_ranges(struct seq_file *seq, char *text)
{
	struct rdssd_listing *list = seq->private;
	struct rdssd_args args = { .drive = list->drive, .file = "ranges", .text = text };
	u32 regions = 1;
	int err;

	err = rdssd_args_begin(&args, "OFFSET LENGTH [REGIONS]");
	if (!err && rdssd_count_args(args.text))
		err = rdssd_args_number(&args, "regions", 1, RDSSD_MAX_REGIONS, &regions);
	if (err)
		return rdssd_explain(list->drive, err, &args.why);

	if (mutex_lock_interruptible(&seq->lock))
		return -EINTR;
	list->range = args.range;
	list->region_units = divide_up(args.range.units, regions);
	mutex_unlock(&seq->lock);
	return 0;
}

static ssize_t ranges_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	char *text;
	int err;

	if (file_inode(file)->i_private != show_region)
		return -EINVAL;
	if (count > RDSSD_MAX_QUERY_BYTES)
		return -E2BIG;

	text = memdup_user_nul(buf, count);
	if (IS_ERR(text))
		return PTR_ERR(text);

	err = narrow_ranges(file->private_data, text);
	kfree(text);
	if (err)
		return err;

	/* The next read starts with the heading. */
	*pos = 0;
	return count;
}

static const struct file_operations listing_fops = {
	.owner		= THIS_MODULE,
	.open		= listing_open,
	.read		= seq_read,
	.write		= ranges_write,
	.llseek		= seq_lseek,
	.release	= seq_release_private,
};

void rdssd_listings_add(struct dentry *dir)
{
	debugfs_create_file("blocks", 0444, dir, show_block, &listing_fops);
	debugfs_create_file("ranges", 0600, dir, show_region, &listing_fops);
	debugfs_create_file("lost", 0400, dir, show_lost, &listing_fops);
}
