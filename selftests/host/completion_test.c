// SPDX-License-Identifier: GPL-2.0
/*
 * A failed request ends as a failure, however the kernel's blk_mq_add_to_batch() reads its
 * third argument. No guest has a kernel from 6.12.16 to 6.12.19, so the driver's
 * blk/complete.c is compiled here, against stand-ins for the block layer.
 */
#include <stdlib.h>
#include <string.h>

#include "engine/engine.h"
#include "harness.h"

/* In place of blk/drive.h. */
#define _RDSSD_DRIVE_H
#define HZ					100
#define BLK_STS_OK				0
#define errno_to_blk_status(status)		(status)
#define llist_add(node, head)			(__llist_add(node, head), true)
#define queue_delayed_work(...)			((void)0)
#define cancel_delayed_work_sync(...)		((void)0)
#define INIT_DELAYED_WORK(work, function)	((void)(work), (void)(function))
#define rdssd_pacer_poll(...)			((void)drive)
#define trace_rdssd_request(...)		((void)0)
#define blk_mq_kick_requeue_list(...)		((void)0)
#define blk_mq_complete_request_remote(...)	false
#define blk_mq_end_request_batch		NULL
#define blk_mq_end_request(rq, status)		((rq)->ended_with = (status))
#define blk_mq_rq_to_pdu(rq)			(&(rq)->cmd)
#define blk_mq_rq_from_pdu(pdu)			container_of(pdu, struct request, cmd)
#define DEFINE_IO_COMP_BATCH(name)		struct io_comp_batch name = { }

struct rdssd_drive {
	struct rdssd_undo_log undo;
	struct rdssd_poll_list *polls;
};

struct request_queue {
	void *queuedata;
};

struct blk_mq_hw_ctx {
	struct request_queue *queue;
	unsigned int queue_num;
};

struct request {
	struct request_queue *q;
	struct blk_mq_hw_ctx *mq_hctx;
	struct rdssd_cmd cmd;
	int ended_with;
};

struct io_comp_batch {
	void (*complete)(struct io_comp_batch *iob);
};

static void *kcalloc(size_t count, size_t size, int flags)
{
	return memset(aligned_alloc(L1_CACHE_BYTES, count * size), 0, count * size);
}

static bool only_negative_is_an_error;

static bool blk_mq_add_to_batch(struct request *rq, struct io_comp_batch *iob, int error, void *end)
{
	if (!iob || (only_negative_is_an_error ? error < 0 : error))
		return false;
	rq->ended_with = BLK_STS_OK;
	return true;
}

#include "blk/complete.c"

static void end_a_good_and_a_failed_read(bool polled)
{
	struct rdssd_drive drive = { .polls = rdssd_polls_create(1) };
	struct request_queue queue = { &drive };
	struct blk_mq_hw_ctx hctx = { .queue = &queue };
	struct request good = { &queue, &hctx, { .polled = polled }, .ended_with = 1 }, bad = good;
	DEFINE_IO_COMP_BATCH(iob);
	LLIST_HEAD(done);

	bad.cmd.req.status = -ENODATA;
	__llist_add(&good.cmd.node, &done);
	__llist_add(&bad.cmd.node, &done);
	rdssd_complete_cmds(&done);
	expect_eq(rdssd_poll(&hctx, &iob), polled ? 2 : 0);
	expect_eq(good.ended_with, BLK_STS_OK);
	expect_eq(bad.ended_with, -ENODATA);
	rdssd_polls_destroy(drive.polls, 1);
}

static void errors_survive_where_any_status_is_kept_out_of_a_batch(void)
{
	only_negative_is_an_error = false;
	end_a_good_and_a_failed_read(false);
	end_a_good_and_a_failed_read(true);
}

static void errors_survive_where_only_a_negative_status_is(void)
{
	only_negative_is_an_error = true;
	end_a_good_and_a_failed_read(false);
	end_a_good_and_a_failed_read(true);
}

int main(void)
{
	static const struct test tests[] = {
		TEST(errors_survive_where_any_status_is_kept_out_of_a_batch),
		TEST(errors_survive_where_only_a_negative_status_is),
	};

	return run_tests(tests, ARRAY_SIZE(tests));
}
