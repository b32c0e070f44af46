// SPDX-License-Identifier: GPL-2.0
/*
 * The path of a request. Once in service (controller.c), it reads what it needs
 * from flash (read.c), takes its turn in the firmware, and crosses the link. A
 * read is then done; anything else goes on to the write buffer (write.c).
 *
 * Firmware time is charged in one piece, after the flash. The latency and the
 * limit on IOPS are the same as if it came first, and it saves an event.
 */
#include "hostif/hostif.h"

/* Flash reads in flight: 256 requests of 1 MiB on four planes. */
#define READ_OPS	4096
/* The wait after which internal work gives way: well short of the time at which a host resets. */
#define OVERDUE_NS	(2ULL * NSEC_PER_SEC)

void rdssd_hostif_arrays(struct rdssd_hostif *hi, struct rdssd_arrays *arrays)
{
	rdssd_op_pool_arrays(&hi->pool, READ_OPS, arrays);
	rdssd_array(arrays, hi->sequences, RDSSD_SEQUENCES);
}

void rdssd_hostif_init(struct rdssd_hostif *hi)
{
	u32 stage, i;

	for (stage = 0; stage < RDSSD_NR_STAGES; stage++)
		INIT_LIST_HEAD(&hi->stages[stage]);
	INIT_LIST_HEAD(&hi->finished);
	INIT_LIST_HEAD(&hi->readers);
	INIT_LIST_HEAD(&hi->writers);
	INIT_LIST_HEAD(&hi->syncing);
	rdssd_op_pool_init(&hi->pool);
	for (i = 0; i < RDSSD_MAX_TENANTS; i++) {
		INIT_LIST_HEAD(&hi->tenants[i].reads);
		INIT_LIST_HEAD(&hi->tenants[i].others);
	}
	hi->link_byte_q16 = div_u64(1000ULL << 16, hi->cfg->link_mbps);
}

static u64 link_ns(const struct rdssd_hostif *hi, u64 bytes)
{
	return bytes * hi->link_byte_q16 >> 16;
}

/* Queue @req at @stage until @time_ns, kept in done_ns. Requests come nearly in order of time. */
void rdssd_request_stage(struct rdssd_hostif *hi, struct rdssd_request *req, enum rdssd_timer stage,
			 u64 time_ns)
{
	struct list_head *head = &hi->stages[stage], *after = head->prev;

	while (after != head && list_entry(after, struct rdssd_request, link)->done_ns > time_ns)
		after = after->prev;
	rdssd_assert(time_ns >= hi->core->now_ns);
	req->done_ns = time_ns;
	list_add(&req->link, after);
	if (after == head)
		hi->core->due_ns[stage] = time_ns;
}

/* A drive with a protected buffer declares no write cache, so a host ends a flush in no time. */
static bool is_needless_flush(const struct rdssd_hostif *hi, const struct rdssd_request *req)
{
	return req->op == RDSSD_OP_FLUSH && hi->cfg->buffer_protected;
}

static void count_done(struct rdssd_hostif *hi, const struct rdssd_request *req)
{
	struct rdssd_core *core = hi->core;
	struct rdssd_histogram *histogram = core->stats.histogram;
	u64 latency_ns = req->done_ns - req->arrival_ns;

	switch (req->op) {
	case RDSSD_OP_READ:
		rdssd_count(core, RDSSD_HOST_READS, 1);
		rdssd_count(core, RDSSD_HOST_READ_BYTES, req->length_bytes);
		rdssd_histogram_add(&histogram[RDSSD_HIST_READ_LATENCY], latency_ns, 1);
		break;
	case RDSSD_OP_WRITE:
		rdssd_count(core, RDSSD_HOST_WRITES, 1);
		rdssd_count(core, RDSSD_HOST_WRITE_BYTES, req->length_bytes);
		rdssd_histogram_add(&histogram[RDSSD_HIST_WRITE_LATENCY], latency_ns, 1);
		break;
	case RDSSD_OP_FLUSH:
		rdssd_count(core, RDSSD_HOST_FLUSHES, !is_needless_flush(hi, req));
		break;
	default:
		rdssd_count(core, RDSSD_HOST_DISCARD_BYTES, req->length_bytes);
	}
}

void rdssd_request_finish(struct rdssd_hostif *hi, struct rdssd_request *req)
{
	req->done_ns = hi->core->now_ns;
	if (unlikely(req->power_cuts != hi->power_cuts))
		req->status = -EIO;
	if (!req->status)
		count_done(hi, req);
	hi->generations[req->generation]--;
	rdssd_tenant_leave(hi, req);
	rdssd_controller_release(hi, req);
	list_add_tail(&req->link, &hi->finished);
}

static void enter_firmware(struct rdssd_hostif *hi, struct rdssd_request *req)
{
	u64 now_ns = hi->core->now_ns;
	u64 at_ns = rdssd_book(&hi->firmware_free_ns, now_ns, rdssd_firmware_ns(hi->cfg, req));
	u64 whole_ns, last_ns, early_ns;

	if (req->op != RDSSD_OP_READ) {
		if (req->op == RDSSD_OP_WRITE)
			at_ns = rdssd_book(&hi->link_in_free_ns, at_ns + hi->cfg->write_delay_ns,
					   link_ns(hi, req->length_bytes));
		else
			at_ns = rdssd_book(&hi->link_in_free_ns, at_ns, 0);
		rdssd_request_stage(hi, req, RDSSD_TIMER_RECEIVED, at_ns);
		return;
	}

	/* If the link was free, all but the last piece has been crossing it since it was read. */
	whole_ns = link_ns(hi, req->length_bytes);
	last_ns = min(link_ns(hi, (u64)req->last_units << RDSSD_UNIT_SHIFT), whole_ns);
	early_ns = min(now_ns - min(req->first_data_ns, now_ns),
		       whole_ns - last_ns);
	rdssd_request_stage(hi, req, RDSSD_TIMER_DONE,
			    rdssd_book(&hi->link_out_free_ns, at_ns - early_ns, whole_ns));
}

static struct rdssd_request *leave_stage(struct rdssd_hostif *hi, enum rdssd_timer stage)
{
	struct list_head *head = &hi->stages[stage];
	struct rdssd_request *req = list_first_entry(head, struct rdssd_request, link);

	list_del(&req->link);
	hi->core->due_ns[stage] = list_empty(head) ? RDSSD_NEVER :
			   list_first_entry(head, struct rdssd_request, link)->done_ns;
	return req;
}

/* Take @req into service and start its flash reads. A write has some only for a partial unit. */
static void start_request(struct rdssd_hostif *hi, struct rdssd_request *req)
{
	const struct rdssd_policy *policy = hi->bg->policy;

	if (!req->commands && !rdssd_controller_admit(hi, req))
		return;
	rdssd_retention_tick(hi->nand);
	if (req->op == RDSSD_OP_READ && req->end_unit && !req->map_chunk) {
		if (policy->read)
			policy->read(hi->bg->model, req);
		rdssd_read_begin(hi, req);
	}
	rdssd_fetch(hi, req);
}

/* The first request at @stage is due: take it on to what comes next. */
void rdssd_request_event(struct rdssd_hostif *hi, enum rdssd_timer stage)
{
	struct rdssd_request *req = leave_stage(hi, stage);

	if (stage == RDSSD_TIMER_DONE)
		rdssd_request_finish(hi, req);
	else if (stage == RDSSD_TIMER_FETCHED)
		enter_firmware(hi, req);
	else if (stage == RDSSD_TIMER_ARRIVAL)
		start_request(hi, req);
	else
		rdssd_write_received(hi, req);
}

static bool range_is_valid(const struct rdssd_hostif *hi, const struct rdssd_request *req)
{
	return req->offset_bytes <= hi->cfg->capacity &&
	       req->length_bytes <= hi->cfg->capacity - req->offset_bytes;
}

/* Why the drive takes no such request now, or 0. */
static int refusal(const struct rdssd_hostif *hi, const struct rdssd_request *req)
{
	if (hi->bg->power_off)
		return -EIO;
	if (hi->ftl->bad.read_only && req->op != RDSSD_OP_READ && req->op != RDSSD_OP_FLUSH)
		return -EROFS;
	return 0;
}

/* The fewest bytes of @req that cross the link after its turn in the firmware. */
static u32 tail_bytes(const struct rdssd_request *req)
{
	if (req->op != RDSSD_OP_READ && req->op != RDSSD_OP_WRITE)
		return 0;
	return min(req->length_bytes, RDSSD_UNIT_BYTES);
}

void rdssd_request_submit(struct rdssd_hostif *hi, struct rdssd_request *req)
{
	u64 now_ns = hi->core->now_ns;
	u64 end_bytes = req->offset_bytes + req->length_bytes;
	u32 others_bytes = hi->requests ? hi->least_tail_bytes : U32_MAX;

	hi->least_tail_bytes = min(others_bytes, tail_bytes(req));
	hi->requests++;
	req->generation = hi->generation;
	hi->generations[req->generation]++;
	req->tenant_index = hi->cfg->isolation ? rdssd_tenant_enter(hi, req->tenant) : 0;
	req->arrival_ns = max(req->arrival_ns, now_ns);
	req->done_ns = req->arrival_ns;
	req->status = refusal(hi, req);
	req->power_cuts = hi->power_cuts;
	req->sequence = 0;
	req->page_reads = 0;
	req->retry_steps = 0;
	req->flash_ns = 0;
	req->retry_ns = 0;
	req->internal_ns = 0;
	req->stands_for = 1;
	req->commands = 0;
	req->pending_ops = 0;
	req->last_units = 0;
	req->first_data_ns = RDSSD_NEVER;
	req->map_chunk = 0;
	req->delay_ns = 0;
	req->sequence_of = NULL;
	req->next_unit = 0;
	req->end_unit = 0;

	if (req->op != RDSSD_OP_FLUSH && req->length_bytes) {
		if (!range_is_valid(hi, req))
			req->status = -EINVAL;
		req->next_unit = req->offset_bytes >> RDSSD_UNIT_SHIFT;
		req->end_unit = (end_bytes + RDSSD_UNIT_BYTES - 1) >> RDSSD_UNIT_SHIFT;
	}

	if (unlikely(req->status || is_needless_flush(hi, req)))
		rdssd_request_stage(hi, req, RDSSD_TIMER_DONE, req->arrival_ns);
	else if (req->arrival_ns > now_ns)
		rdssd_request_stage(hi, req, RDSSD_TIMER_ARRIVAL, req->arrival_ns);
	else
		start_request(hi, req);
}

/*
 * Whether some request may have waited OVERDUE_NS for scrubs; or longer under disturb_scale,
 * which magnifies the harm of each read that is let through. Requests are counted in two
 * generations. Once the older has left, the younger takes its place, and a new one begins.
 */
bool rdssd_host_is_overdue(struct rdssd_hostif *hi)
{
	u64 now_ns = hi->core->now_ns, limit_ns = OVERDUE_NS * hi->cfg->disturb_scale;

	if (!hi->generations[!hi->generation]) {
		hi->generation = !hi->generation;
		hi->older_ns = hi->bg->scrub.ops ? min(hi->younger_ns, now_ns) : now_ns;
		/* Waits do not count while scrubs give way, or slow reads would starve them. */
		hi->younger_ns = now_ns - hi->older_ns > limit_ns ? RDSSD_NEVER : now_ns;
	}
	return now_ns - hi->older_ns > limit_ns;
}

static u64 after(u64 time_ns, u64 ns)
{
	return time_ns == RDSSD_NEVER ? time_ns : time_ns + ns;
}

/* The earliest that any request can complete: each event, plus the least that must follow it. */
u64 rdssd_earliest_completion(const struct rdssd_hostif *hi, u64 next_ns)
{
	u64 tail_ns = hi->cfg->firmware_ns + link_ns(hi, hi->least_tail_bytes);
	u64 flash_ns = rdssd_transfer_ns(hi->nand, 1) + hi->cfg->decode_ns + tail_ns;
	u64 wake_ns;

	if (!list_empty(&hi->finished) || !list_empty(&hi->writers) ||
	    !list_empty(&hi->syncing) || !list_empty(&hi->readers))
		return next_ns;

	wake_ns = min(hi->core->due_ns[RDSSD_TIMER_DONE], hi->core->due_ns[RDSSD_TIMER_RECEIVED]);
	wake_ns = min(wake_ns, after(hi->core->due_ns[RDSSD_TIMER_FETCHED], tail_ns));
	wake_ns = min(wake_ns, after(hi->core->due_ns[RDSSD_TIMER_ARRIVAL], tail_ns));
	return min(wake_ns, after(next_ns, flash_ns));
}
