// SPDX-License-Identifier: GPL-2.0
/* The end of a request: at once, or when its queue is polled. */
#include <linux/slab.h>
#include <trace/events/rdssd.h>

#include "blk/drive.h"

/* How long finished requests wait for a poller before a worker ends them. */
#define RDSSD_POLL_PATIENCE		(HZ / 10)

/**
 * struct rdssd_poll_list - a queue's requests that have finished and await a poll
 * @finished: the requests
 * @attended: a poller has taken some since @rescue last ran
 * @rescue: ends them if none comes, as they would keep the queue from freezing
 */
struct rdssd_poll_list {
	struct llist_head finished;
	bool attended;
	struct delayed_work rescue;
} ____cacheline_aligned_in_smp;

void rdssd_complete_rq(struct request *rq)
{
	struct rdssd_cmd *cmd = blk_mq_rq_to_pdu(rq);
	int status = cmd->req.status;

	blk_mq_end_request(rq, likely(!status) ? BLK_STS_OK : errno_to_blk_status(status));
}

static __always_inline void end_cmd(struct rdssd_cmd *cmd, struct io_comp_batch *iob)
{
	struct request *rq = blk_mq_rq_from_pdu(cmd);
	struct rdssd_drive *drive = rq->q->queuedata;

	trace_rdssd_request(drive->id, &cmd->req, cmd->time_scale, cmd->start_ns, cmd->due_ns);

	/* Older writes have reached flash to let this one in, so the undo log has room. */
	if (unlikely(cmd->undo) && READ_ONCE(drive->undo.full))
		blk_mq_kick_requeue_list(rq->q);

	/* A batch ends as a success. Linux 6.12.16 to 6.12.19 keep out only a negative status. */
	if (!blk_mq_complete_request_remote(rq) &&
	    !blk_mq_add_to_batch(rq, iob, cmd->req.status, blk_mq_end_request_batch))
		rdssd_complete_rq(rq);
}

static struct rdssd_poll_list *poll_list(struct blk_mq_hw_ctx *hctx)
{
	struct rdssd_drive *drive = hctx->queue->queuedata;

	return &drive->polls[hctx->queue_num];
}

static void await_poll(struct rdssd_cmd *cmd)
{
	struct rdssd_poll_list *list = poll_list(blk_mq_rq_from_pdu(cmd)->mq_hctx);

	if (llist_add(&cmd->node, &list->finished))
		queue_delayed_work(rdssd_wq, &list->rescue, RDSSD_POLL_PATIENCE);
}

/* End finished requests, or leave them for their pollers. Any context, without the lock. */
void rdssd_complete_cmds(struct llist_head *done)
{
	struct rdssd_cmd *cmd, *next;
	DEFINE_IO_COMP_BATCH(iob);
	/* To end a single request through a batch costs more than to end it directly. */
	bool several = done->first && done->first->next;

	llist_for_each_entry_safe(cmd, next, done->first, node) {
		if (cmd->polled)
			await_poll(cmd);
		else
			end_cmd(cmd, several ? &iob : NULL);
	}
	if (iob.complete)
		iob.complete(&iob);
}

static int end_polled(struct rdssd_poll_list *list, struct io_comp_batch *iob)
{
	struct rdssd_cmd *cmd, *next;
	int count = 0;

	llist_for_each_entry_safe(cmd, next, llist_del_all(&list->finished), node) {
		end_cmd(cmd, iob);
		count++;
	}
	return count;
}

int rdssd_poll(struct blk_mq_hw_ctx *hctx, struct io_comp_batch *iob)
{
	struct rdssd_drive *drive = hctx->queue->queuedata;
	struct rdssd_poll_list *list = poll_list(hctx);
	LLIST_HEAD(done);

	rdssd_pacer_poll(&drive->engine, &done);
	if (!llist_empty(&done))
		rdssd_complete_cmds(&done);
	if (llist_empty(&list->finished))
		return 0;
	WRITE_ONCE(list->attended, true);
	return end_polled(list, iob);
}

static void rescue_polled(struct work_struct *work)
{
	struct rdssd_poll_list *list = container_of(work, struct rdssd_poll_list, rescue.work);

	if (!READ_ONCE(list->attended))
		end_polled(list, NULL);
	WRITE_ONCE(list->attended, false);
	if (!llist_empty(&list->finished))
		queue_delayed_work(rdssd_wq, &list->rescue, RDSSD_POLL_PATIENCE);
}

struct rdssd_poll_list *rdssd_polls_create(unsigned int nr_queues)
{
	struct rdssd_poll_list *polls = kcalloc(nr_queues, sizeof(*polls), GFP_KERNEL);

	while (polls && nr_queues--)
		INIT_DELAYED_WORK(&polls[nr_queues].rescue, rescue_polled);
	return polls;
}

void rdssd_polls_destroy(struct rdssd_poll_list *polls, unsigned int nr_queues)
{
	while (nr_queues--)
		cancel_delayed_work_sync(&polls[nr_queues].rescue);
	kfree(polls);
}
