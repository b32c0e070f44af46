// SPDX-License-Identifier: GPL-2.0
/* /sys/kernel/rdssd/: what concerns all drives, and adding and removing them. */
#include <linux/debugfs.h>
#include <linux/kobject.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/sysfs.h>

#include "abi/abi.h"

const struct rdssd_drive_ops rdssd_abi_ops = {
	.groups		= rdssd_disk_groups,
	.observer	= { .retry = rdssd_observe_retry, .move = rdssd_observe_move },
	.add		= rdssd_debugfs_add,
	/* This waits for running handlers. Files that stay open then fail. */
	.remove		= debugfs_remove,
};

static int parse_id(const char *text, int *id, struct rdssd_error *why)
{
	if (!kstrtoint(text, 10, id) && *id >= 0 && *id <= RDSSD_MAX_ID)
		return 0;
	return rdssd_fail(why, -EINVAL, "id is '%.40s'; it must be a number from 0 to %d", text,
			  RDSSD_MAX_ID);
}

/* Parse the id and the settings of a new drive. @text is cut up. */
int rdssd_parse_drive(char *text, int *id, struct rdssd_options *opts, struct rdssd_error *why)
{
	const char *arg;
	int err = 0;

	*id = RDSSD_ANY_ID;
	while (!err && *(arg = rdssd_next_arg(&text))) {
		if (!strncasecmp(arg, "id=", strlen("id=")))
			err = parse_id(arg + strlen("id="), id, why);
		else
			err = rdssd_options_parse(opts, arg, why);
	}
	return err;
}

static ssize_t add_store(struct kobject *kobj, struct kobj_attribute *attr, const char *buf,
			 size_t count)
{
	struct rdssd_options *opts = kzalloc(sizeof(*opts), GFP_KERNEL);
	char *text = kstrndup(buf, count, GFP_KERNEL);
	struct rdssd_error why = { };
	int id, err = opts && text ? rdssd_parse_drive(text, &id, opts, &why) : -ENOMEM;

	if (!err)
		err = rdssd_drive_add(id, opts, &rdssd_abi_ops, &why);
	kfree(text);
	kfree(opts);
	return rdssd_explain(NULL, err, &why) ?: count;
}

static ssize_t remove_store(struct kobject *kobj, struct kobj_attribute *attr, const char *buf,
			    size_t count)
{
	char *text = kstrndup(buf, count, GFP_KERNEL);
	struct rdssd_error why = { };
	int err, id;

	if (!text)
		return -ENOMEM;

	err = parse_id(strim(text), &id, &why) ?: rdssd_drive_remove(id, &why);
	kfree(text);
	return rdssd_explain(NULL, err, &why) ?: count;
}

static ssize_t profiles_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	const struct rdssd_profile *profile;
	int len = 0;
	u64 i;

	for (i = 0; (profile = rdssd_profile(i)); i++)
		len += sysfs_emit_at(buf, len, "%s\n", profile->name);
	return len;
}

static ssize_t ram_limit_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%llu\n", rdssd_ram_limit());
}

static ssize_t ram_limit_store(struct kobject *kobj, struct kobj_attribute *attr, const char *buf,
			       size_t count)
{
	return rdssd_ram_set_limit(buf) ?: count;
}

static ssize_t ram_used_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%llu\n", rdssd_ram_used());
}

static ssize_t ram_promised_show(struct kobject *kobj, struct kobj_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%llu\n", rdssd_ram_promised());
}

static struct kobj_attribute add_attr = __ATTR_WO(add);
static struct kobj_attribute remove_attr = __ATTR_WO(remove);
static struct kobj_attribute profiles_attr = __ATTR_RO(profiles);
static struct kobj_attribute ram_limit_attr = __ATTR_RW(ram_limit);
static struct kobj_attribute ram_used_attr = __ATTR_RO(ram_used);
static struct kobj_attribute ram_promised_attr = __ATTR_RO(ram_promised);

static struct attribute *control_attrs[] = {
	&add_attr.attr,
	&remove_attr.attr,
	&profiles_attr.attr,
	&ram_limit_attr.attr,
	&ram_used_attr.attr,
	&ram_promised_attr.attr,
	NULL
};

const struct attribute_group rdssd_control_group = {
	.name	= "rdssd",
	.attrs	= control_attrs,
};
