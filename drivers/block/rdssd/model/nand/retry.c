// SPDX-License-Identifier: GPL-2.0
/*
 * How many retry steps a page takes, and the two ways of making them cheaper
 * that depend on the state of the cells: AR2's shorter precharge, and the
 * reuse of reference voltages. The error counts are those that Park et al.
 * measured (ASPLOS 2021); Documentation/retry.rst has the reference.
 */
#include "nand/nand.h"

#define ERRORS(n)		((n) << RDSSD_ERROR_SHIFT)

/* The most errors left in the last step, read at 85 C. */
#define LAST_STEP_YEAR		(ERRORS(43) / 2)	/* after a year */
#define LAST_STEP_WEAR		(ERRORS(17) / 2)	/* times log2(1 + cycles / 1000) */
#define LAST_STEP_HOT_C		85
#define LAST_STEP_C_PER_ERROR	11			/* colder reads show more */
/* Disturbance also widens the states, which no reference voltage makes up for. */
#define LAST_STEP_DRIFT_SHIFT	2

/* AR2's table: its rows, its columns, and the margin that it leaves unspent. */
#define TABLE_CYCLES		250
#define TABLE_TEMPERATURE	30
#define TABLE_SAFETY		ERRORS(13)
#define MAX_CUT_PERCENT		33

/* A search from a reused voltage takes this many steps if the voltage was right. */
#define REUSE_MIN_STEPS		3

/* What it takes to decode a page with @errors. Each retry step makes up for retry_step_errors. */
struct rdssd_effort rdssd_decode_effort(const struct rdssd_nand *nand, u32 errors)
{
	const struct rdssd_config *cfg = nand->cfg;
	u32 excess = errors - min_t(u32, errors, ERRORS(cfg->ecc_errors));
	u32 steps = DIV_ROUND_UP(excess, (u32)ERRORS(cfg->retry_step_errors));

	if (steps <= cfg->max_retry_steps)
		return (struct rdssd_effort){ .steps = steps };
	return (struct rdssd_effort){
		.steps = cfg->max_retry_steps,
		.soft = true,
		.beyond = errors > ERRORS(cfg->soft_errors),
	};
}

static u32 worst_last_step_errors(u32 cycles, u64 age_s, u32 temperature)
{
	u32 wear = rdssd_log2(RDSSD_GAIN_ONE + div_u64((u64)cycles << RDSSD_GAIN_SHIFT, 1000));
	u32 colder = LAST_STEP_HOT_C - min_t(u32, temperature, LAST_STEP_HOT_C);

	return ((LAST_STEP_YEAR * rdssd_retention_factor(age_s) + LAST_STEP_WEAR * wear) >>
		RDSSD_GAIN_SHIFT) + ERRORS(colder) / LAST_STEP_C_PER_ERROR;
}

/* Errors that remain at the best reference voltages. */
u32 rdssd_last_step_errors(const struct rdssd_nand *nand, const struct rdssd_block *block,
			   u32 wordline, u64 stress)
{
	const struct rdssd_config *cfg = nand->cfg;
	u32 worst_percent = (u32)((100 + cfg->block_variation) * (100 + cfg->wordline_variation)) /
			    100;
	u64 errors = worst_last_step_errors(rdssd_block_cycles(nand, block),
					    rdssd_block_age_s(nand, block), cfg->temperature);

	errors = div_u64(errors * 100, worst_percent) +
		 (rdssd_block_drift(block, stress) >> LAST_STEP_DRIFT_SHIFT);
	return errors * rdssd_wordline_gain(nand, block, wordline) >> RDSSD_GAIN_SHIFT;
}

/* Bit lines that are not fully charged add errors, steeply: 18 at a cut of 25%. */
static u32 cut_errors(u32 percent)
{
	return ERRORS(18) * percent * percent * percent / (25 * 25 * 25);
}

/* The deepest safe cut of the precharge, at the most wear and age of the block's table entry. */
u32 rdssd_precharge_cut(const struct rdssd_nand *nand, const struct rdssd_block *block)
{
	u32 cycles = DIV_ROUND_UP(rdssd_block_cycles(nand, block), TABLE_CYCLES) * TABLE_CYCLES;
	u32 days = div_u64(rdssd_block_age_s(nand, block), RDSSD_DAY_SECONDS);
	u64 age_s = (u64)DIV_ROUND_UP(days * 12, 365) * (365 * RDSSD_DAY_SECONDS / 12);
	u32 spent = worst_last_step_errors(cycles, age_s, TABLE_TEMPERATURE) + TABLE_SAFETY;
	u32 cut = MAX_CUT_PERCENT;

	while (cut && spent + cut_errors(cut) > ERRORS(nand->cfg->ecc_errors))
		cut--;
	return cut;
}

/* Whether a shortened retry decodes. AR2's table ignores stress and cold, which can defeat it. */
bool rdssd_short_retry_works(const struct rdssd_nand *nand, const struct rdssd_block *block,
			     u32 wordline, u64 stress)
{
	return rdssd_last_step_errors(nand, block, wordline, stress) +
	       cut_errors(block->precharge_cut) <= ERRORS(nand->cfg->ecc_errors);
}

/*
 * A die remembers the step that last worked for blocks of similar wear and age.
 * A search from there tries the steps on either side in turn. Returns the
 * steps taken, for a page that takes @steps from the start of the table.
 */
u32 rdssd_reuse_voltages(const struct rdssd_nand *nand, struct rdssd_die *die,
			 const struct rdssd_block *block, u32 steps)
{
	u32 kind = (block->rest_errors + block->retention) /
		   (u32)ERRORS(nand->cfg->retry_step_errors);
	u8 *reused = &die->reused_steps[kind / 2 % RDSSD_REUSE_GROUPS];
	u32 last = *reused;

	*reused = steps;
	if (last <= REUSE_MIN_STEPS)
		return steps;
	return REUSE_MIN_STEPS + 2 * (max(last, steps) - min(last, steps));
}
