// SPDX-License-Identifier: GPL-2.0
/*
 * The life of a stripe: free, open, full, and free again once it is collected.
 *
 * ftl.spare is at least RDSSD_RESERVED_STRIPES, or one less while a stripe is
 * being emptied. Only emptying a stripe may dig into that reserve, and it opens
 * at most one stripe before it frees one. A rewrite borrows one stripe and
 * gives it back. So each of the two always finds a free stripe.
 */
#include "state.h"

/* How many free stripes dynamic wear levelling chooses among. */
#define WEAR_WINDOW	32

void rdssd_stripes_init(struct rdssd_model *m)
{
	const struct rdssd_geometry *geo = &m->geo;
	size_t counters = (size_t)(geo->wordlines + 2) * geo->stripe_blocks;
	struct rdssd_ftl *ftl = &m->ftl;
	u32 i;

	INIT_LIST_HEAD(&ftl->free);
	for (i = 0; i <= RDSSD_VALID_BUCKETS; i++)
		INIT_LIST_HEAD(&ftl->buckets[i]);
	for (i = 0; i < RDSSD_NR_USES; i++)
		INIT_LIST_HEAD(&ftl->by_use[i]);
	for (i = 0; i < geo->blocks; i++)
		ftl->blocks[i].id = i;

	for (i = 0; i < geo->stripes; i++) {
		struct rdssd_stripe *stripe = &ftl->stripes[i];

		stripe->index = i;
		stripe->bits = m->cfg.bits_per_cell;
		stripe->blocks = &ftl->blocks[i * geo->stripe_blocks];
		stripe->wordline_reads =
			&m->cells.wordline_reads[i * counters + geo->stripe_blocks];
		INIT_LIST_HEAD(&stripe->rewrite_link);
		INIT_LIST_HEAD(&stripe->patrol_link);
		list_add_tail(&stripe->link, &ftl->free);
	}
	ftl->spare = geo->stripes;
}

static u32 use_bits(const struct rdssd_model *m, enum rdssd_stripe_use use)
{
	if (use == RDSSD_USE_NATIVE)
		return m->cfg.bits_per_cell;
	return use == RDSSD_USE_HOT ? min(m->cfg.promote_bits, m->cfg.bits_per_cell) : 1;
}

/* What a stripe holds when put to @use. */
u32 rdssd_use_units(const struct rdssd_model *m, enum rdssd_stripe_use use)
{
	return (u32)m->cfg.pages_per_block * use_bits(m, use) / (u32)m->cfg.bits_per_cell *
	       m->geo.row_units;
}

/* Spare stripes beyond those that a full drive needs, with so many dies out of use. */
int rdssd_surplus_stripes(const struct rdssd_model *m, u32 failed_dies)
{
	const struct rdssd_geometry *geo = &m->geo;
	u32 live = geo->dies - failed_dies, units = geo->stripe_units / geo->dies * live;
	u32 pinned = div_u64((u64)m->pins.stripes * geo->dies + live - 1, live);
	u32 needed = (geo->user_units - 1) / units + 1 + RDSSD_MIN_SPARE_STRIPES;

	return geo->stripes - needed - pinned - m->faults.stripes_owed;
}

/* Take the least or most worn of the stripes that have been free the longest. */
struct rdssd_stripe *rdssd_stripe_borrow(struct rdssd_model *m, bool most_worn)
{
	struct rdssd_stripe *best = list_first_entry(&m->ftl.free, struct rdssd_stripe, link);
	struct rdssd_stripe *stripe;
	u32 looked = 0;

	list_for_each_entry(stripe, &m->ftl.free, link) {
		if (most_worn ? stripe->wear > best->wear : stripe->wear < best->wear)
			best = stripe;
		if (++looked == WEAR_WINDOW)
			break;
	}
	list_del(&best->link);
	return best;
}

void rdssd_stripe_return(struct rdssd_model *m, struct rdssd_stripe *stripe)
{
	list_add_tail(&stripe->link, &m->ftl.free);
	rdssd_chores_due(m);
}

struct rdssd_stripe *rdssd_stripe_open(struct rdssd_model *m, enum rdssd_stripe_use use)
{
	struct rdssd_stripe *stripe = rdssd_stripe_borrow(m, false);
	struct rdssd_ftl *ftl = &m->ftl;
	u32 slot;

	ftl->spare--;
	ftl->in_use[use]++;
	list_add_tail(&stripe->by_use, &ftl->by_use[use]);
	stripe->state = RDSSD_STRIPE_OPEN;
	stripe->use = use;
	stripe->tenant = 0;
	stripe->sequential = 0;
	stripe->bits = use_bits(m, use);
	stripe->size = rdssd_use_units(m, use);
	stripe->opened = ftl->units_written;
	rdssd_patrol_reset(m, stripe);
	for (slot = 0; slot < m->geo.stripe_blocks; slot++)
		rdssd_block_program(m, &stripe->blocks[slot]);
	stripe->cohorts[0].programmed_s = stripe->blocks->programmed_s;
	stripe->nr_cohorts = 1;
	return stripe;
}

/* Only a stripe without any garbage goes in the last bucket. */
static void file_by_valid(struct rdssd_model *m, struct rdssd_stripe *stripe)
{
	u32 units = m->geo.stripe_units;
	u32 bucket = div_u64((u64)(stripe->valid + stripe->skipped) * RDSSD_VALID_BUCKETS, units);
	u32 floor = ((u64)bucket * units + RDSSD_VALID_BUCKETS - 1) / RDSSD_VALID_BUCKETS;

	stripe->bucket_floor = floor - min(floor, stripe->skipped);
	list_add_tail(&stripe->link, &m->ftl.buckets[bucket]);
}

void rdssd_stripe_close(struct rdssd_model *m, struct rdssd_stripe *stripe)
{
	stripe->state = RDSSD_STRIPE_FULL;
	file_by_valid(m, stripe);
}

void rdssd_stripe_invalidate(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 units)
{
	stripe->valid -= units;
	if (stripe->valid < stripe->bucket_floor) {
		list_del(&stripe->link);
		file_by_valid(m, stripe);
	}
}

void rdssd_stripe_erase_block(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot)
{
	rdssd_block_clear(m, stripe, slot);
	if (m->flash.dies[slot / m->geo.planes].failed)
		return;
	rdssd_retire_erased(m, &stripe->blocks[slot], slot);
	stripe->wear = max(stripe->wear, ++stripe->blocks[slot].erases);
	rdssd_count(m, RDSSD_ERASED_BLOCKS, 1);
}

void rdssd_stripe_recount_wear(const struct rdssd_model *m, struct rdssd_stripe *stripe)
{
	u32 slot;

	stripe->wear = 0;
	for (slot = 0; slot < m->geo.stripe_blocks; slot++)
		stripe->wear = max(stripe->wear, stripe->blocks[slot].erases);
}

/* The block at @slot of @spare holds a copy of @stripe's: let the two change places. */
void rdssd_stripe_swap_block(struct rdssd_model *m, struct rdssd_stripe *stripe,
			     struct rdssd_stripe *spare, u32 slot)
{
	struct rdssd_block *block = &stripe->blocks[slot];

	swap(block->id, spare->blocks[slot].id);
	swap(block->bad, spare->blocks[slot].bad);
	swap(block->erases, spare->blocks[slot].erases);
	rdssd_block_clear(m, stripe, slot);
	rdssd_block_program(m, block);
}

/* Erase and free a full stripe that has no valid data left. */
void rdssd_stripe_recycle(struct rdssd_model *m, struct rdssd_stripe *stripe)
{
	u32 slot;

	for (slot = 0; slot < m->geo.stripe_blocks; slot++)
		rdssd_stripe_erase_block(m, stripe, slot);
	list_del(&stripe->link);
	list_del(&stripe->by_use);
	list_del_init(&stripe->rewrite_link);
	rdssd_patrol_reset(m, stripe);
	m->ftl.in_use[stripe->use]--;
	m->ftl.spare++;
	stripe->state = RDSSD_STRIPE_FREE;
	stripe->written = 0;
	stripe->durable = 0;
	stripe->appended = 0;
	stripe->skipped = 0;
	stripe->bucket_floor = 0;
	stripe->busy = false;
	stripe->urgent = false;
	stripe->demote = false;
	rdssd_stripe_return(m, stripe);
	rdssd_wear_level(m, stripe);
}
