// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "model/skip.h"
#include "repeat.h"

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

static void size_sample(struct repeat *r, struct job_sample *js, bool brief)
{
	const struct sim_job *job = js->job;
	const struct pattern *pattern = pattern_of(job);
	u64 ios = pattern->kind == PATTERN_SEQUENTIAL ? SEQUENTIAL_IOS : RANDOM_IOS;
	u32 nr_jobs = r->sample->nr_jobs;

	ios = max(DIV_ROUND_UP(ios, nr_jobs), QUEUE_TURNS * (u64)spec_depth(&job->spec));
	if (job->spec.thinktime_ns)
		ios = max(ios, 200 * job->spec.thinktime_blocks);
	if (is_sequential_reader(job) && (!brief || pattern->blocks <= 2 * ios)) {
		ios = DIV_ROUND_UP(ios, pattern->blocks) * pattern->blocks;
		if (!r->lead || pattern->blocks > pattern_of(r->lead->job)->blocks)
			r->lead = js;
	}
	js->wanted_ios = ios;
	if (job->spec.op == SIM_WRITE)
		r->writer = js;
	r->random |= pattern->kind != PATTERN_SEQUENTIAL;
}

struct repeat *repeat_create(const struct sim *sim, bool brief)
{
	struct repeat *r = sim_zalloc(1, sizeof(*r));

	r->sample = sample_create(sim);
	for (u32 i = 0; i < r->sample->nr_jobs; i++)
		size_sample(r, &r->sample->jobs[i], brief);
	return r;
}

void repeat_destroy(struct repeat *r)
{
	if (r)
		free(r->sample);
	free(r);
}

static void note_lead(struct repeat *r, const struct sim *sim)
{
	r->noted_ns = sim->clock_ns;
	r->noted_ios = r->lead ? results_of(r->lead->job)->ios : 0;
}

void repeat_resume(struct repeat *r, const struct sim *sim)
{
	sample_resume(r->sample, sim);
	note_lead(r, sim);
}

bool repeat_step(struct repeat *r, const struct sim *sim)
{
	if (r->lead && results_of(r->lead->job)->ios != r->noted_ios) {
		const struct pattern *pattern = pattern_of(r->lead->job);
		u32 part = pattern->position * REPEAT_PARTS / pattern->blocks;

		r->part_ns[part] += sim->clock_ns - r->noted_ns;
		r->part_ios[part] += results_of(r->lead->job)->ios - r->noted_ios;
		note_lead(r, sim);
	}
	return sample_is_full(r->sample);
}

/* When each part of the lead's range is reached, from 0 to 1 of a pass. */
static void pass_timeline(const struct repeat *r, double *reached)
{
	double mean_ns = (double)r->sample->ns / repeat_ios(r->lead);

	reached[0] = 0;
	for (u32 i = 0; i < REPEAT_PARTS; i++)
		reached[i + 1] = reached[i] +
				 (r->part_ios[i] ? r->part_ns[i] / r->part_ios[i] : mean_ns);
	for (u32 i = 1; i <= REPEAT_PARTS; i++)
		reached[i] /= reached[REPEAT_PARTS];
}

/* The distance covered after @time; both in passes. */
static double distance_at(const double *reached, double time)
{
	double within = time - floor(time);
	u32 part = 0;

	for (u32 step = REPEAT_PARTS / 2; step; step /= 2)
		part += reached[part + step] <= within ? step : 0;
	return floor(time) +
	       (part + (within - reached[part]) / (reached[part + 1] - reached[part])) /
		       REPEAT_PARTS;
}

/* The lead's way through a skip. */
struct course {
	double reached[REPEAT_PARTS + 1];
	double pass_ns, place, phase;
};

static void plot_course(struct course *c, const struct repeat *r)
{
	const struct pattern *pattern = pattern_of(r->lead->job);
	u32 part;

	c->pass_ns = (double)r->sample->ns / repeat_ios(r->lead) * pattern->blocks;
	c->place = (double)pattern->position / pattern->blocks;
	part = c->place * REPEAT_PARTS;
	pass_timeline(r, c->reached);
	c->phase = c->reached[part] +
		   (c->place * REPEAT_PARTS - part) * (c->reached[part + 1] - c->reached[part]);
}

static double passes_after(const void *course, u64 ns)
{
	const struct course *c = course;

	return fmax(distance_at(c->reached, c->phase + ns / c->pass_ns) - c->place, 0);
}

/* Bin by bin, so that slow parts of the range show in the log as they would have. */
static u64 repeat_passes(const struct job_sample *js, const struct course *course, u64 from_ns,
			 u64 ns)
{
	struct job_results *res = &js->job->results;
	const struct pattern *pattern = pattern_of(js->job);
	u64 most = job_requests_left(js->job, SIM_READ), ios = 0;

	for (u64 at_ns = 0; at_ns < ns; ) {
		u64 next_ns = min(at_ns + res->bin_ns -
					  (from_ns + at_ns - res->start_ns) % res->bin_ns,
				  ns);
		u64 due = llround(passes_after(course, next_ns) * pattern->blocks);

		due = clamp_t(u64, due, ios, most);
		results_credit(res, SIM_READ, due - ios, (due - ios) * pattern->bs_bytes,
			       from_ns + at_ns, from_ns + next_ns, &js->op[SIM_READ].latency);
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

static u64 repeat_job(const struct repeat *r, const struct job_sample *js,
		      const struct course *course, struct sim *sim, u64 ns, u64 *random)
{
	u64 *counter = rdssd_model_stats(sim->model)->counter;
	struct sim_job *job = js->job;
	u64 bs_bytes = pattern_of(job)->bs_bytes, ios;
	enum sim_op op = job->spec.op;

	if (js == r->lead) {
		ios = repeat_passes(js, course, sim_now(sim), ns);
		latency_repeat(&results_of(job)->latency, &js->op[op].latency, ios,
			       sim_random_unit(random));
	} else {
		ios = min(dither(random, (double)repeat_ios(js) * ns / r->sample->ns),
			  job_requests_left(job, op));
		sample_credit(js, op, ios, ios * bs_bytes, sim_now(sim), ns, random);
	}
	if (op == SIM_WRITE)
		write_on(sim->model, pattern_of(job), ios);
	job_forward(job, op, ios, ios * bs_bytes);
	counter[op == SIM_WRITE ? RDSSD_HOST_WRITES : RDSSD_HOST_READS] += ios;
	counter[op == SIM_WRITE ? RDSSD_HOST_WRITE_BYTES : RDSSD_HOST_READ_BYTES] += ios * bs_bytes;
	return ios;
}

/* The others are counted as they happen: by the jobs above, or by the model. */
static const enum rdssd_counter steady_counters[] = {
	RDSSD_UNMAPPED_READ_BYTES, RDSSD_BUFFER_READ_BYTES, RDSSD_NAND_PAGE_READS, RDSSD_MAP_READS,
	RDSSD_PATROL_PAGE_READS, RDSSD_SUSPENSIONS, RDSSD_RETRIED_READS, RDSSD_READ_RETRIES,
	RDSSD_RETRY_FALLBACKS, RDSSD_SOFT_DECODES, RDSSD_RESCUED_READS, RDSSD_SLC_READ_BYTES,
};

void repeat_credit(const struct repeat *r, struct sim *sim, u64 ns, u64 *random, double *ios)
{
	const struct sample *s = r->sample;
	struct course course;

	sim_skip_begins(sim);
	if (r->lead)
		plot_course(&course, r);
	for (u32 i = 0; i < s->nr_jobs; i++)
		ios[i] = repeat_job(r, &s->jobs[i], &course, sim, ns, random);
	for (u32 i = 0; i < ARRAY_SIZE(steady_counters); i++)
		sample_credit_counter(s, sim, steady_counters[i], ns, random);
	for (enum rdssd_histogram_id id = 0; id < RDSSD_HIST_LATENESS; id++)
		sample_credit_histogram(s, sim, id, ns, random);
	sim->offset_ns += ns;
	sim->skipped_ns += ns;
	sim_skipped(sim, ns, r->lead && s->nr_jobs == 1 ? passes_after : NULL, &course);
}
