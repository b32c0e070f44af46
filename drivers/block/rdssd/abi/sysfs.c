// SPDX-License-Identifier: GPL-2.0
/*
 * /sys/block/rdssdN/rdssd/: a file for each setting, action and figure. The files
 * are described once, from the three tables, when the module loads.
 */
#include <linux/device.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/sysfs.h>

#include "abi/abi.h"

/* A read-only number: a field of the geometry. */
struct rdssd_figure {
	const char *name;
	size_t offset;
};

static const struct rdssd_figure figures[] = {
	{ "total_dies",		offsetof(struct rdssd_geometry, dies) },
	{ "total_blocks",	offsetof(struct rdssd_geometry, blocks) },
	{ "total_stripes",	offsetof(struct rdssd_geometry, stripes) },
	{ "block_wordlines",	offsetof(struct rdssd_geometry, wordlines) },
};

static struct rdssd_drive *drive_of(struct device *dev)
{
	return dev_to_disk(dev)->private_data;
}

static const void *row_of(struct device_attribute *attr)
{
	return container_of(attr, struct dev_ext_attribute, attr)->var;
}

static ssize_t setting_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const struct rdssd_setting *setting = row_of(attr);
	struct rdssd_drive *drive = drive_of(dev);
	char text[64];
	u64 value;

	rdssd_engine_lock(&drive->engine);
	value = rdssd_config_get(drive->cfg, setting);
	rdssd_engine_unlock(&drive->engine);

	rdssd_setting_format(setting, value, text, sizeof(text));
	return sysfs_emit(buf, "%s\n", text);
}

static ssize_t setting_store(struct device *dev, struct device_attribute *attr, const char *buf,
			     size_t count)
{
	const struct rdssd_setting *setting = row_of(attr);
	struct rdssd_drive *drive = drive_of(dev);
	struct rdssd_error why = { };
	u64 value;
	int err;

	err = rdssd_setting_parse(setting, buf, count, &value, &why);
	if (!err) {
		if (rdssd_change_begin(drive))
			return -EINTR;
		err = rdssd_pacer_set(&drive->engine, setting, value, &why);
		rdssd_change_end(drive);
	}
	return rdssd_explain(drive, err, &why) ?: count;
}

static ssize_t action_store(struct device *dev, struct device_attribute *attr, const char *buf,
			    size_t count)
{
	const struct rdssd_action *action = row_of(attr);
	char *text = kstrndup(buf, count, GFP_KERNEL);
	int err = text ? rdssd_action_run(drive_of(dev), action, text) : -ENOMEM;

	kfree(text);
	return err ?: count;
}

static ssize_t figure_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	const void *geometry = &drive_of(dev)->engine.geo;
	const struct rdssd_figure *figure = row_of(attr);

	return sysfs_emit(buf, "%u\n", *(const u32 *)(geometry + figure->offset));
}

static ssize_t spare_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	u32 permille = drive_of(dev)->engine.geo.spare_permille;

	return sysfs_emit(buf, "%u.%u\n", permille / 10, permille % 10);
}

static ssize_t ram_used_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct rdssd_drive *drive = drive_of(dev);
	u64 bytes = rdssd_store_cost(max(atomic_long_read(&drive->data.nr_pages), 0L));

	rdssd_engine_lock(&drive->engine);
	bytes += drive->engine.charged_bytes;
	rdssd_engine_unlock(&drive->engine);
	return sysfs_emit(buf, "%llu\n", bytes);
}

/* Room for every row of the three tables, and for the two files that have none. */
static struct dev_ext_attribute files[RDSSD_MAX_SETTINGS + RDSSD_NR_ACTIONS +
				      ARRAY_SIZE(figures) + 2];
static struct attribute *attrs[ARRAY_SIZE(files) + 1];
static const struct attribute_group disk_group = { .name = "rdssd", .attrs = attrs };
const struct attribute_group *rdssd_disk_groups[] = { &disk_group, &rdssd_identity_group, NULL };

/* Describe the next file, and the row of a table that it stands for. It may lack either call. */
static void __init describe(const char *name, const void *row, typeof(setting_show) *show,
			    typeof(setting_store) *store)
{
	static unsigned int count;
	struct dev_ext_attribute *file = &files[count];

	sysfs_attr_init(&file->attr.attr);
	file->attr.attr.name = name;
	file->attr.attr.mode = (show ? 0444 : 0) | (store ? 0200 : 0);
	file->attr.show = show;
	file->attr.store = store;
	file->var = (void *)row;
	attrs[count++] = &file->attr.attr;
}

void __init rdssd_sysfs_init(void)
{
	unsigned int i;

	for (i = 0; i < RDSSD_NR_SETTINGS; i++)
		describe(rdssd_settings[i].name, &rdssd_settings[i], setting_show,
			 rdssd_settings[i].live ? setting_store : NULL);
	for (i = 0; i < RDSSD_NR_ACTIONS; i++)
		describe(rdssd_actions[i].name, &rdssd_actions[i], NULL, action_store);
	for (i = 0; i < ARRAY_SIZE(figures); i++)
		describe(figures[i].name, &figures[i], figure_show, NULL);
	describe("effective_spare_percent", NULL, spare_show, NULL);
	describe("ram_used", NULL, ram_used_show, NULL);
}
