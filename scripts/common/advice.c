// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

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

/* Spare space is worth a warning only if the run wrote, or a policy's streams ran out of it. */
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

const char *const *advice_on_load(const u64 *counter, const struct rdssd_config *cfg)
{
	static const char *lines[3];

	lines[0] = advice_on_reads(counter);
	lines[1] = advice_on_spare(counter, cfg);
	return lines[0] ? lines : lines + 1;
}

/* Warn of a setting of a policy that is not in use. A setting's group ends in its policy's name. */
const char *advice_on_policy(const struct rdssd_config *cfg)
{
	static const char key[] = "reclaim_policy";
	const char *policy = rdssd_setting_find(key, strlen(key))->word(cfg->reclaim_policy);
	static char line[256];

	for (size_t i = RDSSD_NR_DRIVE_SETTINGS; i < RDSSD_NR_SETTINGS; i++) {
		const struct rdssd_setting *s = &rdssd_settings[i];
		const char *owner = strrchr(s->group, ' ') + 1;
		struct rdssd_error err;
		u64 usual;

		if (!strcasecmp(owner, policy) ||
		    rdssd_setting_parse(s, s->initial, strlen(s->initial), &usual, &err) ||
		    rdssd_config_get(cfg, s) == usual)
			continue;
		snprintf(line, sizeof(line), "%s does nothing unless %s is %s, and that is %s",
			 s->name, key, owner, policy);
		return line;
	}
	if (!strcmp(policy, "page-type") && !cfg->page_type_percent)
		return "page-type gains nothing while all pages are alike; set page_type_percent";
	return NULL;
}
