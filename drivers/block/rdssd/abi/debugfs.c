// SPDX-License-Identifier: GPL-2.0
/*
 * /sys/kernel/debug/rdssd/rdssdN/: counters, histograms and the state of the
 * flash. Each handler copies a little under the engine's lock and prints it after.
 */
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "abi/abi.h"

static struct dentry *debugfs_root;

/* A copy of part of the drive's statistics, from one instant. The caller frees it. */
static u64 *copy_stats(struct rdssd_drive *drive, size_t offset, size_t count)
{
	u64 *copy = kmalloc_array(count, sizeof(*copy), GFP_KERNEL);

	if (copy) {
		rdssd_engine_lock(&drive->engine);
		memcpy(copy, (u8 *)rdssd_model_stats(drive->engine.model) + offset,
		       count * sizeof(*copy));
		rdssd_engine_unlock(&drive->engine);
	}
	return copy;
}

static int stats_show(struct seq_file *seq, void *unused)
{
	struct rdssd_drive *drive = seq->private;
	u64 *counter = copy_stats(drive, offsetof(struct rdssd_stats, counter), RDSSD_NR_COUNTERS);
	unsigned int i;

	if (!counter)
		return -ENOMEM;

	for (i = 0; i < RDSSD_NR_COUNTERS; i++)
		seq_printf(seq, "%s %llu\n", rdssd_counters[i].name, counter[i]);
	kfree(counter);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(stats);

static int histogram_show(struct seq_file *seq, void *unused)
{
	size_t id = (const struct rdssd_stat_info *)seq->private - rdssd_histograms;
	u64 *count = copy_stats(rdssd_debugfs_drive(seq->file),
				offsetof(struct rdssd_stats, histogram[id]), RDSSD_HIST_BUCKETS);
	u32 i;

	if (!count)
		return -ENOMEM;

	seq_puts(seq, "from to count\n");
	for (i = 0; i < RDSSD_HIST_BUCKETS; i++)
		if (count[i])
			seq_printf(seq, "%llu %llu %llu\n", rdssd_histogram_floor(i),
				   rdssd_histogram_floor(i + 1) - 1, count[i]);
	kfree(count);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(histogram);

static int dies_show(struct seq_file *seq, void *unused)
{
	struct rdssd_drive *drive = seq->private;
	struct rdssd_die_info info;
	u32 die;

	seq_puts(seq, "die channel state queued host_ns internal_ns\n");
	for (die = 0; die < drive->engine.geo.dies; die++) {
		rdssd_engine_lock(&drive->engine);
		rdssd_model_die_info(drive->engine.model, die, &info);
		rdssd_engine_unlock(&drive->engine);

		seq_printf(seq, "%u %u %s %u %llu %llu\n", die, info.channel, info.state,
			   info.queued, info.host_ns, info.internal_ns);
	}
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(dies);

static int cgroups_show(struct seq_file *seq, void *unused)
{
	struct rdssd_drive *drive = seq->private;
	const struct rdssd_tenant_info *tenant;
	struct rdssd_tenant_info info;
	u32 i;

	seq_puts(seq, "id read_bytes write_bytes retry_steps host_ns retry_ns internal_ns\n");
	for (i = 0; i < RDSSD_MAX_TENANTS; i++) {
		rdssd_engine_lock(&drive->engine);
		tenant = rdssd_model_tenant(drive->engine.model, i);
		if (tenant)
			info = *tenant;
		rdssd_engine_unlock(&drive->engine);

		if (tenant)
			seq_printf(seq, "%llu %llu %llu %llu %llu %llu %llu\n", info.id,
				   info.read_bytes, info.write_bytes, info.retry_steps,
				   info.host_ns, info.retry_ns, info.internal_ns);
	}
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(cgroups);

static int pins_show(struct seq_file *seq, void *unused)
{
	struct rdssd_drive *drive = seq->private;
	struct rdssd_range pins[RDSSD_MAX_PINS];
	u32 i, count;

	rdssd_engine_lock(&drive->engine);
	count = rdssd_model_pins(drive->engine.model, pins);
	rdssd_engine_unlock(&drive->engine);

	seq_puts(seq, "offset_bytes length_bytes\n");
	for (i = 0; i < count; i++)
		seq_printf(seq, "%llu %llu\n", (u64)pins[i].first_unit << RDSSD_UNIT_SHIFT,
			   (u64)pins[i].units << RDSSD_UNIT_SHIFT);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(pins);

static int health_show(struct seq_file *seq, void *unused)
{
	struct rdssd_drive *drive = seq->private;
	struct rdssd_health health = rdssd_engine_health(&drive->engine);

	seq_printf(seq, "powered %d\n", health.powered);
	seq_printf(seq, "read_only %d\n", health.read_only);
	seq_printf(seq, "power_cuts %u\n", health.power_cuts);
	seq_printf(seq, "failed_dies %u\n", health.failed_dies);
	seq_printf(seq, "retired_blocks %u\n", health.retired_blocks);
	seq_printf(seq, "surplus_stripes %u\n", health.surplus_stripes);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(health);

static int check_show(struct seq_file *seq, void *unused)
{
	struct rdssd_drive *drive = seq->private;
	struct rdssd_check check = { };
	struct rdssd_error why;
	int err;

	do {
		err = rdssd_engine_yield(&drive->engine);
		if (err)
			return err;

		rdssd_engine_lock(&drive->engine);
		err = rdssd_model_check(drive->engine.model, &check, &why);
		rdssd_engine_unlock(&drive->engine);
	} while (err == -EAGAIN);

	seq_printf(seq, "%s\n", err ? why.text : "ok");
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(check);

/* A drive works without debugfs, so failures are ignored. */
struct dentry *rdssd_debugfs_add(struct rdssd_drive *drive)
{
	struct dentry *dir = debugfs_create_dir(drive->disk->disk_name, debugfs_root);
	unsigned int i;

	if (IS_ERR_OR_NULL(dir))
		return NULL;

	d_inode(dir)->i_private = drive;
	debugfs_create_file("stats", 0444, dir, drive, &stats_fops);
	debugfs_create_file("dies", 0444, dir, drive, &dies_fops);
	debugfs_create_file("cgroups", 0444, dir, drive, &cgroups_fops);
	debugfs_create_file("pins", 0444, dir, drive, &pins_fops);
	debugfs_create_file("health", 0444, dir, drive, &health_fops);
	debugfs_create_file("state", 0600, dir, drive, &rdssd_state_fops);
	debugfs_create_file("image", 0400, dir, drive, &rdssd_image_fops);
	debugfs_create_file("check", 0400, dir, drive, &check_fops);
	debugfs_create_file("requests", 0600, dir, drive, &rdssd_requests_fops);
	rdssd_listings_add(dir);

	for (i = 0; i < RDSSD_NR_HISTOGRAMS; i++)
		debugfs_create_file(rdssd_histograms[i].name, 0444, dir,
				    (void *)&rdssd_histograms[i], &histogram_fops);
	return dir;
}

void rdssd_debugfs_init(void)
{
	debugfs_root = debugfs_create_dir("rdssd", NULL);
}

/* Offer "load" only once the module's init cannot fail, as an opener would outlast the module. */
void rdssd_debugfs_allow_loading(void)
{
	debugfs_create_file("load", 0200, debugfs_root, NULL, &rdssd_load_fops);
}

void rdssd_debugfs_exit(void)
{
	debugfs_remove(debugfs_root);
}
