// SPDX-License-Identifier: GPL-2.0
/*
 * Sampled simulation with functional warming. The run is exact until the drive is in
 * a stratum that has time to its credit. Then the jobs let their requests complete,
 * and it goes on untimed, stretch by stretch, for as long as the strata that it meets have.
 */
#include <math.h>
#include <stdlib.h>

#include "skip.h"
#include "stretch.h"

#define STEPS_A_POLL		64
#define POLLS_AN_ASSESSMENT	128
/* Before any of this, enough requests to tell which kinds the jobs make. */
#define FIRST_IOS		2000
/* A trace keeps passes of so many requests in hand, so that a poll comes before its end. */
#define RESERVE_IOS		4096

struct warmer {
	struct strata strata;
	struct flows *flows;
	u64 settled_ios;	/* recording waits for this many completions */
	u32 polls;
};

static u64 completed(const struct sim *sim)
{
	u64 ios = 0;

	for (u32 i = 0; i < sim->nr_jobs; i++)
		ios += job_ios(sim->jobs[i]);
	return ios;
}

struct warmer *warmer_create(struct sim *sim)
{
	struct warmer *wa = sim_zalloc(1, sizeof(*wa));

	wa->settled_ios = completed(sim) + max_t(u64, sample_settling_ios(sim), FIRST_IOS);
	return wa;
}

void warmer_destroy(struct warmer *wa)
{
	if (!wa)
		return;
	strata_free(&wa->strata);
	free(wa->flows);
	free(wa);
}

static double spare_passes(const struct sim_job *job)
{
	u64 reserve = DIV_ROUND_UP(RESERVE_IOS, pass_requests(pass_of(job)));

	return (double)job->source.passes_left(job->source.context) - reserve;
}

/* The time for which a job will go on as in @s. */
static double job_horizon_ns(const struct sim *sim, const struct sample *s,
			     const struct job_sample *js, const struct flow *flow)
{
	const struct sim_job *job = js->job;
	double lag_ns = job_lag_ns(sim, job), falling = js->lag_ns / s->ns, bytes = 0, ns;

	if (job->source.pass) {
		/* Response times grow with a backlog, so no sample tells them. */
		if (!pass_of(job) || lag_ns >= job_slack_ns(job) || falling > STRETCH_KEEPS_RATE)
			return 0;
		return (fmax(spare_passes(job), 0) + flow->passes_ahead) /
		       stretch_passes_a_ns(s, js);
	}
	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++)
		bytes += js->op[op].bytes;
	ns = job->source.next ? INFINITY : job->left_bytes / bytes * s->ns / 2;
	if (ns < s->ns)
		return 0;
	if (lag_ns >= job_slack_ns(job))
		return falling < 0 ? fmin(ns, lag_ns / -falling) : ns;
	return falling > STRETCH_KEEPS_RATE ? fmin(ns, 2 * job_slack_ns(job) / falling) : ns;
}

/* How long the next stretch may be; 0 if the run has to go on exactly. */
static u64 horizon_ns(const struct warmer *wa, const struct sim *sim, u64 until_ns)
{
	const struct stratum *stratum = wa->strata.current;
	u64 end_ns = min(until_ns, timers_next_ns(&sim->deadlines));
	double ns = end_ns - min(end_ns, sim_now(sim));

	if (!stratum || stratum->credit_ns <= 0 || sim->failed || sim_now(sim) > SIM_MAX_NS)
		return 0;
	ns = fmin(ns, stratum->credit_ns + SIM_MSEC);
	for (u32 i = 0; i < stratum->sample->nr_jobs; i++)
		ns = fmin(ns, job_horizon_ns(sim, stratum->sample, &stratum->sample->jobs[i],
					     &wa->flows->flow[i]));
	return ns < SIM_USEC * sim->time_scale ? 0 : ns;
}

/* A pass that was begun untimed has to be ended so, before the trace runs out. */
static bool owes_a_pass(const struct warmer *wa)
{
	for (u32 i = 0; i < wa->flows->nr_flows; i++)
		if (wa->flows->flow[i].passes_ahead && spare_passes(wa->flows->flow[i].job) <= 0)
			return true;
	return false;
}

static void skip(struct warmer *wa, struct sim *sim, u64 until_ns)
{
	struct strata *st = &wa->strata;
	u64 ns;

	rdssd_warm_begin(&wa->flows->warming, sim->model);
	strata_assess(st, sim);
	while ((ns = horizon_ns(wa, sim, until_ns))) {
		st->current->credit_ns -= stretch_run(wa->flows, sim, st, ns);
		strata_assess(st, sim);
		if (sim->progress)
			sim->progress(sim->progress_context, sim);
	}
	if (owes_a_pass(wa))
		stretch_end_passes(wa->flows, sim);
	rdssd_warm_end(&wa->flows->warming);
	wa->settled_ios = completed(sim) + sample_settling_ios(sim);
	sim->pause = PAUSE_OVER;
}

static bool is_drained(const struct sim *sim)
{
	for (u32 i = 0; i < sim->nr_jobs; i++)
		if (sim->jobs[i]->in_flight)
			return false;
	return true;
}

static bool may_skip(struct warmer *wa, struct sim *sim, u64 until_ns)
{
	struct strata *st = &wa->strata;
	u64 ns;

	if (strata_outdated(st, sim) || wa->polls++ % POLLS_AN_ASSESSMENT == 0)
		strata_assess(st, sim);
	if (st->current && st->current->credit_ns <= 0 && completed(sim) >= wa->settled_ios)
		strata_record(st, sim, until_ns);
	ns = horizon_ns(wa, sim, until_ns);
	return ns >= SIM_MSEC || owes_a_pass(wa);
}

u32 warmer_poll(struct warmer *wa, struct sim *sim, u64 until_ns)
{
	if (!wa->flows) {
		if (completed(sim) < wa->settled_ios)
			return STEPS_A_POLL + sim->nr_jobs;
		strata_init(&wa->strata, sim);
		wa->flows = flows_create(sim, &wa->strata);
	}
	if (!sim->pause && !may_skip(wa, sim, until_ns))
		return STEPS_A_POLL + 4 * sim->nr_jobs;
	strata_pause(&wa->strata, sim);
	sim->pause = PAUSE_ON;
	if (is_drained(sim))
		skip(wa, sim, until_ns);
	return 1;
}
