// SPDX-License-Identifier: GPL-2.0
/*
 * The debugfs file "ranges": disturbance by address, a line for each region.
 * It covers the whole drive, unless its opener has written a range to it.
 */
#include <linux/module.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "abi/abi.h"

#define RDSSD_MAX_REGIONS	1024
/* The whole drive's regions are multiples of this, so that few share a flash page. */
#define RDSSD_REGION_UNITS	(SZ_1M >> RDSSD_UNIT_SHIFT)
#define RDSSD_MAX_QUERY_BYTES	256

/* The range that one opener asks about, and its regions' size. The seq_file's lock protects it. */
struct rdssd_survey {
	struct rdssd_drive *drive;
	struct rdssd_range range;
	u32 region_units;
};

static u32 divide_up(u32 units, u32 by)
{
	return (units - 1) / by + 1;
}

static void *ranges_start(struct seq_file *seq, loff_t *pos)
{
	struct rdssd_survey *survey = seq->private;

	if (!*pos) {
		/* An idle model's clock stands still, and errors depend on age. */
		rdssd_pacer_run(&survey->drive->engine);
		return SEQ_START_TOKEN;
	}
	return *pos <= divide_up(survey->range.units, survey->region_units) ? pos : NULL;
}

static void *ranges_next(struct seq_file *seq, void *item, loff_t *pos)
{
	++*pos;
	return ranges_start(seq, pos);
}

static void inspect_slice(struct rdssd_model *model, u32 unit, u32 units, void *info)
{
	rdssd_model_range_info(model, unit, units, info);
}

static int ranges_show(struct seq_file *seq, void *item)
{
	struct rdssd_survey *survey = seq->private;
	struct rdssd_range_info info = { };
	struct rdssd_range region;
	u32 skipped;
	int err;

	if (item == SEQ_START_TOKEN) {
		seq_puts(seq, "offset_bytes length_bytes pages slc_pages retry_steps most_reads");
		seq_puts(seq, " worst_stress worst_errors\n");
		return 0;
	}

	skipped = (*(loff_t *)item - 1) * survey->region_units;
	region.first_unit = survey->range.first_unit + skipped;
	region.units = min(survey->region_units, survey->range.units - skipped);
	err = rdssd_engine_walk(&survey->drive->engine, region, inspect_slice, &info);
	if (err)
		return err;

	seq_printf(seq, "%llu %llu %llu %llu %llu %llu %llu %u\n",
		   (u64)region.first_unit << RDSSD_UNIT_SHIFT,
		   (u64)region.units << RDSSD_UNIT_SHIFT, info.pages, info.slc_pages,
		   info.retry_steps, info.most_reads, info.worst_stress, info.worst_errors);
	return 0;
}

static const struct seq_operations ranges_sops = {
	.start	= ranges_start,
	.next	= ranges_next,
	.stop	= rdssd_seq_stop,
	.show	= ranges_show,
};

static int ranges_open(struct inode *inode, struct file *file)
{
	struct rdssd_survey *survey = __seq_open_private(file, &ranges_sops, sizeof(*survey));

	if (!survey)
		return -ENOMEM;

	survey->drive = inode->i_private;
	survey->range.units = survey->drive->engine.geo.user_units;
	survey->region_units = round_up(divide_up(survey->range.units, RDSSD_MAX_REGIONS),
					RDSSD_REGION_UNITS);
	return 0;
}

static int narrow_survey(struct seq_file *seq, char *text)
{
	struct rdssd_survey *survey = seq->private;
	struct rdssd_args args = { .drive = survey->drive, .file = "ranges", .text = text };
	struct rdssd_range range;
	u32 regions = 1;
	int err;

	err = rdssd_args_expect(&args, "OFFSET LENGTH [REGIONS]") ?:
	      rdssd_args_range(&args, &range);
	if (!err && rdssd_count_args(args.text))
		err = rdssd_args_number(&args, "regions", 1, RDSSD_MAX_REGIONS, &regions);
	if (err)
		return err;

	if (mutex_lock_interruptible(&seq->lock))
		return -EINTR;
	survey->range = range;
	survey->region_units = divide_up(range.units, regions);
	mutex_unlock(&seq->lock);
	return 0;
}

static ssize_t ranges_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	char *text;
	int err;

	if (count > RDSSD_MAX_QUERY_BYTES)
		return -E2BIG;

	text = memdup_user_nul(buf, count);
	if (IS_ERR(text))
		return PTR_ERR(text);

	err = narrow_survey(file->private_data, text);
	kfree(text);
	if (err)
		return err;

	/* The next read starts with the heading. */
	*pos = 0;
	return count;
}

const struct file_operations rdssd_ranges_fops = {
	.owner		= THIS_MODULE,
	.open		= ranges_open,
	.read		= seq_read,
	.write		= ranges_write,
	.llseek		= seq_lseek,
	.release	= seq_release_private,
};
