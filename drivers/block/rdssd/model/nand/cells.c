// SPDX-License-Identifier: GPL-2.0
/*
 * Raw bit errors. A page shows
 *
 *	rest + gain * (retention + disturbance)
 *
 * errors per KiB. The rest level follows wear. Retention follows age and wear.
 * Disturbance grows with stress and wear, and levels off towards
 * disturb_ceiling. The gain is fixed by the seed, for each block and wordline.
 * Bits flip at the reference voltages that a page is sensed at, so with
 * page_type_percent the gain of a page follows the number of those too.
 */
#include <linux/overflow.h>

#include "nand/nand.h"

static u32 percent_gain(u64 percent)
{
	return (u32)percent * RDSSD_GAIN_ONE / 100;
}

/* A gain within @spread of one, picked by the top bits of @fraction. */
static u32 vary(u32 spread, u32 fraction)
{
	return RDSSD_GAIN_ONE - spread + ((fraction >> 16) * spread >> 15);
}

/* Work out each page type's gain. The types share a cell's voltages, so the gains average one. */
static void init_types(struct rdssd_cells *cells, u32 bits, u32 percent)
{
	u16 *gain = cells->type_gain[bits];
	u32 voltages = (1 << bits) - 1, type;

	for (type = 0; type < bits; type++) {
		u32 full = RDSSD_GAIN_ONE * rdssd_type_senses(bits, type) * bits / voltages;

		gain[type] = RDSSD_GAIN_ONE + full * percent / 100 - percent_gain(percent);
		if (gain[type] > gain[cells->frailest_type[bits]])
			cells->frailest_type[bits] = type;
	}
}

void rdssd_cells_init(struct rdssd_nand *nand)
{
	struct rdssd_cells *cells = &nand->cells;
	u32 i;

	cells->salt = nand->core->salt;
	cells->adjacent_gain = percent_gain(nand->cfg->adjacent_percent - 100);
	cells->wordline_spread = percent_gain(nand->cfg->wordline_variation);
	cells->weak_cut = U32_MAX / 100 * (u32)nand->cfg->weak_percent;
	cells->weak_gain = percent_gain(nand->cfg->weak_gain_percent);
	for (i = 1; i <= RDSSD_MAX_BITS; i++)
		init_types(cells, i, nand->cfg->page_type_percent);
	for (i = 0; i < nand->geo.blocks; i++)
		cells->blocks[i].id = i;
}

u32 rdssd_block_cycles(const struct rdssd_nand *nand, const struct rdssd_block *block)
{
	const struct rdssd_config *cfg = nand->cfg;

	return cfg->pe_cycles + (u32)(cfg->lifetime_used * cfg->rated_pe_cycles) / 100 +
	       block->erases;
}

/* The block's wear, in percent of rated_pe_cycles; at most 100. */
u32 rdssd_block_life_percent(const struct rdssd_nand *nand, const struct rdssd_block *block)
{
	u32 rated = nand->cfg->rated_pe_cycles;

	return min(rdssd_block_cycles(nand, block), rated) * 100 / rated;
}

/* @value, grown by @percent for every 1,000 cycles. */
static u64 worn(u64 value, u64 percent, u32 cycles)
{
	return value + div_u64(value * percent * cycles, 100 * 1000);
}

void rdssd_block_update(struct rdssd_nand *nand, const struct rdssd_superblock *sb,
			struct rdssd_block *block)
{
	const struct rdssd_config *cfg = nand->cfg;
	u32 cycles = min(rdssd_block_cycles(nand, block), 1000000U);
	/* Each bit fewer doubles the room between a cell's states. */
	u32 robust = cfg->bits_per_cell - sb->bits;
	u64 endured = worn(cfg->ecc_errors << RDSSD_ERROR_SHIFT, cfg->disturb_wear_percent, cycles);

	block->epoch = nand->cells.epoch;
	block->bits = sb->bits;
	block->first_unit = block->id / nand->geo.stripe_blocks * nand->geo.stripe_units;
	block->gain = vary(percent_gain(cfg->block_variation),
			   rdssd_even_fraction(nand->cells.salt, block->id, 0));
	block->rest_errors = ((cfg->fresh_errors << RDSSD_ERROR_SHIFT) +
			      div_u64((cfg->wear_errors << RDSSD_ERROR_SHIFT) * cycles, 1000)) >>
			     robust;
	block->yearly = worn(cfg->retention_errors << RDSSD_ERROR_SHIFT,
			     cfg->retention_wear_percent, cycles) >> robust;
	block->retention = rdssd_retention_errors(block, rdssd_block_age_s(nand, block));
	block->slope = div64_u64(min_t(u64, endured, S32_MAX) << 32, cfg->disturb_reads << robust);
	block->ceiling = cfg->disturb_ceiling << RDSSD_ERROR_SHIFT >> robust;
	block->precharge_cut = rdssd_precharge_cut(nand, block);
	nand->listener->updated(nand->listener, sb, block);
}

/* Forget all reads of the block in @column. */
void rdssd_block_clear(struct rdssd_nand *nand, struct rdssd_superblock *sb, u32 column)
{
	struct rdssd_block *block = &sb->blocks[column];
	u32 wordline;

	for (wordline = 0; block->reads && wordline < nand->geo.wordlines; wordline++)
		*rdssd_wordline_counter(nand, sb, column, wordline) = 0;
	block->reads = 0;
	block->learnt = 0;
	block->epoch = 0;
}

/* rdssd_wordline_disturb(), for a block that has 2^32 reads or more afterwards. */
void rdssd_wordline_disturb_shifted(struct rdssd_nand *nand, struct rdssd_superblock *sb,
				    u32 column, u32 wordline, u64 reads)
{
	struct rdssd_block *block = &sb->blocks[column];
	u32 old_shift = rdssd_counter_shift(block), shift, i;
	u64 before = block->reads;

	block->reads += min(reads, RDSSD_MAX_BLOCK_READS - min(before, RDSSD_MAX_BLOCK_READS));
	shift = rdssd_counter_shift(block);
	for (i = 0; shift != old_shift && i < nand->geo.wordlines; i++)
		*rdssd_wordline_counter(nand, sb, column, i) >>= shift - old_shift;
	*rdssd_wordline_counter(nand, sb, column, wordline) +=
		(u32)((block->reads >> shift) - (before >> shift));
}

/* Errors that @stress adds on a typical wordline. */
u32 rdssd_block_drift(const struct rdssd_block *block, u64 stress)
{
	u64 ceiling = block->ceiling, drift = RDSSD_MAX_DRIFT;

	/* A product that overflows is far beyond the most. */
	if (likely(!check_mul_overflow(stress, block->slope, &stress)))
		drift = min(stress >> 32, drift);
	return ceiling ? div_u64(drift * ceiling, drift + ceiling) : drift;
}

inline u32 rdssd_wordline_gain(const struct rdssd_nand *nand, const struct rdssd_block *block,
			       u32 wordline)
{
	u32 fraction = rdssd_scramble(rdssd_even_fraction(nand->cells.salt, block->id, wordline));

	return block->gain * vary(nand->cells.wordline_spread, fraction) >> RDSSD_GAIN_SHIFT;
}

/*
 * Weak regions are evenly spaced bands of wordlines, which run through whole superblocks on a
 * new drive. A block keeps its part of them in whatever superblock it serves later.
 */
bool rdssd_wordline_weak(const struct rdssd_nand *nand, const struct rdssd_superblock *sb,
			 const struct rdssd_block *block, u32 wordline)
{
	u32 units = rdssd_wordline_units(nand, sb);
	u32 middle = block->first_unit + wordline * units + units / 2;
	u32 band = middle / (u32)(nand->cfg->weak_size >> RDSSD_UNIT_SHIFT);

	return (u32)(nand->cells.salt + (u64)band * nand->cells.weak_cut) < nand->cells.weak_cut;
}

/* Work out the errors of @reading from its stress and retention. */
void rdssd_page_errors(const struct rdssd_nand *nand, const struct rdssd_block *block,
		       u32 wordline, u32 type, bool weak, struct rdssd_reading *reading)
{
	u64 drift = rdssd_block_drift(block, reading->stress);
	u32 gain = rdssd_wordline_gain(nand, block, wordline) *
		   nand->cells.type_gain[block->bits][type] >> RDSSD_GAIN_SHIFT;

	reading->type = type;
	reading->probed = false;
	if (weak)
		drift = drift * nand->cells.weak_gain >> RDSSD_GAIN_SHIFT;
	drift += reading->retention;
	reading->errors = block->rest_errors + (drift * gain >> RDSSD_GAIN_SHIFT);
	drift -= min_t(u64, drift, block->learnt);
	reading->seen_errors = block->rest_errors + (drift * gain >> RDSSD_GAIN_SHIFT);
}

/* What a read of the page would find, without making one. */
void rdssd_page_read(struct rdssd_nand *nand, const struct rdssd_superblock *sb, u32 column,
		     u32 row, struct rdssd_reading *reading)
{
	const struct rdssd_block *block = &sb->blocks[column];
	u32 wordline = row / rdssd_wordline_rows(nand, sb);
	bool weak;

	/* This brings @block up to date. */
	reading->retention = rdssd_page_retention(nand, sb, column, row);
	reading->stress = rdssd_wordline_stress(nand, sb, column, wordline);
	weak = nand->cells.weak_cut && rdssd_wordline_weak(nand, sb, block, wordline);
	rdssd_page_errors(nand, block, wordline, row % sb->bits, weak, reading);
}

/* What a read of the wordline's frailest page would find, without making one. */
void rdssd_wordline_read(struct rdssd_nand *nand, struct rdssd_superblock *sb, u32 column,
			 u32 wordline, struct rdssd_reading *reading)
{
	u32 row = wordline * rdssd_wordline_rows(nand, sb) + nand->cells.frailest_type[sb->bits];

	rdssd_page_read(nand, sb, column, row, reading);
}
