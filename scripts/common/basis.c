// SPDX-License-Identifier: GPL-2.0
/* What is fitted and what assumed in each profile, and which of that a run depended on. */
#include <fnmatch.h>
#include <stdarg.h>

#include "basis.h"

enum behaviour { READS, SMALL_READS, WRITES, COMMITS, DISTURBANCE, RETENTION, WEAR, BEHAVIOURS };

/* The settings that each behaviour follows, as patterns of fnmatch() with FNM_EXTMATCH. */
#define FLASH	"@(channel*|dies_*|planes|page_size|bits_*|link_*|firmware_ns|*command*)"
#define ECC	"@(fresh|ecc|retry_step)_errors"
static const struct {
	const char *name, *settings[4];
} behaviours[BEHAVIOURS] = {
	{ "reads", { FLASH, "@(sense_*|cache_read|independent_*|decode_ns)" } },
	{ "small reads", { "@(read_firmware_ns|read_ahead|scatter_*|map_*)" } },
	{ "writes", { FLASH, "@(pages|spare|write|discard|gc|slc)_*",
		      "@(program_ns|erase_ns|*suspend*|arbitration|wear_gap|wear_share)" } },
	{ "commits", { "@(flush_*|fua_*|buffer_protected)" } },
	{ "disturbance", { ECC, "@(disturb_!(scale)|reclaim_!(policy)|*_variation)",
			   "@(pages|adjacent|weak|max_retry|soft|patrol|promote|demote)_*",
			   "@(sub_blocks|page_type_percent|protection|voltage_cache)" } },
	{ "retention", { ECC, "@(retention_errors|retention_wear_percent|refresh_days)" } },
	{ "wear", { "@(rated_*|wear_errors|wear_urgency|*_wear_percent)" } },
};

#define STUDY_S		30000
#define STUDY		(BIT(READS) | BIT(DISTURBANCE))
#define NAMED		(BIT(READS) | BIT(SMALL_READS) | BIT(WRITES))

/*
 * What each profile was fitted to; all else is assumed. Then how far the measurements went: the
 * average MB/s of the sequential test, the wear in percent of life, and the age of the data.
 */
static const struct measured {
	const char *profile;
	u32 fitted, mbps, life_percent, age_days;
} measured[] = {
	{ "ssd-a", STUDY, 5768 }, { "ssd-b", STUDY, 5313, 80 }, { "ssd-c", STUDY, 2650, 80 },
	{ "ssd-d", STUDY, 5646, 80 }, { "ssd-e", STUDY, 1914 }, { "ssd-f", STUDY, 4307 },
	{ "ssd-g", STUDY, 6767, 80 }, { "ssd-h", STUDY, 5649 }, { "ssd-i", STUDY, 1749 },
	{ "ssd-j", STUDY, 6427, 80 }, { "ssd-k", STUDY, 5611, 80 }, { "ssd-l", STUDY, 3039, 80 },
	{ "ssd-m", STUDY, 5388 }, { "ssd-n", STUDY, 282 }, { "ssd-o", STUDY, 4299, 80 },
	{ "retry-study", BIT(READS) | BIT(SMALL_READS), 0, 67, 365 },
	{ "980pro-1t", NAMED | BIT(COMMITS) },
	{ "7450max-800g", NAMED },
	{ "*" },
};

/* The flash takes several times this many reads of one page before it needs a retry. */
#define FEW_BLOCK_READS		10000
/* Reads that are smaller on average depend on the controller more than on the flash. */
#define SMALL_READ_BYTES	(128 * 1024)
/* A repeat of a measurement may pass it by this factor, as the drive is only fitted to it. */
#define LEEWAY			1.1

/* The row of @profile. In @plain go its settings at @cfg's capacity, with none overridden. */
static struct measured look_up(const struct rdssd_config *cfg, u64 profile, u64 fit, u64 lender,
			       struct rdssd_config *plain)
{
	const char *name = rdssd_profile(profile)->name;
	const struct measured *row = measured;
	struct rdssd_options opts = { };
	struct rdssd_error err;
	char words[128];

	while (fnmatch(row->profile, name, 0))
		row++;
	snprintf(words, sizeof(words), "profile=%s fit=%llu disturbance=%s", name, fit,
		 lender ? rdssd_profile(lender - 1)->name : "own");
	rdssd_options_parse(&opts, words, &err);
	/* A profile whose own geometry cannot have this capacity still gives all its settings. */
	rdssd_config_resolve(plain, &opts, cfg->capacity, &err);
	/* The other fits are held to the sequential test alone. */
	return (struct measured){ row->profile, row->fitted, row->mbps,
				  fit == 1 ? row->life_percent : 0, row->age_days };
}

/* The most reads that a block took in the sequential test, whose range is one stripe; or 0. */
static u64 measured_block_reads(const struct rdssd_config *cfg)
{
	struct rdssd_config plain;
	struct measured row = cfg->disturbance ? look_up(cfg, cfg->disturbance - 1, 1, 0, &plain) :
						 look_up(cfg, cfg->profile, cfg->fit, 0, &plain);
	u64 row_bytes = plain.channels * plain.dies_per_channel * plain.planes * plain.page_size;
	u64 reads = row.mbps * 1000000ULL * STUDY_S / (row_bytes ?: 1);

	return min(reads, plain.reclaim_threshold ?: reads);
}

/* The behaviours that a run depended on, as bits. */
static u32 what_mattered(const u64 *counter, const struct rdssd_extremes *most)
{
	u64 reads = counter[RDSSD_HOST_READS], writes = counter[RDSSD_HOST_WRITES];
	bool aged = (reads && most->age_days) || counter[RDSSD_REFRESH_WRITE_BYTES];
	bool disturbed = counter[RDSSD_RECLAIM_WRITE_BYTES] || counter[RDSSD_PROMOTE_WRITE_BYTES] ||
			 counter[RDSSD_PATROLS] || (reads && most->block_reads >= FEW_BLOCK_READS);

	return !!reads << READS |
	       (counter[RDSSD_HOST_READ_BYTES] < reads * SMALL_READ_BYTES) << SMALL_READS |
	       (writes || counter[RDSSD_HOST_DISCARD_BYTES]) << WRITES |
	       (counter[RDSSD_HOST_FLUSHES] || (writes && most->committed)) << COMMITS |
	       disturbed << DISTURBANCE | aged << RETENTION | (reads && most->life_percent) << WEAR;
}

static bool is_overridden(enum behaviour which, const struct rdssd_config *cfg,
			  const struct rdssd_config *plain)
{
	const char * const *patterns = behaviours[which].settings;
	const struct rdssd_setting *s;

	for (s = rdssd_settings; s < rdssd_settings + RDSSD_NR_DRIVE_SETTINGS; s++)
		for (u32 i = 0; i < ARRAY_SIZE(behaviours[0].settings) && patterns[i]; i++)
			if (rdssd_config_get(cfg, s) != rdssd_config_get(plain, s) &&
			    !fnmatch(patterns[i], s->name, FNM_EXTMATCH))
				return true;
	return false;
}

/* Add a phrase to the line of @basis. */
__printf(2, 3)
static void add_phrase(struct json_object *basis, const char *format, ...)
{
	const char *before = basis_text(basis);
	char line[512];
	int length = snprintf(line, sizeof(line), "%s%s", before, *before ? "; " : "");
	va_list args;

	va_start(args, format);
	vsnprintf(line + length, sizeof(line) - length, format, args);
	va_end(args);
	put_text(basis, "text", line);
}

static void put_beyond(json_object *basis, const char *what, u64 most, u64 limit)
{
	if (!limit || most <= LEEWAY * limit)
		return;
	put_real(json_object_object_get(basis, "beyond"), what, (double)most / limit, 1);
	add_phrase(basis, "%s %.1f times the most measured", what, (double)most / limit);
}

struct json_object *basis_of(const struct rdssd_model *m, const u64 *counter)
{
	const struct rdssd_config *cfg = rdssd_model_config(m);
	struct rdssd_extremes most = rdssd_model_extremes(m);
	struct rdssd_config plain;
	struct measured row = look_up(cfg, cfg->profile, cfg->fit, cfg->disturbance, &plain);
	u32 fitted = row.fitted | !!row.age_days << RETENTION | !!row.life_percent << WEAR;
	u32 mattered = what_mattered(counter, &most);
	json_object *basis = put_object(NULL, NULL), *states;

	put_text(basis, "text", mattered ? "" : "no read or write");
	states = put_object(basis, "behaviours");
	put_object(basis, "beyond");
	/* No drive's reading ahead was measured. */
	if (counter[RDSSD_READ_AHEAD_BYTES] > counter[RDSSD_HOST_READ_BYTES] / 2)
		fitted &= ~BIT(SMALL_READS);
	for (enum behaviour i = 0; i < BEHAVIOURS; i++) {
		bool borrowed = cfg->disturbance && (i == DISTURBANCE || i == WEAR);
		const char *state = is_overridden(i, cfg, &plain) ? "overridden" :
				    borrowed ? "borrowed" : fitted & BIT(i) ? "fitted" : "assumed";

		if (!(mattered & BIT(i)))
			continue;
		put_text(states, behaviours[i].name, state);
		add_phrase(basis, "%s %s", behaviours[i].name, state);
	}
	if (mattered & BIT(READS)) {
		put_beyond(basis, "reads of a block", most.block_reads, measured_block_reads(cfg));
		put_beyond(basis, "wear", most.life_percent, row.life_percent);
		put_beyond(basis, "age of data", most.age_days, row.age_days);
	}
	return basis;
}
