// SPDX-License-Identifier: GPL-2.0
/*
 * The debugfs file "load" takes a line like those of /sys/kernel/rdssd/add, and then
 * a saved drive. The drive appears with the last byte, if all of it is sound.
 */
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "abi/abi.h"

#define RDSSD_MAX_LINE_BYTES	4096

/**
 * struct rdssd_arrival - the drive that one opener of "load" is writing
 * @mutex: protects the rest
 * @take: consumes part of a write; it changes with the stage: line, state, then frames
 * @error: the error that further writes return
 * @why: the cause of an error
 * @id: the drive's number, or RDSSD_ANY_ID
 * @settings: those that the line gave, which override the saved ones
 * @force: the line began with that word, so store=none may leave out saved data
 * @upload: the saved state, while it is being written
 * @drive: the new drive, from when its state is loaded until it is published
 * @chain: the checksum of the frames so far
 * @have: how many bytes of @line or @frame have been written
 * @line: the line of settings, in the first stage
 * @frame: the frame of data being written, in the last stage
 */
struct rdssd_arrival {
	struct mutex mutex;	/* held while copying from the user */
	ssize_t (*take)(struct rdssd_arrival *new, const char __user *buf, size_t count);
	int error;
	struct rdssd_error why;
	int id;
	struct rdssd_options settings;
	bool force;
	struct rdssd_upload upload;
	struct rdssd_drive *drive;
	u32 chain;
	size_t have;
	union {
		char line[RDSSD_MAX_LINE_BYTES];
		struct rdssd_frame frame;
	};
};

static int publish(struct rdssd_arrival *new)
{
	struct rdssd_drive *drive = new->drive;

	new->drive = NULL;
	new->error = -EFBIG;
	return rdssd_drive_publish(drive, new->id, &new->why);
}

static ssize_t take_frame(struct rdssd_arrival *new, const char __user *buf, size_t count)
{
	ssize_t taken = rdssd_gather(&new->frame, sizeof(new->frame), &new->have, buf, count);
	u32 unit;
	int err;

	if (taken < 0 || new->have < sizeof(new->frame))
		return taken;

	new->have = 0;
	err = rdssd_frame_check(&new->frame, new->drive->cfg, &unit, &new->chain, &new->why);
	if (err)
		return err;
	if (unit == RDSSD_LAST_FRAME)
		return publish(new) ?: taken;
	if (rdssd_store_restore(&new->drive->data, (u64)unit << RDSSD_UNIT_SHIFT, new->frame.bytes,
				sizeof(new->frame.bytes)))
		return rdssd_fail(&new->why, -ENOMEM,
				  "out of memory: the saved data does not fit, and ram_limit is %lluK with %lluK in use",
				  rdssd_ram_limit() >> 10, rdssd_ram_used() >> 10);
	return taken;
}

static ssize_t take_state(struct rdssd_arrival *new, const char __user *buf, size_t count)
{
	ssize_t taken = rdssd_upload_add(&new->upload, buf, count, &new->why);
	const struct rdssd_state *state = &new->upload.state;
	bool has_data;
	int err;

	if (taken < 0 || !rdssd_upload_done(&new->upload))
		return taken;

	err = rdssd_drive_load(state, &new->settings, &rdssd_abi_ops, &new->drive, &new->why);
	if (err)
		return err;
	has_data = rdssd_state_has_data(state);
	if (has_data && !new->drive->data.keep && !new->force)
		return rdssd_fail(&new->why, -EINVAL,
				  "store=none would leave out the saved data; begin the line with 'force' to allow that");
	new->chain = rdssd_state_checksum(state);
	new->take = take_frame;
	rdssd_upload_free(&new->upload);
	return has_data ? taken : publish(new) ?: taken;
}

static ssize_t take_line(struct rdssd_arrival *new, const char __user *buf, size_t count)
{
	char *next = &new->line[new->have];
	size_t skip;

	if (get_user(*next, buf))
		return -EFAULT;
	if (*next != '\n') {
		if (*next && ++new->have < sizeof(new->line))
			return 1;
		return rdssd_fail(&new->why, -EINVAL,
				  "load takes a line of settings, which may be empty, and then a saved drive");
	}
	*next = '\0';
	new->have = 0;
	new->take = take_state;
	skip = str_has_prefix(new->line, "force ");
	new->force = skip;
	return rdssd_parse_drive(new->line + skip, &new->id, &new->settings, &new->why) ?: 1;
}

static void abandon(struct rdssd_arrival *new)
{
	rdssd_upload_free(&new->upload);
	if (new->drive)
		rdssd_drive_free(new->drive);
	new->drive = NULL;
}

static ssize_t load_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	struct rdssd_arrival *new = file->private_data;
	ssize_t done = 0;

	if (mutex_lock_interruptible(&new->mutex))
		return -EINTR;
	if (new->error)
		done = new->error;
	while (!new->error && done < count) {
		ssize_t taken = new->take(new, buf + done, count - done);

		done += taken;
		if (taken < 0) {
			new->error = rdssd_explain(NULL, taken, &new->why);
			abandon(new);
			done = taken;
		}
		cond_resched();
	}
	mutex_unlock(&new->mutex);
	return done;
}

static int load_open(struct inode *inode, struct file *file)
{
	struct rdssd_arrival *new = kzalloc(sizeof(*new), GFP_KERNEL);

	if (!new)
		return -ENOMEM;

	mutex_init(&new->mutex);
	new->take = take_line;
	file->private_data = new;
	return stream_open(inode, file);
}

static int load_release(struct inode *inode, struct file *file)
{
	struct rdssd_arrival *new = file->private_data;

	if (!new->error && (new->have || new->take != take_line))
		rdssd_err("the saved drive is cut off, so no drive was added");
	abandon(new);
	kfree(new);
	return 0;
}

const struct file_operations rdssd_load_fops = {
	.owner		= THIS_MODULE,
	.open		= load_open,
	.write		= load_write,
	.release	= load_release,
};
