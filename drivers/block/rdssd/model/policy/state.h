/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one header that a policy includes: the drive's state, and what a policy can have of its own.
 * bg/policy_ops.h has the calls that it can offer, and Documentation/policies.rst explains all.
 *
 * Beside what is defined here, a policy may call these, and "make lint" refuses any other:
 *
 *	to move data	rdssd_rewrite_block(), rdssd_rewrite_hasten(), rdssd_sift_block(),
 *			rdssd_move_request()
 *	on the flash	rdssd_page_read(), rdssd_worst_page(), rdssd_block_life_percent(),
 *			and rdssd_block_update() through rdssd_block()
 *	on the FTL	rdssd_gc_can_take(), rdssd_stream_available(), rdssd_use_units(),
 *			rdssd_map_valid_planes(), and rdssd_patrol_ops to know a patrol by
 *	for its timer	rdssd_timer_set()
 */
#ifndef _RDSSD_POLICY_STATE_H
#define _RDSSD_POLICY_STATE_H

#include "layers.h"

/* Each policy is rdssd_NAME_policy, and may build on another. */
#define RDSSD_LIST_DECLARATIONS
#include "rdssd-policies.h"
#undef RDSSD_LIST_DECLARATIONS

/* A policy's facts are the fields of its state that a saved drive keeps: see core/field.h. */
#define rdssd_fact	rdssd_field
#define RDSSD_FACT	RDSSD_FIELD
#define RDSSD_FACTS	RDSSD_FIELDS

/*
 * A policy's settings and counters. scripts/list-policies.awk copies these lines into
 * the tables, and gives each name its slot there. A value is text, as users type it.
 *
 *	RDSSD_POLICY_NUMBER(name, least, most, unit or NULL, value, help);
 *	RDSSD_POLICY_SIZE(name, least, most, value, help);
 *	RDSSD_POLICY_SWITCH(name, value, help);
 *	RDSSD_POLICY_COUNTER(name, help);
 */
#define RDSSD_POLICY_NUMBER(name, ...)	extern const u32 rdssd_setting_of_##name
#define RDSSD_POLICY_SIZE		RDSSD_POLICY_NUMBER
#define RDSSD_POLICY_SWITCH		RDSSD_POLICY_NUMBER
#define RDSSD_POLICY_COUNTER(name, ...)	extern const u32 rdssd_counter_of_##name

#define rdssd_policy_setting(m, name)	((m)->cfg.of_policies[rdssd_setting_of_##name])
#define rdssd_policy_count(m, name, n) \
	rdssd_count(&(m)->core, RDSSD_NR_DRIVE_COUNTERS + rdssd_counter_of_##name, n)

/* A policy's own state, which stays while another is in force. */
#define rdssd_policy_state(m, policy)		rdssd_own_state(&(m)->bg, policy)
#define rdssd_policy_stripe(m, policy, stripe)	rdssd_own_stripe(&(m)->bg, policy, stripe)
#define rdssd_policy_block(m, policy, stripe, column) \
	rdssd_own_block(&(m)->bg, policy, stripe, column)

/* @percent of a limit; no limit stays none. */
static inline u64 rdssd_limit_part(u64 limit, u32 percent)
{
	return limit == U64_MAX ? limit : div_u64(limit * percent + 99, 100);
}

/* Whether a wordline has had at least @percent of an even share of its block's reads. */
static inline bool rdssd_wordline_is_hot(const struct rdssd_nand *nand,
					 const struct rdssd_stripe *stripe, u32 column,
					 u32 wordline, u32 percent)
{
	u32 wordlines = DIV_ROUND_UP(stripe->sb.written, rdssd_wordline_units(nand, &stripe->sb));
	u64 reads = rdssd_wordline_reads(nand, &stripe->sb, column, wordline);

	return reads &&
	       div_u64(reads * wordlines * 100, percent) >= stripe->sb.blocks[column].reads;
}

static inline bool rdssd_page_is_hot(const struct rdssd_nand *nand, const struct rdssd_page *page,
				     u32 percent)
{
	return rdssd_wordline_is_hot(nand, page->stripe, page->column, page->wordline, percent);
}

/* Whether any wordline of the block in @column is hot, by the same @percent. */
static inline bool rdssd_block_is_skewed(const struct rdssd_nand *nand,
					 const struct rdssd_stripe *stripe, u32 column, u32 percent)
{
	u32 wordline;

	for (wordline = 0; wordline < nand->geo.wordlines; wordline++)
		if (rdssd_wordline_is_hot(nand, stripe, column, wordline, percent))
			return true;
	return false;
}

#endif
