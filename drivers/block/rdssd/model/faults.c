// SPDX-License-Identifier: GPL-2.0
/*
 * The chance of a fault, the power switch, and the drive's health.
 *
 * The model holds no data, so cutting the power only tells its host which
 * writes to undo. Their units keep the places that they were given, like pages
 * that a real drive finds torn and skips.
 */
#include "state.h"

/* A linear congruential generator, of which only the top bits are used. */
bool rdssd_fault_draw(struct rdssd_model *m, u32 per_million)
{
	m->faults.random = m->faults.random * 6364136223846793005ULL + 2ULL * m->cells.salt + 1;
	return (m->faults.random >> 32) * 1000000 >> 32 < per_million;
}

u64 rdssd_model_programmed(const struct rdssd_model *m)
{
	return m->ftl.host.retired;
}

int rdssd_model_power(struct rdssd_model *m, bool on, struct rdssd_error *err)
{
	if (!m->cfg.power_fault)
		return rdssd_fail(err, -EPERM, "power: the drive needs power_fault=on for that");
	m->faults.power_cuts += !on && !m->faults.power_off;
	m->faults.power_off = !on;
	rdssd_chores_due(m);
	return 0;
}

void rdssd_model_health(const struct rdssd_model *m, struct rdssd_health *health)
{
	const struct rdssd_faults *faults = &m->faults;

	*health = (struct rdssd_health){
		.powered = !faults->power_off,
		.read_only = faults->read_only,
		.power_cuts = faults->power_cuts,
		.failed_dies = faults->failed_dies,
		.retired_blocks = faults->retired_blocks,
		.surplus_stripes = max(rdssd_surplus_stripes(m, faults->failed_dies), 0),
	};
}
