// SPDX-License-Identifier: GPL-2.0
/*
 * Where a skip is decided. The engine polls this while it simulates exactly. If the drive is in a
 * stratum that has been measured, and its regime has credit, the run goes on by stretches for as
 * long as that stays so. Otherwise it records a window, which audits them.
 */
#include <stdlib.h>

#include "engine/rules.h"
#include "skipper.h"

/* Steps of exact simulation between polls: while no skip is in sight, and while one is. */
#define STEPS_IDLE	4096
#define STEPS_A_POLL	64
/* A stretch is at most so many times as long as the last; or the second, while the cost moves. */
#define MOST_GROWTH	32
#define WARY_GROWTH	1.5
/* What planning and crediting a stretch costs, and for each flow, counted in requests. */
#define STRETCH_COST	150
#define FLOW_COST	20
/* Skipping that cost over this part of what it saved is not tried for many times as long. */
#define WORTH		0.6
#define BARRED_TIMES	30
/* The doubles that all strata may take together. */
#define MOST_DOUBLES	(16 << 20)

struct frame {
	struct sim_skipper calls;
	struct warming *warming;
	struct skipper *skipper;	/* NULL until the running jobs are worth skipping */
	double first_work, since_work;	/* at the start of the run, and of these jobs */
	u64 since_ns;
	bool warned;
};

static struct frame *frame_of(const struct sim *sim)
{
	return container_of(sim->skipper, struct frame, calls);
}

static void forget(struct sim *sim)
{
	struct frame *frame = frame_of(sim);
	struct skipper *sk = frame->skipper;

	frame->skipper = NULL;
	frame->since_work = work_done(sim);
	frame->since_ns = sim_now(sim);
	if (!sk)
		return;
	for_each_flow(sk, f)
		free(f->probes);
	for (u32 i = 0; i < MOST_REGIMES; i++)
		free(sk->regimes[i].trust.noise);
	for (u32 i = 0; i < MOST_STRATA; i++)
		sample_free(&sk->strata[i].sample);
	free(sk->scatters);
	sample_free(&sk->window);
	sample_free(&sk->laps.lap);
	sample_free(&sk->laps.previous);
	free(sk->laps.trust.noise);
	free(sk->laps.renewals);
	free(sk->flows);
	free(sk->origin);
	free(sk->middle);
	free(sk->scratch);
	free(sk);
}

/* A flow is a kind of request that a running job has made. Returns their number. */
static u32 list_flows(const struct sim *sim, struct flow *flows)
{
	u32 count = 0;

	for (struct sim_job **job = sim->jobs; job < sim->jobs + sim->nr_jobs; job++)
		for (enum sim_op op = 0; (*job)->state == JOB_RUNNING && op < SIM_NR_OPS; op++)
			if ((*job)->results.op[op].ios && (count++, flows))
				*flows++ = (struct flow){ *job, op, &(*job)->results.op[op] };
	return count;
}

static struct skipper *start(struct sim *sim, struct warming *warming)
{
	struct skipper *sk = sim_zalloc(1, sizeof(*sk));

	sk->sim = sim;
	sk->warming = warming;
	sk->nr_flows = list_flows(sim, NULL);
	sk->flows = sim_zalloc(sk->nr_flows, sizeof(*sk->flows));
	list_flows(sim, sk->flows);
	probes_draw(sk);
	sk->head = (sizeof(struct totals) + sk->nr_flows * sizeof(struct flow_totals)) /
		   sizeof(double);
	/* Only a recorder shows the drive's two histograms of latency along the way. */
	sk->mark = sk->head + (sim->recorder ? 2 * RDSSD_HIST_BUCKETS : 0);
	sk->whole = sk->head + (DRIVE_HISTOGRAMS + sk->nr_flows) * RDSSD_HIST_BUCKETS;
	sk->most_strata = clamp_t(size_t, MOST_DOUBLES / sk->whole, 2, MOST_STRATA);
	sk->scatters_bytes = sizeof(struct scatters) + sk->nr_flows * sizeof(struct op_scatter);
	sk->scatters = sim_zalloc(sk->most_strata, sk->scatters_bytes);
	sk->scratch = totals_create(sk->whole);
	sk->middle = totals_create(sk->head);
	sk->origin = totals_create(sk->head);
	totals_measure(sk, sk->origin, sk->head);
	sk->laps.last = warm_landmark(warming);
	return sk;
}

/* When the first of the running jobs is likely to end, or the run to stop. */
static double likely_end_ns(const struct sim *sim, u64 until_ns)
{
	double now_ns = sim_now(sim), end_ns = fmax(until_ns, 2 * now_ns - frame_of(sim)->since_ns);

	for (u32 i = 0; i < sim->nr_jobs; i++) {
		const struct sim_job *job = sim->jobs[i];

		if (job->state != JOB_RUNNING)
			continue;
		end_ns = fmin(end_ns, min(job->rules->stop_ns, job->rules->ramp_end_ns));
		end_ns = fmin(end_ns,
			      now_ns + (now_ns - job->results.start_ns) * job_left_times(job));
	}
	return fmin(end_ns, SIM_MAX_NS);
}

/* Say once why a long run is not skipped. Returns false. */
static bool explain(struct sim *sim, const char *objection)
{
	if (*objection && !frame_of(sim)->warned)
		sim_warn("with %s, every request has to be simulated", objection);
	frame_of(sim)->warned |= *objection;
	return false;
}

/* Whether the jobs may be skipped over, and that saves time. */
static bool is_worth_starting(struct sim *sim, u64 until_ns)
{
	struct frame *frame = frame_of(sim);
	double work = work_done(sim);
	double pace = (work - frame->since_work) / (sim_now(sim) - frame->since_ns);
	bool sampled = false;

	if (work - frame->since_work < WINDOW_WORK / 2 || !isfinite(pace))
		return false;
	work += pace * (likely_end_ns(sim, until_ns) - sim_now(sim));
	if (work - frame->first_work < (sim->skip ? 0 : EXACT_WORK) ||
	    work - frame->since_work < fmin(3.0 * LEAST_IOS * sim->phase_unfinished, EXACT_WORK))
		return false;
	for (u32 i = 0; i < sim->nr_jobs; i++) {
		const struct sim_job *job = sim->jobs[i];
		const char *objection;

		if (job->state == JOB_WAITING || job->state == JOB_DONE)
			continue;
		objection = job->state == JOB_RUNNING && job_ios(job) ?
			    job_objection(sim, job) : "";
		if (objection)
			return explain(sim, objection);
		sampled |= !job_is_unsampled(job);
	}
	return sampled;
}

bool skipper_is_allowed(const struct skipper *sk)
{
	bool writes = false;

	for_each_flow(sk, f)
		writes |= f->op == SIM_WRITE;
	return warm_is_possible(sk->warming, writes, !sk->sim->state_only) && !sk->sim->failed;
}

/* A regime is left to exact simulation if it is over before a window could measure it. */
static bool regime_lasts(const struct skipper *sk)
{
	return !sk->activity.irregular && work_done(sk->sim) >= sk->regime->barred_work &&
	       (!sk->regime->visit_work || regime_work(sk) >= 2 * WINDOW_WORK);
}

/* A stretch any shorter would not be worth its planning. */
static double least_ns(const struct stratum *stratum)
{
	return fmax(stratum->sample.sum->ns / stratum->sample.sum->work * WINDOW_WORK / 4,
		    stratum->pause_ns);
}

/* Plan a stretch in the conditions last assessed. Returns how long it may be, or 0. */
static double next_stretch(struct skipper *sk)
{
	struct stratum *stratum = stratum_find(sk, log(sk->cost.ns));
	double buffer_units = rdssd_model_config(sk->sim->model)->write_buffer / RDSSD_UNIT_BYTES;
	double ns;

	/* The write buffer stands still, so it has to be as the sample found it. */
	if (!stratum || !stratum->level || !regime_lasts(sk) || !skipper_is_allowed(sk) ||
	    fabs((double)stratum->backlog_units - sk->activity.backlog_units) > buffer_units / 8 ||
	    (sk->activity.programming && !stratum->sample.sum->counter[RDSSD_HOST_WRITES]))
		return 0;
	sk->used = stratum;
	ns = floor(fmin(plan_stretch(sk, stratum->sample.sum), sk->regime->trust.credit_ns));
	return ns >= fmax(least_ns(stratum), 1) ? ns : 0;
}

static u64 run_stretch(struct skipper *sk, u64 ns)
{
	const struct stratum *stratum = sk->used;

	sim_skip_begins(sk->sim);
	ns = stretch_run(sk, stratum->sample.sum, ns);
	if (stratum->lead)
		credit_course(sk, &stratum->sample, stratum->lead, ns);
	else
		credit_evenly(sk, stratum->sample.sum, ns);
	laps_mark(sk);
	sk->warming->spent += STRETCH_COST + FLOW_COST * sk->nr_flows;
	sim_show_progress(sk->sim);
	return ns;
}

/*
 * By what factor the next stretch may be longer than one that moved @placeless_ns from @before_ns.
 * The rest of the cost is left out, or stretches would be shorter at some places than at others.
 */
static double growth(struct skipper *sk, double before_ns)
{
	double rest_ns = sk->cost.ns - sk->placeless_ns;
	double cost = fabs(log(sk->cost.ns / (before_ns + rest_ns))) / cost_step(sk);
	/* The probes' cost moves in jumps, and a short stretch can fall between two. */
	bool wary = sk->visit_stretches &&
		    fabs(log((before_ns + rest_ns) / (sk->earlier_cost_ns + rest_ns))) >
		    cost_step(sk) / 2;

	sk->earlier_cost_ns = before_ns;
	return clamp_t(double, 0.7 / fmax(cost, sk->errors_moved), 0.25,
		       wary ? WARY_GROWTH : MOST_GROWTH);
}

/* Go on by stretches, the first of @most_ns at most, until the run has to be exact again. */
static void skip(struct skipper *sk, double most_ns)
{
	struct regime *first = sk->regime;
	double work = work_done(sk->sim), spent = sk->warming->spent;
	bool changed = false;

	warm_begin(sk->warming);
	do {
		double before_ns = sk->placeless_ns;
		u64 ns, done_ns;

		ns = fmin(most_ns,
			  fmax(fmin(sk->stride_ns, sk->cost_holds_ns), least_ns(sk->used)));
		ns -= ns % (sk->used->pause_ns ?: 1);
		done_ns = run_stretch(sk, ns);
		trust_spend(sk, &sk->regime->trust, done_ns);
		conditions_assess(sk);
		sk->stride_ns = done_ns * growth(sk, before_ns);
		if (!sk->visit_stretches++)
			sk->regime->first_stride_ns = sk->stride_ns;
		if (regime_update(sk))
			changed = true;
		else if (done_ns < ns)
			break;
	} while (!laps_poll(sk) && (most_ns = next_stretch(sk)));
	warm_end(sk->warming);

	spent = sk->warming->spent - spent;
	work = work_done(sk->sim) - work;
	first->deficit = fmax(first->deficit + spent - WORTH * work, 0);
	if (first->deficit > WINDOW_WORK) {
		first->barred_work = work_done(sk->sim) +
				     BARRED_TIMES * fmax(spent, first->deficit);
		first->deficit = 0;
	}
	regime_update(sk);
	regime_unsettle(sk, changed);
}

/* The first skip sets the run on another course, so it needs more reason than those after it. */
bool may_change_course(struct skipper *sk)
{
	const char *objection = sk->has_skipped ? NULL : first_skip_objection(sk);

	sk->has_skipped = !objection;
	return !objection || explain(sk->sim, objection);
}

static u32 poll_skipper(struct skipper *sk)
{
	double ns = plan_owed_ns(sk), work;
	u32 steps;

	if (ns && !warm_activity(sk->warming).irregular) {
		regime_update(sk);
		warm_begin(sk->warming);
		run_stretch(sk, ns);
		warm_end(sk->warming);
		sk->window.nr_marks = 0;
	}
	if (regime_update(sk))
		laps_mark(sk);
	if (laps_poll(sk))
		return 1;
	steps = sk->window.nr_marks ? window_poll(sk) : 1;
	work = work_done(sk->sim);
	if (sk->window.nr_marks || work < sk->skippable_work || !regime_lasts(sk))
		return sk->window.nr_marks ? steps : U32_MAX;
	if (work < sk->settled_work && sk->regime->trust.credit_ns <= 0)
		return U32_MAX;
	if (steps)
		conditions_assess(sk);
	ns = next_stretch(sk);
	if (ns && may_change_course(sk))
		skip(sk, ns);
	else if (work >= sk->settled_work)
		window_begin(sk);
	else
		sk->skippable_work = sk->settled_work;
	/* Whoever runs the simulation bit by bit will soon go on. */
	return sim_now(sk->sim) >= sk->until_ns ? 1 : U32_MAX;
}

static u32 poll(struct sim *sim, u64 until_ns)
{
	struct frame *frame = frame_of(sim);
	struct skipper *sk = frame->skipper;

	/* A rare kind of request may come up late. */
	if (sk && sk->nr_flows != list_flows(sim, NULL))
		forget(sim);
	if (!frame->skipper && is_worth_starting(sim, until_ns))
		frame->skipper = start(sim, frame->warming);
	sk = frame->skipper;
	if (!sk || !skipper_is_allowed(sk))
		return STEPS_IDLE + STEPS_A_POLL * sim->nr_jobs;
	sk->until_ns = until_ns;
	sk->span_ns = likely_end_ns(sim, until_ns) - sk->origin->ns;
	return min(poll_skipper(sk), STEPS_A_POLL + 16 * sim->nr_jobs);
}

struct sim_skipper *skipper_create(struct sim *sim)
{
	struct frame *frame = sim_zalloc(1, sizeof(*frame));

	frame->calls = (struct sim_skipper){ .poll = poll, .forget = forget };
	frame->warming = warm_attach(sim->model);
	frame->first_work = work_done(sim);
	return &frame->calls;
}

void skipper_destroy(struct sim *sim)
{
	forget(sim);
	warm_detach(frame_of(sim)->warming);
	free(frame_of(sim));
}
