/* SPDX-License-Identifier: GPL-2.0 */
/* A stretch: untimed running within one stratum, at the rates of its sample. */
#ifndef _SIM_STRETCH_H
#define _SIM_STRETCH_H

#include "strata.h"

/* A job keeps its rate if it falls behind by less than this part of the time. */
#define STRETCH_KEEPS_RATE	0.02

/**
 * struct flow - one job's untimed requests, of each kind
 * @job: whose
 * @rate: requests a ns, in this stretch
 * @due: those that time has brought, and that are not made yet
 * @ios: those made in this stretch
 * @bytes: and their size; for reads, what is not credited yet
 * @falling: the part of the time by which it falls behind its schedule
 * @passes_ahead: of a trace, the part of a pass that its source counts as made, but is not
 */
struct flow {
	struct sim_job *job;
	double rate[SIM_NR_OPS], due[SIM_NR_OPS], bytes[SIM_NR_OPS];
	u64 ios[SIM_NR_OPS];
	double falling, passes_ahead;
};

struct flows {
	struct rdssd_warming warming;
	const struct sample *sample;	/* of the stretch, or of the last one */
	u32 fineness;			/* see rdssd_warm_most_weight() */
	double work_ns;			/* that the drive may do; negative if it is ahead */
	u64 reads;			/* of pages, so far */
	u64 random;
	u32 nr_flows;
	struct flow flow[];		/* as the jobs of a sample */
};

/* Free it. */
struct flows *flows_create(const struct sim *sim, const struct strata *st);

/* Run in st->current for up to @most_ns, and return how long. It ends when the stratum may have. */
u64 stretch_run(struct flows *fl, struct sim *sim, const struct strata *st, u64 most_ns);

/* Make the rest of any pass at once. */
void stretch_end_passes(struct flows *fl, struct sim *sim);

double stretch_passes_a_ns(const struct sample *s, const struct job_sample *js);

#endif
