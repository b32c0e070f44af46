// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "job.h"

static struct sim_job *job_alloc(const struct job_spec *spec, u32 number)
{
	struct sim_job *job = sim_zalloc(1, sizeof(*job));
	u32 depth = spec_depth(spec);

	job->spec = *spec;
	job->number = number;
	job->random = spec->randseed;
	job->random = sim_random(&job->random) + number;
	job->ios = sim_zalloc(depth, sizeof(*job->ios));
	while (depth--) {
		struct sim_io *io = &job->ios[depth];

		io->job = job;
		io->req.tenant = spec->tenant;
		io->next = job->free_ios;
		job->free_ios = io;
	}
	return job;
}

static void init_direction(struct sim_job *job, enum sim_op op)
{
	const struct job_spec *spec = &job->spec;

	job->pattern[op] = &job->patterns[op];
	pattern_init(job->pattern[op], spec, op, &job->extent, sim_random(&job->random));
	if (spec->rate_iops[op])
		job->interval_ns[op] = (double)SIM_SEC / spec->rate_iops[op];
	else if (spec->rate_bytes[op])
		job->interval_ns[op] = (double)SIM_SEC * spec->bs_bytes[op] / spec->rate_bytes[op];
}

struct sim_job *job_create(const struct job_spec *spec, const struct job_extent *extent,
			   u32 number)
{
	struct sim_job *job = job_alloc(spec, number);

	job->extent = *extent;
	job->left_bytes = extent->total_bytes;
	job->results.bin_ns = spec->log_avg_msec ? spec->log_avg_msec * SIM_MSEC : SIM_SEC;
	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++)
		if (spec_uses(spec, op))
			init_direction(job, op);
	/* Random reads and writes share fio's map; sequential ones each keep their place. */
	if (spec->mixed && spec->random && spec->bs_bytes[SIM_READ] == spec->bs_bytes[SIM_WRITE])
		job->pattern[SIM_WRITE] = job->pattern[SIM_READ];
	job->plain = !spec->mixed && !job->interval_ns[spec->op] && !spec->thinktime_ns &&
		     !(spec->fsync_blocks && spec->op == SIM_WRITE);
	return job;
}

/* It keeps no bins, which would grow with the length of the trace. */
struct sim_job *job_create_sourced(const struct job_spec *spec, const struct job_source *source,
				   u32 number)
{
	struct sim_job *job = job_alloc(spec, number);

	job->source = *source;
	return job;
}

void job_destroy(struct sim_job *job)
{
	results_free(&job->results);
	free(job->ios);
	free(job);
}

u64 job_requests_left(const struct sim_job *job, enum sim_op op)
{
	return job->left_bytes ? (job->left_bytes - 1) / job->pattern[op]->bs_bytes + 1 : 0;
}

bool job_is_steady(const struct sim_job *job)
{
	return !job->observe && (!job->source.next || job->source.draw);
}

bool job_is_simple(const struct sim_job *job)
{
	return job_is_steady(job) && !job->source.next && !job->spec.mixed &&
	       !job->spec.fsync_blocks && !job->spec.poisson;
}

void job_draw(struct sim_job *job, enum sim_op op, struct arrival *arrival)
{
	struct pattern *pattern = job->pattern[op];

	if (job->source.next) {
		job->source.draw(job->source.context, op, arrival);
		return;
	}
	arrival->length_bytes = pattern->bs_bytes;
	if (op == SIM_READ) {
		arrival->offset_bytes = pattern_any_offset(pattern);
		return;
	}
	arrival->offset_bytes = pattern_next_offset(pattern);
	job->left_bytes -= min(job->left_bytes, pattern->bs_bytes);
}

void job_forward(struct sim_job *job, enum sim_op op, u64 requests, u64 bytes)
{
	if (job->source.next)
		return;
	pattern_forward(job->pattern[op], requests);
	job->left_bytes -= min(job->left_bytes, bytes);
}

static enum job_step sleep_until(struct sim_job *job, u64 wake_ns)
{
	job->wake_ns = wake_ns;
	return JOB_SLEEP;
}

/* fio reaps all that is in flight before it sleeps, for thinktime and for a rate alike. */
static void begin_pause(struct sim_job *job, u64 pause_ns)
{
	job->pausing = true;
	job->pause_ns = pause_ns;
}

static enum job_step continue_pause(struct sim_job *job, u64 now_ns)
{
	if (job->in_flight)
		return JOB_HOLD;
	job->pausing = false;
	return sleep_until(job, now_ns + job->pause_ns);
}

static enum job_step next_arrival(struct sim_job *job, struct sim_io *io, u64 now_ns,
				  struct sim_error *err)
{
	const struct arrival *arrival = &job->arrival;
	u64 due_ns;

	if (!job->has_arrival) {
		int ret = job->source.next(job->source.context, &job->arrival, err);

		if (ret <= 0)
			return ret ? JOB_FAIL : JOB_END;
	}
	due_ns = job->origin_ns + arrival->time_ns;
	job->has_arrival = due_ns > now_ns;
	if (job->has_arrival)
		return sleep_until(job, due_ns);
	io->op = arrival->op;
	io->issued_ns = arrival->timed ? due_ns : now_ns;
	io->req.offset_bytes = arrival->offset_bytes;
	io->req.length_bytes = arrival->length_bytes;
	return JOB_ISSUE;
}

/* fsync() blocks its caller, so nothing follows a flush until it is done. */
static enum job_step next_flush(struct sim_job *job, struct sim_io *io, u64 now_ns)
{
	job->since_flush = 0;
	io->op = SIM_FLUSH;
	io->issued_ns = now_ns;
	io->req.offset_bytes = 0;
	io->req.length_bytes = 0;
	begin_pause(job, 0);
	return JOB_ISSUE;
}

/* A direction that is ahead of its rate yields to the other, so rates override the mix. */
static enum sim_op choose_op(struct sim_job *job, double elapsed_ns)
{
	u64 read_percent = job->spec.read_percent;
	enum sim_op op, other;

	if (!job->spec.mixed)
		return job->spec.op;
	op = sim_random_below(&job->random, 100) < read_percent ? SIM_READ : SIM_WRITE;
	other = op == SIM_READ ? SIM_WRITE : SIM_READ;
	if (read_percent % 100 && job->due_ns[op] > fmax(elapsed_ns, job->due_ns[other]))
		return other;
	return op;
}

/* The schedule runs from the job's start, so a job that fell behind catches up. */
static void account_request(struct sim_job *job, enum sim_op op)
{
	const struct job_spec *spec = &job->spec;
	double gap_ns = job->interval_ns[op];

	if (spec->poisson)
		gap_ns *= -log1p(-sim_random_unit(&job->random));
	job->due_ns[op] += gap_ns;
	job->since_flush += op == SIM_WRITE;
	if (spec->thinktime_ns && ++job->since_think == spec->thinktime_blocks) {
		job->since_think = 0;
		begin_pause(job, spec->thinktime_ns);
	}
}

static enum job_step wait_for_rate(struct sim_job *job, double early_ns, u64 now_ns)
{
	u64 wait_ns = ceil(fmin(early_ns, SIM_MAX_NS));

	if (job->spec.offload)
		return sleep_until(job, now_ns + wait_ns);
	begin_pause(job, wait_ns);
	return continue_pause(job, now_ns);
}

enum job_step job_next_paced(struct sim_job *job, struct sim_io *io, u64 now_ns,
			     struct sim_error *err)
{
	double elapsed_ns = now_ns - job->origin_ns;
	enum sim_op op;

	if (job->source.next)
		return next_arrival(job, io, now_ns, err);
	if (!job->left_bytes)
		return JOB_END;
	if (job->pausing)
		return continue_pause(job, now_ns);
	if (job->spec.fsync_blocks && job->since_flush == job->spec.fsync_blocks)
		return next_flush(job, io, now_ns);
	op = choose_op(job, elapsed_ns);
	if (job->due_ns[op] > elapsed_ns)
		return wait_for_rate(job, job->due_ns[op] - elapsed_ns, now_ns);
	job_take(job, op, io, now_ns);
	account_request(job, op);
	return JOB_ISSUE;
}
