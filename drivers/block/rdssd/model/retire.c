// SPDX-License-Identifier: GPL-2.0
/*
 * Bad blocks. A block that fails a program is copied out, and then retired like
 * one that fails an erase. Its place goes to a block of the same plane from a
 * stripe that is taken out of service, so one such stripe makes up for a bad
 * block on every plane. When no more can be spared, the drive turns read-only.
 */
#include "state.h"

void rdssd_retire_programmed(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot)
{
	if (m->faults.read_only || !rdssd_fault_strikes(m, m->cfg.program_faults))
		return;
	rdssd_count(m, RDSSD_PROGRAM_FAILURES, 1);
	stripe->blocks[slot].bad = true;
	rdssd_rewrite_block(m, stripe, slot, RDSSD_CAUSE_RETIRE);
}

void rdssd_retire_erased(struct rdssd_model *m, struct rdssd_block *block, u32 slot)
{
	struct rdssd_faults *faults = &m->faults;

	if (faults->read_only)
		return;
	if (!block->bad) {
		if (!rdssd_fault_strikes(m, m->cfg.erase_faults))
			return;
		rdssd_count(m, RDSSD_ERASE_FAILURES, 1);
	}
	block->bad = false;
	block->id = m->geo.blocks + faults->retired_blocks++;
	if (++faults->retired[slot] <= faults->stripes_owed)
		return;
	if (rdssd_surplus_stripes(m, faults->failed_dies) > 0) {
		faults->stripes_owed++;
		return;
	}
	faults->read_only = true;
	if (m->observer.read_only)
		m->observer.read_only(m->observer.context);
}

/* Called from the chores, ahead of the host's writes, which want the same free stripes. */
void rdssd_retire_run(struct rdssd_model *m)
{
	if (m->faults.stripes_given == m->faults.stripes_owed ||
	    m->ftl.spare <= RDSSD_RESERVED_STRIPES)
		return;
	rdssd_stripe_borrow(m, true)->state = RDSSD_STRIPE_RETIRED;
	m->ftl.spare--;
	m->faults.stripes_given++;
	rdssd_chores_due(m);
}
