// SPDX-License-Identifier: GPL-2.0
/*
 * The path of a request. It reads what it needs from flash (read.c), takes its
 * turn in the firmware, and crosses the link. A read is then done; anything
 * else goes on to the write buffer (write.c).
 *
 * Firmware time is charged in one piece, after the flash. The latency and the
 * limit on IOPS are the same as if it came first, and it saves an event.
 */
#include "state.h"

void rdssd_host_init(struct rdssd_model *m)
{
	struct rdssd_host *host = &m->host;
	u32 stage;

	for (stage = 0; stage < RDSSD_NR_STAGES; stage++)
		INIT_LIST_HEAD(&host->stages[stage]);
	INIT_LIST_HEAD(&host->finished);
	INIT_LIST_HEAD(&host->readers);
	INIT_LIST_HEAD(&host->intake);
	INIT_LIST_HEAD(&host->syncing);
	rdssd_op_pool_init(&host->pool);
	host->link_byte_q16 = div_u64(1000ULL << 16, m->cfg.link_mbps);
}

/* While a request waits at a stage, done_ns says until when. They come nearly in order. */
void rdssd_request_stage(struct rdssd_model *m, struct rdssd_request *req, enum rdssd_timer stage,
			 u64 time_ns)
{
	struct list_head *head = &m->host.stages[stage], *after = head->prev;

	while (after != head && list_entry(after, struct rdssd_request, link)->done_ns > time_ns)
		after = after->prev;
	req->done_ns = time_ns;
	list_add(&req->link, after);
	if (after == head)
		m->due_ns[stage] = time_ns;
}

static __always_inline void count_done(struct rdssd_model *m, const struct rdssd_request *req)
{
	u64 latency_ns = req->done_ns - req->arrival_ns;

	switch (req->op) {
	case RDSSD_OP_READ:
		rdssd_count(m, RDSSD_HOST_READS, 1);
		rdssd_count(m, RDSSD_HOST_READ_BYTES, req->length_bytes);
		rdssd_histogram_add(&m->stats.histogram[RDSSD_HIST_READ_LATENCY], latency_ns, 1);
		break;
	case RDSSD_OP_WRITE:
		rdssd_count(m, RDSSD_HOST_WRITES, 1);
		rdssd_count(m, RDSSD_HOST_WRITE_BYTES, req->length_bytes);
		rdssd_histogram_add(&m->stats.histogram[RDSSD_HIST_WRITE_LATENCY], latency_ns, 1);
		break;
	case RDSSD_OP_FLUSH:
		rdssd_count(m, RDSSD_HOST_FLUSHES, 1);
		break;
	default:
		rdssd_count(m, RDSSD_HOST_DISCARD_BYTES, req->length_bytes);
	}
}

static __always_inline void conclude(struct rdssd_model *m, struct rdssd_request *req)
{
	req->done_ns = m->now_ns;
	if (unlikely(req->power_cuts != m->faults.power_cuts))
		req->status = -EIO;
	if (!req->status)
		count_done(m, req);
	rdssd_tenant_leave(m, req);
}

void rdssd_request_finish(struct rdssd_model *m, struct rdssd_request *req)
{
	conclude(m, req);
	list_add_tail(&req->link, &m->host.finished);
}

static void leave_flash(struct rdssd_model *m, struct rdssd_request *req)
{
	struct rdssd_host *host = &m->host;
	u64 at_ns = rdssd_book(&host->firmware_free_ns, m->now_ns, m->cfg.firmware_ns);
	u64 whole_ns, last_ns, early_ns;

	if (req->op != RDSSD_OP_READ) {
		whole_ns = req->op == RDSSD_OP_WRITE ? rdssd_link_ns(host, req->length_bytes) : 0;
		rdssd_request_stage(m, req, RDSSD_TIMER_RECEIVED,
				    rdssd_book(&host->link_in_free_ns, at_ns, whole_ns));
		return;
	}

	/* If the link was free, all but the last piece has been crossing it since it was read. */
	whole_ns = rdssd_link_ns(host, req->length_bytes);
	last_ns = min(rdssd_link_ns(host, (u64)req->last_units << RDSSD_UNIT_SHIFT), whole_ns);
	early_ns = min(m->now_ns - min(req->first_data_ns, m->now_ns), whole_ns - last_ns);
	rdssd_request_stage(m, req, RDSSD_TIMER_DONE,
			    rdssd_book(&host->link_out_free_ns, at_ns - early_ns, whole_ns));
}

static __always_inline struct rdssd_request *leave_stage(struct rdssd_model *m,
							 enum rdssd_timer stage)
{
	struct list_head *head = &m->host.stages[stage];
	struct rdssd_request *req = list_first_entry(head, struct rdssd_request, link);

	list_del(&req->link);
	m->due_ns[stage] = list_empty(head) ? RDSSD_NEVER :
			   list_first_entry(head, struct rdssd_request, link)->done_ns;
	return req;
}

/* The first request at the last stage is due, and goes straight back to the host. */
struct rdssd_request *rdssd_request_done(struct rdssd_model *m)
{
	struct rdssd_request *req = leave_stage(m, RDSSD_TIMER_DONE);

	conclude(m, req);
	m->host.requests--;
	return req;
}

/* The first request at any other @stage is due. */
void rdssd_request_event(struct rdssd_model *m, enum rdssd_timer stage)
{
	struct rdssd_request *req = leave_stage(m, stage);

	if (stage == RDSSD_TIMER_FETCHED)
		leave_flash(m, req);
	else if (stage == RDSSD_TIMER_ARRIVAL)
		rdssd_read_start(m, req);
	else
		rdssd_write_received(m, req);
}

static bool range_is_valid(const struct rdssd_model *m, const struct rdssd_request *req)
{
	return req->offset_bytes <= m->cfg.capacity &&
	       req->length_bytes <= m->cfg.capacity - req->offset_bytes;
}

/* Why the drive takes no such request now, or 0. */
static int refusal(const struct rdssd_model *m, const struct rdssd_request *req)
{
	if (m->faults.power_off)
		return -EIO;
	if (m->faults.read_only && req->op != RDSSD_OP_READ && req->op != RDSSD_OP_FLUSH)
		return -EROFS;
	return 0;
}

/* The least of @req that crosses the link last. */
static u32 tail_bytes(const struct rdssd_request *req)
{
	if (req->op != RDSSD_OP_READ && req->op != RDSSD_OP_WRITE)
		return 0;
	return min(req->length_bytes, RDSSD_UNIT_BYTES);
}

void rdssd_model_submit(struct rdssd_model *m, struct rdssd_request *req)
{
	u64 end_bytes = req->offset_bytes + req->length_bytes;
	u32 others_bytes = m->host.requests ? m->host.least_tail_bytes : U32_MAX;

	m->host.least_tail_bytes = min(others_bytes, tail_bytes(req));
	m->host.requests++;
	req->tenant_slot = m->cfg.isolation ? rdssd_tenant_enter(m, req->tenant) : 0;
	req->arrival_ns = max(req->arrival_ns, m->now_ns);
	req->done_ns = req->arrival_ns;
	req->status = refusal(m, req);
	req->power_cuts = m->faults.power_cuts;
	req->sequence = 0;
	req->retry_steps = 0;
	req->flash_ns = 0;
	req->retry_ns = 0;
	req->internal_ns = 0;
	req->pending_ops = 0;
	req->last_units = 0;
	req->first_data_ns = RDSSD_NEVER;
	req->mark = 0;
	req->next_unit = 0;
	req->end_unit = 0;

	if (req->op != RDSSD_OP_FLUSH && req->length_bytes) {
		if (!range_is_valid(m, req))
			req->status = -EINVAL;
		req->next_unit = req->offset_bytes >> RDSSD_UNIT_SHIFT;
		req->end_unit = (end_bytes + RDSSD_UNIT_BYTES - 1) >> RDSSD_UNIT_SHIFT;
	}

	if (unlikely(req->status))
		rdssd_request_stage(m, req, RDSSD_TIMER_DONE, req->arrival_ns);
	else if (req->arrival_ns > m->now_ns)
		rdssd_request_stage(m, req, RDSSD_TIMER_ARRIVAL, req->arrival_ns);
	else
		rdssd_read_start(m, req);
}
