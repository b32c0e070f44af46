// SPDX-License-Identifier: GPL-2.0
/* How well the machine keeps the modelled times, and the advice when it does not. */
#include <linux/lockdep.h>

#include "engine/engine.h"

/* A completion is late if it misses its time by this and by a tenth of its latency. */
#define RDSSD_LATE_NS		(50 * NSEC_PER_USEC)
/* The machine is too slow if a quarter of so many completions in a row are late. */
#define RDSSD_JUDGED_CMDS	512

static void judge_machine(struct rdssd_engine *engine, bool late)
{
	struct rdssd_pacer *pacer = &engine->pacer;

	pacer->nr_late += late;
	if (++pacer->nr_judged < RDSSD_JUDGED_CMDS)
		return;

	if (pacer->nr_late >= RDSSD_JUDGED_CMDS / 4 && !pacer->warned) {
		pacer->warned = true;
		pr_warn("rdssd%u: this machine is too slow for the modelled times (%u of %u requests were late); raise time_scale from %llu\n",
			engine->id, pacer->nr_late, pacer->nr_judged, engine->cfg->time_scale);
	}
	pacer->nr_judged = 0;
	pacer->nr_late = 0;
}

void rdssd_lateness_forget(struct rdssd_engine *engine)
{
	lockdep_assert_held(&engine->lock);

	engine->pacer.nr_judged = 0;
	engine->pacer.nr_late = 0;
	engine->pacer.warned = false;
}

void rdssd_lateness_record(struct rdssd_engine *engine, const struct rdssd_cmd *cmd, u64 now_ns)
{
	struct rdssd_stats *stats = rdssd_model_stats(engine->model);
	u64 late_ns = now_ns - cmd->due_ns;
	bool late = late_ns > RDSSD_LATE_NS && late_ns * 10 > cmd->due_ns - cmd->start_ns;

	lockdep_assert_held(&engine->lock);

	rdssd_histogram_add(&stats->histogram[RDSSD_HIST_LATENESS], late_ns, 1);
	stats->counter[RDSSD_LATE_COMPLETIONS] += late;
	judge_machine(engine, late);
}
