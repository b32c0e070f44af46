/* SPDX-License-Identifier: GPL-2.0 */
/* The calls that the drive makes on a policy. Documentation/policies.rst walks through one. */
#ifndef _RDSSD_POLICY_OPS_H
#define _RDSSD_POLICY_OPS_H

#include "ftl/ftl.h"

/**
 * struct rdssd_policy - when and how disturbed data is reclaimed
 * @name: the value of the reclaim_policy setting
 * @state_bytes: of its own state, which starts zeroed: see rdssd_policy_state()
 * @stripe_bytes: of the same for each stripe, which an erase zeroes again
 * @limits: change a block's limits from those of the profile. It is called
 *	    again when the block's wear or a setting changes.
 * @reclaim: a read found @wordline of the block in @column past a limit. Return
 *	     true if that is taken care of, false to have the profile's reclaim.
 * @share: the die time that the running reclaim or patrol of @stripe claims,
 *	   in place of @usual
 * @read: a host read has arrived
 * @timer: RDSSD_TIMER_POLICY has expired
 *
 * Every call is optional. Whatever a policy does, a block whose errors near the
 * limit of decoding is rewritten at once.
 */
struct rdssd_policy {
	const char *name;
	size_t state_bytes, stripe_bytes;
	void (*limits)(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
		       const struct rdssd_block *block, struct rdssd_limits *limits);
	bool (*reclaim)(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 column,
			u32 wordline, const struct rdssd_reading *reading);
	u32 (*share)(const struct rdssd_model *m, const struct rdssd_stripe *stripe, u32 usual);
	void (*read)(struct rdssd_model *m, const struct rdssd_request *req);
	void (*timer)(struct rdssd_model *m);
};

#endif
