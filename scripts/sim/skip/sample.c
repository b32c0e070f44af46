// SPDX-License-Identifier: GPL-2.0
/*
 * While a sample is recording, its totals hold what it had so far less the
 * running totals at the last resume. Pausing adds the running totals back.
 */
#include <math.h>
#include <stdlib.h>

#include "model/warm.h"
#include "sample.h"

#define JOB_IOS		2000
/* P99 follows the longest queue, so it takes many drifts to tell, unless queues are short. */
#define DRIFTS_NEEDED	28
#define SHALLOW_DEPTH	32

static bool is_sampled(const struct sim_job *job)
{
	return job->state == JOB_RUNNING && job_is_steady(job);
}

struct sample *sample_create(const struct sim *sim)
{
	struct sample *s;
	u32 running = 0;

	for (u32 i = 0; i < sim->nr_jobs; i++)
		running += is_sampled(sim->jobs[i]);
	s = sim_zalloc(1, sizeof(*s) + running * sizeof(*s->jobs));
	for (u32 i = 0; i < sim->nr_jobs; i++)
		if (is_sampled(sim->jobs[i]))
			s->jobs[s->nr_jobs++].job = sim->jobs[i];
	return s;
}

double job_lag_ns(const struct sim *sim, const struct sim_job *job)
{
	double elapsed_ns = sim->clock_ns - job->origin_ns, due_ns = INFINITY;

	if (job->source.next && job->arrival.timed)
		due_ns = job->arrival.time_ns;
	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++)
		if (job->interval_ns[op])
			due_ns = fmin(due_ns, job->due_ns[op]);
	return isinf(due_ns) ? 0 : elapsed_ns - due_ns;
}

double job_slack_ns(const struct sim_job *job)
{
	double interval_ns = fmax(job->interval_ns[SIM_READ], job->interval_ns[SIM_WRITE]);

	return fmax(4.0 * spec_depth(&job->spec) * interval_ns, 10 * SIM_MSEC);
}

static void add_histogram(struct rdssd_histogram *sum, const struct rdssd_histogram *hist, int sign)
{
	for (u32 i = 0; i < RDSSD_HIST_BUCKETS; i++)
		sum->count[i] += sign > 0 ? hist->count[i] : -hist->count[i];
}

static void add_stats(struct rdssd_stats *sum, const struct rdssd_stats *stats, int sign)
{
	for (u32 i = 0; i < RDSSD_NR_COUNTERS; i++)
		sum->counter[i] += sign * stats->counter[i];
	for (u32 i = 0; i < RDSSD_HIST_LATENESS; i++)
		add_histogram(&sum->histogram[i], &stats->histogram[i], sign);
}

static void add_latency(struct latency *sum, const struct latency *lat, int sign)
{
	if (!lat->count)
		return;
	sum->count += sign * lat->count;
	sum->sum_ns += sign * lat->sum_ns;
	sum->sum_squares += sign * lat->sum_squares;
	add_histogram(&sum->histogram, &lat->histogram, sign);
}

static void add_totals(struct sample *s, const struct sim *sim, int sign)
{
	s->ns += sign * sim->clock_ns;
	s->work_ns += sign * rdssd_warm_asked_ns(sim->model);
	s->backlog_units += sign * (s64)rdssd_warm_activity(sim->model).backlog_units;
	add_stats(&s->stats, rdssd_model_stats(sim->model), sign);
	for (struct job_sample *js = s->jobs; js < s->jobs + s->nr_jobs; js++) {
		js->lag_ns += sign * job_lag_ns(sim, js->job);
		for (enum sim_op op = 0; op < SIM_NR_OPS; op++) {
			const struct op_results *r = &js->job->results.op[op];

			js->op[op].ios += sign * r->ios;
			js->op[op].bytes += sign * r->bytes;
			add_latency(&js->op[op].latency, &r->latency, sign);
		}
	}
}

void sample_resume(struct sample *s, const struct sim *sim)
{
	add_totals(s, sim, -1);
}

void sample_pause(struct sample *s, const struct sim *sim)
{
	add_totals(s, sim, 1);
}

/* The job that was last to have enough is the likeliest not to. */
bool sample_is_full(struct sample *s)
{
	for (u32 i = 0; i < s->nr_jobs; i++, s->laggard = (s->laggard + 1) % s->nr_jobs) {
		const struct job_sample *js = &s->jobs[s->laggard];

		if (sample_ios(js) + job_ios(js->job) < js->wanted_ios)
			return false;
	}
	return true;
}

bool sample_is_level(const struct sample *s, const struct sim *sim)
{
	const struct rdssd_geometry *geo = rdssd_model_geometry(sim->model);
	u64 units = s->stats.counter[RDSSD_USER_WRITE_BYTES] / RDSSD_UNIT_BYTES;

	return llabs(s->backlog_units) <= max(units / 64, (u64)geo->dies * geo->die_units);
}

void sample_merge(struct sample *sum, const struct sample *s)
{
	sum->ns += s->ns;
	sum->work_ns += s->work_ns;
	add_stats(&sum->stats, &s->stats, 1);
	for (u32 i = 0; i < s->nr_jobs; i++) {
		sum->jobs[i].lag_ns += s->jobs[i].lag_ns;
		for (enum sim_op op = 0; op < SIM_NR_OPS; op++) {
			sum->jobs[i].op[op].ios += s->jobs[i].op[op].ios;
			sum->jobs[i].op[op].bytes += s->jobs[i].op[op].bytes;
			add_latency(&sum->jobs[i].op[op].latency, &s->jobs[i].op[op].latency, 1);
		}
	}
}

/* Of the jobs whose requests are shorter than @bytes. */
static u64 jobs_depth(const struct sim *sim, u64 bytes)
{
	u64 depth = 0;

	for (u32 i = 0; i < sim->nr_jobs; i++) {
		const struct job_spec *spec = &sim->jobs[i]->spec;

		if (sim->jobs[i]->state == JOB_RUNNING && spec->bs_bytes[spec->op] < bytes)
			depth += spec_depth(spec);
	}
	return depth;
}

/* Requests that do not take all dies alike. Beyond max_commands, they wait in one line. */
static u64 in_service(const struct sim *sim)
{
	u64 row_bytes = (u64)rdssd_model_geometry(sim->model)->row_units * RDSSD_UNIT_BYTES;

	return min(jobs_depth(sim, row_bytes), rdssd_model_config(sim->model)->max_commands);
}

/* The dies' queues start even, and drift like a random walk: in the square of their length. */
u64 sample_settling_ios(const struct sim *sim)
{
	return 3 * jobs_depth(sim, U64_MAX) + in_service(sim) * in_service(sim) / 2;
}

double sample_most_ns(const struct sample *s, const struct sim *sim, u64 since_ns, u64 until_ns)
{
	double deep = fmax((double)in_service(sim) - SHALLOW_DEPTH, 0), ios = 0, share = INFINITY;
	u64 end_ns = min(until_ns, timers_next_ns(&sim->deadlines));

	for (const struct job_sample *js = s->jobs; js < s->jobs + s->nr_jobs; js++) {
		ios += sample_ios(js);
		share = fmin(share, (double)sample_ios(js) / sample_job_ios(s->nr_jobs));
	}
	share = fmin(share, ios / (DRIFTS_NEEDED * deep * deep));
	if (share >= 1)
		return INFINITY;
	return share * ((end_ns == RDSSD_NEVER ? sim_now(sim) : end_ns) - since_ns);
}

/* The more jobs there are, the further off is the unluckiest. */
u64 sample_job_ios(u32 nr_jobs)
{
	return JOB_IOS * (1 + log2(nr_jobs));
}

void sample_credit(const struct job_sample *js, enum sim_op op, u64 ios, u64 bytes, u64 from_ns,
		   u64 ns, u64 *random)
{
	const struct latency *like = &js->op[op].latency;

	results_credit(&js->job->results, op, ios, bytes, from_ns, from_ns + ns, like);
	latency_repeat(&js->job->results.op[op].latency, like, ios, sim_random_unit(random));
}

void sample_credit_histogram(const struct sample *s, struct sim *sim, enum rdssd_histogram_id id,
			     u64 ns, u64 *random)
{
	histogram_repeat(&rdssd_model_stats(sim->model)->histogram[id], &s->stats.histogram[id],
			 (double)ns / s->ns, sim_random_unit(random));
}

u64 sample_credit_counter(const struct sample *s, struct sim *sim, enum rdssd_counter counter,
			  u64 ns, u64 *random)
{
	u64 count = dither(random, (double)s->stats.counter[counter] * ns / s->ns);

	rdssd_model_stats(sim->model)->counter[counter] += count;
	return count;
}
