/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The flash: dies and channels that take time, and cells that gather errors.
 * It knows neither what its pages hold nor what is done about the errors.
 */
#ifndef _RDSSD_NAND_H
#define _RDSSD_NAND_H

#include "core/event_tree.h"
#include "nand/die.h"

#define RDSSD_ALL_TENANTS	((1U << RDSSD_MAX_TENANTS) - 1)

/**
 * struct rdssd_nand_listener - how the flash reports upwards
 * @updated: a block's cached figures were worked out anew; set its limits
 * @at_limit: a host read found a limit reached, on its own wordline or one beside it
 */
struct rdssd_nand_listener {
	void (*updated)(struct rdssd_nand_listener *listener, const struct rdssd_superblock *sb,
			struct rdssd_block *block);
	void (*at_limit)(struct rdssd_nand_listener *listener, struct rdssd_superblock *sb,
			 u32 column, u32 wordline, const struct rdssd_reading *reading);
};

/* The simulator may see all operations but host reads. One that it takes never reaches its die. */
struct rdssd_nand_tap {
	bool (*take)(struct rdssd_nand_tap *tap, struct rdssd_flash_op *op);
};

struct rdssd_nand {
	struct rdssd_core *core;
	const struct rdssd_config *cfg;
	struct rdssd_nand_listener *listener;
	struct rdssd_nand_tap *tap;		/* NULL in the module */
	struct rdssd_geometry geo;
	struct rdssd_cells cells;

	struct rdssd_die *dies;
	u64 *channel_free_ns;
	struct rdssd_event_tree events;
	u64 soft_decoder_free_ns;
	u32 unit_transfer_q8;			/* a channel's time for a unit, in ns x 256 */
	u32 failed_dies;
	u32 stalled;				/* a bit for each tenant that is stalled */
	u64 stall_began_ns, stalled_ns;
};

/* nand.c */
void rdssd_nand_arrays(struct rdssd_nand *nand, struct rdssd_arrays *arrays);
void rdssd_nand_init(struct rdssd_nand *nand);
void rdssd_superblock_init(struct rdssd_nand *nand, struct rdssd_superblock *sb, u32 index);

/* die.c */
void rdssd_nand_submit(struct rdssd_nand *nand, struct rdssd_flash_op *op);
void rdssd_nand_event(struct rdssd_nand *nand, u32 die);
void rdssd_nand_resume(struct rdssd_nand *nand);
void rdssd_nand_stall(struct rdssd_nand *nand, u32 tenants);

/* sense.c */
u32 rdssd_sense_ns(const struct rdssd_nand *nand, const struct rdssd_superblock *sb, u32 row);
void rdssd_probe_neighbours(struct rdssd_nand *nand, struct rdssd_superblock *sb, u32 column,
			    u32 wordline);

/* retry.c */
struct rdssd_effort rdssd_decode_effort(const struct rdssd_nand *nand, u32 errors);

/* cells.c */
void rdssd_cells_init(struct rdssd_nand *nand);
void rdssd_block_update(struct rdssd_nand *nand, const struct rdssd_superblock *sb,
			struct rdssd_block *block);
void rdssd_block_clear(struct rdssd_nand *nand, struct rdssd_superblock *sb, u32 column);
void rdssd_wordline_disturb_shifted(struct rdssd_nand *nand, struct rdssd_superblock *sb,
				    u32 column, u32 wordline, u64 reads);
u32 rdssd_block_cycles(const struct rdssd_nand *nand, const struct rdssd_block *block);
u32 rdssd_block_life_percent(const struct rdssd_nand *nand, const struct rdssd_block *block);
u32 rdssd_block_drift(const struct rdssd_block *block, u64 stress);
bool rdssd_wordline_weak(const struct rdssd_nand *nand, const struct rdssd_superblock *sb,
			 const struct rdssd_block *block, u32 wordline);
void rdssd_page_errors(const struct rdssd_nand *nand, const struct rdssd_block *block,
		       u32 wordline, u32 type, bool weak, struct rdssd_reading *reading);
void rdssd_page_read(struct rdssd_nand *nand, const struct rdssd_superblock *sb, u32 column,
		     u32 row, struct rdssd_reading *reading);
void rdssd_wordline_read(struct rdssd_nand *nand, struct rdssd_superblock *sb, u32 column,
			 u32 wordline, struct rdssd_reading *reading);

/* retention.c */
void rdssd_retention_advance(struct rdssd_nand *nand, u64 ms);
void rdssd_retention_catch_up(struct rdssd_nand *nand);
void rdssd_retention_restart(struct rdssd_nand *nand);
u64 rdssd_retention_wait_ns(const struct rdssd_nand *nand, u64 seconds);
void rdssd_block_stamp(struct rdssd_nand *nand, struct rdssd_block *block);
void rdssd_superblock_open(struct rdssd_nand *nand, struct rdssd_superblock *sb, u32 bits);
void rdssd_page_stamp(struct rdssd_nand *nand, struct rdssd_superblock *sb, u32 offset);
u64 rdssd_block_age_s(const struct rdssd_nand *nand, const struct rdssd_block *block);
u64 rdssd_page_age_s(const struct rdssd_nand *nand, const struct rdssd_superblock *sb, u32 column,
		     u32 row);
u32 rdssd_retention_errors(const struct rdssd_block *block, u64 age_s);

/* Invalidate the figures that every block has cached. Epoch 0 is skipped: it is never valid. */
static inline void rdssd_cells_outdate(struct rdssd_nand *nand)
{
	nand->cells.epoch = nand->cells.epoch == U32_MAX ? 1 : nand->cells.epoch + 1;
}

static inline void rdssd_retention_tick(struct rdssd_nand *nand)
{
	if (unlikely(nand->core->now_ns - nand->cells.ticked_ns >= RDSSD_RETENTION_TICK_NS))
		rdssd_retention_catch_up(nand);
}

static inline u32 rdssd_transfer_ns(const struct rdssd_nand *nand, u32 units)
{
	return (u64)units * nand->unit_transfer_q8 >> 8;
}

/* The reference voltages that a page of this @type is sensed at. */
static inline u32 rdssd_type_senses(u32 bits, u32 type)
{
	static const u8 senses[RDSSD_MAX_BITS + 1][RDSSD_MAX_BITS] = {
		[1] = { 1 },
		[2] = { 1, 2 },
		[3] = { 2, 3, 2 },
		[4] = { 4, 4, 4, 3 },
	};

	return senses[bits][type];
}

/* The rows that share a wordline. */
static inline u32 rdssd_wordline_rows(const struct rdssd_nand *nand,
				      const struct rdssd_superblock *sb)
{
	return sb->bits * (u32)nand->cfg->sub_blocks;
}

/* The units on one wordline, through all columns. */
static inline u32 rdssd_wordline_units(const struct rdssd_nand *nand,
				       const struct rdssd_superblock *sb)
{
	return nand->geo.row_units * rdssd_wordline_rows(nand, sb);
}

/*
 * Wordlines' counters are most of the model's memory, so they have only 32 bits. Once a block
 * has more reads than that, its wordlines count in twos, then in fours, and so on.
 */
static inline u32 rdssd_counter_shift(const struct rdssd_block *block)
{
	return unlikely(block->reads >> 32) ? fls64(block->reads >> 32) : 0;
}

static inline u32 *rdssd_wordline_counter(const struct rdssd_nand *nand,
					  const struct rdssd_superblock *sb, u32 column,
					  u32 wordline)
{
	return &sb->wordline_reads[wordline * nand->geo.stripe_blocks + column];
}

static inline u64 rdssd_wordline_reads(const struct rdssd_nand *nand,
				       const struct rdssd_superblock *sb, u32 column, u32 wordline)
{
	return (u64)*rdssd_wordline_counter(nand, sb, column, wordline) <<
	       rdssd_counter_shift(&sb->blocks[column]);
}

/* Reads disturb every wordline of the block but their own, and the adjacent ones more. */
static inline u64 rdssd_wordline_stress(const struct rdssd_nand *nand,
					const struct rdssd_superblock *sb, u32 column, u32 wordline)
{
	const u32 *own = rdssd_wordline_counter(nand, sb, column, wordline);
	u64 adjacent = (u64)*(own - nand->geo.stripe_blocks) + *(own + nand->geo.stripe_blocks);
	u32 shift = rdssd_counter_shift(&sb->blocks[column]);

	return ((sb->blocks[column].reads >> shift) - *own +
		(adjacent * nand->cells.adjacent_gain >> RDSSD_GAIN_SHIFT)) << shift;
}

static inline void rdssd_wordline_disturb(struct rdssd_nand *nand, struct rdssd_superblock *sb,
					  u32 column, u32 wordline, u64 reads)
{
	if (unlikely((sb->blocks[column].reads + reads) >> 32)) {
		rdssd_wordline_disturb_shifted(nand, sb, column, wordline, reads);
		return;
	}
	sb->blocks[column].reads += reads;
	*rdssd_wordline_counter(nand, sb, column, wordline) += (u32)reads;
}

/* A block, with the figures that it caches brought up to date. */
static inline struct rdssd_block *rdssd_block(struct rdssd_nand *nand,
					      const struct rdssd_superblock *sb, u32 column)
{
	struct rdssd_block *block = &sb->blocks[column];

	if (unlikely(block->epoch != nand->cells.epoch))
		rdssd_block_update(nand, sb, block);
	return block;
}

/* The errors that age adds to a page, were its wordline typical. */
static inline u32 rdssd_page_retention(struct rdssd_nand *nand, const struct rdssd_superblock *sb,
				       u32 column, u32 row)
{
	const struct rdssd_block *block = rdssd_block(nand, sb, column);

	if (likely(sb->nr_cohorts <= 1))
		return block->retention;
	return rdssd_retention_errors(block, rdssd_page_age_s(nand, sb, column, row));
}

#endif
