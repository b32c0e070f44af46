// SPDX-License-Identifier: GPL-2.0
/*
 * The debugfs file "requests": a record of each request that ends while it is
 * open. An opener hangs a probe on the tracepoint rdssd_request, so a drive that
 * nobody watches pays nothing, and a reader that dies leaves nothing behind.
 */
#include <linux/kfifo.h>
#include <linux/module.h>
#include <linux/vmalloc.h>
#include <rdssd/requests.h>
#include <trace/events/rdssd.h>

#include "abi/abi.h"

/* The records that an opener buffers: an eighth of a second, at a million requests a second. */
#define RDSSD_WATCH_RECORDS	131072

/**
 * struct rdssd_watch - one opener's records
 * @id: of the drive, which may be removed while the file is open
 * @dropped: records lost since the last one that found room
 * @put_lock: protects @dropped, and the end of @records that the probe fills
 * @get_mutex: protects the end of @records that read() empties
 * @records: those not yet read
 */
struct rdssd_watch {
	unsigned int id;
	u32 dropped;
	raw_spinlock_t put_lock;	/* a probe cannot sleep, even on PREEMPT_RT */
	struct mutex get_mutex;		/* held while copying to the user */
	DECLARE_KFIFO(records, struct rdssd_request_record, RDSSD_WATCH_RECORDS);
};

static void record_request(void *data, unsigned int id, const struct rdssd_request *req,
			   u32 time_scale, u64 start_ns, u64 due_ns)
{
	struct rdssd_request_record record;
	struct rdssd_watch *watch = data;
	unsigned long flags;

	if (id != watch->id)
		return;

	record = (struct rdssd_request_record) {
		.start_ns	= start_ns,
		.end_ns		= ktime_get_ns(),
		.latency_ns	= req->done_ns - req->arrival_ns,
		.offset_bytes	= req->offset_bytes,
		.tenant		= req->tenant,
		.length_bytes	= req->length_bytes,
		.thread		= container_of(req, struct rdssd_cmd, req)->thread,
		.time_scale	= time_scale,
		.op		= req->no_unmap ? RDSSD_OP_WRITE : req->op,
		.fua		= req->fua,
	};

	raw_spin_lock_irqsave(&watch->put_lock, flags);
	record.dropped = watch->dropped;
	if (kfifo_put(&watch->records, record))
		watch->dropped = 0;
	else if (watch->dropped < U32_MAX)
		watch->dropped++;
	raw_spin_unlock_irqrestore(&watch->put_lock, flags);
}

static int requests_open(struct inode *inode, struct file *file)
{
	struct rdssd_watch *watch = vzalloc(sizeof(*watch));
	struct rdssd_drive *drive = inode->i_private;
	int err;

	if (!watch)
		return -ENOMEM;

	watch->id = drive->id;
	raw_spin_lock_init(&watch->put_lock);
	mutex_init(&watch->get_mutex);
	INIT_KFIFO(watch->records);
	err = register_trace_rdssd_request(record_request, watch);
	if (err) {
		vfree(watch);
		return err;
	}
	file->private_data = watch;
	return stream_open(inode, file);
}

/* A read never blocks: to wake a reader would cost every request more than its record does. */
static ssize_t requests_read(struct file *file, char __user *buf, size_t count, loff_t *pos)
{
	struct rdssd_watch *watch = file->private_data;
	unsigned int copied;
	int err;

	if (count < sizeof(struct rdssd_request_record))
		return -EINVAL;
	if (mutex_lock_interruptible(&watch->get_mutex))
		return -EINTR;
	err = kfifo_to_user(&watch->records, buf, count, &copied);
	mutex_unlock(&watch->get_mutex);
	return err ?: (ssize_t)copied;
}

static ssize_t requests_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	struct rdssd_drive *drive = file_inode(file)->i_private;
	u16 ms;
	int err = kstrtou16_from_user(buf, count, 10, &ms);

	err = err ?: rdssd_change_begin(drive);
	if (err)
		return err;
	rdssd_engine_slow(&drive->engine, ms);
	rdssd_change_end(drive);
	return count;
}

static int requests_release(struct inode *inode, struct file *file)
{
	unregister_trace_rdssd_request(record_request, file->private_data);
	tracepoint_synchronize_unregister();
	vfree(file->private_data);
	return 0;
}

const struct file_operations rdssd_requests_fops = {
	.owner		= THIS_MODULE,
	.open		= requests_open,
	.read		= requests_read,
	.write		= requests_write,
	.release	= requests_release,
};
