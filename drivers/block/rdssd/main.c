// SPDX-License-Identifier: GPL-2.0
/* rdssd: a RAM-backed SSD that slows down, retries and reclaims as it is read. */
#include <linux/module.h>
#include <linux/rcupdate.h>

#include "abi/abi.h"

static void remove_drives_and_control(void)
{
	/*
	 * The control files go first, or a drive could be added while the others are removed.
	 * This waits for their handlers that are running.
	 */
	sysfs_remove_group(kernel_kobj, &rdssd_control_group);
	rdssd_drive_remove_all();
	/* Discarded pages are freed by callbacks in this module. */
	rcu_barrier();
}

static int __init rdssd_init(void)
{
	struct rdssd_error why = { };
	int err;

	rdssd_ram_init();
	rdssd_wq = alloc_workqueue("rdssd", WQ_MEM_RECLAIM | WQ_HIGHPRI | WQ_UNBOUND, 0);
	if (!rdssd_wq)
		return -ENOMEM;

	rdssd_sysfs_init();
	rdssd_debugfs_init();
	err = sysfs_create_group(kernel_kobj, &rdssd_control_group);
	if (err)
		goto remove_files;

	/* Last, because a disk that someone has opened cannot be taken back. */
	err = rdssd_drive_add(0, &rdssd_load_options, &rdssd_abi_ops, &why);
	if (!err) {
		rdssd_debugfs_allow_loading();
		return 0;
	}

	rdssd_explain(NULL, err, &why);
	remove_drives_and_control();
remove_files:
	rdssd_debugfs_exit();
	destroy_workqueue(rdssd_wq);
	return err;
}

static void __exit rdssd_exit(void)
{
	remove_drives_and_control();
	rdssd_debugfs_exit();
	destroy_workqueue(rdssd_wq);
}

module_init(rdssd_init);
module_exit(rdssd_exit);

MODULE_DESCRIPTION("RAM-backed SSD emulator with read disturbance");
MODULE_LICENSE("GPL");
