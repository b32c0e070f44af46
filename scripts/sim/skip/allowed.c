// SPDX-License-Identifier: GPL-2.0
/* Which runs may be skipped over. jobs/options.c lists the options that allow it. */
#include "skipper.h"

#define MANY_EVENTS	200
/* Before the first skip, so many audits or this part of the run have to show how noisy it is. */
#define FIRST_AUDITS	16
#define FIRST_PART	0.03

const char *job_objection(const struct sim *sim, const struct sim_job *job)
{
	if (job->spec.exact_option[0])
		return job->spec.exact_option;
	if (job->source.pass)
		return sim->unfinished == 1 && pass_of(job) && job_is_steady(job) ? NULL : "";
	return job_is_steady(job) || (sim->state_only && job->source.next) ? NULL : "";
}

/* A chance event leaves a run as it is if it is unlikely, or evens out if it is common. */
static bool is_rare(double events)
{
	return events > 0.2 && events < MANY_EVENTS;
}

static bool overlap(const struct job_extent *a, const struct job_extent *b)
{
	return a->offset_bytes < b->offset_bytes + b->size_bytes &&
	       b->offset_bytes < a->offset_bytes + a->size_bytes;
}

static const char *chance_of_reader(const struct skipper *sk, const struct flow *reader)
{
	const struct rdssd_geometry *geo = rdssd_model_geometry(sk->sim->model);
	double reads = EXPECTED(sk, flow[reader - sk->flows].page_reads,
				reader->results->page_reads);
	double hottest = pattern_hottest(reader->job->pattern[SIM_READ]);
	u64 stripes = reader->job->extent.size_bytes / RDSSD_UNIT_BYTES / geo->stripe_units;
	double blocks = geo->stripe_blocks * fmax(stripes, 1);
	double moves = warm_hot_moves(sk->warming, reads * fmax(hottest, 1 / blocks));
	bool hot = hottest > HOT_SHARE;

	sk->warming->careful |= moves && moves < MANY_EVENTS;
	if (job_idles(reader->job) && !job_has_bursts(reader->job) && warm_has_timer(sk->warming))
		return "pauses that the policy uses";
	for_each_flow(sk, f) {
		if (f->op != SIM_WRITE || !overlap(&f->job->extent, &reader->job->extent))
			continue;
		if (!reader->job->spec.random && !f->job->spec.random &&
		    fabs(flow_passes(sk, f) - flow_passes(sk, reader)) < MANY_EVENTS / 4)
			return "a reader and a writer that seldom pass each other";
		if (f->job == reader->job)
			return NULL;
		if (hot && is_rare(flow_passes(sk, f)))
			return "hot data that is seldom overwritten";
	}
	if (hot && (is_rare(moves) || is_rare(expected_count(sk, RDSSD_GC_WRITE_BYTES) /
					      rdssd_model_config(sk->sim->model)->capacity)))
		return "hot data that the drive seldom moves";
	return NULL;
}

/*
 * Some runs turn on where a few pages happen to land. No sample tells how that would go without
 * skipping. Returns what is so about this run; "" if its noise is not yet known; or NULL.
 */
const char *first_skip_objection(const struct skipper *sk)
{
	const struct rdssd_config *cfg = rdssd_model_config(sk->sim->model);
	const char *objection = NULL;

	if (sk->sim->state_only)
		return NULL;
	if (sk->sim->audits < FIRST_AUDITS && !is_lone_reader_in_order(sk) &&
	    sim_now(sk->sim) - sk->origin->ns < FIRST_PART * sk->span_ns)
		return "";
	if (rdssd_model_stats(sk->sim->model)->counter[RDSSD_RMW_READS] >
	    sk->origin->counter[RDSSD_RMW_READS])
		return "writes that have to read the rest of their 4 KiB";
	if (cfg->promote_reads && (sk->nr_flows > 1 || sk->flows->job->spec.random) &&
	    is_rare(expected_count(sk, RDSSD_NAND_PAGE_READS) * cfg->disturb_scale /
		    cfg->promote_reads))
		return "a few promotions of hot data";
	for_each_flow(sk, f)
		if (f->op == SIM_READ && !f->job->source.next)
			objection = objection ?: chance_of_reader(sk, f);
	return objection;
}
