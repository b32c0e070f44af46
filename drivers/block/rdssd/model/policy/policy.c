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

/* The room that the policies before @policy take, or all for NULL. */
static size_t bytes_before(const struct rdssd_policy *policy, bool of_stripe)
{
	size_t bytes = 0, i;

	for (i = 0; i < ARRAY_SIZE(policies) && policies[i] != policy; i++)
		bytes += round_up(of_stripe ? policies[i]->stripe_bytes : policies[i]->state_bytes,
				  sizeof(u64));
	return bytes;
}

void rdssd_policy_arrays(struct rdssd_model *m, struct rdssd_arrays *arrays)
{
	m->bg.policy_stripe_bytes = bytes_before(NULL, true);
	rdssd_array(arrays, m->policy_state, bytes_before(NULL, false));
}

void *rdssd_policy_state(const struct rdssd_model *m, const struct rdssd_policy *policy)
{
	return m->policy_state + bytes_before(policy, false);
}

void *rdssd_policy_stripe(const struct rdssd_model *m, const struct rdssd_policy *policy,
			  const struct rdssd_stripe *stripe)
{
	return m->bg.policy_stripes + stripe->sb.index * m->bg.policy_stripe_bytes +
	       bytes_before(policy, true);
}
