// SPDX-License-Identifier: GPL-2.0
/*
 * Extrapolation. While the jobs are simple and the drive does nothing of its own
 * but patrol, a short exact sample shows what every following second will be like.
 * A skip repeats the sample, and adds its reads to the wordlines that they would have
 * reached. It ends at the first of these:
 *
 *   - the cost of reading has moved by COST_STEP, so a new sample is needed;
 *   - a count, stress or error level reaches one of the model's own limits;
 *   - a patrol is nearly over, or a job starts or ends.
 *
 * Whatever happens then is simulated exactly. Samples are kept by cost, so a
 * drive that goes round the same cycle is sampled only the first time.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/skip.h"
#include "repeat.h"
#include "skip.h"

#define COST_STEP		0.01
#define LEAST_SKIP_NS		SIM_MSEC
#define KEPT_SAMPLES		256
#define KEPT_JOB_SAMPLES	8192
/* Data may age this much in one skip without its errors being looked at again. */
#define RETENTION_STEP_S	7200
/* Steps of exact simulation: between skips, and between looks while none is possible. */
#define STEPS_BETWEEN		64
#define STEPS_BUSY		256
/* A look walks the map, which takes too long if more units than this have their own entry. */
#define MOST_SCATTERED		131072

/* A mode is the share of die time that a patrol claims, or 0, these flags, and the layout. */
#define MODE_SLC		0x100	/* writes go to the SLC buffer */
#define MODE_BUSY		0x200	/* nothing is steady */
#define MODE_BEHIND		0x400	/* the writer is behind its rate, so it runs flat out */
#define MODE_PATROL		0xff
#define MODE_LAYOUT_SHIFT	11

struct extrapolator {
	struct rdssd_readmap *readmap;
	double *ios;			/* of each job: a second, or in the last skip */
	double scale;			/* from the pages that are laid out to their disturbance */
	double rate;			/* of disturbance, in page reads a second */
	struct repeat *kept[KEPT_SAMPLES];
	u32 next_kept;
	struct repeat *last;		/* whose rates the readmap is built from */
	struct repeat *partial[2];	/* unfinished: without and with a patrol */
	struct repeat *recording;
	u64 settled_ios;		/* recording waits for this many completions */
	u64 since_ns;			/* the jobs have been the same */
	u32 mode;			/* at the last look */
	u64 random;
};

struct extrapolator *extrapolator_create(struct rdssd_model *m)
{
	struct extrapolator *ex = sim_zalloc(1, sizeof(*ex));

	ex->readmap = sim_must(rdssd_readmap_create(m));
	return ex;
}

void extrapolator_forget(struct extrapolator *ex, u64 now_ns)
{
	for (u32 i = 0; i < KEPT_SAMPLES; i++)
		repeat_destroy(ex->kept[i]);
	repeat_destroy(ex->partial[0]);
	repeat_destroy(ex->partial[1]);
	free(ex->ios);
	*ex = (struct extrapolator){
		.readmap = ex->readmap, .random = ex->random, .mode = MODE_BUSY, .since_ns = now_ns,
	};
}

void extrapolator_destroy(struct extrapolator *ex)
{
	extrapolator_forget(ex, 0);
	rdssd_readmap_destroy(ex->readmap);
	free(ex);
}

static bool overlap(const struct job_extent *a, const struct job_extent *b)
{
	return a->offset_bytes < b->offset_bytes + b->size_bytes &&
	       b->offset_bytes < a->offset_bytes + a->size_bytes;
}

/* One that has fallen behind its rate runs faster until it has caught up. */
static bool keeps_its_rate(const struct sim *sim, const struct sim_job *job)
{
	return job_lag_ns(sim, job) < job_slack_ns(job);
}

static u32 mode_with(const struct sim *sim, const struct sim_job *writer)
{
	struct rdssd_steadiness drive = rdssd_skip_steadiness(sim->model, writer);
	u32 mode = drive.patrol_share | (drive.slc ? MODE_SLC : 0) |
		   drive.layout << MODE_LAYOUT_SHIFT;

	if (drive.busy)
		return MODE_BUSY;
	if (writer && !keeps_its_rate(sim, writer))
		mode |= MODE_BEHIND;
	return mode;
}

/* The seconds of its lag that a writer makes up in a second; negative if it falls back. */
static double catching_up(const struct repeat *r)
{
	double interval_s = r->writer->job->interval_ns[SIM_WRITE] / SIM_SEC;

	return sample_rate(r->sample, repeat_ios(r->writer)) * interval_s - 1;
}

static bool suits(const struct sim *sim, const struct sim_job *job)
{
	const struct pattern *p = job->pattern[job->spec.op];

	if (!job_is_simple(job))
		return false;
	if (job->spec.op == SIM_WRITE)
		return p->kind == PATTERN_SEQUENTIAL &&
		       (p->offset_bytes | p->bs_bytes) % RDSSD_UNIT_BYTES == 0;
	return job->spec.op == SIM_READ && p->kind != PATTERN_SKEWED &&
	       rdssd_skip_scattered(sim->model, p->offset_bytes, p->blocks * p->bs_bytes) <=
	       MOST_SCATTERED;
}

/* Any number of readers will do, and one sequential writer that keeps off their data. */
bool extrapolator_suits(const struct sim *sim)
{
	const struct sim_job *writer = NULL;

	for (u32 i = 0; i < sim->nr_jobs; i++) {
		const struct sim_job *job = sim->jobs[i];

		if (job->state != JOB_RUNNING)
			continue;
		if (!suits(sim, job) || (job->spec.op == SIM_WRITE && writer))
			return false;
		if (job->spec.op == SIM_WRITE)
			writer = job;
	}
	for (u32 i = 0; writer && i < sim->nr_jobs; i++)
		if (sim->jobs[i] != writer && sim->jobs[i]->state == JOB_RUNNING &&
		    overlap(&sim->jobs[i]->extent, &writer->extent))
			return false;
	return !rdssd_skip_steadiness(sim->model, writer).needs_warming;
}

struct running_jobs {
	const struct sim_job *writer;
	u64 completed, depth;
	bool random;
};

/* False while a reader is catching up. */
static bool survey_jobs(const struct sim *sim, struct running_jobs *jobs)
{
	*jobs = (struct running_jobs){};
	for (u32 i = 0; i < sim->nr_jobs; i++) {
		struct sim_job *job = sim->jobs[i];

		if (job->state != JOB_RUNNING)
			continue;
		if (job->spec.op == SIM_WRITE)
			jobs->writer = job;
		else if (!keeps_its_rate(sim, job))
			return false;
		jobs->random |= job->pattern[job->spec.op]->kind != PATTERN_SEQUENTIAL;
		jobs->completed += job_ios(job);
		jobs->depth += spec_depth(&job->spec);
	}
	return true;
}

static bool same_reads(const struct pattern *a, const struct pattern *b)
{
	return a && b && a->offset_bytes == b->offset_bytes && a->blocks == b->blocks &&
	       a->bs_bytes == b->bs_bytes;
}

static void add_blocks(struct extrapolator *ex, const struct pattern *p, u64 first, u64 blocks,
		       double weight)
{
	if (rdssd_readmap_add(ex->readmap, p->offset_bytes + first * p->bs_bytes,
			      blocks * p->bs_bytes, p->bs_bytes, llround(weight)))
		sim_must(NULL);
}

/*
 * Lay out ex->ios, and return their page reads. Requests that have been @made land where they
 * did, so that stripes fall due in the order in which they are read; rates are spread evenly.
 */
static double lay_out(struct extrapolator *ex, const struct sample *s, bool made)
{
	double passes = 0, units = 0, pass_weight;

	for (u32 i = 0; i < s->nr_jobs; i++)
		if (s->jobs[i].job->pattern[SIM_READ])
			units += ex->ios[i] * DIV_ROUND_UP(s->jobs[i].job->spec.bs_bytes[SIM_READ],
							   RDSSD_UNIT_BYTES);
	pass_weight = RDSSD_READMAP_WEIGHT / fmax(units, 1);
	rdssd_readmap_clear(ex->readmap);
	for (u32 i = 0; i < s->nr_jobs; i++) {
		const struct pattern *p = s->jobs[i].job->pattern[SIM_READ];
		u64 tail = 0, here;

		if (!p)
			continue;
		if (made && p->kind == PATTERN_SEQUENTIAL)
			tail = (u64)ex->ios[i] % p->blocks;
		here = min(tail, p->position);
		add_blocks(ex, p, p->position - here, here, pass_weight);
		add_blocks(ex, p, p->blocks - (tail - here), tail - here, pass_weight);
		passes += (ex->ios[i] - tail) / p->blocks;
		if (i + 1 < s->nr_jobs && same_reads(p, s->jobs[i + 1].job->pattern[SIM_READ]))
			continue;
		if (passes)
			add_blocks(ex, p, 0, p->blocks, passes * pass_weight);
		passes = 0;
	}
	return rdssd_readmap_weight(ex->readmap) / pass_weight;
}

/* At the rates of @s, or with equal rates if it has recorded nothing yet. */
static void build_readmap(struct extrapolator *ex, struct sim *sim, const struct sample *s)
{
	u64 page_reads = 0;
	double laid_out;

	ex->ios = sim_resize(ex->ios, s->nr_jobs, sizeof(*ex->ios));
	for (u32 i = 0; i < s->nr_jobs; i++)
		ex->ios[i] = s->ns ? sample_rate(s, repeat_ios(&s->jobs[i])) : 1;
	laid_out = lay_out(ex, s, false);

	/* The sample knows better how requests fall across pages. */
	for (u32 i = 0; i < RDSSD_HIST_BUCKETS; i++)
		page_reads += s->stats.histogram[RDSSD_HIST_RETRY_STEPS].count[i];
	ex->rate = s->ns && laid_out ? sample_rate(s, page_reads) : 0;
	ex->rate *= rdssd_model_config(sim->model)->disturb_scale;
	ex->scale = laid_out ? ex->rate / laid_out : 0;
}

static struct rdssd_forecast forecast(const struct extrapolator *ex, double seconds)
{
	return rdssd_readmap_forecast(ex->readmap, ex->rate * seconds);
}

static double cost_change(double cost, const struct repeat *r)
{
	return fabs(cost / r->cost - 1);
}

/* One that may stand for more; or one that is @spent. */
static struct repeat *find_sample(const struct extrapolator *ex, u32 mode, double cost, bool spent)
{
	struct repeat *best = NULL;

	for (u32 i = 0; i < KEPT_SAMPLES && ex->kept[i]; i++) {
		struct repeat *r = ex->kept[i];

		if (r->mode == mode &&
		    cost_change(cost, r) < (best ? cost_change(cost, best) : COST_STEP) &&
		    (r->reuse_ns < 2 * LEAST_SKIP_NS) == spent)
			best = r;
	}
	return best;
}

static void start_recording(struct extrapolator *ex, struct sim *sim, u32 mode, double cost)
{
	struct repeat **partial = &ex->partial[(mode & MODE_PATROL) != 0];

	/* Pieces of passes would not add up to whole ones. */
	if (*partial && ((*partial)->mode != mode || (*partial)->lead ||
			 cost_change(cost, *partial) > COST_STEP)) {
		repeat_destroy(*partial);
		*partial = NULL;
	}
	if (!*partial) {
		*partial = repeat_create(sim, mode & MODE_PATROL);
		(*partial)->mode = mode;
		(*partial)->cost = cost;
	}
	ex->recording = *partial;
	repeat_resume(ex->recording, sim);
}

/* A sample during which the cost moved is of no use: the drive is changing too fast. */
static void finish_recording(struct extrapolator *ex, struct sim *sim, u64 until_ns)
{
	struct repeat *r = ex->recording;
	u32 room = clamp_t(u32, KEPT_JOB_SAMPLES / r->sample->nr_jobs, 2, KEPT_SAMPLES);
	double cost = forecast(ex, 0).cost;
	struct repeat *spent;

	ex->partial[(r->mode & MODE_PATROL) != 0] = NULL;
	if (cost_change(cost, r) > COST_STEP || !r->sample->ns ||
	    !sample_is_level(r->sample, sim)) {
		repeat_destroy(r);
		return;
	}
	build_readmap(ex, sim, r->sample);
	r->cost = forecast(ex, 0).cost;
	r->reuse_ns = r->random ? sample_most_ns(r->sample, sim, ex->since_ns, until_ns) : INFINITY;
	/* Adding to a spent sample, rather than replacing it, keeps their noise out of the logs. */
	spent = r->lead ? NULL : find_sample(ex, r->mode, r->cost, true);
	if (spent) {
		sample_merge(spent->sample, r->sample);
		spent->reuse_ns = r->reuse_ns;
		ex->last = spent;
		repeat_destroy(r);
		return;
	}
	repeat_destroy(ex->kept[ex->next_kept]);
	ex->kept[ex->next_kept] = r;
	ex->next_kept = (ex->next_kept + 1) % room;
	ex->last = r;
}

static u32 record(struct extrapolator *ex, struct sim *sim, u64 until_ns)
{
	struct repeat *r = ex->recording;
	bool same_mode = mode_with(sim, r->writer ? r->writer->job : NULL) == r->mode;

	if (same_mode && !repeat_step(r, sim))
		return 1;
	sample_pause(r->sample, sim);
	if (same_mode)
		finish_recording(ex, sim, until_ns);
	ex->recording = NULL;
	return 1;
}

static double patrol_steps_a_second(const struct rdssd_model *m, const struct sample *s)
{
	return sample_rate(s, s->stats.counter[RDSSD_PATROL_PAGE_READS]) /
	       rdssd_model_geometry(m)->planes;
}

/* The seconds that a skip may last for reasons other than the state of the cells. */
static double known_horizon(struct sim *sim, const struct repeat *r, u64 until_ns)
{
	const struct sample *s = r->sample;
	struct rdssd_model *m = sim->model;
	struct rdssd_steadiness drive = rdssd_skip_steadiness(m, r->writer);
	u64 end_ns = min(until_ns, timers_next_ns(&sim->deadlines));
	double map_reads = sample_rate(s, s->stats.counter[RDSSD_MAP_READS]) *
			   rdssd_model_config(m)->disturb_scale;
	double ns = rdssd_skip_ageing_ns(m, RETENTION_STEP_S) * sim->time_scale;
	double seconds = fmin(ns, end_ns - min(end_ns, sim_now(sim))) / SIM_SEC;

	for (const struct job_sample *js = s->jobs; js < s->jobs + s->nr_jobs; js++) {
		const struct pattern *p = js->job->pattern[js->job->spec.op];
		double left = job_requests_left(js->job, js->job->spec.op);

		if (js->job->spec.op == SIM_WRITE)
			left = fmin(left,
				    rdssd_skip_write_room(m) * RDSSD_UNIT_BYTES / p->bs_bytes);
		seconds = fmin(seconds, (left - 1) / sample_rate(s, repeat_ios(js)));
	}
	if (r->mode & MODE_PATROL)
		seconds = fmin(seconds, drive.patrol_steps / patrol_steps_a_second(m, s));
	if (r->mode & MODE_BEHIND && catching_up(r) > 0)
		seconds = fmin(seconds, job_lag_ns(sim, r->writer->job) / SIM_SEC / catching_up(r));
	if (map_reads)
		seconds = fmin(seconds, drive.map_reads / map_reads);
	return seconds;
}

/* Shorten @seconds to just past the first change in the cells that matters. */
static double cell_horizon(const struct extrapolator *ex, const struct repeat *r, double seconds)
{
	struct rdssd_forecast late = forecast(ex, seconds);
	double early_s = 0, sample_s = (double)r->sample->ns / SIM_SEC;

	if (!late.triggered && cost_change(late.cost, r) < COST_STEP)
		return seconds;
	while (seconds - early_s > sample_s / 8 &&
	       (late.triggered || cost_change(late.cost, r) > 1.25 * COST_STEP)) {
		double middle_s = early_s ? (early_s + seconds) / 2 : seconds / 4;
		struct rdssd_forecast middle = forecast(ex, middle_s);

		if (!middle.triggered && cost_change(middle.cost, r) < COST_STEP) {
			early_s = middle_s;
		} else {
			seconds = middle_s;
			late = middle;
		}
	}
	return seconds;
}

static void skip(struct extrapolator *ex, struct sim *sim, struct repeat *r, double seconds)
{
	const struct sample *s = r->sample;
	struct rdssd_model *m = sim->model;
	const u64 *map_reads = &rdssd_model_stats(m)->counter[RDSSD_MAP_READS];
	u64 patrol_steps = r->mode & MODE_PATROL ? patrol_steps_a_second(m, s) * seconds : 0;
	u64 ns = seconds * SIM_SEC, map_reads_before = *map_reads;

	if (r->mode & MODE_BEHIND)
		r->writer->job->due_ns[SIM_WRITE] += catching_up(r) * ns;
	repeat_credit(r, sim, ns, &ex->random, ex->ios);
	rdssd_readmap_apply(ex->readmap, dither(&ex->random, lay_out(ex, s, true) * ex->scale));
	rdssd_skip_time(m, dither(&ex->random, seconds * 1000 / sim->time_scale), patrol_steps,
			*map_reads - map_reads_before);
	r->reuse_ns -= ns;
}

/* Skip if there is a sample to repeat, or begin to record one. */
static u32 look_ahead(struct extrapolator *ex, struct sim *sim, u32 mode, bool settled,
		      u64 until_ns)
{
	struct rdssd_forecast now;
	struct repeat *r;
	double seconds;

	if (ex->last) {
		build_readmap(ex, sim, ex->last->sample);
	} else {
		struct sample *blank = sample_create(sim);

		build_readmap(ex, sim, blank);
		free(blank);
	}
	now = forecast(ex, 0);
	r = find_sample(ex, mode, now.cost, false);
	if (!r && settled) {
		start_recording(ex, sim, mode, now.cost);
		return 1;
	}
	if (r && r != ex->last)
		build_readmap(ex, sim, r->sample);
	if (r && !now.triggered) {
		ex->last = r;
		seconds = fmin(known_horizon(sim, r, until_ns), r->reuse_ns / SIM_SEC);
		seconds = fmin(seconds, rdssd_readmap_horizon(ex->readmap) / ex->rate);
		if (seconds * SIM_SEC > LEAST_SKIP_NS)
			skip(ex, sim, r, cell_horizon(ex, r, seconds));
	}
	/* Looking ahead should not cost more than the simulating in between. */
	return STEPS_BETWEEN + rdssd_readmap_wordlines(ex->readmap) / 64;
}

u32 extrapolator_poll(struct extrapolator *ex, struct sim *sim, u64 until_ns)
{
	const struct rdssd_config *cfg = rdssd_model_config(sim->model);
	struct running_jobs jobs;
	u32 mode;

	if (ex->recording)
		return record(ex, sim, until_ns);
	mode = survey_jobs(sim, &jobs) ? mode_with(sim, jobs.writer) : MODE_BUSY;

	/* The queues need a few turns to get over a change, and the write buffer to fill. */
	if (mode != ex->mode) {
		u64 ios = ex->last || !jobs.random ? 3 * jobs.depth : sample_settling_ios(sim);

		if (jobs.writer)
			ios += 4 * cfg->write_buffer / jobs.writer->spec.bs_bytes[SIM_WRITE];
		ex->settled_ios = jobs.completed + ios;
	}
	ex->mode = mode;
	if (mode == MODE_BUSY || rdssd_skip_steadiness(sim->model, jobs.writer).waiting ||
	    jobs.completed + 2 * jobs.depth < ex->settled_ios)
		return STEPS_BUSY / (mode == MODE_BUSY ? 1 : 8) + sim->nr_jobs;
	return look_ahead(ex, sim, mode, jobs.completed >= ex->settled_ios, until_ns);
}
