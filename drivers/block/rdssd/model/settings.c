// SPDX-License-Identifier: GPL-2.0
/* The table of settings, from the rows of rdssd/settings_rows.h and those of the policies. */
#include <linux/build_bug.h>

#include "policy/policy.h"

#define KIB	BIT_ULL(10)
#define MIB	BIT_ULL(20)
#define GIB	BIT_ULL(30)
#define TIB	BIT_ULL(40)
/* The most that a setting which counts reads allows. */
#define READS	1000000000000ULL

static const char *pick(const char *const *words, u64 value)
{
	for (; *words && value; value--)
		words++;
	return *words;
}

/* Define LIST_word(), which gives the word for each value of a setting, and then NULL. */
#define WORDS(list, ...)								\
	static const char *list##_word(u64 value)					\
	{										\
		return pick((const char *const []){ __VA_ARGS__, NULL }, value);	\
	}

WORDS(capacities, "native")
WORDS(stores, "ram", "none")
WORDS(patterns, "sequential", "random")
WORDS(arbitrations, "in-order", "reads-first", "writes-first")
WORDS(gc_policies, "greedy", "cost-benefit")
WORDS(slc_ends, "newest", "oldest", "most-read")
WORDS(retry_schemes, "regular", "pr2", "ar2", "pnar2", "none")
WORDS(isolations, "off", "cgroup")
WORDS(reclaim_units, "block", "stripe")

static const char *profiles_word(u64 value)
{
	return rdssd_profile(value) ? rdssd_profile(value)->name : NULL;
}

static const char *lenders_word(u64 value)
{
	return value ? profiles_word(value - 1) : "own";
}

static const char *policies_word(u64 value)
{
	return rdssd_policy(value) ? rdssd_policy(value)->name : NULL;
}

#define FIXED	false
#define LIVE	true

#define ROW(field, when, first, text, ...) {				\
	.name = #field, .group = GROUP,					\
	.offset = offsetof(struct rdssd_config, field),			\
	.live = when, .initial = first, .help = text, __VA_ARGS__	\
}

#define OWN_ROW(slot, policy, field, first, text, ...) {			\
	.name = #field, .group = "The policy " policy,			\
	.offset = offsetof(struct rdssd_config, of_policies[slot]),	\
	.live = LIVE, .initial = "" first, .help = text, __VA_ARGS__	\
}

#define OWN_NUMBER(slot, policy, field, low, high, units, first, text)			\
	OWN_ROW(slot, policy, field, first, text, .type = RDSSD_NUMBER, .min = low,	\
		.max = high, .unit = units)
#define OWN_SIZE(slot, policy, field, low, high, first, text)				\
	OWN_ROW(slot, policy, field, first, text, .type = RDSSD_SIZE, .min = low,	\
		.max = high, .unit = "bytes")
#define OWN_SWITCH(slot, policy, field, first, text) \
	OWN_ROW(slot, policy, field, first, text, .type = RDSSD_SWITCH, .max = 1)

const struct rdssd_setting rdssd_settings[] = {
#include <rdssd/settings_rows.h>
#define RDSSD_LIST_SETTINGS
#include "rdssd-policies.h"
};

const size_t rdssd_nr_settings = ARRAY_SIZE(rdssd_settings);
static_assert(ARRAY_SIZE(rdssd_settings) <= RDSSD_MAX_SETTINGS, "raise RDSSD_MAX_POLICY_SETTINGS");
