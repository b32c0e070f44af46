// SPDX-License-Identifier: GPL-2.0
/*
 * A stretch goes by slices. In each, the drive does its part of its own work, the clock
 * moves, and the jobs make the requests that have come due: every write, and one
 * read for many. What has no bearing on the drive is credited once, at the end.
 */
#include <math.h>
#include <stdlib.h>

#include "skip.h"
#include "stretch.h"

/* A stretch has no more slices than the first, and may have the second however fast it disturbs. */
#define MOST_SLICES		2048
#define LEAST_SLICES		16
/* Out of step with the programs, so that reads find the buffer at every level. */
#define WRITES_A_SLICE		13
/* A read stands for more as the run goes on: for this many, or for this part of all so far. */
#define LEAST_WEIGHT		64
#define READS_A_WEIGHT		100000
/* Writes may drive the work so far ahead of its pace, and then they wait for it. */
#define MOST_AHEAD_NS		(20 * SIM_MSEC)

/*
 * One hot page shows the drive at once when to reclaim. Even reads have to come upon the
 * worst wordline. Other draws also add noise to the counts of blocks that are read alike,
 * and the first block to reach a limit would bring the reclaim of all forward.
 */
static u32 fineness(const struct sim *sim, const struct strata *st)
{
	if (strata_are_skewed(st))
		return 1;
	return extrapolator_suits(sim) ? 4 : 32;
}

struct flows *flows_create(const struct sim *sim, const struct strata *st)
{
	struct sample *blank = sample_create(sim);
	struct flows *fl = sim_zalloc(1, sizeof(*fl) + blank->nr_jobs * sizeof(*fl->flow));

	for (const struct job_sample *js = blank->jobs; js < blank->jobs + blank->nr_jobs; js++)
		fl->flow[fl->nr_flows++].job = js->job;
	fl->fineness = fineness(sim, st);
	free(blank);
	return fl;
}

/* The work that a write needs is done first, and counts against what the drive may do. */
static void make_write(struct flows *fl, struct sim *sim, struct rdssd_request *req)
{
	struct rdssd_warming *w = &fl->warming;

	rdssd_warm_write(w, req);
	while (!rdssd_warm_written(w)) {
		u32 backlog_units = rdssd_warm_activity(sim->model).backlog_units;
		u64 work_ns;

		if (rdssd_model_tables_wanted(sim->model)) {
			sim_refill_tables(sim->model);
		} else if (!rdssd_warm_program(w, backlog_units - !!backlog_units)) {
			work_ns = rdssd_warm_work(w, 1);
			fl->work_ns -= work_ns;
			if (!work_ns && !rdssd_model_tables_wanted(sim->model) &&
			    !rdssd_warm_written(w)) {
				sim_fail(&sim->error, "a write can never complete; try --exact");
				sim->failed = true;
				return;
			}
		}
	}
}

static void make(struct flows *fl, struct sim *sim, const struct sim_job *job,
		 const struct arrival *arrival, u32 weight)
{
	struct rdssd_request req = {
		.op = sim_model_op(arrival->op),
		.fua = job->ios->req.fua,
		.offset_bytes = arrival->offset_bytes,
		.length_bytes = arrival->length_bytes,
		.tenant = job->spec.tenant,
	};

	if (sim->failed)
		return;
	if (arrival->op == SIM_READ)
		rdssd_warm_read(&fl->warming, &req, weight);
	else
		make_write(fl, sim, &req);
}

static double mean_bytes(const struct job_sample *js, enum sim_op op)
{
	return (double)js->op[op].bytes / (js->op[op].ios ?: 1);
}

/* The share of a job's rate that a request of @bytes takes, where an average one takes 1. */
static double rate_used(const struct job_sample *js, enum sim_op op, u32 bytes)
{
	if (op == SIM_FLUSH || !js->job->interval_ns[op] || !js->op[op].ios)
		return 1;
	return job_gap_ns(js->job, op, bytes) / job_gap_ns(js->job, op, mean_bytes(js, op));
}

static void draw_and_make(struct flows *fl, struct sim *sim, struct flow *flow, enum sim_op op,
			  u32 count)
{
	struct arrival arrival = {};

	if (op != SIM_FLUSH)
		job_draw(flow->job, op, &arrival);
	arrival.op = op;
	make(fl, sim, flow->job, &arrival, count);
	if (op == SIM_READ)
		flow->due[op] -= count;
	else
		flow->due[op] -= rate_used(&fl->sample->jobs[flow - fl->flow], op,
					   arrival.length_bytes);
	flow->ios[op] += count;
	if (op != SIM_READ)
		flow->bytes[op] += arrival.length_bytes;
}

/* Reads wait until there are @weight of them. */
static void make_due(struct flows *fl, struct sim *sim, u64 ns, u32 weight)
{
	for (struct flow *flow = fl->flow; flow < fl->flow + fl->nr_flows; flow++) {
		for (enum sim_op op = 0; op < SIM_NR_OPS; op++)
			flow->due[op] += flow->rate[op] * ns;
		while (flow->due[SIM_READ] >= weight)
			draw_and_make(fl, sim, flow, SIM_READ, weight);
		for (enum sim_op op = SIM_WRITE; op < SIM_NR_OPS; op++)
			while (flow->due[op] >= 1)
				draw_and_make(fl, sim, flow, op, 1);
	}
}

/* A source that is not sampled makes each request on time. Returns when the next is due. */
static u64 run_slow_job(struct flows *fl, struct sim *sim, struct sim_job *job)
{
	u64 *counter = rdssd_model_stats(sim->model)->counter;
	struct sim_io *io = job->free_ios;
	enum job_step step;

	while ((step = job_next(job, io, sim->clock_ns, &sim->error)) == JOB_ISSUE) {
		struct arrival arrival = {
			.op = io->op,
			.offset_bytes = io->req.offset_bytes,
			.length_bytes = io->req.length_bytes,
		};

		make(fl, sim, job, &arrival, 1);
		counter[RDSSD_HOST_READS] += io->op == SIM_READ;
		counter[RDSSD_HOST_READ_BYTES] += io->op == SIM_READ ? io->req.length_bytes : 0;
		job->results.op[io->op].ios++;
		job->results.op[io->op].bytes += io->req.length_bytes;
	}
	sim->failed |= step == JOB_FAIL;
	if (step != JOB_SLEEP)
		return RDSSD_NEVER;
	timer_arm(&sim->paces, &job->pace, job->wake_ns);
	return job->wake_ns;
}

static u64 run_slow_jobs(struct flows *fl, struct sim *sim)
{
	u64 next_ns = RDSSD_NEVER;

	for (u32 i = 0; i < sim->nr_jobs; i++)
		if (sim->jobs[i]->state == JOB_RUNNING && !job_is_steady(sim->jobs[i]))
			next_ns = min(next_ns, run_slow_job(fl, sim, sim->jobs[i]));
	return next_ns;
}

double stretch_passes_a_ns(const struct sample *s, const struct job_sample *js)
{
	const struct job_pass *pass = pass_of(js->job);

	return pass->ns ? 1.0 / pass->ns : (double)sample_ios(js) / pass_requests(pass) / s->ns;
}

/* The part of the time by which a job falls behind its schedule; none if it keeps its rate. */
static double falling_behind(const struct sim *sim, const struct sample *s,
			     const struct job_sample *js)
{
	double falling = js->lag_ns / s->ns;
	bool keeps = falling <= STRETCH_KEEPS_RATE &&
		     job_lag_ns(sim, js->job) < job_slack_ns(js->job);

	return keeps || js->job->source.pass ? 0 : falling;
}

/* What is known of a job's mix and rate is better than what a sample happened to show. */
static double rate_of(const struct sim *sim, const struct sample *s, const struct job_sample *js,
		      enum sim_op op)
{
	const struct sim_job *job = js->job;
	double ios = js->op[op].ios;

	if (job->source.pass)
		return stretch_passes_a_ns(s, js) * pass_of(job)->requests[op];
	if (op < SIM_NR_DIRS && job->interval_ns[op] && !falling_behind(sim, s, js))
		return 1 / job_gap_ns(job, op, mean_bytes(js, op) ?: job->spec.bs_bytes[op]);
	if (job->spec.mixed && !js->lag_ns && op <= SIM_WRITE)
		ios = (js->op[SIM_READ].ios + js->op[SIM_WRITE].ios) / 100.0 *
		      (op == SIM_READ ? job->spec.read_percent : 100 - job->spec.read_percent);
	return falling_behind(sim, s, js) ? ios / s->ns : ios / (s->ns - js->lag_ns);
}

/* Returns the length of a slice. */
static double set_rates(struct flows *fl, const struct sim *sim, u32 weight)
{
	const struct sample *s = fl->sample;
	double slices_a_ns = 0;

	for (u32 i = 0; i < fl->nr_flows; i++) {
		double *rate = fl->flow[i].rate;

		for (enum sim_op op = 0; op < SIM_NR_OPS; op++)
			rate[op] = rate_of(sim, s, &s->jobs[i], op);
		/* A flush pads what was written since the last, so their order matters. */
		slices_a_ns += rate[SIM_READ] / weight + rate[SIM_TRIM] +
			       rate[SIM_WRITE] / (rate[SIM_FLUSH] ? 1 : WRITES_A_SLICE);
	}
	return fmax(fl->nr_flows / slices_a_ns, sim->time_scale);
}

/* Work at @pace for @ns. Returns how long that took if the work changed in that time. */
static double work(struct flows *fl, struct sim *sim, const struct strata *st, double pace,
		   double ns)
{
	u64 done_ns;

	fl->work_ns = pace ? fl->work_ns + pace * ns : U32_MAX;
	do {
		sim_refill_tables(sim->model);
		done_ns = rdssd_warm_work(&fl->warming, fmax(fl->work_ns, 0));
		fl->work_ns -= done_ns;
		if (done_ns && strata_work_changed(st, sim)) {
			ns = pace ? fmax(ns - fl->work_ns / pace, 0) : 0;
			fl->work_ns = 0;
			return ns;
		}
	} while (done_ns);
	fl->work_ns = fmin(fl->work_ns, 0);
	return ns;
}

static void wait(struct flows *fl, struct sim *sim, u64 ns)
{
	sim->clock_ns += ns;
	rdssd_warm_wait(&fl->warming, sim->clock_ns / sim->time_scale);
}

static void credit_flow(struct flows *fl, struct sim *sim, u32 index, u64 from_ns, u64 ns)
{
	const struct job_sample *js = &fl->sample->jobs[index];
	u64 *counter = rdssd_model_stats(sim->model)->counter;
	struct flow *flow = &fl->flow[index];
	const struct job_pass *pass = pass_of(flow->job);
	u64 reads = flow->ios[SIM_READ];

	if (reads)
		flow->bytes[SIM_READ] += pass ?
			(double)reads * pass->bytes[SIM_READ] / pass->requests[SIM_READ] :
			(double)reads * js->op[SIM_READ].bytes / (js->op[SIM_READ].ios ?: 1);
	for (enum sim_op op = 0; op < SIM_NR_OPS; op++) {
		u64 bytes = llround(flow->bytes[op] / 512) * 512;

		if (!flow->ios[op])
			continue;
		sample_credit(js, op, flow->ios[op], bytes, from_ns, ns, &fl->random);
		if (op == SIM_READ) {
			job_forward(flow->job, op, reads, bytes);
			counter[RDSSD_HOST_READS] += reads;
			counter[RDSSD_HOST_READ_BYTES] += bytes;
			fl->reads += max(reads, bytes / rdssd_model_config(sim->model)->page_size);
		}
		flow->bytes[op] -= bytes;
		flow->ios[op] = 0;
	}
}

/* The job's schedule moves with the clock, but for what it has lost or made up. */
static void move_schedule(struct sim *sim, struct sim_job *job, u64 ns, double falling)
{
	job->origin_ns += llround(ns * (1 - falling));
	job->origin_ns = min(job->origin_ns, sim->clock_ns);
	if (job->pace.position)
		timer_arm(&sim->paces, &job->pace, job->pace.due_ns + ns);
}

static void move_passes(struct flow *flow, double passes)
{
	struct job_source *source = &flow->job->source;
	u64 whole = fmax(ceil(passes - flow->passes_ahead), 0);

	whole = min(whole, source->passes_left(source->context));
	source->forward(source->context, whole);
	flow->passes_ahead += whole - passes;
}

/* @busy_ns of the @ns had requests of the jobs. */
static void credit(struct flows *fl, struct sim *sim, u64 ns, u64 busy_ns)
{
	const struct sample *s = fl->sample;
	u64 *counter = rdssd_model_stats(sim->model)->counter, *random = &fl->random;

	for (u32 i = 0; i < fl->nr_flows; i++) {
		struct flow *flow = &fl->flow[i];

		if (flow->due[SIM_READ] >= 1)
			draw_and_make(fl, sim, flow, SIM_READ, flow->due[SIM_READ]);
		credit_flow(fl, sim, i, sim_now(sim) - ns, ns);
		if (flow->job->source.pass)
			move_passes(flow, stretch_passes_a_ns(s, &s->jobs[i]) * busy_ns);
	}
	rdssd_warm_map_reads(&fl->warming,
			     sample_credit_counter(s, sim, RDSSD_MAP_READS, busy_ns, random));
	counter[RDSSD_NAND_PAGE_READS] +=
		sample_credit_counter(s, sim, RDSSD_RMW_READS, busy_ns, random);
	sample_credit_counter(s, sim, RDSSD_SUSPENSIONS, ns, random);
	sample_credit_histogram(s, sim, RDSSD_HIST_READ_LATENCY, busy_ns, random);
	sample_credit_histogram(s, sim, RDSSD_HIST_WRITE_LATENCY, busy_ns, random);
	sim->skipped_ns += ns;
}

static u32 read_weight(const struct flows *fl, const struct sim *sim)
{
	return min_t(u64, LEAST_WEIGHT + fl->reads / READS_A_WEIGHT,
		     rdssd_warm_most_weight(sim->model, fl->fineness));
}

static u64 next_timer_ns(const struct sim *sim)
{
	u64 ns = rdssd_model_next_event(sim->model);

	return ns == RDSSD_NEVER ? ns : ns * sim->time_scale;
}

u64 stretch_run(struct flows *fl, struct sim *sim, const struct strata *st, u64 most_ns)
{
	const struct sample *s = st->current->sample;
	double page_reads_a_ns = (double)s->stats.counter[RDSSD_NAND_PAGE_READS] / s->ns;
	u32 weight = read_weight(fl, sim);
	u32 die_units = rdssd_model_geometry(sim->model)->die_units, slices;
	double pace = st->now.activity.working ? (double)s->work_ns / s->ns : 0, slice_ns;
	u64 start_ns = sim->clock_ns, end_ns = start_ns + most_ns, busy_ns = 0, slow_ns = 0;

	sim_skip_begins(sim);
	fl->sample = s;
	slice_ns = set_rates(fl, sim, weight);
	slices = fmax(fmin(st->stride * st->now.cost.safe_reads / page_reads_a_ns / slice_ns,
			   MOST_SLICES), LEAST_SLICES);
	for (u32 i = 0; i < fl->nr_flows; i++)
		fl->flow[i].falling = falling_behind(sim, s, &s->jobs[i]);
	do {
		u64 ns;

		if (slow_ns <= sim->clock_ns)
			slow_ns = run_slow_jobs(fl, sim);
		ns = min(min(end_ns, slow_ns), next_timer_ns(sim));
		ns = work(fl, sim, st, pace, fmin(slice_ns, ns - min(ns, sim->clock_ns)));
		wait(fl, sim, ns);
		make_due(fl, sim, ns, weight);
		/* A program takes a die's worth out of the buffer at once. */
		rdssd_warm_program(&fl->warming, st->current->backlog_units + die_units *
				   sim_random_unit(&fl->random));
		busy_ns += ns;
		if (pace && fl->work_ns < -pace * MOST_AHEAD_NS) {
			wait(fl, sim, fmin(-fl->work_ns / pace, end_ns - sim->clock_ns));
			fl->work_ns = 0;
		}
	} while (--slices && sim->clock_ns < end_ns && !sim->failed &&
		 !strata_work_changed(st, sim));

	for (u32 i = 0; i < fl->nr_flows; i++)
		move_schedule(sim, fl->flow[i].job, busy_ns, fl->flow[i].falling);
	credit(fl, sim, sim->clock_ns - start_ns, busy_ns);
	sim_skipped(sim, sim->clock_ns - start_ns, NULL, NULL);
	return sim->clock_ns - start_ns;
}

void stretch_end_passes(struct flows *fl, struct sim *sim)
{
	struct flow *flow = fl->flow;
	const struct job_pass *pass = pass_of(flow->job);
	u64 ns = flow->passes_ahead / stretch_passes_a_ns(fl->sample, fl->sample->jobs);

	sim_skip_begins(sim);
	wait(fl, sim, ns);
	for (enum sim_op op = 0; op < SIM_NR_OPS; op++)
		flow->due[op] = round(flow->due[op] + flow->passes_ahead * pass->requests[op]);
	flow->passes_ahead = 0;
	make_due(fl, sim, 0, read_weight(fl, sim));
	move_schedule(sim, flow->job, ns, 0);
	credit(fl, sim, ns, 0);
	sim_skipped(sim, ns, NULL, NULL);
}
