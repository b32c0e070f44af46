// SPDX-License-Identifier: GPL-2.0
/*
 * A read on a die: sense, transfer and decode, then the same again for each
 * retry step. There is one event for each sense. The die is held from the
 * first sense to the last; the decoders are not part of it.
 */
#include <linux/prefetch.h>

#include "state.h"

/* The controller looks at a wordline's neighbours each time its reads pass a multiple of this. */
#define PROBE_SHIFT	8

/* Reference voltages that a page needs, by bits per cell and page type. */
static const u8 senses[RDSSD_MAX_BITS + 1][RDSSD_MAX_BITS] = {
	[1] = { 1 },
	[2] = { 1, 2 },
	[3] = { 2, 3, 2 },
	[4] = { 4, 4, 4, 3 },
};

u32 rdssd_sense_ns(const struct rdssd_model *m, const struct rdssd_stripe *stripe, u32 row)
{
	u32 bits = stripe ? stripe->bits : 1;

	return m->cfg.sense_setup_ns + senses[bits][row % bits] * m->cfg.sense_ns;
}

static bool shortens(const struct rdssd_model *m)
{
	return m->cfg.retry_scheme == RDSSD_RETRY_AR2 || m->cfg.retry_scheme == RDSSD_RETRY_PNAR2;
}

static bool pipelines(const struct rdssd_model *m)
{
	return m->cfg.retry_scheme == RDSSD_RETRY_PR2 || m->cfg.retry_scheme == RDSSD_RETRY_PNAR2;
}

static void report_retry(struct rdssd_model *m, struct rdssd_flash_op *op,
			 const struct rdssd_retry_event *event)
{
	op->req->retry_steps += event->steps;
	rdssd_count(m, RDSSD_RETRIED_READS, 1);
	rdssd_count(m, RDSSD_READ_RETRIES, event->steps);
	rdssd_count(m, RDSSD_SOFT_DECODES, event->soft);
	rdssd_count(m, RDSSD_UNCORRECTABLE_READS, event->failed);
	if (m->observer.retry)
		m->observer.retry(m->observer.context, event);
}

/* Plan the steps of a shortened retry, which is repeated at normal timing if it fails. */
static u32 plan_short_steps(struct rdssd_model *m, struct rdssd_sensing *sensing,
			    const struct rdssd_block *block, u32 wordline, u64 stress, u32 steps)
{
	sensing->cut_percent = min_t(u32, sensing->cut_percent, block->precharge_cut);
	sensing->short_steps = max(sensing->short_steps, steps);
	if (rdssd_short_retry_works(m, block, wordline, stress))
		return steps;
	rdssd_count(m, RDSSD_RETRY_FALLBACKS, 1);
	return 2 * steps;
}

/* Add a page that hard decoding fails on to @op's plan, and return its retry steps. */
static u32 plan_retry(struct rdssd_model *m, struct rdssd_die *die, struct rdssd_flash_op *op,
		      u32 slot, u32 wordline, const struct rdssd_reading *reading)
{
	struct rdssd_effort effort = rdssd_decode_effort(m, reading->seen_errors);
	const struct rdssd_block *block = &op->stripe->blocks[slot];
	u32 units = DIV_ROUND_UP(op->units, (u32)hweight8(op->planes));
	bool failed = effort.lost &&
		      (!m->cfg.protection || reading->seen_errors == RDSSD_HOPELESS_ERRORS);
	u32 steps = effort.steps;

	if (m->cfg.retry_scheme == RDSSD_RETRY_NONE) {
		steps = 0;
		effort.soft = false;
	} else if (!effort.soft) {
		if (m->cfg.voltage_reuse)
			steps = rdssd_reuse_voltages(m, die, block, steps);
		if (shortens(m) && block->precharge_cut)
			steps = plan_short_steps(m, &die->sensing, block, wordline, reading->stress,
						 steps);
	}

	op->failed |= failed;
	op->retry_units = min_t(u32, op->retry_units + units, op->units);
	op->steps = max_t(u32, op->steps, steps + (effort.soft ? m->cfg.soft_senses : 0));
	/* The last resort rebuilds the page from the rest of its row. */
	if (effort.soft)
		op->soft_units += effort.lost && !failed ? units * m->geo.stripe_blocks : units;

	if (op->req) {
		rdssd_count(m, RDSSD_RESCUED_READS, effort.lost && !failed);
		report_retry(m, op, &(struct rdssd_retry_event){
			.die = op->die,
			.block = block - m->ftl.blocks,
			.wordline = wordline,
			.errors = reading->errors >> RDSSD_ERROR_SHIFT,
			.steps = steps,
			.soft = effort.soft,
			.failed = failed,
		});
	}
	return steps;
}

/* A host read disturbs the block, and shows the controller what state it is in. */
static void disturb(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot, u32 wordline,
		    const struct rdssd_reading *reading)
{
	const struct rdssd_block *block = &stripe->blocks[slot];
	u64 before = *rdssd_wordline_counter(m, stripe, slot, wordline);

	rdssd_wordline_disturb(m, stripe, slot, wordline, m->cfg.disturb_scale);
	rdssd_patrol_count(&m->sweeper, m->cfg.disturb_scale);
	if (unlikely(rdssd_past_limits(&block->limits, block->reads, reading) ||
		     block->reads >= stripe->patrol_at))
		rdssd_reclaim_judge(m, stripe, slot, wordline, reading);
	if (unlikely((before ^ (before + m->cfg.disturb_scale)) >> PROBE_SHIFT))
		rdssd_reclaim_probe(m, stripe, slot, wordline);
}

/* Most reads take none, and the bucket for that needs no working out. */
static void count_steps(struct rdssd_model *m, u32 steps)
{
	struct rdssd_histogram *histogram = &m->stats.histogram[RDSSD_HIST_RETRY_STEPS];

	if (likely(!steps))
		rdssd_histogram_add(histogram, 0, 1);
	else
		rdssd_histogram_add(histogram, steps, 1);
}

static void sense_pages(struct rdssd_model *m, struct rdssd_die *die, struct rdssd_flash_op *op)
{
	struct rdssd_stripe *stripe = op->stripe;
	u32 wordline = rdssd_row_wordline(m, stripe, op->row);
	bool weak = m->cells.weak_cut && rdssd_wordline_weak(m, stripe, wordline);
	u32 planes;

	if (op->req && !stripe->busy && list_empty(&stripe->rewrite_link) &&
	    list_empty(&stripe->patrol_link))
		stripe->tenant = op->tenant;
	for (planes = op->planes; planes; planes &= planes - 1) {
		u32 slot = op->die * m->geo.planes + __ffs(planes);
		struct rdssd_reading reading;
		u32 steps = 0;

		reading.stress = rdssd_wordline_stress(m, stripe, slot, wordline);
		reading.retention = rdssd_page_retention(m, stripe, slot, op->row);
		rdssd_wordline_errors(m, &stripe->blocks[slot], wordline, weak, &reading);
		if (op->req && rdssd_fault_strikes(m, m->cfg.read_faults))
			reading.seen_errors = RDSSD_HOPELESS_ERRORS;
		if (reading.seen_errors > m->cfg.ecc_errors << RDSSD_ERROR_SHIFT)
			steps = plan_retry(m, die, op, slot, wordline, &reading);
		rdssd_count(m, RDSSD_NAND_PAGE_READS, 1);
		if (op->req) {
			count_steps(m, steps);
			disturb(m, stripe, slot, wordline, &reading);
		}
	}
}

/* A large drive's counters are not in the CPU's cache. A read that waits has time to get them. */
void rdssd_sense_prefetch(const struct rdssd_model *m, const struct rdssd_flash_op *op)
{
	const struct rdssd_stripe *stripe = op->stripe;
	u32 slot = op->die * m->geo.planes + __ffs(op->planes);
	const u32 *own = rdssd_wordline_counter(m, stripe, slot,
						rdssd_row_wordline(m, stripe, op->row));

	prefetch(own - m->geo.stripe_blocks);
	prefetch(own);
	prefetch(own + m->geo.stripe_blocks);
	prefetch(&stripe->blocks[slot].reads);
	prefetch(&stripe->blocks[slot].limits.errors);
}

/* Sense the die's batch, and return when that is done. */
u64 rdssd_sense_start(struct rdssd_model *m, struct rdssd_die *die)
{
	struct rdssd_sensing *sensing = &die->sensing;
	struct rdssd_flash_op *op;

	*sensing = (struct rdssd_sensing){ .cut_percent = 100, .pipelined = pipelines(m) };
	list_for_each_entry(op, &die->batch, link) {
		sensing->sense_ns = max(sensing->sense_ns, rdssd_sense_ns(m, op->stripe, op->row));
		op->steps = 0;
		op->retry_units = 0;
		op->soft_units = 0;
		op->failed = false;
		/* The stripe may have been collected while the read waited. */
		if (op->stripe && op->row * m->geo.row_units < op->stripe->written)
			sense_pages(m, die, op);
	}
	return die->started_ns + sensing->sense_ns;
}

/* Transfer and decode what was just sensed, and hand over what needs no further step. */
static void transfer_batch(struct rdssd_model *m, struct rdssd_die *die)
{
	const struct rdssd_sensing *sensing = &die->sensing;
	struct rdssd_flash_op *op, *later;

	list_for_each_entry_safe(op, later, &die->batch, link) {
		u32 ns = rdssd_transfer_ns(&m->flash, sensing->step ? op->retry_units : op->units);

		die->cache_free_ns = rdssd_book(die->channel_free_ns, m->now_ns, ns);
		op->ready_ns = die->cache_free_ns + m->cfg.decode_ns;
		if (!sensing->step) {
			op->flash_ns = sensing->sense_ns + ns + m->cfg.decode_ns;
			op->decoded_ns = op->ready_ns;
		}
		if (sensing->step < op->steps)
			continue;
		if (op->soft_units)
			op->ready_ns = rdssd_book(&m->flash.soft_decoder_free_ns, op->ready_ns,
						  op->soft_units * m->cfg.soft_decode_ns);
		list_del(&op->link);
		op->done(m, op);
	}
}

/*
 * A sense has ended. Return when the next one will, or RDSSD_NEVER with
 * die->free_ns set if the batch is finished.
 */
u64 rdssd_sense_step(struct rdssd_model *m, struct rdssd_die *die)
{
	struct rdssd_sensing *sensing = &die->sensing;
	/* The array can sense again once the cache register has taken this page. */
	u64 cached_ns = max(m->now_ns, die->cache_free_ns);
	bool ahead = sensing->pipelined && sensing->step;
	bool shortened = sensing->step && sensing->step <= sensing->short_steps;
	u64 decoded_ns, start_ns;
	bool shorten;

	transfer_batch(m, die);
	decoded_ns = die->cache_free_ns + m->cfg.decode_ns;

	if (list_empty(&die->batch)) {
		if (!sensing->step)
			die->free_ns = m->cfg.cache_read ? cached_ns : die->cache_free_ns;
		else
			die->free_ns = decoded_ns + (ahead ? m->cfg.reset_ns : 0) +
				       (shortened ? m->cfg.set_timing_ns : 0);
		return RDSSD_NEVER;
	}

	sensing->step++;
	shorten = sensing->step <= sensing->short_steps;
	if (shorten != shortened)
		start_ns = decoded_ns + (ahead ? m->cfg.reset_ns : 0) + m->cfg.set_timing_ns;
	else
		start_ns = ahead ? cached_ns : decoded_ns;

	if (shorten)
		return start_ns +
		       div_u64((u64)sensing->sense_ns * (100 - sensing->cut_percent), 100);
	return start_ns + sensing->sense_ns;
}
