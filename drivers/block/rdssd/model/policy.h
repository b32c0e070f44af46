/* SPDX-License-Identifier: GPL-2.0 */
/* Reclaim policies. Documentation/policies.rst walks through writing one. */
#ifndef _RDSSD_POLICY_H
#define _RDSSD_POLICY_H

#include <linux/kernel.h>
#include <linux/math64.h>

#include "cells.h"

/**
 * struct rdssd_policy - when and how disturbed data is reclaimed
 * @name: the value of the reclaim_policy setting
 * @limits: change a block's limits from those of the profile. It is called
 *	    again when the block's wear or a setting changes.
 * @reclaim: a read found @wordline of the block at @slot past a limit. Return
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
	void (*limits)(const struct rdssd_model *m, const struct rdssd_stripe *stripe,
		       const struct rdssd_block *block, struct rdssd_limits *limits);
	bool (*reclaim)(struct rdssd_model *m, struct rdssd_stripe *stripe, u32 slot, u32 wordline,
			const struct rdssd_reading *reading);
	u32 (*share)(const struct rdssd_model *m, const struct rdssd_stripe *stripe, u32 usual);
	void (*read)(struct rdssd_model *m, const struct rdssd_request *req);
	void (*timer)(struct rdssd_model *m);
};

#define RDSSD_READ_STREAMS	8

struct rdssd_policy_state {
	u32 idle_cursor;			/* progressive */
	u32 stream_ends[RDSSD_READ_STREAMS];	/* adaptive */
	u32 next_stream;
};

extern const struct rdssd_policy rdssd_proactive_policy;
extern const struct rdssd_policy rdssd_progressive_policy;
extern const struct rdssd_policy rdssd_adaptive_policy;
extern const struct rdssd_policy rdssd_wordline_policy;

const struct rdssd_policy *rdssd_policy(u64 index);

/* @percent of a limit; no limit stays none. */
static inline u64 rdssd_limit_part(u64 limit, u32 percent)
{
	return limit == U64_MAX ? limit : div_u64(limit * percent + 99, 100);
}

#endif
