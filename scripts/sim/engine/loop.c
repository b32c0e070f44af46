// SPDX-License-Identifier: GPL-2.0
/* The loop: it asks each job for its next request, runs the model, and hands back completions. */
#include <string.h>

#include "hooks.h"
#include "model/warm.h"
#include "rules.h"

/* Few, so that the model's pool of tables is refilled before work has to wait for it. */
#define EVENTS_PER_STEP		16
#define STEPS_PER_PROGRESS	16384
/* The map's chunks for a range so large no longer stay in the CPU's nearest caches. */
#define UNCACHED_BYTES		(16ULL << 30)

void sim_drive_changed(struct sim *sim)
{
	sim->skipper->forget(sim);
}

/* As in fio, a startdelay runs while the job waits at a stonewall, not after. */
static void release_job(struct sim *sim, struct sim_job *job)
{
	sim->phase_unfinished++;
	timer_arm(&sim->deadlines, &job->deadline, max(job->earliest_ns, sim_now(sim)));
}

static void enlist(struct sim *sim, struct sim_job *job, bool first_copy)
{
	const struct job_spec *spec = &job->spec;
	const u64 *delay_ns = spec->startdelay_ns;

	if (first_copy && spec->stonewall && sim->unfinished)
		sim->last_phase++;
	if (first_copy && (spec->stonewall || spec->new_group) && sim->nr_jobs)
		sim->last_group++;
	job->queue_room = rdssd_model_config(sim->model)->queue_depth;
	if ((spec->engine == ENGINE_POSIXAIO || spec->engine == ENGINE_VSYNC) && !spec->offload)
		job->queue_room = 1;
	job->phase = sim->last_phase;
	job->group = sim->last_group;
	job->earliest_ns = sim_now(sim) + delay_ns[0] +
			   (u64)(sim_random_unit(&job->random) * (delay_ns[1] - delay_ns[0]));
	sim->jobs = sim_resize(sim->jobs, sim->nr_jobs + 1, sizeof(*sim->jobs));
	sim->jobs[sim->nr_jobs++] = job;
	sim->unfinished++;
	if (job->phase == sim->phase)
		release_job(sim, job);
}

struct sim_job *sim_add_job(struct sim *sim, const struct job_spec *spec, struct sim_error *err)
{
	const struct rdssd_config *cfg = rdssd_model_config(sim->model);
	struct job_extent extent;

	if (sim->unfinished + spec->numjobs > SPEC_MAX_JOBS) {
		sim_fail(err, "more than %d jobs", SPEC_MAX_JOBS);
		return NULL;
	}
	/* Check every copy first, so that a failure adds none. */
	for (u32 copy = 0; copy < spec->numjobs; copy++)
		if (spec_place(spec, copy, cfg, &extent, err))
			return NULL;
	for (u32 copy = 0; copy < spec->numjobs; copy++) {
		spec_place(spec, copy, cfg, &extent, err);
		enlist(sim, job_create(spec, &extent, ++sim->jobs_made), !copy);
	}
	return sim->jobs[sim->nr_jobs - spec->numjobs];
}

struct sim_job *sim_add_source(struct sim *sim, const struct job_spec *spec,
			       const struct job_source *source)
{
	struct sim_job *job = job_alloc(spec, ++sim->jobs_made);

	job->source = *source;
	enlist(sim, job, true);
	return job;
}

void sim_remove_job(struct sim *sim, struct sim_job *job)
{
	u32 i = 0;

	while (sim->jobs[i] != job)
		i++;
	memmove(&sim->jobs[i], &sim->jobs[i + 1], (--sim->nr_jobs - i) * sizeof(*sim->jobs));
	job_destroy(job);
}

static void next_phase(struct sim *sim)
{
	sim->phase++;
	for (u32 i = 0; i < sim->nr_jobs; i++)
		if (sim->jobs[i]->phase == sim->phase && sim->jobs[i]->state == JOB_WAITING)
			release_job(sim, sim->jobs[i]);
}

static void finish_job(struct sim *sim, struct sim_job *job)
{
	job->state = JOB_DONE;
	job->results.end_ns = sim_now(sim);
	for (struct op_results *r = job->results.op; r < job->results.op + SIM_NR_OPS; r++)
		r->doubt.diverged |= sim->skipped_ns && r->ios;
	sim->unfinished--;
	if (job->phase == sim->phase)
		sim->phase_unfinished--;
	while (!sim->phase_unfinished && sim->phase < sim->last_phase)
		next_phase(sim);
	rules_finish(sim, job);
}

void sim_stop_job(struct sim *sim, struct sim_job *job)
{
	if (job->state == JOB_DONE)
		return;
	if (job->state == JOB_WAITING)
		job->results.start_ns = sim_now(sim);
	if (job->state != JOB_DRAINING)
		sim_drive_changed(sim);
	job->state = JOB_DRAINING;
	timer_cancel(&sim->paces, &job->pace);
	timer_cancel(&sim->deadlines, &job->deadline);
	if (!job->in_flight)
		finish_job(sim, job);
}

/* A job has a queue to itself, as on a CPU of its own. Past queue_depth, it waits for a tag. */
static void submit(struct sim *sim, struct sim_job *job, struct sim_io *io)
{
	if (!job->queue_room) {
		io->next = NULL;
		*(job->waiting ? job->waiting_tail : &job->waiting) = io;
		job->waiting_tail = &io->next;
		return;
	}
	job->queue_room--;
	io->req.op = sim_model_op(io->op);
	io->req.arrival_ns = 0;
	rdssd_model_submit(sim->model, &io->req);
}

static bool joins(const struct sim_io *first, const struct sim_io *io)
{
	const struct rdssd_request *req = &first->req;

	return io->op == first->op && io->op <= SIM_WRITE &&
	       io->req.offset_bytes == req->offset_bytes + req->length_bytes &&
	       req->length_bytes + io->req.length_bytes <= RDSSD_MAX_TRANSFER_BYTES;
}

static void fill_pages(struct rdssd_request *req, u64 capacity_bytes)
{
	u64 end_bytes = round_up(req->offset_bytes + req->length_bytes, SPEC_PAGE_BYTES);

	req->offset_bytes -= req->offset_bytes % SPEC_PAGE_BYTES;
	req->length_bytes = min(end_bytes, capacity_bytes) - req->offset_bytes;
}

/* Submit the @count requests that begin at @io, each run of adjacent ones as one. */
static void submit_batch(struct sim *sim, struct sim_job *job, struct sim_io *io, u32 count)
{
	bool merges = count >= SPEC_PLUGGED_BATCH || job->spec.engine == ENGINE_VSYNC;

	while (count) {
		struct sim_io *first = io, *last;
		struct rdssd_request *req = &first->req;

		first->own = (struct written){ req->offset_bytes, req->length_bytes };
		for (last = first, io = io->next; --count && merges && joins(first, io);
		     last = io, io = io->next) {
			last->merged = io;
			req->length_bytes += io->req.length_bytes;
		}
		last->merged = NULL;
		if (spec_fills_pages(&job->spec))
			fill_pages(req, rdssd_model_config(sim->model)->capacity);
		submit(sim, job, first);
	}
}

static void issue(struct sim *sim, struct sim_job *job)
{
	struct sim_io *io, *batch = NULL, **tail = &batch;
	enum job_step step = JOB_HOLD;
	u32 batched = 0, unsent = 0;

	while ((io = job->free_ios)) {
		step = job_next(job, io, sim->clock_ns, &sim->error);
		if (step != JOB_ISSUE)
			break;
		job->free_ios = io->next;
		job->in_flight++;
		if (!job->reshaped) {
			submit(sim, job, io);
			continue;
		}
		*tail = io;
		tail = &io->next;
		unsent++;
		job->ring_at = (job->ring_at + (io->op <= SIM_WRITE)) % job->spec.iodepth;
		/* libaio makes two system calls of a batch that goes past the end of its ring. */
		if (++batched % job->batch == 0 ||
		    (!job->ring_at && job->spec.engine == ENGINE_LIBAIO)) {
			submit_batch(sim, job, batch, unsent);
			tail = &batch;
			unsent = 0;
		}
	}
	submit_batch(sim, job, batch, unsent);
	if (job->plain && job->extent.size_bytes > UNCACHED_BYTES)
		warm_prefetch_chunk(sim->model, pattern_peek_offset(job->pattern[job->spec.op]));
	if (step == JOB_SLEEP)
		timer_arm(&sim->paces, &job->pace, job->wake_ns);
	else if (step == JOB_END)
		sim_stop_job(sim, job);
	if (step == JOB_FAIL) {
		sim->failed = true;
		sim->bad_input = true;
	}
}

static void start_job(struct sim *sim, struct sim_job *job)
{
	sim_drive_changed(sim);
	job->state = JOB_RUNNING;
	job->origin_ns = sim->clock_ns;
	job->results.start_ns = sim_now(sim);
	rules_start(sim, job);
	issue(sim, job);
}

static void record(struct sim *sim, struct sim_job *job, struct sim_io *io)
{
	struct job_results *res = &job->results;
	u64 latency_ns = sim->clock_ns - io->issued_ns;

	sim->requests++;
	res->op[io->op].page_reads += io->req.page_reads;
	if (io->req.status || job->watched)
		rules_complete(sim, job, io, latency_ns);
	if (io->req.status)
		return;
	results_add(res, io->op, io->req.length_bytes, latency_ns, sim_now(sim));
	if (io->op == SIM_READ) {
		res->simulated_reads++;
		res->flashless_reads += !io->req.flash_ns;
	}
	if (job->observe)
		job->observe(job->observer, io, latency_ns, sim_now(sim));
}

/* The job takes @io back. Unless it @takes_more first, it then goes on. */
static void reap(struct sim *sim, struct sim_job *job, struct sim_io *io, bool takes_more)
{
	record(sim, job, io);
	io->next = job->free_ios;
	job->free_ios = io;
	job->in_flight--;
	if (job->awaited == io)
		job->awaited = NULL;
	if (job->state != JOB_RUNNING || (job->results.error && !sim->state_only))
		sim_stop_job(sim, job);
	else if (!job->pace.position && !takes_more)
		issue(sim, job);
}

/* Merged requests end together, but fio refills its queue after each few that it reaps. */
static void reap_merged(struct sim *sim, struct sim_job *job, struct sim_io *io)
{
	const struct job_spec *spec = &job->spec;
	u64 few = spec->engine == ENGINE_VSYNC ? U64_MAX :
		  max(spec->batch_complete_min, spec->batch_complete_max);
	const struct rdssd_request whole = io->req;

	io->req.offset_bytes = io->own.offset_bytes;
	io->req.length_bytes = io->own.length_bytes;
	for (u64 reaped = 1; io; reaped++) {
		struct sim_io *next = io->merged;

		io->req.status = whole.status;
		io->req.flash_ns = whole.flash_ns;
		reap(sim, job, io, next && reaped % (few ?: 1));
		io = next;
	}
}

static void complete(struct sim *sim, struct sim_io *io)
{
	struct sim_job *job = io->job;
	struct sim_io *waiting = job->waiting;

	sim->clock_ns = io->req.done_ns * sim->time_scale;
	job->queue_room++;
	if (waiting) {
		job->waiting = waiting->next;
		submit(sim, job, waiting);
	}
	if (job->reshaped)
		reap_merged(sim, job, io);
	else
		reap(sim, job, io, false);
}

static void fire_timers(struct sim *sim)
{
	struct timer *timer;

	while ((timer = timers_pop(&sim->deadlines, sim_now(sim)))) {
		struct sim_job *job = container_of(timer, struct sim_job, deadline);

		if (job->state != JOB_WAITING)
			rules_deadline(sim, job);
		else if (rules_may_start(sim, job))
			start_job(sim, job);
	}
	while ((timer = timers_pop(&sim->paces, sim->clock_ns)))
		issue(sim, container_of(timer, struct sim_job, pace));
}

/* When the engine next has to act by itself, on the model's clock. */
static u64 model_limit_ns(const struct sim *sim, u64 until_ns)
{
	u64 limit_ns = min(min(until_ns, sim->next_row_ns), timers_next_ns(&sim->deadlines));

	if (limit_ns != RDSSD_NEVER)
		limit_ns = max(limit_ns, sim_now(sim)) - sim->offset_ns;
	limit_ns = min(limit_ns, timers_next_ns(&sim->paces));
	if (sim->time_scale == 1 || limit_ns == RDSSD_NEVER)
		return limit_ns;
	return (limit_ns + sim->time_scale - 1) / sim->time_scale;
}

static void reach_limit(struct sim *sim, u64 limit_ns)
{
	if (limit_ns == RDSSD_NEVER) {
		sim->failed = true;
		sim_fail(&sim->error, "the drive is idle and no job can go on");
		return;
	}
	sim->clock_ns = limit_ns * sim->time_scale;
	if (sim->recorder)
		sim->recorder->row_is_due(sim);
	fire_timers(sim);
	if (sim_now(sim) > 4 * SIM_MAX_NS) {
		sim->failed = true;
		sim_fail(&sim->error, "the jobs would run for more than a century");
	}
}

/* Handle one completion, or the timers that are due next, or a few of the model's events. */
static void step(struct sim *sim, u64 until_ns)
{
	u64 limit_ns = model_limit_ns(sim, until_ns);
	u32 budget = EVENTS_PER_STEP;
	struct rdssd_request *req;

	warm_refill_tables(sim->model);
	req = rdssd_model_run(sim->model, limit_ns, &budget);
	if (req)
		complete(sim, container_of(req, struct sim_io, req));
	else if (budget)
		reach_limit(sim, limit_ns);
	if (!sim->exact && !sim->steps_to_poll--)
		sim->steps_to_poll = sim->skipper->poll(sim, until_ns) - 1;
	if (++sim->steps % STEPS_PER_PROGRESS == 0)
		sim_show_progress(sim);
}

static bool may_step(const struct sim *sim, u64 until_ns)
{
	return !sim->failed && sim_now(sim) < until_ns;
}

int sim_run(struct sim *sim, u64 until_ns)
{
	while (sim->unfinished && may_step(sim, until_ns))
		step(sim, until_ns);
	return sim->failed ? -EINVAL : 0;
}

int sim_run_job(struct sim *sim, const struct sim_job *job, u64 until_ns)
{
	while (job->state != JOB_DONE && may_step(sim, until_ns))
		step(sim, until_ns);
	return sim->failed ? -EINVAL : 0;
}

int sim_run_to(struct sim *sim, u64 until_ns)
{
	while (may_step(sim, until_ns))
		step(sim, until_ns);
	return sim->failed ? -EINVAL : 0;
}
