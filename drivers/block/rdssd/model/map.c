// SPDX-License-Identifier: GPL-2.0
/*
 * The map between the host's units and physical addresses. An address is valid
 * when the unit that it was last written for still maps to it, so overwriting
 * and erasing never have to touch the reverse map.
 */
#include "state.h"

static void invalidate(struct rdssd_model *m, u32 unit, u32 count)
{
	u32 stripe_units = m->geo.stripe_units;

	while (count) {
		u32 run = count;
		u32 address = rdssd_table_get_run(&m->ftl.l2p, unit, &run);

		if (rdssd_is_address(address)) {
			run = min(run, stripe_units - address % stripe_units);
			rdssd_stripe_invalidate(m, &m->ftl.stripes[address / stripe_units], run);
		}
		unit += run;
		count -= run;
	}
}

/* Map, unmap or lose units of one chunk. The pool must hold a table. */
void rdssd_map_set(struct rdssd_model *m, u32 unit, u32 address, u32 count)
{
	invalidate(m, unit, count);
	rdssd_table_set(&m->ftl.l2p, &m->ftl.tables, unit, address, count);
}

/*
 * Give up to @count units the next addresses of an open stripe, and return how
 * many got one: none if the pool is out of tables.
 */
u32 rdssd_map_append(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 unit, u32 count)
{
	u32 address = rdssd_address(m, stripe, stripe->written);
	struct rdssd_ftl *ftl = &m->ftl;

	if (ftl->tables.free < 2)
		return 0;
	count = min(count, stripe->size - stripe->written);
	count = min(count, rdssd_chunk_room(unit));
	count = min(count, rdssd_chunk_room(address));

	/* Where the rest of the chunk is still unwritten, guess that the run will go on. */
	if (address % RDSSD_CHUNK_UNITS == 0 &&
	    stripe->written + RDSSD_CHUNK_UNITS <= m->geo.stripe_units)
		rdssd_table_restart(&ftl->p2l, &ftl->tables, address, unit);
	else
		rdssd_table_set(&ftl->p2l, &ftl->tables, address, unit, count);
	rdssd_map_set(m, unit, address, count);

	stripe->written += count;
	stripe->appended += count;
	stripe->valid += count;
	ftl->units_written += count;
	return count;
}

/*
 * The unit that @address holds, or RDSSD_UNMAPPED if it is garbage. *@count
 * shrinks to a run that is all valid or all garbage.
 */
u32 rdssd_map_owner(const struct rdssd_model *m, u32 address, u32 *count)
{
	u32 unit = rdssd_table_get_run(&m->ftl.p2l, address, count);

	if (unit >= m->geo.user_units)
		return RDSSD_UNMAPPED;
	*count = min(*count, m->geo.user_units - unit);
	return rdssd_table_get_run(&m->ftl.l2p, unit, count) == address ? unit : RDSSD_UNMAPPED;
}

/* Of @count addresses within a die's row: the planes with valid data, and its @units. */
u32 rdssd_map_valid_planes(const struct rdssd_model *m, u32 address, u32 count, u32 *units)
{
	u32 planes = 0;

	*units = 0;
	while (count) {
		u32 run = count;

		if (rdssd_map_owner(m, address, &run) != RDSSD_UNMAPPED) {
			planes |= rdssd_plane_mask(m, address % m->geo.die_units, run);
			*units += run;
		}
		address += run;
		count -= run;
	}
	return planes;
}
