// SPDX-License-Identifier: GPL-2.0
/*
 * The age of data. The retention clock counts time as if at 30 C: it runs
 * twice as fast for every 10 C more, and retention_scale times faster again.
 * It is brought up to date when a request arrives, so it needs no timer.
 */
#include "state.h"

/* Blocks work out their errors anew each time the clock passes 2^16 ms. */
#define EPOCH_SHIFT	16
#define MAX_AGE_S	(100ULL * 366 * RDSSD_DAY_SECONDS)
#define ONSET_S		(4 * RDSSD_DAY_SECONDS)

/* Of a number of at least one; both in units of RDSSD_GAIN_ONE. */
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

/* How fast the clock runs, as a gain. Within each 10 C the doubling is linear. */
static u64 clock_rate(const struct rdssd_model *m)
{
	u32 degrees = m->cfg.temperature;

	return m->cfg.retention_scale *
	       ((RDSSD_GAIN_ONE << degrees / 10) / 8 * (10 + degrees % 10) / 10);
}

void rdssd_retention_advance(struct rdssd_model *m, u64 ms)
{
	struct rdssd_cells *cells = &m->cells;
	u64 before_ms = cells->clock_ms;

	ms = mul_u64_u64_shr(min_t(u64, ms, U32_MAX), clock_rate(m), RDSSD_GAIN_SHIFT);
	cells->clock_ms += min_t(u64, ms, MAX_AGE_S * MSEC_PER_SEC);
	if ((before_ms ^ cells->clock_ms) >> EPOCH_SHIFT)
		rdssd_cells_outdate(m);
}

void rdssd_retention_catch_up(struct rdssd_model *m)
{
	u64 ms = div_u64(m->now_ns - m->cells.ticked_ns, NSEC_PER_MSEC);

	m->cells.ticked_ns += ms * NSEC_PER_MSEC;
	rdssd_retention_advance(m, ms);
}

/* Make all that is stored now retention_days old, without visiting a block. */
void rdssd_retention_restart(struct rdssd_model *m)
{
	struct rdssd_cells *cells = &m->cells;

	cells->aged_s = div_u64(cells->clock_ms, MSEC_PER_SEC) + 1;
	cells->clock_ms = cells->aged_s * MSEC_PER_SEC;
	rdssd_cells_outdate(m);
}

/* Model time in which the clock gains @seconds; no more than an hour. */
u64 rdssd_retention_wait_ns(const struct rdssd_model *m, u64 seconds)
{
	u64 ms = div64_u64(seconds * MSEC_PER_SEC << RDSSD_GAIN_SHIFT, clock_rate(m));

	return min_t(u64, ms, 3600 * MSEC_PER_SEC) * NSEC_PER_MSEC + RDSSD_RETENTION_TICK_NS;
}

static u64 age_since(const struct rdssd_model *m, u64 programmed_s)
{
	u64 now_s = div_u64(m->cells.clock_ms, MSEC_PER_SEC);
	u64 age_s = now_s - programmed_s;

	if (programmed_s < m->cells.aged_s)
		age_s = now_s - m->cells.aged_s + m->cfg.retention_days * RDSSD_DAY_SECONDS;
	return min(age_s, MAX_AGE_S);
}

/* Of its oldest data. */
u64 rdssd_block_age_s(const struct rdssd_model *m, const struct rdssd_block *block)
{
	return age_since(m, block->programmed_s);
}

u64 rdssd_page_age_s(const struct rdssd_model *m, const struct rdssd_stripe *stripe, u32 slot,
		     u32 row)
{
	const struct rdssd_cohort *cohort = &stripe->cohorts[stripe->nr_cohorts - 1];

	while (cohort->first_page > row * m->geo.stripe_blocks + slot)
		cohort--;
	return age_since(m, max(cohort->programmed_s, stripe->blocks[slot].programmed_s));
}

u32 rdssd_retention_errors(const struct rdssd_block *block, u64 age_s)
{
	return min_t(u64, block->yearly * rdssd_retention_factor(age_s) >> RDSSD_GAIN_SHIFT,
		     RDSSD_MAX_DRIFT);
}

/* Make room: the cohort that differs least from the one before it joins that. */
static void merge_cohorts(const struct rdssd_model *m, struct rdssd_stripe *stripe)
{
	u32 older = 0, least = U32_MAX, victim = 1, i;

	for (i = 0; i < stripe->nr_cohorts; i++) {
		u32 factor = rdssd_retention_factor(age_since(m, stripe->cohorts[i].programmed_s));

		if (i && older - factor < least) {
			least = older - factor;
			victim = i;
		}
		older = factor;
	}
	for (stripe->nr_cohorts--; victim < stripe->nr_cohorts; victim++)
		stripe->cohorts[victim] = stripe->cohorts[victim + 1];
}

/* The page at @offset is about to be programmed. Less than a day's age makes no difference. */
void rdssd_retention_stamp(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 offset)
{
	if (age_since(m, stripe->cohorts[stripe->nr_cohorts - 1].programmed_s) < RDSSD_DAY_SECONDS)
		return;
	if (stripe->nr_cohorts == RDSSD_MAX_COHORTS)
		merge_cohorts(m, stripe);
	stripe->cohorts[stripe->nr_cohorts++] = (struct rdssd_cohort){
		.programmed_s = div_u64(m->cells.clock_ms, MSEC_PER_SEC),
		.first_page = offset / m->geo.page_units,
	};
}
