// SPDX-License-Identifier: GPL-2.0
/*
 * A read on a die: sense, transfer and decode, then the same again for each
 * retry step. There is one event for each sense. The die is held from the
 * first sense to the last; the decoders are not part of it.
 */
#include <linux/prefetch.h>

#include "nand/nand.h"

/* The controller probes a wordline's neighbours each time its reads pass a multiple of 2^this. */
#define PROBE_SHIFT	8
/* More errors than any setting lets a decoder correct. */
#define HOPELESS_ERRORS	(U32_MAX / 2)

u32 rdssd_sense_ns(const struct rdssd_nand *nand, const struct rdssd_superblock *sb, u32 row)
{
	u32 bits = sb ? sb->bits : 1;

	return nand->cfg->sense_setup_ns +
	       rdssd_type_senses(bits, row % bits) * nand->cfg->sense_ns;
}

static void report_retry(struct rdssd_nand *nand, struct rdssd_flash_op *op,
			 const struct rdssd_retry_event *event)
{
	op->page_steps += event->steps;
	rdssd_count(nand->core, RDSSD_RETRIED_READS, 1);
	rdssd_count(nand->core, RDSSD_READ_RETRIES, event->steps);
	rdssd_count(nand->core, RDSSD_SOFT_DECODES, event->soft);
	rdssd_count(nand->core, RDSSD_UNCORRECTABLE_READS, event->failed);
	if (nand->core->observer.retry)
		nand->core->observer.retry(nand->core->observer.context, event);
}

/* Plan the steps of a shortened retry, which is repeated at normal timing if it fails. */
static u32 plan_short_steps(struct rdssd_nand *nand, struct rdssd_sensing *sensing,
			    const struct rdssd_block *block, u32 wordline, u64 stress, u32 steps)
{
	sensing->cut_percent = min_t(u32, sensing->cut_percent, block->precharge_cut);
	sensing->short_steps = max(sensing->short_steps, steps);
	if (rdssd_short_retry_works(nand, block, wordline, stress))
		return steps;
	rdssd_count(nand->core, RDSSD_RETRY_FALLBACKS, 1);
	return 2 * steps;
}

/* Add a page that hard decoding fails on to @op's plan, and return its retry steps. */
static u32 plan_retry(struct rdssd_nand *nand, struct rdssd_die *die, struct rdssd_flash_op *op,
		      u32 column, u32 wordline, const struct rdssd_reading *reading)
{
	struct rdssd_effort effort = rdssd_decode_effort(nand, reading->seen_errors);
	const struct rdssd_block *block = &op->sb->blocks[column];
	u32 units = DIV_ROUND_UP(op->units, (u32)hweight8(op->planes));
	bool failed = effort.beyond &&
		      (!nand->cfg->protection || reading->seen_errors == HOPELESS_ERRORS);
	u32 steps = effort.steps;

	if (nand->cfg->retry_scheme == RDSSD_RETRY_NONE) {
		steps = 0;
		effort.soft = false;
	} else if (!effort.soft) {
		if (nand->cfg->voltage_reuse)
			steps = rdssd_reuse_voltages(nand, die, block, steps);
		if (nand->cfg->retry_scheme & RDSSD_RETRY_AR2 && block->precharge_cut)
			steps = plan_short_steps(nand, &die->sensing, block, wordline,
						 reading->stress, steps);
	}

	op->failed |= failed;
	op->retry_units = min_t(u32, op->retry_units + units, op->units);
	op->steps = max_t(u32, op->steps, steps + (effort.soft ? nand->cfg->soft_senses : 0));
	/* The last resort rebuilds the page from parity, with one page of each other die. */
	if (effort.soft)
		op->soft_units += effort.beyond && !failed ? units * nand->geo.dies : units;

	if (op->lane == RDSSD_LANE_READ) {
		rdssd_count(nand->core, RDSSD_RESCUED_READS, effort.beyond && !failed);
		report_retry(nand, op, &(struct rdssd_retry_event){
			.die = op->die,
			.block = block - nand->cells.blocks,
			.wordline = wordline,
			.errors = reading->errors >> RDSSD_ERROR_SHIFT,
			.steps = steps,
			.soft = effort.soft,
			/* A page that fails while read ahead is read again for the host. */
			.failed = failed && op->req,
		});
	}
	return steps;
}

static __always_inline void check_limits(struct rdssd_nand *nand, struct rdssd_superblock *sb,
					 u32 column, u32 wordline,
					 const struct rdssd_reading *reading)
{
	const struct rdssd_block *block = &sb->blocks[column];

	if (unlikely(rdssd_past_limits(&block->limits, block->reads, reading) ||
		     block->reads >= sb->report_reads))
		nand->listener->at_limit(nand->listener, sb, column, wordline, reading);
}

/* Check the two wordlines beside @wordline, which rereading it harms though nobody reads them. */
void rdssd_probe_neighbours(struct rdssd_nand *nand, struct rdssd_superblock *sb, u32 column,
			    u32 wordline)
{
	struct rdssd_reading reading;
	u32 beside;

	for (beside = wordline ? wordline - 1 : 1;
	     beside <= wordline + 1 && beside < nand->geo.wordlines; beside += 2) {
		rdssd_wordline_read(nand, sb, column, beside, &reading);
		reading.probed = true;
		check_limits(nand, sb, column, beside, &reading);
	}
}

/* A host read disturbs the block, and shows the controller what state it is in. */
static void disturb(struct rdssd_nand *nand, struct rdssd_superblock *sb, u32 column, u32 wordline,
		    const struct rdssd_reading *reading)
{
	u64 before = rdssd_wordline_reads(nand, sb, column, wordline);
	u64 reads = nand->cfg->disturb_scale;

	rdssd_wordline_disturb(nand, sb, column, wordline, reads);
	nand->cells.host_reads += reads;
	check_limits(nand, sb, column, wordline, reading);
	if (unlikely((before ^ (before + reads)) >> PROBE_SHIFT))
		rdssd_probe_neighbours(nand, sb, column, wordline);
}

static void sense_pages(struct rdssd_nand *nand, struct rdssd_die *die, struct rdssd_flash_op *op)
{
	struct rdssd_histogram *histogram = &nand->core->stats.histogram[RDSSD_HIST_RETRY_STEPS];
	const struct rdssd_config *cfg = nand->cfg;
	struct rdssd_superblock *sb = op->sb;
	u32 wordline = op->row / rdssd_wordline_rows(nand, sb);
	bool for_host = op->lane == RDSSD_LANE_READ, weak = false;
	const struct rdssd_block *last = NULL;
	u32 type = op->row % sb->bits, planes;

	if (for_host && !sb->claims)
		sb->reader = op->tenant;
	for (planes = op->planes; planes; planes &= planes - 1) {
		u32 column = op->die * nand->geo.planes + __ffs(planes);
		const struct rdssd_block *block = &sb->blocks[column];
		struct rdssd_reading reading;
		u32 steps = 0;

		reading.stress = rdssd_wordline_stress(nand, sb, column, wordline);
		reading.retention = rdssd_page_retention(nand, sb, column, op->row);
		/* Blocks that began in one superblock share the answer, which costs a division. */
		if (nand->cells.weak_cut && (!last || last->first_unit != block->first_unit))
			weak = rdssd_wordline_weak(nand, sb, block, wordline);
		last = block;
		rdssd_page_errors(nand, block, wordline, type, weak, &reading);
		if (for_host && rdssd_chance(nand->core, cfg->read_faults))
			reading.seen_errors = HOPELESS_ERRORS;
		if (reading.seen_errors > cfg->ecc_errors << RDSSD_ERROR_SHIFT)
			steps = plan_retry(nand, die, op, column, wordline, &reading);
		rdssd_count(nand->core, RDSSD_NAND_PAGE_READS, 1);
		if (for_host) {
			rdssd_histogram_add(histogram, steps, 1);
			disturb(nand, sb, column, wordline, &reading);
		}
	}
}

/* A large drive's counters are not in the CPU's cache. A read that waits has time to get them. */
void rdssd_sense_prefetch(const struct rdssd_nand *nand, const struct rdssd_flash_op *op)
{
	const struct rdssd_superblock *sb = op->sb;
	u32 column = op->die * nand->geo.planes + __ffs(op->planes);
	const u32 *own = rdssd_wordline_counter(nand, sb, column,
						op->row / rdssd_wordline_rows(nand, sb));

	prefetch(own - nand->geo.stripe_blocks);
	prefetch(own);
	prefetch(own + nand->geo.stripe_blocks);
	prefetch(&sb->blocks[column].reads);
	prefetch(&sb->blocks[column].epoch);
	prefetch(&sb->blocks[column].limits.errors);
}

/* A die that cannot power all its planes senses native cells in several rounds. */
static u32 sense_rounds(const struct rdssd_nand *nand, const struct rdssd_die *die)
{
	const struct rdssd_flash_op *op;
	u32 planes = 0;

	list_for_each_entry(op, &die->batch, link)
		if (op->sb && op->sb->bits == nand->cfg->bits_per_cell)
			planes += hweight8(op->planes);
	return max(DIV_ROUND_UP(planes, (u32)nand->cfg->sense_planes), 1U);
}

/* Sense the die's batch, and return when that is done. */
u64 rdssd_sense_start(struct rdssd_nand *nand, struct rdssd_die *die)
{
	bool pipelined = nand->cfg->retry_scheme & RDSSD_RETRY_PR2;
	struct rdssd_sensing *sensing = &die->sensing;
	struct rdssd_flash_op *op;

	*sensing = (struct rdssd_sensing){ .cut_percent = 100, .pipelined = pipelined };
	list_for_each_entry(op, &die->batch, link) {
		sensing->sense_ns = max(sensing->sense_ns, rdssd_sense_ns(nand, op->sb, op->row));
		op->steps = 0;
		op->page_steps = 0;
		op->retry_units = 0;
		op->soft_units = 0;
		op->failed = false;
		/* The superblock may have been erased while the read waited. */
		if (op->sb && op->row * nand->geo.row_units < op->sb->written)
			sense_pages(nand, die, op);
	}
	if (unlikely(nand->cfg->sense_planes < nand->geo.planes))
		sensing->sense_ns *= sense_rounds(nand, die);
	return die->started_ns + sensing->sense_ns;
}

/* Transfer and decode what was just sensed, and hand over what needs no further step. */
static void transfer_batch(struct rdssd_nand *nand, struct rdssd_die *die)
{
	const struct rdssd_sensing *sensing = &die->sensing;
	struct rdssd_flash_op *op, *later;

	list_for_each_entry_safe(op, later, &die->batch, link) {
		u32 ns = rdssd_transfer_ns(nand, sensing->step ? op->retry_units : op->units);

		die->cache_free_ns = rdssd_book(die->channel_free_ns, nand->core->now_ns, ns);
		op->ready_ns = die->cache_free_ns + nand->cfg->decode_ns;
		if (!sensing->step) {
			op->flash_ns = sensing->sense_ns + ns + nand->cfg->decode_ns;
			op->decoded_ns = op->ready_ns;
		}
		if (sensing->step < op->steps)
			continue;
		if (op->soft_units)
			op->ready_ns = rdssd_book(&nand->soft_decoder_free_ns, op->ready_ns,
						  op->soft_units * nand->cfg->soft_decode_ns);
		list_del(&op->link);
		op->done(op);
	}
}

/*
 * A sense has ended. Return when the next one will, or RDSSD_NEVER with
 * die->free_ns set if the batch is finished.
 */
u64 rdssd_sense_step(struct rdssd_nand *nand, struct rdssd_die *die)
{
	struct rdssd_sensing *sensing = &die->sensing;
	/* The array can sense again once the cache register has taken this page. */
	u64 cached_ns = max(nand->core->now_ns, die->cache_free_ns);
	bool ahead = sensing->pipelined && sensing->step;
	bool shortened = sensing->step && sensing->step <= sensing->short_steps;
	u64 decoded_ns, start_ns;
	bool shorten;

	transfer_batch(nand, die);
	decoded_ns = die->cache_free_ns + nand->cfg->decode_ns;

	if (list_empty(&die->batch)) {
		if (!sensing->step)
			die->free_ns = nand->cfg->cache_read ? cached_ns : die->cache_free_ns;
		else
			die->free_ns = decoded_ns + (ahead ? nand->cfg->reset_ns : 0) +
				       (shortened ? nand->cfg->set_timing_ns : 0);
		return RDSSD_NEVER;
	}

	sensing->step++;
	shorten = sensing->step <= sensing->short_steps;
	if (shorten != shortened)
		start_ns = decoded_ns + (ahead ? nand->cfg->reset_ns : 0) +
			   nand->cfg->set_timing_ns;
	else
		start_ns = ahead ? cached_ns : decoded_ns;

	if (shorten)
		return start_ns +
		       div_u64((u64)sensing->sense_ns * (100 - sensing->cut_percent), 100);
	return start_ns + sensing->sense_ns;
}
