// SPDX-License-Identifier: GPL-2.0
/*
 * Raw bit errors. A wordline shows
 *
 *	rest + gain * (retention + disturbance)
 *
 * errors per KiB. The rest level follows wear. Retention follows age and wear.
 * Disturbance grows with stress and wear, and levels off towards
 * disturb_ceiling. The gain is fixed by the seed, for each block and wordline.
 */
#include "state.h"

/* 2^32 over the golden ratio: its multiples spread evenly, however few are taken. */
#define EVEN_STEP	0x9e3779b9U
#define MAX_STRESS	BIT_ULL(40)

static u32 scramble(u32 x)
{
	x = (x ^ x >> 16) * 0x2c1b3c6dU;
	x = (x ^ x >> 13) * 0x297a2d39U;
	return x ^ x >> 16;
}

/* The @n'th of a series of fractions of 2^32 that the seed starts, and @offset more. */
static u32 even_fraction(const struct rdssd_cells *cells, u32 n, u32 offset)
{
	return cells->salt + n * EVEN_STEP + offset;
}

static u32 percent_gain(u64 percent)
{
	return (u32)percent * RDSSD_GAIN_ONE / 100;
}

/* A gain within @spread of one, picked by the top bits of @fraction. */
static u32 vary(u32 spread, u32 fraction)
{
	return RDSSD_GAIN_ONE - spread + ((fraction >> 16) * spread >> 15);
}

void rdssd_cells_init(struct rdssd_model *m)
{
	struct rdssd_cells *cells = &m->cells;

	cells->salt = scramble(m->cfg.seed >> 32);
	cells->salt = scramble(even_fraction(cells, 1, (u32)m->cfg.seed));
	cells->adjacent_gain = percent_gain(m->cfg.adjacent_percent - 100);
	cells->wordline_spread = percent_gain(m->cfg.wordline_variation);
	cells->weak_cut = U32_MAX / 100 * (u32)m->cfg.weak_percent;
	cells->weak_gain = percent_gain(m->cfg.weak_gain_percent);
	rdssd_retention_restart(m);
}

/* What the blocks have cached no longer holds. Epoch 0 never does. */
void rdssd_cells_outdate(struct rdssd_model *m)
{
	m->cells.epoch = max(m->cells.epoch + 1, 1U);
}

u32 rdssd_block_cycles(const struct rdssd_model *m, const struct rdssd_block *block)
{
	const struct rdssd_config *cfg = &m->cfg;

	return cfg->pe_cycles + (u32)(cfg->lifetime_used * cfg->rated_pe_cycles) / 100 +
	       block->erases;
}

/* At most 100. */
u32 rdssd_block_life_percent(const struct rdssd_model *m, const struct rdssd_block *block)
{
	u32 rated = m->cfg.rated_pe_cycles;

	return min(rdssd_block_cycles(m, block), rated) * 100 / rated;
}

/* @value, grown by @percent for every 1,000 cycles. */
static u64 worn(u64 value, u64 percent, u32 cycles)
{
	return value + div_u64(value * percent * cycles, 100 * 1000);
}

void rdssd_block_update(struct rdssd_model *m, const struct rdssd_stripe *stripe,
			struct rdssd_block *block)
{
	const struct rdssd_config *cfg = &m->cfg;
	u32 cycles = min(rdssd_block_cycles(m, block), 1000000U);
	/* Each bit fewer doubles the room between a cell's states. */
	u32 robust = cfg->bits_per_cell - stripe->bits;
	u64 endured = worn(cfg->ecc_errors << RDSSD_ERROR_SHIFT, cfg->disturb_wear_percent, cycles);

	block->epoch = m->cells.epoch;
	block->gain = vary(percent_gain(cfg->block_variation),
			   even_fraction(&m->cells, block->id, 0));
	block->rest_errors = ((cfg->fresh_errors << RDSSD_ERROR_SHIFT) +
			      div_u64((cfg->wear_errors << RDSSD_ERROR_SHIFT) * cycles, 1000)) >>
			     robust;
	block->yearly = worn(cfg->retention_errors << RDSSD_ERROR_SHIFT,
			     cfg->retention_wear_percent, cycles) >> robust;
	block->retention = rdssd_retention_errors(block, rdssd_block_age_s(m, block));
	block->slope = div64_u64(min_t(u64, endured, S32_MAX) << 32, cfg->disturb_reads << robust);
	block->precharge_cut = rdssd_precharge_cut(m, block);
	rdssd_reclaim_limits(m, stripe, block);
}

/* The block's data starts to age now. */
void rdssd_block_program(struct rdssd_model *m, struct rdssd_block *block)
{
	block->programmed_s = div_u64(m->cells.clock_ms, MSEC_PER_SEC);
	block->epoch = 0;
}

/* Forget all reads of the block at @slot. */
void rdssd_block_clear(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot)
{
	struct rdssd_block *block = &stripe->blocks[slot];
	u32 wordline;

	for (wordline = 0; block->reads && wordline < m->geo.wordlines; wordline++)
		*rdssd_wordline_counter(m, stripe, slot, wordline) = 0;
	block->reads = 0;
	block->learnt = 0;
	block->due = false;
	block->epoch = 0;
}

/* Errors that @stress adds on a typical wordline. */
u32 rdssd_block_drift(const struct rdssd_model *m, const struct rdssd_block *block, u64 stress)
{
	u64 ceiling = m->cfg.disturb_ceiling << RDSSD_ERROR_SHIFT;
	u64 drift = mul_u64_u64_shr(min(stress, MAX_STRESS), block->slope, 32);

	drift = min_t(u64, drift, RDSSD_MAX_DRIFT);
	return ceiling ? div_u64(drift * ceiling, drift + ceiling) : drift;
}

static __always_inline u32 gain_of(const struct rdssd_model *m, const struct rdssd_block *block,
				   u32 wordline)
{
	u32 fraction = scramble(even_fraction(&m->cells, block->id, wordline));

	return block->gain * vary(m->cells.wordline_spread, fraction) >> RDSSD_GAIN_SHIFT;
}

u32 rdssd_wordline_gain(const struct rdssd_model *m, const struct rdssd_block *block, u32 wordline)
{
	return gain_of(m, block, wordline);
}

/* Weak regions are bands of layers that run through all blocks of a stripe. */
bool rdssd_wordline_weak(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			 u32 wordline)
{
	u32 layer_units = rdssd_layer_units(m, stripe);
	u32 middle = rdssd_address(m, stripe, wordline * layer_units + layer_units / 2);
	u32 band = middle / (u32)(m->cfg.weak_size >> RDSSD_UNIT_SHIFT);

	return even_fraction(&m->cells, band, 0) < m->cells.weak_cut;
}

/* Work out the errors of @reading from its stress and retention. */
void rdssd_wordline_errors(const struct rdssd_model *m, const struct rdssd_block *block,
			   u32 wordline, bool weak, struct rdssd_reading *reading)
{
	u64 drift = rdssd_block_drift(m, block, reading->stress);
	u32 gain = gain_of(m, block, wordline);

	if (weak)
		drift = drift * m->cells.weak_gain >> RDSSD_GAIN_SHIFT;
	drift += reading->retention;
	reading->errors = block->rest_errors + (drift * gain >> RDSSD_GAIN_SHIFT);
	drift -= min_t(u64, drift, block->learnt);
	reading->seen_errors = block->rest_errors + (drift * gain >> RDSSD_GAIN_SHIFT);
}

/* What a read of the wordline would find, without making one. */
void rdssd_wordline_read(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot,
			 u32 wordline, struct rdssd_reading *reading)
{
	u32 row = wordline * stripe->bits * (u32)m->cfg.sub_blocks;

	reading->stress = rdssd_wordline_stress(m, stripe, slot, wordline);
	reading->retention = rdssd_page_retention(m, stripe, slot, row);
	rdssd_wordline_errors(m, rdssd_block(m, stripe, slot), wordline,
			      rdssd_wordline_weak(m, stripe, wordline), reading);
}
