// SPDX-License-Identifier: GPL-2.0
/*
 * A drive's disk, and the way of a request into its queues.
 *
 * A request gets its memory, enters the model, and has its data copied, in that
 * order and all in the submitter's context, which may sleep. None is requeued
 * once it is in the model, so none is counted twice; and the copy overlaps the
 * modelled time instead of adding to it.
 */
#include <linux/module.h>
#include <linux/sizes.h>
#include <trace/events/rdssd.h>

#include "blk/snapshot.h"
#include "compat.h"

#define RDSSD_MAX_DISCARD_BYTES		SZ_256M
#define RDSSD_REQUEUE_MS		10

/* A batch shares one hold of the lock. It closes early when it has much to copy. */
#define RDSSD_BATCH_CMDS		16
#define RDSSD_BATCH_BYTES		SZ_256K

struct rdssd_batch {
	struct rdssd_cmd *cmds, **tail;
	unsigned int count;
	unsigned int bytes;
};

static int translate_op(struct request *rq)
{
	switch (req_op(rq)) {
	case REQ_OP_READ:
		return RDSSD_OP_READ;
	case REQ_OP_WRITE:
		return RDSSD_OP_WRITE;
	case REQ_OP_FLUSH:
		return RDSSD_OP_FLUSH;
	case REQ_OP_DISCARD:
		return RDSSD_OP_DISCARD;
	case REQ_OP_WRITE_ZEROES:
		return RDSSD_OP_WRITE_ZEROES;
	default:
		return -EOPNOTSUPP;
	}
}

static int reserve_write(struct rdssd_drive *drive, struct request *rq)
{
	struct rdssd_cmd *cmd = blk_mq_rq_to_pdu(rq);
	int err = rdssd_store_reserve(&drive->data, rq);

	if (err || likely(!drive->undo.armed))
		return err;

	cmd->undo = rdssd_undo_save(&drive->undo, &cmd->req,
				    rdssd_engine_programmed(&drive->engine));
	return cmd->undo ? 0 : -ENOMEM;
}

/* A discard is never refused, as it is the cure for a lack of RAM; but it can need map tables. */
static bool must_not_alloc(const struct rdssd_drive *drive)
{
	if (!rdssd_ram_overdrawn())
		return false;
	pr_warn_ratelimited("%s: the maps have outgrown ram_limit (%lluK), so small discards free no flash; raise the limit\n",
			    drive->disk->disk_name, rdssd_ram_limit() / SZ_1K);
	return true;
}

/* Describe @rq for the model and reserve its memory: every step of a submission that can fail. */
static int prepare_cmd(struct rdssd_drive *drive, struct request *rq)
{
	struct rdssd_cmd *cmd = blk_mq_rq_to_pdu(rq);
	int op = translate_op(rq);

	if (op < 0)
		return op;

	cmd->req.op = op;
	cmd->req.fua = rq->cmd_flags & REQ_FUA;
	cmd->req.no_unmap = op == RDSSD_OP_WRITE_ZEROES && (rq->cmd_flags & REQ_NOUNMAP);
	cmd->req.origins = NULL;
	/* A flush has no position. */
	cmd->req.offset_bytes = op == RDSSD_OP_FLUSH ? 0 : (u64)blk_rq_pos(rq) << SECTOR_SHIFT;
	cmd->req.length_bytes = blk_rq_bytes(rq);
	cmd->req.tenant = READ_ONCE(drive->cfg->isolation) || trace_rdssd_request_enabled() ?
			  rdssd_bio_cgroup_id(rq->bio) : 0;
	if (trace_rdssd_request_enabled())
		cmd->thread = current->flags & PF_KTHREAD ? 0 : task_pid_nr(current);
	/* A flush borrows the queue of the write that asked for it, but nobody polls for it. */
	cmd->polled = rq->mq_hctx->type == HCTX_TYPE_POLL && (rq->cmd_flags & REQ_POLLED);
	cmd->undo = NULL;

	/* A write of zeroes needs no page of the store, but needs map tables like any write. */
	if (cmd->req.no_unmap)
		return rdssd_ram_admit(0);
	if (op == RDSSD_OP_DISCARD || op == RDSSD_OP_WRITE_ZEROES)
		cmd->req.no_alloc = must_not_alloc(drive);
	return op == RDSSD_OP_WRITE ? reserve_write(drive, rq) : 0;
}

static void refuse_rq(struct rdssd_drive *drive, struct request *rq, int err)
{
	/* The machine or the undo log is short of memory, which may pass. */
	if (err == -ENOMEM) {
		blk_mq_requeue_request(rq, false);
		blk_mq_delay_kick_requeue_list(drive->disk->queue, RDSSD_REQUEUE_MS);
		return;
	}
	if (err == -ENOSPC)
		pr_err_ratelimited("%s: a write does not fit, as the machine is out of memory; discard data or free some\n",
				   drive->disk->disk_name);
	if (err == -EDQUOT)
		pr_err_ratelimited("%s: a write does not fit in ram_limit (%lluK); discard data or raise the limit\n",
				   drive->disk->disk_name, rdssd_ram_limit() / SZ_1K);
	blk_mq_end_request(rq, errno_to_blk_status(err == -EDQUOT ? -ENOSPC : err));
}

static void copy_cmd(struct rdssd_drive *drive, struct rdssd_cmd *cmd)
{
	struct request *rq = blk_mq_rq_from_pdu(cmd);
	/* The model owns cmd->req by now, so go by the block layer's description. */
	u64 offset_bytes = (u64)blk_rq_pos(rq) << SECTOR_SHIFT;

	if (unlikely(cmd->refused)) {
		if (cmd->undo)
			rdssd_undo_drop(&drive->undo, cmd->undo);
		return;
	}

	if (op_is_write(req_op(rq)) && unlikely(!list_empty(&drive->snapshots)))
		rdssd_snapshots_note(drive, offset_bytes, blk_rq_bytes(rq));

	switch (req_op(rq)) {
	case REQ_OP_READ:
		rdssd_store_read(&drive->data, rq);
		break;
	case REQ_OP_WRITE:
		rdssd_store_write(&drive->data, rq);
		break;
	case REQ_OP_DISCARD:
	case REQ_OP_WRITE_ZEROES:
		if (drive->undo.armed)
			rdssd_undo_discard(&drive->undo, offset_bytes, blk_rq_bytes(rq));
		rdssd_store_zero(&drive->data, offset_bytes, blk_rq_bytes(rq), cmd->req.no_unmap);
		break;
	default:
		break;
	}
}

static void batch_init(struct rdssd_batch *batch)
{
	batch->tail = &batch->cmds;
	batch->count = 0;
	batch->bytes = 0;
}

static void batch_add(struct rdssd_drive *drive, struct rdssd_batch *batch, struct request *rq)
{
	struct rdssd_cmd *cmd = blk_mq_rq_to_pdu(rq);
	int err;

	blk_mq_start_request(rq);
	err = prepare_cmd(drive, rq);
	if (unlikely(err)) {
		refuse_rq(drive, rq, err);
		return;
	}
	cmd->next = NULL;
	*batch->tail = cmd;
	batch->tail = &cmd->next;
	batch->count++;
	batch->bytes += blk_rq_bytes(rq);
}

static void end_finished(struct llist_head *done)
{
	if (!llist_empty(done)) {
		rdssd_complete_cmds(done);
		init_llist_head(done);
	}
}

static void batch_issue(struct rdssd_drive *drive, struct rdssd_batch *batch)
{
	struct rdssd_cmd *cmd, *next;
	LLIST_HEAD(done);

	if (!batch->count)
		return;

	rdssd_pacer_submit(&drive->engine, batch->cmds, &done);
	end_finished(&done);
	for (cmd = batch->cmds; cmd; cmd = next) {
		next = cmd->next;
		copy_cmd(drive, cmd);
		rdssd_pacer_copied(&drive->engine, cmd, &done);
	}
	end_finished(&done);
	batch_init(batch);
}

/* If the power can be cut, requests go one at a time, so that a cut falls between two copies. */
static void queue_one(struct rdssd_drive *drive, struct rdssd_batch *batch, struct request *rq)
{
	bool armed = drive->undo.armed;

	if (unlikely(armed))
		mutex_lock(&drive->undo.mutex);
	batch_add(drive, batch, rq);
	if (unlikely(armed)) {
		batch_issue(drive, batch);
		mutex_unlock(&drive->undo.mutex);
		cond_resched();
	}
}

static blk_status_t rdssd_queue_rq(struct blk_mq_hw_ctx *hctx, const struct blk_mq_queue_data *bd)
{
	struct rdssd_drive *drive = hctx->queue->queuedata;
	struct rdssd_batch batch;

	batch_init(&batch);
	queue_one(drive, &batch, bd->rq);
	batch_issue(drive, &batch);
	return BLK_STS_OK;
}

static void prefetch_batch(struct rdssd_drive *drive, struct request *rq)
{
	unsigned int count;

	for (count = 0; rq && count < RDSSD_BATCH_CMDS; count++, rq = rq->rq_next)
		rdssd_store_prefetch(&drive->data, rq);
}

static void rdssd_queue_rqs(rdssd_plug *plug)
{
	struct rdssd_drive *drive = NULL;
	struct request *rq, *next;
	struct rdssd_batch batch;
	unsigned int taken = 0;

	batch_init(&batch);
	/* Sleeping flushes the task's plug, so empty it first. It is all for one drive. */
	for (rq = rdssd_plug_take(plug); rq; rq = next) {
		drive = rq->q->queuedata;
		next = rq->rq_next;
		if (taken++ % RDSSD_BATCH_CMDS == 0 && next)
			prefetch_batch(drive, rq);
		INIT_LIST_HEAD(&rq->queuelist);
		queue_one(drive, &batch, rq);
		if (batch.count == RDSSD_BATCH_CMDS || batch.bytes >= RDSSD_BATCH_BYTES) {
			batch_issue(drive, &batch);
			cond_resched();
		}
	}
	batch_issue(drive, &batch);
}

static void rdssd_map_queues(struct blk_mq_tag_set *set)
{
	struct rdssd_drive *drive = set->driver_data;
	struct blk_mq_queue_map *normal = &set->map[HCTX_TYPE_DEFAULT];
	struct blk_mq_queue_map *poll = &set->map[HCTX_TYPE_POLL];

	normal->nr_queues = set->nr_hw_queues - drive->cfg->poll_queues;
	blk_mq_map_queues(normal);

	if (drive->cfg->poll_queues) {
		poll->nr_queues = drive->cfg->poll_queues;
		poll->queue_offset = normal->nr_queues;
		blk_mq_map_queues(poll);
	}
}

/* Without ->timeout(), the block layer waits out a modelled stall of any length. */
static const struct blk_mq_ops rdssd_mq_ops = {
	.queue_rq	= rdssd_queue_rq,
	.queue_rqs	= rdssd_queue_rqs,
	.complete	= rdssd_complete_rq,
	.poll		= rdssd_poll,
	.map_queues	= rdssd_map_queues,
};

/* Runs under the disk's open_mutex, which rdssd_drive_remove() also takes. */
static int rdssd_open(struct rdssd_open_target *target, rdssd_open_mode mode)
{
	struct rdssd_drive *drive = rdssd_opened_disk(target)->private_data;

	return drive->engine.dying ? -ENXIO : 0;
}

static int rdssd_disk_ioctl(struct block_device *bdev, rdssd_open_mode mode, unsigned int code,
			    unsigned long arg)
{
	return rdssd_ioctl(bdev->bd_disk->private_data, code, (void __user *)arg);
}

static const struct block_device_operations rdssd_disk_ops = {
	.owner		= THIS_MODULE,
	.open		= rdssd_open,
	.ioctl		= rdssd_disk_ioctl,
	.compat_ioctl	= blkdev_compat_ptr_ioctl,
};

static unsigned int nr_hw_queues(const struct rdssd_config *cfg)
{
	return num_possible_cpus() + cfg->poll_queues;
}

/* The RAM that the block layer will set aside for requests. */
u64 rdssd_queue_footprint(const struct rdssd_config *cfg)
{
	return nr_hw_queues(cfg) * cfg->queue_depth *
	       L1_CACHE_ALIGN(sizeof(struct request) + sizeof(struct rdssd_cmd));
}

static int create_tag_set(struct rdssd_drive *drive)
{
	struct blk_mq_tag_set *set = &drive->tag_set;

	set->ops = &rdssd_mq_ops;
	set->nr_hw_queues = nr_hw_queues(drive->cfg);
	set->nr_maps = drive->cfg->poll_queues ? HCTX_MAX_TYPES : 1;
	set->queue_depth = drive->cfg->queue_depth;
	set->numa_node = NUMA_NO_NODE;
	set->cmd_size = sizeof(struct rdssd_cmd);
	set->flags = BLK_MQ_F_BLOCKING | BLK_MQ_F_NO_SCHED_BY_DEFAULT | RDSSD_MQ_F_MERGE;
	set->driver_data = drive;
	return blk_mq_alloc_tag_set(set);
}

/* Make the drive's queues and its disk, which is not yet visible. */
int rdssd_queue_create(struct rdssd_drive *drive)
{
	struct queue_limits lim = {
		.logical_block_size		= drive->cfg->logical_block_size,
		.physical_block_size		= RDSSD_UNIT_BYTES,
		.max_hw_sectors			= RDSSD_MAX_TRANSFER_BYTES >> SECTOR_SHIFT,
		.max_segments			= USHRT_MAX,
		.max_segment_size		= UINT_MAX,
		.max_hw_discard_sectors		= RDSSD_MAX_DISCARD_BYTES >> SECTOR_SHIFT,
		.max_write_zeroes_sectors	= RDSSD_MAX_DISCARD_BYTES >> SECTOR_SHIFT,
		.discard_granularity		= RDSSD_UNIT_BYTES,
	};
	struct gendisk *disk;
	int err;

	drive->polls = rdssd_polls_create(nr_hw_queues(drive->cfg));
	if (!drive->polls)
		return -ENOMEM;

	err = create_tag_set(drive);
	if (err)
		goto free_polls;

	disk = rdssd_alloc_ssd(&drive->tag_set, &lim, !drive->cfg->buffer_protected, drive);
	if (IS_ERR(disk)) {
		blk_mq_free_tag_set(&drive->tag_set);
		err = PTR_ERR(disk);
		goto free_polls;
	}

	/* With no major number, the disk and its partitions get dynamic ones. */
	disk->fops = &rdssd_disk_ops;
	disk->private_data = drive;
	snprintf(disk->disk_name, sizeof(disk->disk_name), "rdssd%u", drive->id);
	set_capacity(disk, drive->cfg->capacity >> SECTOR_SHIFT);
	drive->disk = disk;
	return 0;

free_polls:
	rdssd_polls_destroy(drive->polls, nr_hw_queues(drive->cfg));
	return err;
}

/* Free the drive's disk and queues. Its engine must have stopped. */
void rdssd_queue_destroy(struct rdssd_drive *drive)
{
	rdssd_polls_destroy(drive->polls, nr_hw_queues(drive->cfg));
	put_disk(drive->disk);
	blk_mq_free_tag_set(&drive->tag_set);
}
