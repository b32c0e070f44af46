// SPDX-License-Identifier: GPL-2.0
/*
 * A drive's serial number, and the parent of its disk: /sys/block/rdssdN/device/,
 * where lsblk and udev look for a disk's names.
 */
#include <linux/device.h>
#include <linux/idr.h>
#include <linux/module.h>

#include "blk/drive.h"

/* Two disks with one WWID would pass for two paths to the same data. */
static DEFINE_IDA(serials);

/* The names of the drive that @dev belongs to. @dev is its disk, or the disk's parent. */
static const struct rdssd_identity *identity_of(struct device *dev)
{
	const struct rdssd_drive *drive = dev_get_drvdata(dev->parent ?: dev);

	return &drive->identity;
}

static ssize_t model_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", identity_of(dev)->model);
}
static DEVICE_ATTR_RO(model);

static ssize_t serial_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", identity_of(dev)->serial);
}
static DEVICE_ATTR_RO(serial);

static ssize_t wwid_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", identity_of(dev)->wwid);
}
static DEVICE_ATTR_RO(wwid);

static ssize_t firmware_rev_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, RDSSD_FIRMWARE_REV "\n");
}
static DEVICE_ATTR_RO(firmware_rev);
/* "rev" is SCSI's name for firmware_rev, and the one that lsblk knows. */
static struct device_attribute dev_attr_rev = __ATTR(rev, 0444, firmware_rev_show, NULL);

static struct attribute *parent_attrs[] = {
	&dev_attr_model.attr,
	&dev_attr_serial.attr,
	&dev_attr_wwid.attr,
	&dev_attr_firmware_rev.attr,
	&dev_attr_rev.attr,
	NULL
};
ATTRIBUTE_GROUPS(parent);

static struct attribute *disk_attrs[] = { &dev_attr_wwid.attr, NULL };
const struct attribute_group rdssd_identity_group = { .attrs = disk_attrs };

/* Allocate a serial. By default it follows from the id, so the same set-up gives the same names. */
static int take_serial(const struct rdssd_drive *drive)
{
	u32 wanted = drive->cfg->serial;
	int serial = wanted ? ida_alloc_range(&serials, wanted, wanted, GFP_KERNEL) : -ENOSPC;

	if (serial != -ENOSPC)
		return serial;
	serial = ida_alloc_min(&serials, drive->id + 1, GFP_KERNEL);
	if (wanted && serial > 0)
		rdssd_warn("rdssd%u: another drive has serial %u, so this one gets %d", drive->id,
			   wanted, serial);
	return serial;
}

/* Give the drive its serial and its parent device. It has a model, and is not yet visible. */
int rdssd_identity_add(struct rdssd_drive *drive)
{
	int serial = take_serial(drive), err;
	char name[DISK_NAME_LEN];

	if (serial < 0)
		return serial;
	rdssd_model_set_serial(drive->engine.model, serial);
	rdssd_model_identity(drive->engine.model, &drive->identity);

	snprintf(name, sizeof(name), "rdssd%u", drive->id);
	drive->parent = root_device_register(name);
	if (IS_ERR(drive->parent)) {
		ida_free(&serials, serial);
		return PTR_ERR(drive->parent);
	}
	dev_set_drvdata(drive->parent, drive);
	err = device_add_groups(drive->parent, parent_groups);
	if (err)
		rdssd_identity_remove(drive);
	return err;
}

/* Remove the parent device, once the disk has gone. This waits for readers of its files. */
void rdssd_identity_remove(struct rdssd_drive *drive)
{
	root_device_unregister(drive->parent);
	ida_free(&serials, drive->cfg->serial);
}
