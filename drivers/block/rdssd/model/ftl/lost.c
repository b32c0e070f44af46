// SPDX-License-Identifier: GPL-2.0
/*
 * Lost data. A unit is lost if it maps to RDSSD_LOST, or to a die that has
 * failed; relocation turns the second into the first before it frees the place.
 * So a die fails without a change to the map. A lost unit reads as a medium
 * error until it is written or discarded whole.
 *
 * With protection=off, a page can also get too many errors to be decoded. Its units
 * are lost when the drive has to copy them, as a copy cannot be better than its source.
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

/*
 * Whether the flash can no longer give the data at @address. *@count, of addresses within
 * a die's row, shrinks to a run of which the same is true.
 */
bool rdssd_unreadable(const struct rdssd_ftl *ftl, u32 address, u32 *count)
{
	struct rdssd_place place = rdssd_locate(ftl, address);
	u32 page_units = ftl->geo.page_units;
	struct rdssd_reading reading;

	if (ftl->nand->dies[place.die].failed)
		return true;
	if (ftl->cfg->protection || place.offset >= place.stripe->durable)
		return false;
	*count = min(*count, page_units - place.unit % page_units);
	rdssd_page_read(ftl->nand, &place.stripe->sb,
			place.die * ftl->geo.planes + place.unit / page_units, place.row, &reading);
	return rdssd_decode_effort(ftl->nand, reading.seen_errors).beyond;
}

/*
 * Where @unit's data is: 0 for nowhere, or one more than its die. RDSSD_LOST if it is lost
 * already, or would be if the drive had to copy it.
 */
u32 rdssd_unit_origin(const struct rdssd_ftl *ftl, u32 unit)
{
	u32 address = rdssd_table_get(&ftl->l2p, unit), one = 1;

	if (address == RDSSD_UNMAPPED)
		return 0;
	if (address == RDSSD_LOST || rdssd_unreadable(ftl, address, &one))
		return RDSSD_LOST;
	return rdssd_locate(ftl, address).die + 1;
}

/* Mark up to @units from @unit on as lost. Returns how many: none while the table pool is empty. */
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
