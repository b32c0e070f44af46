// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "strata.h"

/* How far conditions may be from those of their stratum. */
#define COST_TOLERANCE		0.015
#define EXPOSURE_TOLERANCE	0.04
#define VALID_PERMILLE_TOLERANCE	15
/* Data that is being overwritten keeps landing on other pages, which says nothing. */
#define WRITTEN_TOLERANCES	3

/* A window has so many requests at least, and a job's rarer kind so many, unless under 1%. */
#define WINDOW_IOS		8000
#define RARER_IOS		3000
#define KEPT_JOB_SAMPLES	4096

/* Windows agree if rates and mean latencies do, within this and within their noise. */
#define AGREEMENT		0.02
#define FIRST_GAIN		64
#define LEAST_GAIN		32
#define MOST_GAIN		16384

static bool makes(const struct sim_job *job, enum sim_op op)
{
	return job->results.op[op].ios;
}

static void draw_probes(struct strata *st, const struct sample *s)
{
	u32 readers = 0;

	for_each_job_sample(js, s)
		readers += makes(js->job, SIM_READ);
	while (readers && st->nr_probes < STRATA_PROBES) {
		struct sim_job *job = s->jobs[sim_random_below(&st->random, s->nr_jobs)].job;
		struct arrival read;

		if (!makes(job, SIM_READ))
			continue;
		job_draw(job, SIM_READ, &read);
		read.offset_bytes += sim_random_below(&st->random, read.length_bytes);
		st->probes[st->nr_probes++] = read.offset_bytes / RDSSD_UNIT_BYTES;
	}
}

void strata_init(struct strata *st, struct sim *sim)
{
	struct sample *blank = sample_create(sim);

	st->room = clamp_t(u32, KEPT_JOB_SAMPLES / blank->nr_jobs, 2, STRATA_MOST);
	draw_probes(st, blank);
	free(blank);
}

static void free_stratum(struct stratum *stratum)
{
	free(stratum->window);
	free(stratum->sample);
}

void strata_free(struct strata *st)
{
	for (u32 i = 0; i < st->count; i++)
		free_stratum(&st->stratum[i]);
}

/* A trace has bursts, in which it falls behind as a matter of course. */
static u64 jobs_behind(const struct sim *sim)
{
	u64 hash = 0;

	for (u32 i = 0; i < sim->nr_jobs; i++) {
		const struct sim_job *job = sim->jobs[i];
		u64 seed = i;

		if (job->state == JOB_RUNNING && !job->plain && !job->source.pass &&
		    job_is_steady(job) && job_lag_ns(sim, job) >= job_slack_ns(job))
			hash += sim_random(&seed);
	}
	return hash;
}

bool strata_work_changed(const struct strata *st, const struct sim *sim)
{
	struct rdssd_activity activity = rdssd_warm_activity(sim->model);
	const struct rdssd_activity *was = &st->now.activity;

	return activity.kind != was->kind || activity.irregular != was->irregular ||
	       (activity.jobs != was->jobs && activity.working);
}

bool strata_outdated(const struct strata *st, const struct sim *sim)
{
	return strata_work_changed(st, sim) || jobs_behind(sim) != st->now.behind;
}

static double exposure(const struct rdssd_outlook *outlook)
{
	return (double)outlook->exposed_ns / outlook->cost_ns;
}

/* In tolerances. */
static double distance(const struct conditions *a, const struct conditions *b, bool writes)
{
	const struct rdssd_outlook *x = &a->outlook, *y = &b->outlook;
	double cost = fabs((double)x->cost_ns / y->cost_ns - 1) / COST_TOLERANCE;
	double exposed = fabs(exposure(x) - exposure(y)) / EXPOSURE_TOLERANCE;
	double valid = fabs((double)x->valid_permille - y->valid_permille);

	if (a->activity.kind != b->activity.kind || a->behind != b->behind || x->dies != y->dies)
		return INFINITY;
	return fmax(fmax(cost, exposed) / (writes ? WRITTEN_TOLERANCES : 1),
		    valid / VALID_PERMILLE_TOLERANCE);
}

static struct stratum *add_stratum(struct strata *st)
{
	struct stratum *stratum = &st->stratum[st->count];

	if (st->count < st->room) {
		st->count++;
	} else {
		stratum = st->stratum;
		for (u32 i = 1; i < st->count; i++)
			if (st->stratum[i].met_ns < stratum->met_ns)
				stratum = &st->stratum[i];
		free_stratum(stratum);
	}
	*stratum = (struct stratum){ .conditions = st->now, .gain = FIRST_GAIN };
	return stratum;
}

void strata_assess(struct strata *st, const struct sim *sim)
{
	struct stratum *best = NULL;
	double least = 1;
	bool writes = false, exact;

	st->now = (struct conditions){
		.activity = rdssd_warm_activity(sim->model),
		.outlook = rdssd_warm_outlook(sim->model, st->probes, st->nr_probes),
		.behind = jobs_behind(sim),
	};
	for (u32 i = 0; i < sim->nr_jobs; i++)
		writes |= sim->jobs[i]->state == JOB_RUNNING && makes(sim->jobs[i], SIM_WRITE);
	for (u32 i = 0; i < st->count; i++) {
		double away = distance(&st->now, &st->stratum[i].conditions, writes);

		if (away < least) {
			least = away;
			best = &st->stratum[i];
		}
	}
	/* A stall is simulated exactly, which is quick, as few requests are made in it. */
	exact = st->now.activity.irregular || (st->now.outlook.damaged && !sim->state_only);
	if (exact || best != st->recording)
		strata_pause(st, sim);
	st->current = exact ? NULL : best ?: add_stratum(st);
	if (st->current)
		st->current->met_ns = sim->clock_ns;
}

static u64 wanted_ios(const struct sim_job *job, u32 nr_jobs, const struct sim *sim, bool working)
{
	u64 ios = max_t(u64, WINDOW_IOS, 4 * sample_settling_ios(sim)) / nr_jobs, made = job_ios(job);
	const struct job_pass *pass = pass_of(job);

	ios = max(ios, sample_job_ios(nr_jobs));
	if (job->spec.thinktime_ns)
		ios = max(ios, 200 * job->spec.thinktime_blocks);
	for (enum sim_op op = 0; op < SIM_NR_OPS; op++)
		if (job->results.op[op].ios > made / 100)
			ios = max(ios, RARER_IOS * made / job->results.op[op].ios);
	if (pass && !working)
		ios = DIV_ROUND_UP(ios, pass_requests(pass)) * pass_requests(pass);
	return ios;
}

static struct sample *new_window(const struct stratum *stratum, const struct sim *sim)
{
	struct sample *s = sample_create(sim);

	for_each_job_sample(js, s)
		js->wanted_ios = wanted_ios(js->job, s->nr_jobs, sim,
					    stratum->conditions.activity.working);
	return s;
}

static bool within(double a, double b, u64 count)
{
	return fabs(a - b) <= (AGREEMENT + 4 / sqrt(count + 1)) * b;
}

static bool agree(const struct sample *window, const struct sample *s)
{
	double rate = 0, usual_rate = 0, wait = 0, usual_wait = 0;
	u64 ios = 0;

	for (u32 i = 0; i < s->nr_jobs; i++) {
		ios += sample_ios(&window->jobs[i]);
		rate += sample_rate(window, sample_ios(&window->jobs[i]));
		usual_rate += sample_rate(s, sample_ios(&s->jobs[i]));
		for (enum sim_op op = 0; op < SIM_NR_OPS; op++) {
			wait += window->jobs[i].op[op].latency.sum_ns / window->ns;
			usual_wait += s->jobs[i].op[op].latency.sum_ns / s->ns;
		}
	}
	return within(rate, usual_rate, ios) && within(wait, usual_wait, ios / 4);
}

/* Writes that went into a filling buffer were faster than can go on, and the reverse. */
static bool buffer_was_level(const struct sample *window, const struct sim *sim)
{
	const struct rdssd_geometry *geo = rdssd_model_geometry(sim->model);
	u64 units = window->stats.counter[RDSSD_USER_WRITE_BYTES] / RDSSD_UNIT_BYTES;

	return llabs(window->backlog_units) <= max(units / 64, (u64)geo->dies * geo->die_units);
}

static void close_window(struct stratum *stratum, const struct sim *sim)
{
	struct sample *window = stratum->window;
	bool agreed = stratum->sample && agree(window, stratum->sample);

	if (stratum->sample)
		stratum->gain = agreed ? fmin(stratum->gain * 3, MOST_GAIN) :
					 fmax(stratum->gain / 2, LEAST_GAIN);
	stratum->credit_ns = stratum->gain * window->ns;
	stratum->backlog_units = rdssd_warm_activity(sim->model).backlog_units;
	if (agreed)
		sample_merge(stratum->sample, window);
	else
		swap(stratum->sample, window);
	free(window);
	stratum->window = NULL;
}

void strata_record(struct strata *st, const struct sim *sim)
{
	struct stratum *stratum = st->current;

	if (!st->recording) {
		stratum->window = stratum->window ?: new_window(stratum, sim);
		sample_resume(stratum->window, sim);
		st->recording = stratum;
	} else if (sample_is_full(stratum->window)) {
		strata_pause(st, sim);
		if (stratum->window->ns && buffer_was_level(stratum->window, sim)) {
			close_window(stratum, sim);
		} else {
			free(stratum->window);
			stratum->window = NULL;
		}
	}
}

void strata_pause(struct strata *st, const struct sim *sim)
{
	if (st->recording)
		sample_pause(st->recording->window, sim);
	st->recording = NULL;
}
