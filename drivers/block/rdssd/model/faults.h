/* SPDX-License-Identifier: GPL-2.0 */
/* The faults that a user can inject, and what they have done so far. */
#ifndef _RDSSD_FAULTS_H
#define _RDSSD_FAULTS_H

#include "ftl.h"

/* More errors than any setting lets a decoder correct. */
#define RDSSD_HOPELESS_ERRORS	(U32_MAX / 2)

struct rdssd_faults {
	u64 random;

	/* lost.c */
	bool damaged;		/* some unit may be lost */
	u32 failed_dies;

	/* retire.c */
	u32 *retired;		/* blocks, by their slot in a stripe */
	u32 retired_blocks;
	u32 stripes_owed;	/* to replace them: the most of any slot */
	u32 stripes_given;
	bool read_only;

	/* faults.c */
	u32 power_cuts;
	bool power_off;
};

/* faults.c */
bool rdssd_fault_draw(struct rdssd_model *m, u32 per_million);

/* lost.c */
bool rdssd_unit_lost(const struct rdssd_model *m, u32 unit, u32 *count);
u32 rdssd_unit_origin(const struct rdssd_model *m, u32 unit);

/* retire.c */
void rdssd_retire_programmed(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot);
void rdssd_retire_erased(struct rdssd_model *m, struct rdssd_block *block, u32 slot);
void rdssd_retire_run(struct rdssd_model *m);

static inline bool rdssd_fault_strikes(struct rdssd_model *m, u64 per_million)
{
	return unlikely(per_million) && rdssd_fault_draw(m, per_million);
}

#endif
