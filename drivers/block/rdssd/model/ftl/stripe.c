// SPDX-License-Identifier: GPL-2.0
/*
 * The life of a stripe: free, open, full, and free again once it is collected.
 *
 * nr_free is at least RDSSD_RESERVED_STRIPES, or one less while a stripe is
 * being emptied. Only emptying a stripe may dig into that reserve, and it opens
 * at most one stripe before it frees one. A rewrite borrows one stripe and
 * gives it back. So each of the two always finds a free stripe.
 */
#include "ftl/ftl.h"

/* How many free stripes dynamic wear levelling chooses among. */
#define WEAR_WINDOW	32

u32 rdssd_use_bits(const struct rdssd_ftl *ftl, enum rdssd_stripe_use use)
{
	if (use == RDSSD_USE_NATIVE)
		return ftl->cfg->bits_per_cell;
	return use == RDSSD_USE_HOT ? min(ftl->cfg->promote_bits, ftl->cfg->bits_per_cell) : 1;
}

/* The units that a stripe holds when put to @use. */
u32 rdssd_use_units(const struct rdssd_ftl *ftl, enum rdssd_stripe_use use)
{
	return (u32)ftl->cfg->pages_per_block * rdssd_use_bits(ftl, use) /
	       (u32)ftl->cfg->bits_per_cell * ftl->geo.row_units;
}

/* Spare stripes beyond those that a full drive needs, with so many dies out of use. */
int rdssd_surplus_stripes(const struct rdssd_ftl *ftl, u32 failed_dies)
{
	const struct rdssd_geometry *geo = &ftl->geo;
	u32 live = geo->dies - failed_dies, units = geo->stripe_units / geo->dies * live;
	u32 pinned = div_u64((u64)ftl->pinned_stripes * geo->dies + live - 1, live);
	u32 needed = (geo->user_units - 1) / units + 1 + RDSSD_MIN_SPARE_STRIPES;

	return geo->stripes - needed - pinned - ftl->bad.stripes_owed;
}

/* The surplus stripes, plus the whole stripes of the capacity that hold no data at present. */
u32 rdssd_idle_stripes(const struct rdssd_ftl *ftl)
{
	u32 unused = ftl->geo.user_units, use;

	for (use = 0; use < RDSSD_NR_USES; use++)
		unused -= ftl->valid[use];
	return max_t(int, rdssd_surplus_stripes(ftl, ftl->nand->failed_dies) +
			  (int)(unused / ftl->geo.stripe_units), 0);
}

/*
 * The room that GC keeps. With the reserve and two stripes more, the host finds a free one
 * whatever GC has in hand. A drive with little spare gives up only half of it for that.
 * Each of a policy's own streams has a stripe on top.
 */
u64 rdssd_room_target(const struct rdssd_ftl *ftl)
{
	int surplus = rdssd_surplus_stripes(ftl, ftl->nand->failed_dies), own = ftl->own.granted;
	int spare = RDSSD_MIN_SPARE_STRIPES + surplus - clamp_t(int, surplus, 0, own);

	return (u64)(clamp_t(int, spare, 0, 2 * (RDSSD_RESERVED_STRIPES + 2)) + 2 * own) *
	       ftl->geo.stripe_units / 2;
}

/* Take the least or most worn of the stripes that have been free the longest. */
struct rdssd_stripe *rdssd_stripe_borrow(struct rdssd_ftl *ftl, bool most_worn)
{
	struct rdssd_stripe *best = list_first_entry(&ftl->free, struct rdssd_stripe, link);
	struct rdssd_stripe *stripe;
	u32 looked = 0;

	rdssd_assert(!list_empty(&ftl->free));
	list_for_each_entry(stripe, &ftl->free, link) {
		if (most_worn ? stripe->wear > best->wear : stripe->wear < best->wear)
			best = stripe;
		if (++looked == WEAR_WINDOW)
			break;
	}
	list_del(&best->link);
	return best;
}

void rdssd_stripe_return(struct rdssd_ftl *ftl, struct rdssd_stripe *stripe)
{
	list_add_tail(&stripe->link, &ftl->free);
	rdssd_wake(ftl->core);
}

struct rdssd_stripe *rdssd_stripe_open(struct rdssd_ftl *ftl, enum rdssd_stripe_use use)
{
	struct rdssd_stripe *stripe = rdssd_stripe_borrow(ftl, false);

	ftl->nr_free--;
	ftl->in_use[use]++;
	list_add_tail(&stripe->by_use, &ftl->by_use[use]);
	stripe->state = RDSSD_STRIPE_OPEN;
	stripe->use = use;
	stripe->size = rdssd_use_units(ftl, use);
	stripe->opened = ftl->units_written;
	rdssd_superblock_open(ftl->nand, &stripe->sb, rdssd_use_bits(ftl, use));
	return stripe;
}

/* Put a full stripe in the bucket for its valid count. The last is for those without garbage. */
static void file_by_valid(struct rdssd_ftl *ftl, struct rdssd_stripe *stripe)
{
	u32 units = ftl->geo.stripe_units;
	u32 bucket = div_u64((u64)(stripe->valid + stripe->skipped) * RDSSD_VALID_BUCKETS, units);
	u32 floor = ((u64)bucket * units + RDSSD_VALID_BUCKETS - 1) / RDSSD_VALID_BUCKETS;

	stripe->bucket_floor = floor - min(floor, stripe->skipped);
	list_add_tail(&stripe->link, &ftl->buckets[bucket]);
}

void rdssd_stripe_close(struct rdssd_ftl *ftl, struct rdssd_stripe *stripe)
{
	rdssd_assert(stripe->state == RDSSD_STRIPE_OPEN);
	stripe->state = RDSSD_STRIPE_FULL;
	file_by_valid(ftl, stripe);
}

void rdssd_stripe_invalidate(struct rdssd_ftl *ftl, struct rdssd_stripe *stripe, u32 units)
{
	rdssd_assert(units <= stripe->valid);
	stripe->valid -= units;
	ftl->valid[stripe->use] -= units;
	if (stripe->valid < stripe->bucket_floor) {
		list_del(&stripe->link);
		file_by_valid(ftl, stripe);
	}
}

void rdssd_stripe_erase_block(struct rdssd_ftl *ftl, struct rdssd_stripe *stripe, u32 column)
{
	rdssd_block_clear(ftl->nand, &stripe->sb, column);
	if (ftl->nand->dies[column / ftl->geo.planes].failed)
		return;
	rdssd_retire_erased(ftl, &stripe->sb.blocks[column], column);
	stripe->wear = max(stripe->wear, ++stripe->sb.blocks[column].erases);
	rdssd_count(ftl->core, RDSSD_ERASED_BLOCKS, 1);
}

void rdssd_stripe_recount_wear(const struct rdssd_ftl *ftl, struct rdssd_stripe *stripe)
{
	u32 column;

	stripe->wear = 0;
	for (column = 0; column < ftl->geo.stripe_blocks; column++)
		stripe->wear = max(stripe->wear, stripe->sb.blocks[column].erases);
}

/* The block in @column of @copy holds a copy of @stripe's: let the two change places. */
void rdssd_stripe_swap_block(struct rdssd_ftl *ftl, struct rdssd_stripe *stripe,
			     struct rdssd_stripe *copy, u32 column)
{
	struct rdssd_block *block = &stripe->sb.blocks[column];

	swap(block->id, copy->sb.blocks[column].id);
	swap(block->bad, copy->sb.blocks[column].bad);
	swap(block->erases, copy->sb.blocks[column].erases);
	rdssd_block_clear(ftl->nand, &stripe->sb, column);
	rdssd_block_stamp(ftl->nand, block);
}

/* Erase and free a full stripe that has no valid data left. */
void rdssd_stripe_recycle(struct rdssd_ftl *ftl, struct rdssd_stripe *stripe)
{
	u32 column;

	rdssd_assert(stripe->state == RDSSD_STRIPE_FULL && !stripe->valid);
	for (column = 0; column < ftl->geo.stripe_blocks; column++)
		rdssd_stripe_erase_block(ftl, stripe, column);
	list_del(&stripe->link);
	list_del(&stripe->by_use);
	ftl->in_use[stripe->use]--;
	ftl->nr_free++;
	stripe->state = RDSSD_STRIPE_FREE;
	stripe->sb.written = 0;
	stripe->durable = 0;
	stripe->appended = 0;
	stripe->skipped = 0;
	stripe->bucket_floor = 0;
	rdssd_stripe_return(ftl, stripe);
}
