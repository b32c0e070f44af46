// SPDX-License-Identifier: GPL-2.0
/*
 * While the jobs are steady and the drive does nothing of its own but patrol,
 * a short exact sample shows what every following second will be like. A skip
 * repeats the sample, and adds its reads to the wordlines that they would have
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
#include <rdssd/skip.h>
#include <stdlib.h>
#include <string.h>

#include "sample.h"
#include "skip.h"

#define COST_STEP		0.01
#define KEPT_SAMPLES		256
#define KEPT_JOB_SAMPLES	8192
/* Data may age this much in one skip without its errors being looked at again. */
#define RETENTION_STEP_S	7200
/* Steps of exact simulation: between skips, and between looks while none is possible. */
#define STEPS_BETWEEN		64
#define STEPS_BUSY		256
/* A look walks the map. So many entries are free, and each unit that is read earns a few more. */
#define FREE_ENTRIES		8000000
#define ENTRIES_A_UNIT		8

/* A mode is the share of die time that a patrol claims, or 0, and these flags. */
#define MODE_SLC		0x100	/* writes go to the SLC buffer */
#define MODE_BUSY		0x200	/* nothing is steady */
#define MODE_BEHIND		0x400	/* the writer is behind its rate, so it runs flat out */
#define MODE_PATROL		0xff

struct skipper {
	struct rdssd_readmap *readmap;
	double *ios;			/* of each job: a second, or in the last skip */
	double scale;			/* from the pages that are laid out to their disturbance */
	double rate;			/* of disturbance, in page reads a second */
	struct sample *kept[KEPT_SAMPLES];
	u32 next_kept;
	const struct sample *last;	/* whose rates the readmap is built from */
	struct sample *partial[2];	/* unfinished: without and with a patrol */
	struct sample *recording;
	u64 settled_ios;		/* recording waits for this many completions */
	u64 looked_bytes;		/* the host's reads, at the last look */
	u32 mode;			/* at the last look */
	u64 random;
};

struct skipper *skipper_create(struct rdssd_model *m)
{
	struct skipper *sk = sim_zalloc(1, sizeof(*sk));

	sk->readmap = sim_must(rdssd_readmap_create(m));
	return sk;
}

void skipper_forget(struct skipper *sk)
{
	for (u32 i = 0; i < KEPT_SAMPLES; i++)
		free(sk->kept[i]);
	free(sk->partial[0]);
	free(sk->partial[1]);
	free(sk->ios);
	*sk = (struct skipper){ .readmap = sk->readmap,
				.random = sk->random,
				.mode = MODE_BUSY };
}

void skipper_destroy(struct skipper *sk)
{
	skipper_forget(sk);
	rdssd_readmap_destroy(sk->readmap);
	free(sk);
}

/* Each fault has to be drawn. */
static bool has_faults(const struct rdssd_config *cfg)
{
	return cfg->read_faults || cfg->program_faults || cfg->erase_faults;
}

static bool overlap(const struct job_extent *a, const struct job_extent *b)
{
	return a->offset_bytes < b->offset_bytes + b->size_bytes &&
	       b->offset_bytes < a->offset_bytes + a->size_bytes;
}

static double rate_lag_ns(const struct sim *sim, const struct sim_job *job)
{
	return (double)(sim->clock_ns - job->origin_ns) - job->due_ns[job->spec.op];
}

/* One that has fallen behind its rate runs faster until it has caught up. */
static bool keeps_its_rate(const struct sim *sim, const struct sim_job *job)
{
	enum sim_op op = job->spec.op;
	double lag_ns = rate_lag_ns(sim, job);

	return !job->interval_ns[op] ||
	       lag_ns < 4.0 * spec_depth(&job->spec) * job->interval_ns[op] ||
	       lag_ns < 10 * SIM_MSEC;
}

static u32 mode_with(const struct sim *sim, const struct sim_job *writer)
{
	struct rdssd_steadiness drive = rdssd_skip_steadiness(sim->model, writer);
	u32 mode = drive.patrol_share | (drive.slc ? MODE_SLC : 0);

	if (drive.busy)
		return MODE_BUSY;
	if (writer && !keeps_its_rate(sim, writer))
		mode |= MODE_BEHIND;
	return mode;
}

static const struct job_sample *writer_of(const struct sample *s)
{
	for (u32 i = 0; s->writes && i < s->nr_jobs; i++)
		if (s->jobs[i].job->spec.op == SIM_WRITE)
			return &s->jobs[i];
	return NULL;
}

/* The seconds of its lag that a writer makes up in a second; negative if it falls back. */
static double catching_up(const struct sample *s, const struct job_sample *writer)
{
	return sample_rate(s, writer->ios) * writer->job->interval_ns[SIM_WRITE] / SIM_SEC - 1;
}

static bool is_steady(const struct sim *sim, const struct sim_job *job)
{
	const struct pattern *pattern = job->pattern[job->spec.op];

	if (job->source.next || job->observe || job->spec.mixed || job->spec.fsync_blocks ||
	    job->spec.poisson)
		return false;
	if (job->spec.op == SIM_WRITE)
		return pattern->kind == PATTERN_SEQUENTIAL &&
		       (pattern->offset_bytes | pattern->bs_bytes) % RDSSD_UNIT_BYTES == 0;
	return job->spec.op == SIM_READ && pattern->kind != PATTERN_SKEWED &&
	       keeps_its_rate(sim, job);
}

struct census {
	const struct sim_job *writer;
	u64 completed, depth, range_bytes;
};

/* Any number of readers will do, and one sequential writer that keeps off their data. */
static bool jobs_are_steady(const struct sim *sim, struct census *census)
{
	*census = (struct census){};
	for (u32 i = 0; i < sim->nr_jobs; i++) {
		struct sim_job *job = sim->jobs[i];

		if (job->state == JOB_WAITING || job->state == JOB_DONE)
			continue;
		if (job->state != JOB_RUNNING || !is_steady(sim, job) ||
		    (job->spec.op == SIM_WRITE && census->writer))
			return false;
		if (job->spec.op == SIM_WRITE)
			census->writer = job;
		census->completed += job->results.op[job->spec.op].ios;
		if (job->pattern[SIM_READ])
			census->range_bytes += job->pattern[SIM_READ]->blocks *
					       job->pattern[SIM_READ]->bs_bytes;
		census->depth += spec_depth(&job->spec);
	}
	for (u32 i = 0; census->writer && i < sim->nr_jobs; i++)
		if (sim->jobs[i] != census->writer && sim->jobs[i]->state == JOB_RUNNING &&
		    overlap(&sim->jobs[i]->extent, &census->writer->extent))
			return false;
	return census->depth;
}

static bool same_reads(const struct pattern *a, const struct pattern *b)
{
	return a && b && a->offset_bytes == b->offset_bytes && a->blocks == b->blocks &&
	       a->bs_bytes == b->bs_bytes;
}

static void add_blocks(struct skipper *sk, const struct pattern *p, u64 first, u64 blocks,
		       double weight)
{
	if (rdssd_readmap_add(sk->readmap, p->offset_bytes + first * p->bs_bytes,
			      blocks * p->bs_bytes, p->bs_bytes, llround(weight)))
		sim_must(NULL);
}

/*
 * Lay out sk->ios, and return their page reads. Requests that have been @made land where they
 * did, so that stripes fall due in the order in which they are read; rates are spread evenly.
 */
static double lay_out(struct skipper *sk, const struct sample *s, bool made)
{
	double passes = 0, units = 0, pass_weight;

	for (u32 i = 0; i < s->nr_jobs; i++)
		if (s->jobs[i].job->pattern[SIM_READ])
			units += sk->ios[i] * DIV_ROUND_UP(s->jobs[i].job->spec.bs_bytes[SIM_READ],
							   RDSSD_UNIT_BYTES);
	pass_weight = RDSSD_READMAP_WEIGHT / fmax(units, 1);
	rdssd_readmap_clear(sk->readmap);
	for (u32 i = 0; i < s->nr_jobs; i++) {
		const struct pattern *p = s->jobs[i].job->pattern[SIM_READ];
		u64 tail = 0, here;

		if (!p)
			continue;
		if (made && p->kind == PATTERN_SEQUENTIAL)
			tail = (u64)sk->ios[i] % p->blocks;
		here = min(tail, p->position);
		add_blocks(sk, p, p->position - here, here, pass_weight);
		add_blocks(sk, p, p->blocks - (tail - here), tail - here, pass_weight);
		passes += (sk->ios[i] - tail) / p->blocks;
		if (i + 1 < s->nr_jobs && same_reads(p, s->jobs[i + 1].job->pattern[SIM_READ]))
			continue;
		if (passes)
			add_blocks(sk, p, 0, p->blocks, passes * pass_weight);
		passes = 0;
	}
	return rdssd_readmap_weight(sk->readmap) / pass_weight;
}

/* At the rates of @s, or with equal rates if it has recorded nothing yet. */
static void build_readmap(struct skipper *sk, struct sim *sim, const struct sample *s)
{
	u64 page_reads = 0;
	double laid_out;

	sk->ios = sim_resize(sk->ios, s->nr_jobs, sizeof(*sk->ios));
	for (u32 i = 0; i < s->nr_jobs; i++)
		sk->ios[i] = s->ns ? sample_rate(s, s->jobs[i].ios) : 1;
	laid_out = lay_out(sk, s, false);

	/* The sample knows better how requests fall across pages. */
	for (u32 i = 0; i < RDSSD_HIST_BUCKETS; i++)
		page_reads += s->stats.histogram[RDSSD_HIST_RETRY_STEPS].count[i];
	sk->rate = s->ns && laid_out ? sample_rate(s, page_reads) : 0;
	sk->rate *= rdssd_model_config(sim->model)->disturb_scale;
	sk->scale = laid_out ? sk->rate / laid_out : 0;
}

static struct rdssd_forecast forecast(const struct skipper *sk, double seconds)
{
	return rdssd_readmap_forecast(sk->readmap, sk->rate * seconds);
}

static double cost_change(double cost, const struct sample *s)
{
	return fabs(cost / s->cost - 1);
}

static const struct sample *find_sample(const struct skipper *sk, u32 mode, double cost)
{
	const struct sample *best = NULL;

	for (u32 i = 0; i < KEPT_SAMPLES && sk->kept[i]; i++) {
		const struct sample *s = sk->kept[i];

		if (s->mode == mode &&
		    cost_change(cost, s) < (best ? cost_change(cost, best) : COST_STEP))
			best = s;
	}
	return best;
}

static void start_recording(struct skipper *sk, struct sim *sim, u32 mode, double cost)
{
	struct sample **partial = &sk->partial[(mode & MODE_PATROL) != 0];

	/* Pieces of passes would not add up to whole ones. */
	if (*partial && ((*partial)->mode != mode || (*partial)->lead ||
			 cost_change(cost, *partial) > COST_STEP)) {
		free(*partial);
		*partial = NULL;
	}
	if (!*partial) {
		*partial = sample_create(sim, mode & MODE_PATROL);
		(*partial)->mode = mode;
		(*partial)->cost = cost;
	}
	sk->recording = *partial;
	sample_resume(sk->recording, sim);
}

/* A sample during which the cost moved is of no use: the drive is changing too fast. */
static void finish_recording(struct skipper *sk, struct sim *sim)
{
	struct sample *s = sk->recording;
	u32 room = clamp_t(u32, KEPT_JOB_SAMPLES / s->nr_jobs, 2, KEPT_SAMPLES);
	double cost = forecast(sk, 0).cost;

	sk->partial[(s->mode & MODE_PATROL) != 0] = NULL;
	if (cost_change(cost, s) > COST_STEP || !s->ns) {
		free(s);
		return;
	}
	build_readmap(sk, sim, s);
	s->cost = forecast(sk, 0).cost;
	free(sk->kept[sk->next_kept]);
	sk->kept[sk->next_kept] = s;
	sk->next_kept = (sk->next_kept + 1) % room;
	sk->last = s;
}

static u32 record(struct skipper *sk, struct sim *sim)
{
	struct sample *s = sk->recording;
	bool same_mode = mode_with(sim, s->writes ? writer_of(s)->job : NULL) == s->mode;

	if (same_mode && !sample_step(s, sim))
		return 1;
	sample_pause(s, sim);
	if (same_mode)
		finish_recording(sk, sim);
	sk->recording = NULL;
	return 1;
}

static double patrol_steps_a_second(const struct rdssd_model *m, const struct sample *s)
{
	return sample_rate(s, s->stats.counter[RDSSD_PATROL_PAGE_READS]) /
	       rdssd_model_geometry(m)->planes;
}

/* The seconds that a skip may last for reasons other than the state of the cells. */
static double known_horizon(struct sim *sim, const struct sample *s, u64 until_ns)
{
	struct rdssd_model *m = sim->model;
	struct rdssd_steadiness drive = rdssd_skip_steadiness(m, s->writes);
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
		seconds = fmin(seconds, (left - 1) / sample_rate(s, js->ios));
	}
	if (s->mode & MODE_PATROL)
		seconds = fmin(seconds, drive.patrol_steps / patrol_steps_a_second(m, s));
	if (s->mode & MODE_BEHIND && catching_up(s, writer_of(s)) > 0)
		seconds = fmin(seconds, rate_lag_ns(sim, writer_of(s)->job) / SIM_SEC /
						catching_up(s, writer_of(s)));
	if (map_reads)
		seconds = fmin(seconds, drive.map_reads / map_reads);
	return seconds;
}

/* Shorten @seconds to just past the first change in the cells that matters. */
static double cell_horizon(const struct skipper *sk, const struct sample *s, double seconds)
{
	struct rdssd_forecast late = forecast(sk, seconds);
	double early_s = 0, sample_s = (double)s->ns / SIM_SEC;

	if (!late.triggered && cost_change(late.cost, s) < COST_STEP)
		return seconds;
	while (seconds - early_s > sample_s / 8 &&
	       (late.triggered || cost_change(late.cost, s) > 1.25 * COST_STEP)) {
		double middle_s = early_s ? (early_s + seconds) / 2 : seconds / 4;
		struct rdssd_forecast middle = forecast(sk, middle_s);

		if (!middle.triggered && cost_change(middle.cost, s) < COST_STEP) {
			early_s = middle_s;
		} else {
			seconds = middle_s;
			late = middle;
		}
	}
	return seconds;
}

static void skip(struct skipper *sk, struct sim *sim, const struct sample *s, double seconds)
{
	struct rdssd_model *m = sim->model;
	const u64 *map_reads = &rdssd_model_stats(m)->counter[RDSSD_MAP_READS];
	u64 patrol_steps = s->mode & MODE_PATROL ? patrol_steps_a_second(m, s) * seconds : 0;
	u64 ns = seconds * SIM_SEC, map_reads_before = *map_reads;

	if (s->mode & MODE_BEHIND)
		writer_of(s)->job->due_ns[SIM_WRITE] += catching_up(s, writer_of(s)) * ns;
	sample_repeat(s, sim, ns, &sk->random, sk->ios);
	rdssd_readmap_apply(sk->readmap, dither(&sk->random, lay_out(sk, s, true) * sk->scale));
	rdssd_skip_time(m, dither(&sk->random, seconds * 1000 / sim->time_scale), patrol_steps,
			*map_reads - map_reads_before);
	sim->skipped_ns += ns;
}

/* Skip if there is a sample to repeat, or begin to record one. */
static u32 look_ahead(struct skipper *sk, struct sim *sim, u32 mode, bool settled, u64 until_ns)
{
	const struct sample *s;
	struct rdssd_forecast now;
	double seconds;

	if (sk->last) {
		build_readmap(sk, sim, sk->last);
	} else {
		struct sample *blank = sample_create(sim, true);

		build_readmap(sk, sim, blank);
		free(blank);
	}
	now = forecast(sk, 0);
	s = find_sample(sk, mode, now.cost);
	if (!s && settled) {
		start_recording(sk, sim, mode, now.cost);
		return 1;
	}
	if (s && s != sk->last)
		build_readmap(sk, sim, s);
	if (s && !now.triggered) {
		sk->last = s;
		seconds = fmin(known_horizon(sim, s, until_ns),
			       rdssd_readmap_horizon(sk->readmap) / sk->rate);
		if (seconds > 0.001)
			skip(sk, sim, s, cell_horizon(sk, s, seconds));
	}
	/* Looking ahead should not cost more than the simulating in between. */
	return STEPS_BETWEEN + rdssd_readmap_wordlines(sk->readmap) / 64;
}

/* After random writes, a look at a whole drive takes longer than a short job does. */
static bool afford_look(struct skipper *sk, struct rdssd_model *m, u64 range_bytes)
{
	u64 entries = min(range_bytes / RDSSD_UNIT_BYTES, rdssd_model_bytes(m) / (2 * sizeof(u32)));
	u64 bytes = rdssd_model_stats(m)->counter[RDSSD_HOST_READ_BYTES];

	if (entries > FREE_ENTRIES + (bytes - sk->looked_bytes) / RDSSD_UNIT_BYTES * ENTRIES_A_UNIT)
		return false;
	sk->looked_bytes = bytes;
	return true;
}

u32 skipper_poll(struct skipper *sk, struct sim *sim, u64 until_ns)
{
	const struct rdssd_config *cfg = rdssd_model_config(sim->model);
	struct census census;
	u32 mode;

	if (sk->recording)
		return record(sk, sim);
	if (!jobs_are_steady(sim, &census) || has_faults(cfg))
		mode = MODE_BUSY;
	else
		mode = mode_with(sim, census.writer);

	/* The queues need a few turns to get over a change, and the write buffer to fill. */
	if (mode != sk->mode) {
		sk->settled_ios = census.completed + 3 * census.depth;
		if (census.writer)
			sk->settled_ios += 4 * cfg->write_buffer /
					   census.writer->spec.bs_bytes[SIM_WRITE];
	}
	sk->mode = mode;
	if (mode == MODE_BUSY || rdssd_skip_steadiness(sim->model, census.writer).waiting ||
	    census.completed + 2 * census.depth < sk->settled_ios)
		return STEPS_BUSY / (mode == MODE_BUSY ? 1 : 8) + sim->nr_jobs;
	if (!afford_look(sk, sim->model, census.range_bytes))
		return STEPS_BUSY;
	return look_ahead(sk, sim, mode, census.completed >= sk->settled_ios, until_ns);
}
