// SPDX-License-Identifier: GPL-2.0
/*
 * While a sample is recording, its totals hold what it had so far less the
 * running totals at the last resume. Pausing adds the running totals back.
 */
#include <math.h>
#include <rdssd/skip.h>
#include <stdlib.h>

#include "sample.h"

/* Requests that it takes to know a rate to a few parts in a thousand. */
#define SEQUENTIAL_IOS		1000
#define RANDOM_IOS		30000
#define QUEUE_TURNS		12

static struct pattern *pattern_of(const struct sim_job *job)
{
	return job->pattern[job->spec.op];
}

static struct op_results *results_of(struct sim_job *job)
{
	return &job->results.op[job->spec.op];
}

static bool is_sequential_reader(const struct sim_job *job)
{
	return job->spec.op == SIM_READ && pattern_of(job)->kind == PATTERN_SEQUENTIAL;
}

static void size_sample(struct sample *s, struct job_sample *js, bool brief)
{
	const struct sim_job *job = js->job;
	const struct pattern *pattern = pattern_of(job);
	u64 ios = pattern->kind == PATTERN_SEQUENTIAL ? SEQUENTIAL_IOS : RANDOM_IOS;

	ios = max(DIV_ROUND_UP(ios, s->nr_jobs), QUEUE_TURNS * (u64)spec_depth(&job->spec));
	if (job->spec.thinktime_ns)
		ios = max(ios, 200 * job->spec.thinktime_blocks);
	if (is_sequential_reader(job) && (!brief || pattern->blocks <= 2 * ios)) {
		ios = DIV_ROUND_UP(ios, pattern->blocks) * pattern->blocks;
		if (!s->lead || pattern->blocks > pattern_of(s->lead->job)->blocks)
			s->lead = js;
	}
	js->wanted_ios = ios;
	s->writes |= job->spec.op == SIM_WRITE;
}

struct sample *sample_create(const struct sim *sim, bool brief)
{
	struct sample *s;
	u32 running = 0;

	for (u32 i = 0; i < sim->nr_jobs; i++)
		running += sim->jobs[i]->state == JOB_RUNNING;
	s = sim_zalloc(1, sizeof(*s) + running * sizeof(*s->jobs));
	for (u32 i = 0; i < sim->nr_jobs; i++)
		if (sim->jobs[i]->state == JOB_RUNNING)
			s->jobs[s->nr_jobs++].job = sim->jobs[i];
	for (u32 i = 0; i < s->nr_jobs; i++)
		size_sample(s, &s->jobs[i], brief);
	return s;
}

static void add_histogram(struct rdssd_histogram *sum, const struct rdssd_histogram *hist, int sign)
{
	for (u32 i = 0; i < RDSSD_HIST_BUCKETS; i++)
		sum->count[i] += sign * hist->count[i];
}

static void add_totals(struct sample *s, const struct sim *sim, int sign)
{
	const struct rdssd_stats *stats = rdssd_model_stats(sim->model);

	s->ns += sign * sim->clock_ns;
	for (u32 i = 0; i < RDSSD_NR_COUNTERS; i++)
		s->stats.counter[i] += sign * stats->counter[i];
	for (u32 i = 0; i < RDSSD_NR_HISTOGRAMS; i++)
		add_histogram(&s->stats.histogram[i], &stats->histogram[i], sign);
	for (struct job_sample *js = s->jobs; js < s->jobs + s->nr_jobs; js++) {
		const struct op_results *r = results_of(js->job);

		js->ios += sign * r->ios;
		js->latency.count += sign * r->latency.count;
		js->latency.sum_ns += sign * r->latency.sum_ns;
		js->latency.sum_squares += sign * r->latency.sum_squares;
		add_histogram(&js->latency.histogram, &r->latency.histogram, sign);
	}
}

static void note_lead(struct sample *s, const struct sim *sim)
{
	s->noted_ns = sim->clock_ns;
	s->noted_ios = s->lead ? results_of(s->lead->job)->ios : 0;
}

void sample_resume(struct sample *s, const struct sim *sim)
{
	add_totals(s, sim, -1);
	note_lead(s, sim);
}

void sample_pause(struct sample *s, const struct sim *sim)
{
	add_totals(s, sim, 1);
}

bool sample_step(struct sample *s, const struct sim *sim)
{
	if (s->lead && results_of(s->lead->job)->ios != s->noted_ios) {
		const struct pattern *pattern = pattern_of(s->lead->job);
		u32 part = pattern->position * SAMPLE_PARTS / pattern->blocks;

		s->part_ns[part] += sim->clock_ns - s->noted_ns;
		s->part_ios[part] += results_of(s->lead->job)->ios - s->noted_ios;
		note_lead(s, sim);
	}
	/* The job that was last to have enough is the likeliest not to. */
	for (u32 i = 0; i < s->nr_jobs; i++, s->laggard = (s->laggard + 1) % s->nr_jobs) {
		const struct job_sample *js = &s->jobs[s->laggard];

		if (js->ios + results_of(js->job)->ios < js->wanted_ios)
			return false;
	}
	return true;
}

/* When each part of the lead's range is reached, from 0 to 1 of a pass. */
static void pass_timeline(const struct sample *s, double *reached)
{
	double mean_ns = (double)s->ns / s->lead->ios;

	reached[0] = 0;
	for (u32 i = 0; i < SAMPLE_PARTS; i++)
		reached[i + 1] = reached[i] +
				 (s->part_ios[i] ? s->part_ns[i] / s->part_ios[i] : mean_ns);
	for (u32 i = 1; i <= SAMPLE_PARTS; i++)
		reached[i] /= reached[SAMPLE_PARTS];
}

/* The distance covered after @time; both in passes. */
static double distance_at(const double *reached, double time)
{
	double within = time - floor(time);
	u32 part = 0;

	for (u32 step = SAMPLE_PARTS / 2; step; step /= 2)
		part += reached[part + step] <= within ? step : 0;
	return floor(time) +
	       (part + (within - reached[part]) / (reached[part + 1] - reached[part])) /
		       SAMPLE_PARTS;
}

static void credit(struct sim_job *job, u64 ios, u64 from_ns, u64 to_ns)
{
	results_credit(&job->results, job->spec.op, ios, ios * pattern_of(job)->bs_bytes, from_ns,
		       to_ns);
}

/* Bin by bin, so that slow parts of the range show in the log as they would have. */
static u64 repeat_passes(const struct sample *s, u64 from_ns, u64 ns)
{
	struct sim_job *job = s->lead->job;
	const struct pattern *pattern = pattern_of(job);
	double pass_ns = (double)s->ns / s->lead->ios * pattern->blocks;
	double place = (double)pattern->position / pattern->blocks, parts = place * SAMPLE_PARTS;
	u64 bin_ns = job->results.bin_ns, most = job_requests_left(job, SIM_READ), ios = 0;
	double reached[SAMPLE_PARTS + 1], phase;
	u32 part = parts;

	pass_timeline(s, reached);
	phase = reached[part] + (parts - part) * (reached[part + 1] - reached[part]);
	for (u64 at_ns = 0; at_ns < ns; ) {
		u64 next_ns = min(at_ns + bin_ns -
					  (from_ns + at_ns - job->results.start_ns) % bin_ns,
				  ns);
		double passes = distance_at(reached, phase + next_ns / pass_ns) - place;
		u64 due = clamp_t(u64, llround(fmax(passes, 0) * pattern->blocks), ios, most);

		credit(job, due - ios, from_ns + at_ns, from_ns + next_ns);
		ios = due;
		at_ns = next_ns;
	}
	return ios;
}

static void write_on(struct rdssd_model *m, const struct pattern *pattern, u64 ios)
{
	u32 first = pattern->offset_bytes / RDSSD_UNIT_BYTES,
	    units = pattern->bs_bytes / RDSSD_UNIT_BYTES;

	for (u64 at = pattern->position; ios; at = 0) {
		u64 count = min(ios, pattern->blocks - at);
		u32 unit = first + at * units, end = unit + count * units;

		while (unit < end) {
			sim_refill_tables(m);
			unit += rdssd_skip_write(m, unit, end - unit);
		}
		ios -= count;
	}
}

static u64 repeat_job(const struct sample *s, const struct job_sample *js, struct sim *sim, u64 ns,
		      u64 *random)
{
	u64 *counter = rdssd_model_stats(sim->model)->counter;
	struct sim_job *job = js->job;
	bool writes = job->spec.op == SIM_WRITE;
	u64 ios;

	if (js == s->lead) {
		ios = repeat_passes(s, sim_now(sim), ns);
	} else {
		ios = min(dither(random, (double)js->ios * ns / s->ns),
			  job_requests_left(job, job->spec.op));
		credit(job, ios, sim_now(sim), sim_now(sim) + ns);
	}
	if (writes)
		write_on(sim->model, pattern_of(job), ios);
	job_forward(job, job->spec.op, ios, ios * pattern_of(job)->bs_bytes);
	latency_repeat(&results_of(job)->latency, &js->latency, ios);
	counter[writes ? RDSSD_HOST_WRITES : RDSSD_HOST_READS] += ios;
	counter[writes ? RDSSD_HOST_WRITE_BYTES : RDSSD_HOST_READ_BYTES] +=
		ios * pattern_of(job)->bs_bytes;
	return ios;
}

/* The others are counted as they happen: by the jobs above, or by the model. */
static const enum rdssd_counter steady_counters[] = {
	RDSSD_UNMAPPED_READ_BYTES, RDSSD_BUFFER_READ_BYTES, RDSSD_NAND_PAGE_READS, RDSSD_MAP_READS,
	RDSSD_PATROL_PAGE_READS, RDSSD_SUSPENSIONS, RDSSD_RETRIED_READS, RDSSD_READ_RETRIES,
	RDSSD_RETRY_FALLBACKS, RDSSD_SOFT_DECODES, RDSSD_RESCUED_READS, RDSSD_SLC_READ_BYTES,
};

void sample_repeat(const struct sample *s, struct sim *sim, u64 ns, u64 *random, double *ios)
{
	struct rdssd_stats *stats = rdssd_model_stats(sim->model);
	double factor = (double)ns / s->ns;

	for (u32 i = 0; i < s->nr_jobs; i++)
		ios[i] = repeat_job(s, &s->jobs[i], sim, ns, random);
	for (u32 i = 0; i < ARRAY_SIZE(steady_counters); i++)
		stats->counter[steady_counters[i]] +=
			dither(random, s->stats.counter[steady_counters[i]] * factor);
	for (u32 i = 0; i < RDSSD_NR_HISTOGRAMS; i++) {
		const u64 *count = s->stats.histogram[i].count;

		for (u32 bucket = 0; bucket < RDSSD_HIST_BUCKETS; bucket++)
			if (count[bucket])
				stats->histogram[i].count[bucket] += dither(random,
									    count[bucket] * factor);
	}
}
