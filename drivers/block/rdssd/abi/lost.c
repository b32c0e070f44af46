// SPDX-License-Identifier: GPL-2.0
/*
 * The debugfs file "lost": the extents that read as medium errors, in order.
 * The file's position is the unit at which the search goes on.
 */
#include <linux/module.h>

#include "abi/abi.h"

struct rdssd_search {
	struct rdssd_drive *drive;
	struct rdssd_range extent;
};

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

static void *lost_start(struct seq_file *seq, loff_t *pos)
{
	struct rdssd_search *search = seq->private;
	u32 capacity = search->drive->engine.geo.user_units;
	u32 first, end = *pos;

	/* An extent can heal between the finding of its start and of its end. */
	do {
		int err = pass_over(search->drive, &end, false);

		first = end;
		err = err ?: pass_over(search->drive, &end, true);
		if (err)
			return ERR_PTR(err);
	} while (first == end && end < capacity);

	search->extent = (struct rdssd_range){ first, end - first };
	return first < end ? &search->extent : NULL;
}

static void *lost_next(struct seq_file *seq, void *item, loff_t *pos)
{
	const struct rdssd_range *extent = item;

	*pos = extent->first_unit + extent->units;
	return lost_start(seq, pos);
}

static int lost_show(struct seq_file *seq, void *item)
{
	const struct rdssd_range *extent = item;

	seq_printf(seq, "%llu %llu\n", (u64)extent->first_unit << RDSSD_UNIT_SHIFT,
		   (u64)extent->units << RDSSD_UNIT_SHIFT);
	return 0;
}

static const struct seq_operations lost_sops = {
	.start	= lost_start,
	.next	= lost_next,
	.stop	= rdssd_seq_stop,
	.show	= lost_show,
};

static int lost_open(struct inode *inode, struct file *file)
{
	struct rdssd_search *search = __seq_open_private(file, &lost_sops, sizeof(*search));

	if (!search)
		return -ENOMEM;
	search->drive = inode->i_private;
	return 0;
}

const struct file_operations rdssd_lost_fops = {
	.owner		= THIS_MODULE,
	.open		= lost_open,
	.read		= seq_read,
	.llseek		= seq_lseek,
	.release	= seq_release_private,
};
