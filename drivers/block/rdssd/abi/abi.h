/* SPDX-License-Identifier: GPL-2.0 */
/* What users see of the module: parameters, sysfs, debugfs and tracepoints. */
#ifndef _RDSSD_ABI_H
#define _RDSSD_ABI_H

#include "blk/drive.h"

/* params.c */
extern struct rdssd_options rdssd_load_options;

/* control.c */
extern const struct rdssd_drive_ops rdssd_abi_ops;
int rdssd_control_init(void);
void rdssd_control_exit(void);

/* sysfs.c */
extern const struct attribute_group *rdssd_disk_groups[];
int rdssd_sysfs_init(void);
void rdssd_sysfs_exit(void);

/* debugfs.c, lost.c and ranges.c */
extern const struct file_operations rdssd_lost_fops, rdssd_ranges_fops;
void rdssd_debugfs_init(void);
void rdssd_debugfs_exit(void);
void *rdssd_debugfs_add(struct rdssd_drive *drive);
void rdssd_debugfs_remove(void *added);

/* trace.c */
void rdssd_observe_retry(void *context, const struct rdssd_retry_event *event);
void rdssd_observe_move(void *context, const struct rdssd_move_event *event);

#endif
