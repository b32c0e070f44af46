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

/* A file, and the row of a table that it stands for. */
struct rdssd_file {
	struct device_attribute attr;
	const void *row;
};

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
	return container_of(attr, struct rdssd_file, attr)->row;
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
	struct rdssd_error why;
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

static ssize_t effective_spare_percent_show(struct device *dev, struct device_attribute *attr,
					    char *buf)
{
	u32 permille = drive_of(dev)->engine.geo.spare_permille;

	return sysfs_emit(buf, "%u.%u\n", permille / 10, permille % 10);
}
static DEVICE_ATTR_RO(effective_spare_percent);

static ssize_t ram_used_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct rdssd_drive *drive = drive_of(dev);
	u64 bytes = rdssd_store_cost(max(atomic_long_read(&drive->data.nr_pages), 0L));

	rdssd_engine_lock(&drive->engine);
	bytes += drive->engine.charged_bytes;
	rdssd_engine_unlock(&drive->engine);
	return sysfs_emit(buf, "%llu\n", bytes);
}
static DEVICE_ATTR_RO(ram_used);

static struct attribute *const plain_attrs[] = {
	&dev_attr_effective_spare_percent.attr,
	&dev_attr_ram_used.attr,
};

static struct rdssd_file *files;
static struct attribute_group disk_group = { .name = "rdssd" };
const struct attribute_group *rdssd_disk_groups[] = { &disk_group, &rdssd_identity_group, NULL };

static struct device_attribute *describe(struct rdssd_file *file, const char *name, umode_t mode,
					 const void *row)
{
	sysfs_attr_init(&file->attr.attr);
	file->attr.attr.name = name;
	file->attr.attr.mode = mode;
	file->row = row;
	return &file->attr;
}

static void describe_files(struct rdssd_file *file)
{
	struct device_attribute *attr;
	unsigned int i;

	for (i = 0; i < RDSSD_NR_SETTINGS; i++) {
		const struct rdssd_setting *setting = &rdssd_settings[i];

		attr = describe(file++, setting->name, setting->live ? 0644 : 0444, setting);
		attr->show = setting_show;
		attr->store = setting->live ? setting_store : NULL;
	}
	for (i = 0; i < rdssd_nr_actions; i++) {
		attr = describe(file++, rdssd_actions[i].name, 0200, &rdssd_actions[i]);
		attr->store = action_store;
	}
	for (i = 0; i < ARRAY_SIZE(figures); i++) {
		attr = describe(file++, figures[i].name, 0444, &figures[i]);
		attr->show = figure_show;
	}
}

int rdssd_sysfs_init(void)
{
	size_t i, nr_files = RDSSD_NR_SETTINGS + rdssd_nr_actions + ARRAY_SIZE(figures);
	struct attribute **attrs;

	files = kcalloc(nr_files, sizeof(*files), GFP_KERNEL);
	attrs = kcalloc(nr_files + ARRAY_SIZE(plain_attrs) + 1, sizeof(*attrs), GFP_KERNEL);
	disk_group.attrs = attrs;
	if (!files || !attrs) {
		rdssd_sysfs_exit();
		return -ENOMEM;
	}

	describe_files(files);
	for (i = 0; i < nr_files; i++)
		attrs[i] = &files[i].attr.attr;
	memcpy(attrs + nr_files, plain_attrs, sizeof(plain_attrs));
	return 0;
}

void rdssd_sysfs_exit(void)
{
	kfree(disk_group.attrs);
	kfree(files);
}
