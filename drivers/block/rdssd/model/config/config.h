/* SPDX-License-Identifier: GPL-2.0 */
/* The bounds of a drive's geometry. include/rdssd/settings.h is the rest of this layer's header. */
#ifndef _RDSSD_CONFIG_H
#define _RDSSD_CONFIG_H

#include "core/core.h"

#define RDSSD_MAX_PLANES	8
#define RDSSD_MAX_BITS		4
/* The share of die time that leaves the host none. */
#define RDSSD_STALL_SHARE	100
/* Free stripes that only GC and reclaim may take: one for each. */
#define RDSSD_RESERVED_STRIPES	2
/* The least spare: the reserve, the open stripes of two streams, and one stripe of garbage. */
#define RDSSD_MIN_SPARE_STRIPES	(RDSSD_RESERVED_STRIPES + 3)

/* How much of a bad value or name a message repeats. */
static inline int rdssd_quoted(size_t len)
{
	return min_t(size_t, len, 40);
}

static inline u64 *rdssd_config_field(struct rdssd_config *cfg, const struct rdssd_setting *setting)
{
	return (u64 *)((char *)cfg + setting->offset);
}

/* Whether @name is that of @setting, but for case and the white space around it. */
bool rdssd_setting_is(const struct rdssd_setting *setting, const char *name, size_t len);

#endif
