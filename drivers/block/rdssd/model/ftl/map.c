// SPDX-License-Identifier: GPL-2.0
/*
 * The map between the host's units and physical addresses. An address is valid
 * when the unit that it was last written for still maps to it, so overwriting
 * and erasing never have to touch the reverse map.
 */
#include <linux/prefetch.h>

#include "ftl/ftl.h"

static void invalidate(struct rdssd_ftl *ftl, u32 unit, u32 count)
{
	u32 stripe_units = ftl->geo.stripe_units;

	while (count) {
		u32 run = count;
		u32 address = rdssd_table_get_run(&ftl->l2p, unit, &run);

		if (rdssd_is_address(address)) {
			run = min(run, stripe_units - address % stripe_units);
			rdssd_stripe_invalidate(ftl, &ftl->stripes[address / stripe_units], run);
		}
		unit += run;
		count -= run;
	}
}

/* Map, unmap or lose units of one chunk. The pool must hold a table. */
void rdssd_map_set(struct rdssd_ftl *ftl, u32 unit, u32 address, u32 count)
{
	invalidate(ftl, unit, count);
	rdssd_table_set(&ftl->l2p, &ftl->tables, unit, address, count);
}

/*
 * Give up to @count units the next addresses of an open stripe, and return how
 * many got one: none if the pool is out of tables.
 */
u32 rdssd_map_append(struct rdssd_ftl *ftl, struct rdssd_stripe *stripe, u32 unit, u32 count)
{
	u32 address = rdssd_address(ftl, stripe, stripe->sb.written);

	rdssd_assert(stripe->state == RDSSD_STRIPE_OPEN && unit < ftl->geo.user_units);
	/* The append can take a table for each direction of the map. */
	if (!rdssd_pool_holds(&ftl->tables, 2, ftl->core))
		return 0;
	count = min(count, stripe->size - stripe->sb.written);
	count = min(count, rdssd_chunk_room(unit));
	count = min(count, rdssd_chunk_room(address));

	/* Where the rest of the chunk is still unwritten, guess that the run will go on. */
	if (address % RDSSD_CHUNK_UNITS == 0 &&
	    stripe->sb.written + RDSSD_CHUNK_UNITS <= ftl->geo.stripe_units)
		rdssd_table_restart(&ftl->p2l, &ftl->tables, address, unit);
	else
		rdssd_table_set(&ftl->p2l, &ftl->tables, address, unit, count);
	rdssd_map_set(ftl, unit, address, count);

	stripe->sb.written += count;
	stripe->appended += count;
	stripe->valid += count;
	ftl->valid[stripe->use] += count;
	ftl->units_written += count;
	return count;
}

/*
 * The unit that @address holds, or RDSSD_UNMAPPED if it is garbage. *@count
 * shrinks to a run that is all valid or all garbage.
 */
u32 rdssd_map_owner(const struct rdssd_ftl *ftl, u32 address, u32 *count)
{
	u32 unit = rdssd_table_get_run(&ftl->p2l, address, count);

	if (unit >= ftl->geo.user_units)
		return RDSSD_UNMAPPED;
	*count = min(*count, ftl->geo.user_units - unit);
	return rdssd_table_get_run(&ftl->l2p, unit, count) == address ? unit : RDSSD_UNMAPPED;
}

/*
 * Scattered data has its entries all over the map, so ask for them together. Unless
 * this is inlined, gcc finds that it has no effect, and drops the call.
 */
static __always_inline void prefetch_owners(const struct rdssd_ftl *ftl, u32 address, u32 count)
{
	const u32 *units = rdssd_table_entry(&ftl->p2l, address);
	u32 i;

	for (i = 0; units && i < min(count, rdssd_chunk_room(address)); i++)
		if (units[i] < ftl->geo.user_units)
			prefetch(rdssd_table_entry(&ftl->l2p, units[i]));
}

/* Return the planes with valid data among @count addresses of a die's row, and the valid @units. */
u32 rdssd_map_valid_planes(const struct rdssd_ftl *ftl, u32 address, u32 count, u32 *units)
{
	u32 planes = 0;

	*units = 0;
	/* Prefetch for the caller's next piece too, so that its entries have time to arrive. */
	prefetch_owners(ftl, address, 2 * count);
	while (count) {
		u32 run = count;

		if (rdssd_map_owner(ftl, address, &run) != RDSSD_UNMAPPED) {
			planes |= rdssd_plane_mask(ftl, address % ftl->geo.die_units, run);
			*units += run;
		}
		address += run;
		count -= run;
	}
	return planes;
}

/*
 * A DRAM-less drive keeps its map in SLC blocks, and map_cache of it at hand, dropping what it
 * loaded first. True if @chunk has to be read from flash. It counts as cached from now on.
 */
bool rdssd_map_cache_miss(struct rdssd_ftl *ftl, u32 chunk)
{
	struct rdssd_map_cache *cache = &ftl->map_cache;

	if (cache->cached[chunk])
		return false;
	if (cache->used == cache->size)
		cache->cached[cache->ring[cache->next]] = false;
	else
		cache->used++;
	cache->cached[chunk] = true;
	cache->ring[cache->next] = chunk;
	cache->next = cache->next + 1 == cache->size ? 0 : cache->next + 1;

	rdssd_count(ftl->core, RDSSD_MAP_READS, 1);
	cache->reads += ftl->cfg->disturb_scale;
	return true;
}
