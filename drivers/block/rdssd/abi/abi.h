/* SPDX-License-Identifier: GPL-2.0 */
/* What users see of the module: parameters, sysfs, debugfs and tracepoints. */
#ifndef _RDSSD_ABI_H
#define _RDSSD_ABI_H

#include <linux/seq_file.h>

#include "blk/drive.h"

/* params.c */
extern struct rdssd_options rdssd_load_options;

/* control.c */
extern const struct rdssd_drive_ops rdssd_abi_ops;
extern const struct attribute_group rdssd_control_group;
int rdssd_parse_drive(char *text, int *id, struct rdssd_options *opts, struct rdssd_error *why);

/* sysfs.c */
extern const struct attribute_group *rdssd_disk_groups[];
void rdssd_sysfs_init(void);

/* debugfs.c, listings.c and requests.c */
extern const struct file_operations rdssd_requests_fops;
void rdssd_listings_add(struct dentry *dir);
void rdssd_debugfs_init(void);
void rdssd_debugfs_allow_loading(void);
void rdssd_debugfs_exit(void);
struct dentry *rdssd_debugfs_add(struct rdssd_drive *drive);

/* As in blk-mq's debugfs, the directory has the drive, so a file's own data can say what it is. */
static inline struct rdssd_drive *rdssd_debugfs_drive(const struct file *file)
{
	return d_inode(file->f_path.dentry->d_parent)->i_private;
}

/* load.c and save.c */
extern const struct file_operations rdssd_load_fops, rdssd_state_fops, rdssd_image_fops;

/**
 * struct rdssd_upload - a state that a user is writing; starts zeroed
 * @state: the buffer for the whole state, allocated once the header has told its size
 * @have: how many bytes have been written so far
 * @claim: the RAM of @state
 * @header: collects the first bytes, until @state has its buffer
 */
struct rdssd_upload {
	struct rdssd_state state;
	size_t have;
	struct rdssd_claim claim;
	u8 header[RDSSD_STATE_HEADER_BYTES];
};

/* upload.c */
ssize_t rdssd_gather(void *to, size_t size, size_t *have, const char __user *buf, size_t count);
ssize_t rdssd_upload_add(struct rdssd_upload *in, const char __user *buf, size_t count,
			 struct rdssd_error *why);
void rdssd_upload_free(struct rdssd_upload *in);

static inline bool rdssd_upload_done(const struct rdssd_upload *in)
{
	return in->state.bytes && in->have == in->state.size;
}

/* trace.c */
void rdssd_observe_retry(void *context, const struct rdssd_retry_event *event);
void rdssd_observe_move(void *context, const struct rdssd_move_event *event);

/**
 * struct rdssd_args - what a user wrote to one of a drive's files
 * @drive: the drive whose file was written
 * @file: the file's name, for the log
 * @text: the arguments not yet taken; it is cut up as they are
 * @range: what OFFSET and LENGTH said, if the file takes those
 * @why: the cause of a refusal, for rdssd_explain(); starts empty
 */
struct rdssd_args {
	struct rdssd_drive *drive;
	const char *file;
	char *text;
	struct rdssd_range range;
	struct rdssd_error why;
};

char *rdssd_next_arg(char **text);
unsigned int rdssd_count_args(const char *text);

/* These parsers of arguments put what is wrong in @args->why, and return -EINVAL. */
int rdssd_args_begin(struct rdssd_args *args, const char *usage);
int rdssd_args_number(struct rdssd_args *args, const char *what, u32 least, u32 most,
		      u32 *number);

/**
 * struct rdssd_action - a write-only file in a drive's sysfs directory
 * @name: of the file
 * @usage: the arguments that it takes, which are counted before @run is called
 * @run: carries it out, or says in the arguments why it refuses
 * @is_brief: @run is called under the engine's lock. If not, it may sleep, and calls
 *	rdssd_engine_yield() between slices of long work.
 */
struct rdssd_action {
	const char *name;
	const char *usage;
	int (*run)(struct rdssd_engine *engine, struct rdssd_args *args);
	bool is_brief;
};

#define RDSSD_NR_ACTIONS	9
extern const struct rdssd_action rdssd_actions[];

/* actions.c. A change to a drive is made between rdssd_change_begin() and rdssd_change_end(). */
int rdssd_explain(const struct rdssd_drive *drive, int err, const struct rdssd_error *why);
int rdssd_change_begin(struct rdssd_drive *drive);
void rdssd_change_end(struct rdssd_drive *drive);
int rdssd_action_run(struct rdssd_drive *drive, const struct rdssd_action *action, char *text);

#endif
