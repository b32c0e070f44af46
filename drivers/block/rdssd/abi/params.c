// SPDX-License-Identifier: GPL-2.0
/*
 * Module parameters: ram_limit, and every setting, for rdssd0. The build declares
 * the latter in rdssd-policies.h. None appears under /sys/module, where
 * it would go stale; a drive's own directory has the values in force.
 */
#include <linux/module.h>
#include <linux/string.h>

#include "abi/abi.h"

struct rdssd_options rdssd_load_options;

static int set_setting(const char *text, const struct kernel_param *kp)
{
	const char *name = kp->arg;
	const struct rdssd_setting *setting = rdssd_setting_find(name, strlen(name));
	struct rdssd_error why;
	int err;

	if (!setting)
		return -ENOENT;

	err = rdssd_options_set(&rdssd_load_options, setting, text, strlen(text), &why);
	if (err)
		pr_err("%s\n", why.text);
	return err;
}

static const struct kernel_param_ops setting_ops = {
	.set = set_setting,
};

#define RDSSD_LIST_PARAMETERS
#include "rdssd-policies.h"

static int set_ram_limit(const char *text, const struct kernel_param *kp)
{
	return rdssd_ram_set_limit(text);
}

module_param_call(ram_limit, set_ram_limit, NULL, NULL, 0);
MODULE_PARM_DESC(ram_limit, "the most RAM that all drives may take (default: half)");
