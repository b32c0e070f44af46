/* SPDX-License-Identifier: GPL-2.0 */
/* What the engine offers the layers above it, and the two tables of calls that it makes on them. */
#ifndef _SIM_HOOKS_H
#define _SIM_HOOKS_H

#include <string.h>

#include "engine.h"

/**
 * struct sim_skipper - what skips ahead: see skip/
 * @poll: sample or skip, up to @until_ns. Returns how many steps to simulate before the next call.
 * @forget: a job has started or stopped, or the drive was changed, so samples no longer hold
 */
struct sim_skipper {
	u32 (*poll)(struct sim *sim, u64 until_ns);
	void (*forget)(struct sim *sim);
};

/**
 * struct sim_recorder - what records the run at intervals: see report/stats_log.c
 * @row_is_due: the time has come to sim->next_row_ns
 * @skip_begins: a recorder never cuts a skip short, but is told before one
 * @skipped: and after it, to share out what the @ns brought, given each counter's scatter
 */
struct sim_recorder {
	void (*row_is_due)(struct sim *sim);
	void (*skip_begins)(struct sim *sim);
	void (*skipped)(struct sim *sim, u64 ns, const struct scatter *scatter);
};

static inline void sim_skip_begins(struct sim *sim)
{
	if (sim->recorder)
		sim->recorder->skip_begins(sim);
}

static inline void sim_skipped(struct sim *sim, u64 ns, const struct scatter *scatter)
{
	if (sim->recorder)
		sim->recorder->skipped(sim, ns, scatter);
}

static inline void sim_show_progress(const struct sim *sim)
{
	if (sim->progress)
		sim->progress(sim->progress_context, sim);
}

/* The counters that a skip keeps by running the code that counts them. The rest are sampled. */
static inline bool counter_is_warmed(u32 counter)
{
	return (counter >= RDSSD_PATROL_PAGE_READS && counter <= RDSSD_PATROLS) ||
	       counter == RDSSD_MISPLACED_BYTES || counter >= RDSSD_NR_DRIVE_COUNTERS;
}

/* About what one event adds to a counter. */
static inline double counter_unit(u32 counter)
{
	return strstr(rdssd_counters[counter].name, "_bytes") ? RDSSD_UNIT_BYTES : 1;
}

static inline enum rdssd_op sim_model_op(enum sim_op op)
{
	static const enum rdssd_op ops[SIM_NR_OPS] = {
		RDSSD_OP_READ, RDSSD_OP_WRITE, RDSSD_OP_DISCARD, RDSSD_OP_FLUSH,
	};

	return ops[op];
}

#endif
