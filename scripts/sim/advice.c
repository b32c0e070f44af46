// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "advice.h"

const char *advice_on_reads(const u64 *counter)
{
	u64 unwritten = counter[RDSSD_UNMAPPED_READ_BYTES], slc = counter[RDSSD_SLC_READ_BYTES];
	u64 buffered = counter[RDSSD_BUFFER_READ_BYTES];

	if (unwritten + slc + buffered <= counter[RDSSD_HOST_READ_BYTES] / 2)
		return NULL;
	if (unwritten >= max(slc, buffered))
		return "most reads were of unwritten data, not of flash; write it, or use prefill";
	if (slc >= buffered)
		return "most reads came from SLC, not ordinary flash; rest it, or lower slc_keep";
	return "most reads came from the write buffer, not from flash; flush the writes";
}

#define MISPLACED \
	"the policy chose streams that had no room (misplaced_bytes); each of its .streams needs a spare stripe, so lower prefill or pages_per_block, or raise spare_percent"

/* Spare space matters only to writes, and to a policy's streams. */
const char *advice_on_spare(const u64 *counter, const struct rdssd_config *cfg)
{
	static char line[160];
	struct rdssd_geometry geo;
	struct rdssd_error err;

	if (counter[RDSSD_MISPLACED_BYTES])
		return MISPLACED;
	if (!counter[RDSSD_HOST_WRITE_BYTES] || rdssd_config_validate(cfg, &geo, &err) ||
	    !geo.minimum_spare)
		return NULL;
	snprintf(line, sizeof(line),
		 "a minimum spare of %.0f%% replaces spare_percent=%llu, which eases GC; raise capacity, or lower pages_per_block",
		 geo.spare_permille / 10.0, cfg->spare_percent);
	return line;
}
