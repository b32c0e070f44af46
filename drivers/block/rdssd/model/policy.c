// SPDX-License-Identifier: GPL-2.0
/* The reclaim policies. A new one is a file of its own and a row here. */
#include "state.h"

/* What the profile's own settings say, and nothing more. */
static const struct rdssd_policy baseline = { .name = "baseline" };

static const struct rdssd_policy *const policies[] = {
	&baseline,
	&rdssd_proactive_policy,
	&rdssd_progressive_policy,
	&rdssd_adaptive_policy,
	&rdssd_wordline_policy,
};

const struct rdssd_policy *rdssd_policy(u64 index)
{
	return index < ARRAY_SIZE(policies) ? policies[index] : NULL;
}
