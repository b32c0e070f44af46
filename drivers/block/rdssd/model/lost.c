// SPDX-License-Identifier: GPL-2.0
/*
 * Lost data. A unit is lost if it maps to RDSSD_LOST, or to a die that has
 * failed; the mover turns the second into the first before it frees the place.
 * So a die fails without a change to the map. A lost unit reads as a medium
 * error until it is written or discarded whole.
 */
#include "state.h"

/* Runs of the map that one call of rdssd_model_lost() looks at. */
#define LOST_SLICE	256

/* Whether @unit is lost. *@count shrinks to a run of which the same is true. */
bool rdssd_unit_lost(const struct rdssd_model *m, u32 unit, u32 *count)
{
	u32 address = rdssd_table_get_run(&m->ftl.l2p, unit, count);
	struct rdssd_place place;

	if (!rdssd_is_address(address) || !m->faults.failed_dies)
		return address == RDSSD_LOST;
	place = rdssd_locate(m, address);
	*count = min(*count, m->geo.die_units - place.unit);
	return m->flash.dies[place.die].failed;
}

/* Where @unit's data is: 0 for nowhere, RDSSD_LOST, or one more than its die. */
u32 rdssd_unit_origin(const struct rdssd_model *m, u32 unit)
{
	u32 address = rdssd_table_get(&m->ftl.l2p, unit);

	if (rdssd_is_address(address))
		return rdssd_locate(m, address).die + 1;
	return address == RDSSD_LOST ? RDSSD_LOST : 0;
}

bool rdssd_model_origin_lost(const struct rdssd_model *m, u32 origin)
{
	return origin == RDSSD_LOST || (origin && m->flash.dies[origin - 1].failed);
}

bool rdssd_model_lost(const struct rdssd_model *m, u32 unit, u32 *units)
{
	u32 most = min(*units, m->geo.user_units - min(unit, m->geo.user_units));
	bool lost = false;
	u32 i, count;

	*units = m->faults.damaged ? 0 : most;
	for (i = 0; i < LOST_SLICE && *units < most; i++) {
		bool this_run;

		count = most - *units;
		this_run = rdssd_unit_lost(m, unit + *units, &count);
		if (i && this_run != lost)
			break;
		lost = this_run;
		*units += count;
	}
	return lost;
}

u32 rdssd_model_corrupt(struct rdssd_model *m, u32 unit, u32 units)
{
	if (!units || unit >= m->geo.user_units || !m->ftl.tables.free)
		return 0;
	units = min(units, m->geo.user_units - unit);
	units = min(units, rdssd_chunk_room(unit));
	m->faults.damaged = true;
	rdssd_map_set(m, unit, RDSSD_LOST, units);
	return units;
}

int rdssd_model_fail_die(struct rdssd_model *m, u32 die, struct rdssd_error *err)
{
	u32 failed = m->faults.failed_dies + 1;
	int surplus;

	if (die >= m->geo.dies)
		return rdssd_fail(err, -EINVAL, "fail_die: bad value %u; allowed: 0 to %u", die,
				  m->geo.dies - 1);
	if (m->flash.dies[die].failed)
		return rdssd_fail(err, -EEXIST, "fail_die: die %u has failed already", die);
	if (failed == m->geo.dies)
		return rdssd_fail(err, -ENOSPC, "fail_die: refused: die %u is the last", die);
	surplus = rdssd_surplus_stripes(m, failed);
	if (surplus < 0)
		return rdssd_fail(err, -ENOSPC,
				  "fail_die: refused: the spare space is %d stripes short of absorbing it; raise spare_percent",
				  -surplus);
	m->flash.dies[die].failed = true;
	m->faults.failed_dies = failed;
	m->faults.damaged = true;
	return 0;
}
