/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The settings of a drive. One table describes them all, and drives the
 * module parameters, sysfs, the simulator and the reference page.
 */
#ifndef _RDSSD_SETTINGS_H
#define _RDSSD_SETTINGS_H

#include <linux/types.h>

#define RDSSD_CAPACITY_NATIVE		0
#define RDSSD_MAX_POLICY_SETTINGS	48
#define RDSSD_MAX_SERIAL		99999999

enum rdssd_store { RDSSD_STORE_RAM, RDSSD_STORE_NONE };
enum rdssd_gc_policy { RDSSD_GC_GREEDY, RDSSD_GC_COST_BENEFIT };
enum rdssd_reclaim_unit { RDSSD_RECLAIM_BLOCK, RDSSD_RECLAIM_STRIPE };
enum rdssd_isolation { RDSSD_ISOLATION_OFF, RDSSD_ISOLATION_CGROUP };
enum rdssd_slc_keeps { RDSSD_SLC_NEWEST, RDSSD_SLC_OLDEST, RDSSD_SLC_MOST_READ };
enum rdssd_prefill_pattern { RDSSD_PREFILL_SEQUENTIAL, RDSSD_PREFILL_RANDOM };
enum rdssd_arbitration { RDSSD_IN_ORDER, RDSSD_READS_FIRST, RDSSD_WRITES_FIRST };

enum rdssd_retry_scheme {
	RDSSD_RETRY_REGULAR,
	RDSSD_RETRY_PR2 = 1,	/* these two are bits */
	RDSSD_RETRY_AR2 = 2,
	RDSSD_RETRY_PNAR2 = RDSSD_RETRY_PR2 | RDSSD_RETRY_AR2,
	RDSSD_RETRY_NONE,
};

/* A u64 for each row of settings_rows.h, by its name; then those that the policies bring. */
struct rdssd_config {
#define ROW(name, ...)	name
	u64
#include <rdssd/settings_rows.h>
	of_policies[RDSSD_MAX_POLICY_SETTINGS];
};

enum rdssd_setting_type {
	RDSSD_NUMBER,
	RDSSD_SIZE,	/* bytes, with K, M, G or T */
	RDSSD_SWITCH,	/* off or on */
	RDSSD_CHOICE,	/* one of a list of words */
};

/**
 * struct rdssd_setting - one row of the table of settings
 * @name: what users call it
 * @group: the heading that the reference lists it under
 * @offset: of its field in &struct rdssd_config
 * @type: how its text is read
 * @min: the smallest number or size allowed
 * @max: the largest
 * @word: names value N, or returns NULL; a number may have named values too
 * @live: it can change while the drive runs
 * @scales: a profile gives it for its native capacity, and it scales with the capacity
 * @unit: of a number, or NULL
 * @initial: its value in the generic profile, as text
 * @help: one sentence
 */
struct rdssd_setting {
	const char *name;
	const char *group;
	size_t offset;
	enum rdssd_setting_type type;
	u64 min, max;
	const char *(*word)(u64 value);
	bool live, scales;
	const char *unit;
	const char *initial;
	const char *help;
};

/* The drive's settings, then the policies'. Only the linker knows how many: size arrays by MAX. */
#define RDSSD_MAX_SETTINGS	(sizeof(struct rdssd_config) / sizeof(u64))
#define RDSSD_NR_DRIVE_SETTINGS	(RDSSD_MAX_SETTINGS - RDSSD_MAX_POLICY_SETTINGS)
#define RDSSD_NR_SETTINGS	rdssd_nr_settings
extern const size_t rdssd_nr_settings;
extern const struct rdssd_setting rdssd_settings[];

/* What the user asked for, before a profile fills in the rest. Starts zeroed. */
struct rdssd_options {
	u64 value[RDSSD_MAX_SETTINGS];
	bool given[RDSSD_MAX_SETTINGS];
};

/* Why a call failed: one line, without a newline, that names the cause. */
struct rdssd_error {
	char text[256];
};

struct rdssd_profile {
	const char *name;
	const char *summary;
	const char *const *settings;	/* key=value words that differ from generic; then NULL */
};

/* Profile @index, or NULL past the last. */
const struct rdssd_profile *rdssd_profile(u64 index);

/* The words in which fit number @fit of @profile differs from its first, or NULL if it has none. */
const char *const *rdssd_profile_fit(const struct rdssd_profile *profile, u64 fit);

/* Text is passed with its length, and need not end in a NUL. */
const struct rdssd_setting *rdssd_setting_find(const char *name, size_t len);
int rdssd_setting_parse(const struct rdssd_setting *setting, const char *text, size_t len,
			u64 *value, struct rdssd_error *err);
int rdssd_setting_format(const struct rdssd_setting *setting, u64 value, char *buf, size_t size);
int rdssd_setting_allowed(const struct rdssd_setting *setting, char *buf, size_t size);
int rdssd_parse_size(const char *text, size_t len, u64 *bytes);

static inline u64 rdssd_config_get(const struct rdssd_config *cfg,
				   const struct rdssd_setting *setting)
{
	return *(const u64 *)((const char *)cfg + setting->offset);
}

/* Record one value; record every key=value word of a NUL-terminated @text. */
int rdssd_options_set(struct rdssd_options *opts, const struct rdssd_setting *setting,
		      const char *text, size_t len, struct rdssd_error *err);
int rdssd_options_parse(struct rdssd_options *opts, const char *text, struct rdssd_error *err);

/* Whether @opts has a value for the setting @name, which must exist. */
bool rdssd_options_give(const struct rdssd_options *opts, const char *name);

/*
 * Apply the profile, then @opts, then validate. @default_capacity, in bytes or
 * RDSSD_CAPACITY_NATIVE, holds unless @opts gives one.
 */
int rdssd_config_resolve(struct rdssd_config *cfg, const struct rdssd_options *opts,
			 u64 default_capacity, struct rdssd_error *err);

#endif
