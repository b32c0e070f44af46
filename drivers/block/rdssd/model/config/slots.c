// SPDX-License-Identifier: GPL-2.0
/* Where each setting and counter of a policy is kept: see policy/state.h. */
#include <linux/types.h>

#define RDSSD_LIST_SLOTS
#include "rdssd-policies.h"
