// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "common/percentile.h"
#include "strata.h"

/* How far conditions may be from those of their stratum. */
#define COST_TOLERANCE		0.015
#define EXPOSURE_TOLERANCE	0.04
#define VALID_PERMILLE_TOLERANCE	15
/* Data that is being overwritten keeps landing on other pages, which says nothing. */
#define WRITTEN_TOLERANCES	3
#define MOST_STRIDE		16

/* A window has so many requests at least, and a job's rarer kind so many, unless under 1%. */
#define WINDOW_IOS		8000
#define RARER_IOS		3000
#define KEPT_JOB_SAMPLES	4096

/* Windows agree if their rates do within this and their noise, and latencies within that. */
#define RATE_AGREEMENT		0.02
#define LATENCY_AGREEMENT	0.08
/* Writes wait seldom and all together, so a window tells less of them. */
#define FIRST_GAIN(writes)	((writes) ? 12 : 64)
#define LEAST_GAIN(writes)	((writes) ? 3 : 32)
#define MOST_GAIN		16384
/* Warming makes every write and move. With more than this for a request, it saves little. */
#define MOST_WRITES		1.5
#define PIECE_BYTES		65536

static bool makes(const struct sim_job *job, enum sim_op op)
{
	return job->results.op[op].ios;
}

static int compare_units(const void *a, const void *b)
{
	return (*(const u32 *)a > *(const u32 *)b) - (*(const u32 *)a < *(const u32 *)b);
}

static void draw_probes(struct strata *st, const struct sample *s)
{
	u32 readers = 0;

	for (const struct job_sample *js = s->jobs; js < s->jobs + s->nr_jobs; js++)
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
	qsort(st->probes, st->nr_probes, sizeof(*st->probes), compare_units);
}

void strata_init(struct strata *st, struct sim *sim)
{
	struct sample *blank = sample_create(sim);

	st->room = clamp_t(u32, KEPT_JOB_SAMPLES / blank->nr_jobs, 2, STRATA_MOST);
	st->stride = 1;
	st->since_ns = sim_now(sim);
	for (const struct job_sample *js = blank->jobs; js < blank->jobs + blank->nr_jobs; js++)
		st->writes |= makes(js->job, SIM_WRITE);
	draw_probes(st, blank);
	free(blank);
}

bool strata_are_skewed(const struct strata *st)
{
	u32 first = 0, second = 0, third = 0, count = 0;

	for (u32 i = 0; i < st->nr_probes; i++) {
		count++;
		if (i + 1 < st->nr_probes && st->probes[i + 1] == st->probes[i])
			continue;
		third = max(third, min(second, count));
		second = max(second, min(first, count));
		first = max(first, count);
		count = 0;
	}
	return first >= STRATA_PROBES / 32 && first >= 2 * third;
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

static double exposure(const struct rdssd_read_cost *cost)
{
	return (double)cost->exposed_ns / cost->ns;
}

/* In tolerances. */
static double distance(const struct conditions *a, const struct conditions *b, bool writes)
{
	const struct rdssd_read_cost *x = &a->cost, *y = &b->cost;
	double cost = fabs((double)x->ns / y->ns - 1) / COST_TOLERANCE;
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
	*stratum = (struct stratum){ .conditions = st->now, .gain = FIRST_GAIN(st->writes) };
	return stratum;
}

/* Once reads retry, the cost may run away, or level off. */
static void set_stride(struct strata *st, const struct conditions *before)
{
	double change = fabs((double)st->now.cost.ns / before->cost.ns - 1) /
			(COST_TOLERANCE * (st->writes ? WRITTEN_TOLERANCES : 1));

	if (!st->now.cost.retries || st->now.activity.jobs != before->activity.jobs)
		st->stride = 1;
	else if (change > 1)
		st->stride = fmax(st->stride / 2, 1.0 / MOST_STRIDE);
	else if (change < 0.3)
		st->stride = fmin(st->stride * 2, MOST_STRIDE);
}

void strata_assess(struct strata *st, const struct sim *sim)
{
	struct conditions before = st->now;
	struct stratum *best = NULL;
	double least = 1;
	bool exact;

	st->now = (struct conditions){
		.activity = rdssd_warm_activity(sim->model),
		.cost = rdssd_warm_read_cost(sim->model, st->probes, st->nr_probes),
		.behind = jobs_behind(sim),
	};
	set_stride(st, &before);
	for (u32 i = 0; i < st->count; i++) {
		double away = distance(&st->now, &st->stratum[i].conditions, st->writes);

		if (away < least) {
			least = away;
			best = &st->stratum[i];
		}
	}
	/* A stall is simulated exactly, which is quick, as few requests are made in it. */
	exact = st->now.activity.irregular || (st->now.cost.damaged && !sim->state_only);
	if (exact || best != st->recording)
		strata_pause(st, sim);
	st->current = exact ? NULL : best ?: add_stratum(st);
	if (st->current)
		st->current->met_ns = sim->clock_ns;
}

static u64 wanted_ios(const struct sim_job *job, u32 nr_jobs, const struct sim *sim, bool working)
{
	u64 ios = max_t(u64, WINDOW_IOS, 4 * sample_settling_ios(sim)) / nr_jobs;
	const struct job_pass *pass = pass_of(job);
	u64 made = job_ios(job);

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

	for (struct job_sample *js = s->jobs; js < s->jobs + s->nr_jobs; js++)
		js->wanted_ios = wanted_ios(js->job, s->nr_jobs, sim,
					    stratum->conditions.activity.working);
	return s;
}

static bool within(double a, double b, double part)
{
	return fabs(a - b) <= part * b;
}

static struct latency latency_of_all(const struct sample *s, enum sim_op op)
{
	struct latency sum = {};

	for (const struct job_sample *js = s->jobs; js < s->jobs + s->nr_jobs; js++)
		latency_merge(&sum, &js->op[op].latency);
	return sum;
}

static bool agree(const struct sample *window, const struct sample *s)
{
	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++) {
		struct latency new = latency_of_all(window, op), old = latency_of_all(s, op);

		if (new.count < RARER_IOS / 2)
			continue;
		if (!within(sample_rate(window, new.count), sample_rate(s, old.count),
			    RATE_AGREEMENT + 3 / sqrt(new.count)) ||
		    !within(latency_mean_ns(&new), latency_mean_ns(&old), LATENCY_AGREEMENT) ||
		    !within(percentile_of(&new.histogram, 99), percentile_of(&old.histogram, 99),
			    2 * LATENCY_AGREEMENT))
			return false;
	}
	return true;
}

/* A long request counts as several, as it does in the time that it takes to simulate. */
static bool is_worth_warming(const struct sample *s)
{
	const u64 *counter = s->stats.counter;
	double writes = counter[RDSSD_HOST_WRITES] + counter[RDSSD_HOST_WRITE_BYTES] / PIECE_BYTES;
	double reads = counter[RDSSD_HOST_READS] + counter[RDSSD_HOST_READ_BYTES] / PIECE_BYTES;

	return writes + counter[RDSSD_GC_WRITE_BYTES] / RDSSD_UNIT_BYTES <=
	       MOST_WRITES * (reads + writes);
}

static void close_window(struct strata *st, const struct sim *sim, u64 until_ns)
{
	struct stratum *stratum = st->current;
	struct sample *window = stratum->window;
	bool agreed = stratum->sample && agree(window, stratum->sample);

	if (stratum->sample)
		stratum->gain = agreed ? fmin(stratum->gain * 3, MOST_GAIN) :
					 fmax(stratum->gain / 4, LEAST_GAIN(st->writes));
	stratum->credit_ns = fmin(stratum->gain * window->ns,
				  sample_most_ns(window, sim, st->since_ns, until_ns));
	if (agreed)
		sample_merge(stratum->sample, window);
	else
		swap(stratum->sample, stratum->window);
}

void strata_record(struct strata *st, const struct sim *sim, u64 until_ns)
{
	struct stratum *stratum = st->current;
	u32 backlog_units = rdssd_warm_activity(sim->model).backlog_units;

	if (!stratum->window) {
		stratum->window = new_window(stratum, sim);
		stratum->looks = 0;
	}
	stratum->backlog_units += (backlog_units - stratum->backlog_units) / ++stratum->looks;
	if (!st->recording) {
		sample_resume(stratum->window, sim);
		st->recording = stratum;
	} else if (sample_is_full(stratum->window)) {
		strata_pause(st, sim);
		if (stratum->window->ns && sample_is_level(stratum->window, sim) &&
		    is_worth_warming(stratum->window))
			close_window(st, sim, until_ns);
		free(stratum->window);
		stratum->window = NULL;
	}
}

void strata_pause(struct strata *st, const struct sim *sim)
{
	if (st->recording)
		sample_pause(st->recording->window, sim);
	st->recording = NULL;
}
