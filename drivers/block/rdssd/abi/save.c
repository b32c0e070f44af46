// SPDX-License-Identifier: GPL-2.0
/*
 * A drive's debugfs files "state" and "image". Each reads as a saved drive, from the
 * moment of its opening; the second with the data. A state that is written to the
 * first replaces the drive's.
 */
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "abi/abi.h"
#include "blk/snapshot.h"

/**
 * struct rdssd_saving - what one opener of "state" or "image" is reading or writing
 * @drive: the file's drive; it may be gone by the time of the release
 * @mutex: protects the rest
 * @snap: the drive as it was at the opening
 * @unread: the part of the state, or of @frame, that is to be read next
 * @nr_unread: the bytes at @unread
 * @more: further frames follow
 * @chain: the checksum of the frames so far
 * @upload: the state that the opener has written so far
 * @write_error: the error that further writes return
 * @frame: the frame of data that is being read
 */
struct rdssd_saving {
	struct rdssd_drive *drive;
	struct mutex mutex;	/* held while copying from and to the user */
	struct rdssd_snapshot snap;
	const u8 *unread;
	size_t nr_unread;
	bool more;
	u32 chain;
	struct rdssd_upload upload;
	int write_error;
	struct rdssd_frame frame;
};

static int saving_release(struct inode *inode, struct file *file)
{
	struct rdssd_saving *saving = file->private_data;

	rdssd_snapshot_release(&saving->snap);
	rdssd_upload_free(&saving->upload);
	kfree(saving);
	return 0;
}

static int saving_open(struct inode *inode, struct file *file, enum rdssd_snapshot_kind kind)
{
	struct rdssd_saving *saving = kzalloc(sizeof(*saving), GFP_KERNEL);
	struct rdssd_error why = { };
	int err;

	if (!saving)
		return -ENOMEM;

	file->private_data = saving;
	saving->drive = inode->i_private;
	mutex_init(&saving->mutex);
	err = rdssd_snapshot_take(&saving->snap, saving->drive, kind, &why);
	if (err) {
		saving_release(inode, file);
		return rdssd_explain(inode->i_private, err, &why);
	}
	saving->unread = saving->snap.state.bytes;
	saving->nr_unread = saving->snap.state.size;
	saving->more = kind == RDSSD_SNAPSHOT_DATA;
	saving->chain = rdssd_state_checksum(&saving->snap.state);
	return stream_open(inode, file);
}

static int next_frame(struct rdssd_saving *saving)
{
	struct rdssd_error why = { };
	u32 unit;
	int err;

	err = rdssd_snapshot_next(&saving->snap, saving->drive, &unit, saving->frame.bytes, &why);
	if (err)
		return rdssd_explain(saving->drive, err, &why);

	rdssd_frame_seal(&saving->frame, unit, &saving->chain);
	saving->unread = (u8 *)&saving->frame;
	saving->nr_unread = sizeof(saving->frame);
	saving->more = unit != RDSSD_LAST_FRAME;
	return 0;
}

static ssize_t saving_read(struct file *file, char __user *buf, size_t count, loff_t *pos)
{
	struct rdssd_saving *saving = file->private_data;
	size_t done = 0;
	int err = 0;

	if (mutex_lock_interruptible(&saving->mutex))
		return -EINTR;
	while (!err && done < count && (saving->nr_unread || saving->more)) {
		size_t part = min(count - done, saving->nr_unread);

		if (!part) {
			err = next_frame(saving);
		} else if (copy_to_user(buf + done, saving->unread, part)) {
			err = -EFAULT;
		} else {
			saving->unread += part;
			saving->nr_unread -= part;
			done += part;
		}
	}
	mutex_unlock(&saving->mutex);
	return done ? (ssize_t)done : err;
}

/* Take a part of a new state. The write that completes it returns the replacement's outcome. */
static ssize_t take_state(struct rdssd_saving *saving, const char __user *buf, size_t count)
{
	struct rdssd_upload *in = &saving->upload;
	struct rdssd_error why = { };
	ssize_t taken = rdssd_upload_add(in, buf, count, &why);
	int err = min_t(ssize_t, taken, 0);

	if (!err && !rdssd_upload_done(in))
		return taken;

	err = err ?: rdssd_snapshot_replace(&saving->snap, saving->drive, &in->state, &why);
	rdssd_upload_free(in);
	saving->write_error = rdssd_explain(saving->drive, err, &why) ?: -EFBIG;
	return err ?: taken;
}

static ssize_t state_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	struct rdssd_saving *saving = file->private_data;
	ssize_t ret;

	if (mutex_lock_interruptible(&saving->mutex))
		return -EINTR;
	ret = saving->write_error ?: take_state(saving, buf, count);
	mutex_unlock(&saving->mutex);
	return ret;
}

static int state_open(struct inode *inode, struct file *file)
{
	bool writes = file->f_mode & FMODE_WRITE;

	return saving_open(inode, file, writes ? RDSSD_SNAPSHOT_REPLACE : RDSSD_SNAPSHOT_STATE);
}

static int image_open(struct inode *inode, struct file *file)
{
	return saving_open(inode, file, RDSSD_SNAPSHOT_DATA);
}

const struct file_operations rdssd_state_fops = {
	.owner		= THIS_MODULE,
	.open		= state_open,
	.read		= saving_read,
	.write		= state_write,
	.release	= saving_release,
};

const struct file_operations rdssd_image_fops = {
	.owner		= THIS_MODULE,
	.open		= image_open,
	.read		= saving_read,
	.release	= saving_release,
};
