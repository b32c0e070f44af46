// SPDX-License-Identifier: GPL-2.0
/*
 * The steady state of uniform random writes under greedy GC, without making them.
 *
 * While one stripe is filled, the host overwrites a fixed part of all data. So
 * each stripe has that much less valid data than the next younger one, and the
 * oldest is GC's victim. That part is whatever makes the stripes hold all units.
 */
#include <linux/gcd.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "ftl/ftl.h"

/* Each unit misses the cache in the map. So many are mapped together, and their misses overlap. */
#define BATCH_UNITS	64

/* The units go out in the order 0, step, 2 x step and so on, modulo their number. */
struct dealer {
	u32 units, step, next;
};

/* The valid data of the next older stripe: @held x @keeps / 2^32. Both are in 2^16ths of a unit. */
static u64 older(u64 held, u32 keeps)
{
	return mul_u64_u64_shr(held, keeps, 32);
}

/* The least fraction, in 2^32nds, that each older stripe must keep for @stripes to hold @units. */
static u32 find_decay(const struct rdssd_ftl *ftl, u32 stripes, u32 units)
{
	u32 too_little = 0, bit, i;

	for (bit = BIT(31); bit; bit /= 2) {
		u64 held = (u64)ftl->geo.stripe_units << 16, sum = 0;

		for (i = 0; i < stripes && held; i++, held = older(held, too_little | bit))
			sum += held;
		if (sum >> 16 < units)
			too_little |= bit;
		cond_resched();
	}
	return too_little + (too_little < U32_MAX);
}

static __always_inline u32 *entry_of(struct rdssd_ftl *ftl, struct rdssd_table *table, u32 index)
{
	if (unlikely(!rdssd_table_entry(table, index))) {
		if (rdssd_pool_fill(&ftl->tables))
			return NULL;
		rdssd_table_expand(table, &ftl->tables, index);
		cond_resched();
	}
	return rdssd_table_entry(table, index);
}

static u32 deal(struct dealer *dealer)
{
	u32 unit = dealer->next, room = dealer->units - dealer->step;

	dealer->next = unit < room ? unit + dealer->step : unit - room;
	return unit;
}

static int deal_to(struct rdssd_ftl *ftl, struct dealer *dealer, const u32 *addresses, u32 count)
{
	for (; count; count--, addresses++) {
		u32 unit = deal(dealer);
		u32 *to_address = entry_of(ftl, &ftl->l2p, unit);
		u32 *to_unit = entry_of(ftl, &ftl->p2l, *addresses);

		if (!to_address || !to_unit)
			return -ENOMEM;
		*to_address = *addresses;
		*to_unit = unit;
	}
	return 0;
}

/* Write a whole stripe, of which @valid units at random places still count. */
static int scatter(struct rdssd_ftl *ftl, struct dealer *dealer, u32 valid)
{
	struct rdssd_stripe *stripe = rdssd_stripe_open(ftl, RDSSD_USE_NATIVE);
	u32 address = rdssd_address(ftl, stripe, 0), left = stripe->size;
	u32 addresses[BATCH_UNITS], count;
	int error = 0;

	stripe->sb.written = stripe->size;
	stripe->durable = stripe->size;
	stripe->appended = stripe->size;
	stripe->valid = valid;
	ftl->valid[RDSSD_USE_NATIVE] += valid;
	ftl->units_written += stripe->size;
	rdssd_stripe_close(ftl, stripe);

	while (valid && !error) {
		for (count = 0; count < BATCH_UNITS && count < valid; left--, address++) {
			u32 draw = rdssd_scramble(rdssd_even_fraction(ftl->core->salt, address, 0));

			addresses[count] = address;
			count += (u64)draw * left >> 32 < valid - count;
		}
		error = deal_to(ftl, dealer, addresses, count);
		valid -= count;
	}
	return error;
}

int rdssd_prefill_random(struct rdssd_ftl *ftl, u32 units)
{
	u32 size = ftl->geo.stripe_units, left = units, age;
	u32 stripes = ftl->geo.stripes - div_u64(rdssd_room_target(ftl) + size - 1, size);
	/* A step of the golden section of @units scatters neighbours the most evenly. */
	struct dealer dealer = { .units = units, .step = (u64)units * 0x9e3779b9U >> 32 };
	u32 keeps = find_decay(ftl, stripes, units), *valid;
	u64 held = (u64)size << 16, sum = 0;
	int error = 0;

	valid = kvcalloc(stripes, sizeof(*valid), GFP_KERNEL);
	if (!valid)
		return -ENOMEM;
	for (age = 0; age < stripes; age++, held = older(held, keeps)) {
		valid[age] = min_t(u64, ((sum + held) >> 16) - (sum >> 16), left);
		left -= valid[age];
		sum += held;
	}
	rdssd_assert(!left);
	while (gcd(units, dealer.step) != 1)
		dealer.step++;
	while (age && !error)
		error = scatter(ftl, &dealer, valid[--age]);
	kvfree(valid);
	return error;
}
