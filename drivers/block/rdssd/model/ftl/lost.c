// SPDX-License-Identifier: GPL-2.0
/*
 * Lost data. A unit is lost if it maps to RDSSD_LOST, or to a die that has
 * failed; relocation turns the second into the first before it frees the place.
 * So a die fails without a change to the map. A lost unit reads as a medium
 * error until it is written or discarded whole.
 */
#include "ftl/ftl.h"

/* Whether @unit is lost. *@count shrinks to a run of which the same is true. */
bool rdssd_unit_lost(const struct rdssd_ftl *ftl, u32 unit, u32 *count)
{
	u32 address = rdssd_table_get_run(&ftl->l2p, unit, count);
	struct rdssd_place place;

	if (!rdssd_is_address(address) || !ftl->nand->failed_dies)
		return address == RDSSD_LOST;
	place = rdssd_locate(ftl, address);
	*count = min(*count, ftl->geo.die_units - place.unit);
	return ftl->nand->dies[place.die].failed;
}

/* Where @unit's data is: 0 for nowhere, RDSSD_LOST, or one more than its die. */
u32 rdssd_unit_origin(const struct rdssd_ftl *ftl, u32 unit)
{
	u32 address = rdssd_table_get(&ftl->l2p, unit);

	if (rdssd_is_address(address))
		return rdssd_locate(ftl, address).die + 1;
	return address == RDSSD_LOST ? RDSSD_LOST : 0;
}

/* Returns how many were lost: none while the pool of tables is empty. */
u32 rdssd_lose_units(struct rdssd_ftl *ftl, u32 unit, u32 units)
{
	if (!units || unit >= ftl->geo.user_units || !rdssd_pool_holds(&ftl->tables, 1, ftl->core))
		return 0;
	units = min(units, ftl->geo.user_units - unit);
	units = min(units, rdssd_chunk_room(unit));
	ftl->damaged = true;
	rdssd_map_set(ftl, unit, RDSSD_LOST, units);
	return units;
}
