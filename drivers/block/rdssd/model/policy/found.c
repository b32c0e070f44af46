// SPDX-License-Identifier: GPL-2.0
/* The policies of this folder that the table in policy.c does not name. */
#include "policy/policy.h"

#define RDSSD_LIST_DECLARATIONS
#include "rdssd-policies.h"
#undef RDSSD_LIST_DECLARATIONS

const struct rdssd_policy *const rdssd_found_policies[] = {
#define RDSSD_LIST_POLICIES
#include "rdssd-policies.h"
	NULL
};
