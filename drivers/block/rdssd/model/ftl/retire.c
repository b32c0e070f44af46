// SPDX-License-Identifier: GPL-2.0
/*
 * Bad blocks. A block that fails a program is copied out, and then retired like
 * one that fails an erase. Its place goes to a block of the same plane from a
 * stripe that is taken out of service, so one such stripe makes up for a bad
 * block on every plane. When no more can be spared, the drive turns read-only.
 */
#include "ftl/ftl.h"

void rdssd_retire_programmed(struct rdssd_ftl *ftl, struct rdssd_stripe *stripe, u32 column)
{
	if (ftl->bad.read_only || !rdssd_chance(ftl->core, ftl->cfg->program_faults))
		return;
	rdssd_count(ftl->core, RDSSD_PROGRAM_FAILURES, 1);
	stripe->sb.blocks[column].bad = true;
	ftl->listener->bad_block(ftl->listener, stripe, column);
}

void rdssd_retire_erased(struct rdssd_ftl *ftl, struct rdssd_block *block, u32 column)
{
	struct rdssd_bad_blocks *bad = &ftl->bad;

	if (bad->read_only)
		return;
	if (!block->bad) {
		if (!rdssd_chance(ftl->core, ftl->cfg->erase_faults))
			return;
		rdssd_count(ftl->core, RDSSD_ERASE_FAILURES, 1);
	}
	block->bad = false;
	block->id = ftl->geo.blocks + bad->count++;
	if (++bad->by_column[column] <= bad->stripes_owed)
		return;
	if (rdssd_surplus_stripes(ftl, ftl->nand->failed_dies) > 0) {
		bad->stripes_owed++;
		return;
	}
	bad->read_only = true;
	if (ftl->core->observer.read_only)
		ftl->core->observer.read_only(ftl->core->observer.context);
}

/* Retire a free stripe if bad blocks call for one. It runs ahead of writes, which want them too. */
void rdssd_retire_run(struct rdssd_ftl *ftl)
{
	if (ftl->bad.stripes_given == ftl->bad.stripes_owed || rdssd_short_of_stripes(ftl))
		return;
	rdssd_stripe_borrow(ftl, true)->state = RDSSD_STRIPE_RETIRED;
	ftl->nr_free--;
	ftl->bad.stripes_given++;
	rdssd_wake(ftl->core);
}
