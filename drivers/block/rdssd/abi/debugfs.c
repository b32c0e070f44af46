// SPDX-License-Identifier: GPL-2.0
/*
 * /sys/kernel/debug/rdssd/rdssdN/: counters, histograms and the state of the
 * flash. Each handler copies a little under the engine's lock and prints it after.
 */
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "abi/abi.h"

/* A drive's directory, and what each histogram's file in it shows. */
struct rdssd_debugfs {
	struct dentry *dir;
	struct rdssd_histogram_file {
		struct rdssd_drive *drive;
		enum rdssd_histogram_id id;
	} histograms[RDSSD_NR_HISTOGRAMS];
};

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
	const struct rdssd_histogram_file *file = seq->private;
	u64 *count = copy_stats(file->drive, offsetof(struct rdssd_stats, histogram[file->id]),
				RDSSD_HIST_BUCKETS);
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
	struct rdssd_health health;

	rdssd_engine_lock(&drive->engine);
	rdssd_model_health(drive->engine.model, &health);
	rdssd_engine_unlock(&drive->engine);

	seq_printf(seq, "powered %d\n", health.powered);
	seq_printf(seq, "read_only %d\n", health.read_only);
	seq_printf(seq, "power_cuts %u\n", health.power_cuts);
	seq_printf(seq, "failed_dies %u\n", health.failed_dies);
	seq_printf(seq, "retired_blocks %u\n", health.retired_blocks);
	seq_printf(seq, "surplus_stripes %u\n", health.surplus_stripes);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(health);

/* There can be millions of blocks, so they are printed as they are read. */
static void *blocks_start(struct seq_file *seq, loff_t *pos)
{
	struct rdssd_drive *drive = seq->private;

	if (!*pos) {
		/* An idle model's clock stands still, and ages depend on it. */
		rdssd_pacer_run(&drive->engine);
		return SEQ_START_TOKEN;
	}
	return *pos <= drive->engine.geo.blocks ? pos : NULL;
}

static void *blocks_next(struct seq_file *seq, void *item, loff_t *pos)
{
	cond_resched();
	++*pos;
	return blocks_start(seq, pos);
}

/* No file holds a lock from one line to the next, so there is nothing to release. */
void rdssd_seq_stop(struct seq_file *seq, void *item)
{
}

static int blocks_show(struct seq_file *seq, void *item)
{
	struct rdssd_drive *drive = seq->private;
	struct rdssd_block_info info;
	u32 block;

	if (item == SEQ_START_TOKEN) {
		seq_puts(seq, "block stripe die plane state bits_per_cell pe_cycles age_days");
		seq_puts(seq, " valid_percent reads worst_stress worst_errors\n");
		return 0;
	}

	block = *(loff_t *)item - 1;
	rdssd_engine_lock(&drive->engine);
	rdssd_model_block_info(drive->engine.model, block, &info);
	rdssd_engine_unlock(&drive->engine);

	seq_printf(seq, "%u %u %u %u %s %u %u %u %u %llu %llu %u\n", block, info.stripe, info.die,
		   info.plane, info.state, info.bits_per_cell, info.pe_cycles, info.age_days,
		   info.valid_percent, info.reads, info.worst_stress, info.worst_errors);
	return 0;
}

static const struct seq_operations blocks_sops = {
	.start	= blocks_start,
	.next	= blocks_next,
	.stop	= rdssd_seq_stop,
	.show	= blocks_show,
};
DEFINE_SEQ_ATTRIBUTE(blocks);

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
void *rdssd_debugfs_add(struct rdssd_drive *drive)
{
	struct rdssd_debugfs *files = kmalloc(sizeof(*files), GFP_KERNEL);
	struct dentry *dir;
	unsigned int i;

	if (!files)
		return NULL;

	dir = debugfs_create_dir(drive->disk->disk_name, debugfs_root);
	files->dir = dir;
	debugfs_create_file("stats", 0444, dir, drive, &stats_fops);
	debugfs_create_file("dies", 0444, dir, drive, &dies_fops);
	debugfs_create_file("blocks", 0444, dir, drive, &blocks_fops);
	debugfs_create_file("cgroups", 0444, dir, drive, &cgroups_fops);
	debugfs_create_file("pins", 0444, dir, drive, &pins_fops);
	debugfs_create_file("ranges", 0600, dir, drive, &rdssd_ranges_fops);
	debugfs_create_file("health", 0444, dir, drive, &health_fops);
	debugfs_create_file("state", 0600, dir, drive, &rdssd_state_fops);
	debugfs_create_file("image", 0400, dir, drive, &rdssd_image_fops);
	debugfs_create_file("lost", 0400, dir, drive, &rdssd_lost_fops);
	debugfs_create_file("check", 0400, dir, drive, &check_fops);
	debugfs_create_file("requests", 0600, dir, drive, &rdssd_requests_fops);

	for (i = 0; i < RDSSD_NR_HISTOGRAMS; i++) {
		struct rdssd_histogram_file *file = &files->histograms[i];

		file->drive = drive;
		file->id = i;
		debugfs_create_file(rdssd_histograms[i].name, 0444, dir, file, &histogram_fops);
	}
	return files;
}

/* Remove a drive's directory, and wait for its running handlers. Files that stay open then fail. */
void rdssd_debugfs_remove(void *added)
{
	struct rdssd_debugfs *files = added;

	if (files)
		debugfs_remove(files->dir);
	kfree(files);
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
