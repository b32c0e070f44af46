// SPDX-License-Identifier: GPL-2.0
/*
 * The faults that a user can inject: lost data, a failed die and a power cut.
 *
 * The model holds no data, so cutting the power only tells its caller which
 * writes to undo. Their units keep the places that they were given, like pages
 * that a real drive finds torn and skips.
 */
#include "layers.h"

/* Runs of the map that one call of rdssd_model_lost() looks at. */
#define LOST_SLICE	256

bool rdssd_model_origin_lost(const struct rdssd_model *m, u32 origin)
{
	return origin == RDSSD_LOST || (origin && m->nand.dies[origin - 1].failed);
}

bool rdssd_model_lost(const struct rdssd_model *m, u32 unit, u32 *units)
{
	u32 most = min(*units, m->geo.user_units - min(unit, m->geo.user_units));
	bool lost = false;
	u32 i, count;

	*units = m->ftl.damaged ? 0 : most;
	for (i = 0; i < LOST_SLICE && *units < most; i++) {
		bool this_run;

		count = most - *units;
		this_run = rdssd_unit_lost(&m->ftl, unit + *units, &count);
		if (i && this_run != lost)
			break;
		lost = this_run;
		*units += count;
	}
	return lost;
}

u32 rdssd_model_corrupt(struct rdssd_model *m, u32 unit, u32 units)
{
	return rdssd_lose_units(&m->ftl, unit, units);
}

int rdssd_model_fail_die(struct rdssd_model *m, u32 die, struct rdssd_error *err)
{
	u32 failed = m->nand.failed_dies + 1;
	int surplus;

	if (die >= m->geo.dies)
		return rdssd_fail(err, -EINVAL, "fail_die: bad value %u; allowed: 0 to %u", die,
				  m->geo.dies - 1);
	if (m->nand.dies[die].failed)
		return rdssd_fail(err, -EEXIST, "fail_die: die %u has failed already", die);
	if (failed == m->geo.dies)
		return rdssd_fail(err, -ENOSPC, "fail_die: refused: die %u is the last", die);
	surplus = rdssd_surplus_stripes(&m->ftl, failed);
	if (surplus < 0)
		return rdssd_fail(err, -ENOSPC,
				  "fail_die: refused: the spare space is %d stripes short of absorbing it; raise spare_percent",
				  -surplus);
	m->nand.dies[die].failed = true;
	m->nand.failed_dies = failed;
	m->ftl.damaged = true;
	return 0;
}

u64 rdssd_model_programmed(const struct rdssd_model *m)
{
	return m->cfg.buffer_protected ? m->ftl.buffer.placed : m->ftl.buffer.programmed;
}

int rdssd_model_power(struct rdssd_model *m, bool on, struct rdssd_error *err)
{
	if (!m->cfg.power_fault)
		return rdssd_fail(err, -EPERM, "power: the drive needs power_fault=on for that");
	m->hostif.power_cuts += !on && !m->bg.power_off;
	m->bg.power_off = !on;
	rdssd_wake(&m->core);
	return 0;
}

void rdssd_model_health(const struct rdssd_model *m, struct rdssd_health *health)
{
	*health = (struct rdssd_health){
		.powered = !m->bg.power_off,
		.read_only = m->ftl.bad.read_only,
		.power_cuts = m->hostif.power_cuts,
		.failed_dies = m->nand.failed_dies,
		.retired_blocks = m->ftl.bad.count,
		.surplus_stripes = max(rdssd_surplus_stripes(&m->ftl, m->nand.failed_dies), 0),
	};
}
