// SPDX-License-Identifier: GPL-2.0
/*
 * The age of data. The retention clock counts time as if at 30 C: it runs
 * twice as fast for every 10 C more, and retention_scale times faster again.
 * It is brought up to date when a request arrives, so it needs no timer.
 */
#include "nand/nand.h"

/* Blocks work out their errors anew each time the clock passes 2^16 ms. */
#define EPOCH_SHIFT	16
#define MAX_AGE_S	(100ULL * 366 * RDSSD_DAY_SECONDS)
/* The age from which loss grows with the logarithm of time. */
#define ONSET_S		(4 * RDSSD_DAY_SECONDS)

/* The binary logarithm of @gain, which is at least one. Both are in units of RDSSD_GAIN_ONE. */
u32 rdssd_log2(u64 gain)
{
	u32 top = fls64(gain) - 1;
	u32 log = top - RDSSD_GAIN_SHIFT;
	u64 mantissa = gain << (63 - top) >> 33;	/* 1 to 2, x 2^30 */
	u32 i;

	for (i = 0; i < RDSSD_GAIN_SHIFT; i++) {
		mantissa = mantissa * mantissa >> 30;
		log = 2 * log + (mantissa >> 31);
		mantissa >>= mantissa >> 31;
	}
	return log;
}

/* Little is lost in the first days; after them, loss grows with the logarithm of age. */
static u32 loss(u64 age_s)
{
	u64 onsets = div_u64(age_s << RDSSD_GAIN_SHIFT, ONSET_S);

	return rdssd_log2(RDSSD_GAIN_ONE + (onsets * onsets >> RDSSD_GAIN_SHIFT));
}

/* The loss at @age_s, as a gain on that of one year. */
u32 rdssd_retention_factor(u64 age_s)
{
	if (age_s < ONSET_S / 64)
		return 0;
	return (loss(age_s) << RDSSD_GAIN_SHIFT) / loss(365 * RDSSD_DAY_SECONDS);
}

/* The retention clock's speed, as a gain. It is 1/8 at 0 C, and doubles linearly in each 10 C. */
static u64 clock_rate(const struct rdssd_nand *nand)
{
	u32 degrees = nand->cfg->temperature;

	return nand->cfg->retention_scale *
	       ((RDSSD_GAIN_ONE << degrees / 10) / 8 * (10 + degrees % 10) / 10);
}

void rdssd_retention_advance(struct rdssd_nand *nand, u64 ms)
{
	struct rdssd_cells *cells = &nand->cells;
	u64 before_ms = cells->clock_ms, rate = clock_rate(nand);
	/* Counting from a time at which the clock had no fraction of a ms loses none. */
	u64 phase_ms = nand->core->life.powered_ms % RDSSD_GAIN_ONE;

	nand->core->life.powered_ms += ms;
	/* No data gets older than MAX_AGE_S, so more time than that makes no difference. */
	ms = min(ms, div64_u64(MAX_AGE_S * MSEC_PER_SEC << RDSSD_GAIN_SHIFT, rate) + 1);
	cells->clock_ms += ((phase_ms + ms) * rate >> RDSSD_GAIN_SHIFT) -
			   (phase_ms * rate >> RDSSD_GAIN_SHIFT);
	if ((before_ms ^ cells->clock_ms) >> EPOCH_SHIFT)
		rdssd_cells_outdate(nand);
}

void rdssd_retention_catch_up(struct rdssd_nand *nand)
{
	u64 ms = div_u64(nand->core->now_ns - nand->cells.ticked_ns, NSEC_PER_MSEC);

	nand->cells.ticked_ns += ms * NSEC_PER_MSEC;
	rdssd_retention_advance(nand, ms);
}

/* Make all that is stored now retention_days old, without visiting a block. */
void rdssd_retention_restart(struct rdssd_nand *nand)
{
	struct rdssd_cells *cells = &nand->cells;

	cells->aged_s = div_u64(cells->clock_ms, MSEC_PER_SEC) + 1;
	cells->clock_ms = cells->aged_s * MSEC_PER_SEC;
	rdssd_cells_outdate(nand);
}

/* Model time in which the clock gains @seconds; no more than an hour. */
u64 rdssd_retention_wait_ns(const struct rdssd_nand *nand, u64 seconds)
{
	u64 ms = div64_u64(seconds * MSEC_PER_SEC << RDSSD_GAIN_SHIFT, clock_rate(nand));

	return min_t(u64, ms, 3600 * MSEC_PER_SEC) * NSEC_PER_MSEC + RDSSD_RETENTION_TICK_NS;
}

static u64 age_since(const struct rdssd_nand *nand, u64 programmed_s)
{
	u64 now_s = div_u64(nand->cells.clock_ms, MSEC_PER_SEC);
	u64 age_s = now_s - programmed_s;

	if (programmed_s < nand->cells.aged_s)
		age_s = now_s - nand->cells.aged_s + nand->cfg->retention_days * RDSSD_DAY_SECONDS;
	return min(age_s, MAX_AGE_S);
}

/* The age of the block's oldest data, in seconds on the retention clock. */
u64 rdssd_block_age_s(const struct rdssd_nand *nand, const struct rdssd_block *block)
{
	return age_since(nand, block->programmed_s);
}

u64 rdssd_page_age_s(const struct rdssd_nand *nand, const struct rdssd_superblock *sb, u32 column,
		     u32 row)
{
	const struct rdssd_cohort *cohort = &sb->cohorts[sb->nr_cohorts - 1];

	while (cohort->first_page > row * nand->geo.stripe_blocks + column)
		cohort--;
	return age_since(nand, max(cohort->programmed_s, sb->blocks[column].programmed_s));
}

u32 rdssd_retention_errors(const struct rdssd_block *block, u64 age_s)
{
	return min_t(u64, block->yearly * rdssd_retention_factor(age_s) >> RDSSD_GAIN_SHIFT,
		     RDSSD_MAX_DRIFT);
}

/* Make room for a cohort: the one whose loss differs least from that before it joins that one. */
static void merge_cohorts(const struct rdssd_nand *nand, struct rdssd_superblock *sb)
{
	u32 older = 0, least = U32_MAX, victim = 1, i;

	for (i = 0; i < sb->nr_cohorts; i++) {
		u32 factor = rdssd_retention_factor(age_since(nand, sb->cohorts[i].programmed_s));

		if (i && older - factor < least) {
			least = older - factor;
			victim = i;
		}
		older = factor;
	}
	for (sb->nr_cohorts--; victim < sb->nr_cohorts; victim++)
		sb->cohorts[victim] = sb->cohorts[victim + 1];
}

/* Record that the block's data starts to age now. */
void rdssd_block_stamp(struct rdssd_nand *nand, struct rdssd_block *block)
{
	block->programmed_s = div_u64(nand->cells.clock_ms, MSEC_PER_SEC);
	block->epoch = 0;
}

/* An erased superblock is about to be programmed, with so many @bits a cell. */
void rdssd_superblock_open(struct rdssd_nand *nand, struct rdssd_superblock *sb, u32 bits)
{
	u32 column;

	rdssd_assert(!sb->written);
	for (column = 0; column < nand->geo.stripe_blocks; column++)
		rdssd_block_stamp(nand, &sb->blocks[column]);
	sb->bits = bits;
	sb->reader = 0;
	sb->cohorts[0].programmed_s = sb->blocks->programmed_s;
	sb->nr_cohorts = 1;
}

/* The page at @offset is about to be programmed: begin a cohort if the last is over a day old. */
void rdssd_page_stamp(struct rdssd_nand *nand, struct rdssd_superblock *sb, u32 offset)
{
	if (age_since(nand, sb->cohorts[sb->nr_cohorts - 1].programmed_s) < RDSSD_DAY_SECONDS)
		return;
	if (sb->nr_cohorts == RDSSD_MAX_COHORTS)
		merge_cohorts(nand, sb);
	sb->cohorts[sb->nr_cohorts++] = (struct rdssd_cohort){
		.programmed_s = div_u64(nand->cells.clock_ms, MSEC_PER_SEC),
		.first_page = offset / nand->geo.page_units,
	};
}
