/* SPDX-License-Identifier: GPL-2.0 */
/* Reclaim policies. bg/policy_ops.h has the calls that each can offer. */
#ifndef _RDSSD_POLICY_H
#define _RDSSD_POLICY_H

#include "bg/bg.h"

extern const struct rdssd_policy rdssd_proactive_policy;
extern const struct rdssd_policy rdssd_progressive_policy;
extern const struct rdssd_policy rdssd_adaptive_policy;
extern const struct rdssd_policy rdssd_wordline_policy;

const struct rdssd_policy *rdssd_policy(u64 index);

/* A policy's own state, which stays while another is in force. */
void *rdssd_policy_state(const struct rdssd_model *m, const struct rdssd_policy *policy);
void *rdssd_policy_stripe(const struct rdssd_model *m, const struct rdssd_policy *policy,
			  const struct rdssd_stripe *stripe);
void rdssd_policy_arrays(struct rdssd_model *m, struct rdssd_arrays *arrays);

/* @percent of a limit; no limit stays none. */
static inline u64 rdssd_limit_part(u64 limit, u32 percent)
{
	return limit == U64_MAX ? limit : div_u64(limit * percent + 99, 100);
}

#endif
