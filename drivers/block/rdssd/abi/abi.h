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

/**
 * struct rdssd_args - what a user wrote to one of a drive's files
 * @drive: whose file it is
 * @file: its name, for the log
 * @text: the arguments not yet taken; it is cut up as they are
 */
struct rdssd_args {
	struct rdssd_drive *drive;
	const char *file;
	char *text;
};

char *rdssd_next_arg(char **text);
unsigned int rdssd_count_args(const char *text);

/* These log what is wrong and return -EINVAL. */
int rdssd_args_expect(const struct rdssd_args *args, const char *usage);
int rdssd_args_range(struct rdssd_args *args, struct rdssd_range *range);
int rdssd_args_number(struct rdssd_args *args, const char *what, u32 least, u32 most,
		      u32 *number);

/**
 * struct rdssd_action - a write-only file in a drive's sysfs directory
 * @name: of the file
 * @usage: the arguments that it takes, which are counted before @run is called
 * @run: It may sleep, logs why it refuses, and calls rdssd_engine_yield()
 *	between slices of long work.
 */
struct rdssd_action {
	const char *name;
	const char *usage;
	int (*run)(struct rdssd_drive *drive, struct rdssd_args *args);
};

extern const struct rdssd_action rdssd_actions[];
extern const unsigned int rdssd_nr_actions;

int rdssd_action_run(struct rdssd_drive *drive, const struct rdssd_action *action, char *text);

#endif
