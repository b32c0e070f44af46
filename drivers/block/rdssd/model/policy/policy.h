/* SPDX-License-Identifier: GPL-2.0 */
/* The list of policies. A policy itself includes state.h. */
#ifndef _RDSSD_POLICY_H
#define _RDSSD_POLICY_H

#include "bg/bg.h"

/* Policy @index, or NULL past the last. */
const struct rdssd_policy *rdssd_policy(u64 index);
void rdssd_policy_arrays(struct rdssd_model *m, struct rdssd_arrays *arrays);

#endif
