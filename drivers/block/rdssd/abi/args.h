/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _RDSSD_ARGS_H
#define _RDSSD_ARGS_H

#include <linux/types.h>

struct rdssd_drive;
struct rdssd_range;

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

#endif
