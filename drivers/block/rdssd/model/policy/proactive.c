// SPDX-License-Identifier: GPL-2.0
/*
 * Proactive reclaim: rewrite data before its reads need a retry, and earlier
 * still on worn blocks. It trades a little wear for steady bandwidth.
 */
#include "state.h"

/* Reclaim at these percentages of ecc_errors and of the profile's limits: new, and worn out. */
#define NEW_PERCENT	95
#define WORN_PERCENT	70

static void proactive_limits(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
			     const struct rdssd_block *block, struct rdssd_limits *limits)
{
	u32 percent = NEW_PERCENT -
		      (NEW_PERCENT - WORN_PERCENT) * rdssd_block_life_percent(&m->nand, block) /
		      100;

	limits->reads = rdssd_limit_part(limits->reads, percent);
	limits->stress = rdssd_limit_part(limits->stress, percent);
	limits->errors = min_t(u64, limits->errors,
			       rdssd_limit_part(m->cfg.ecc_errors << RDSSD_ERROR_SHIFT, percent));
}

const struct rdssd_policy rdssd_proactive_policy = {
	.name = "proactive",
	.limits = proactive_limits,
};
