// SPDX-License-Identifier: GPL-2.0
/* The next step of a job that is not plain. */
#include <math.h>

#include "job.h"

static enum job_step sleep_until(struct sim_job *job, u64 wake_ns)
{
	job->wake_ns = wake_ns;
	return JOB_SLEEP;
}

/* fio reaps all that is in flight before it sleeps, for thinktime and for a rate alike. */
static enum job_step continue_pause(struct sim_job *job, u64 now_ns)
{
	if (job->in_flight)
		return JOB_HOLD;
	job->pausing = false;
	return sleep_until(job, now_ns + job->pause_ns);
}

static enum job_step pause_now(struct sim_job *job, u64 pause_ns, u64 now_ns)
{
	job->pausing = true;
	job->pause_ns = pause_ns;
	return continue_pause(job, now_ns);
}

static enum job_step issue(struct sim_job *job, struct sim_io *io, enum sim_op op, u64 offset_bytes,
			   u32 length_bytes, u64 issued_ns)
{
	io->op = op;
	io->issued_ns = issued_ns;
	io->busy = job->spec.serialize_overlap;
	io->req.fua = op == SIM_WRITE && (job->spec.sync || job->spec.writefua || job->arrival.fua);
	io->req.offset_bytes = offset_bytes;
	io->req.length_bytes = length_bytes;
	if (op == SIM_TRIM && !spec_queues(&job->spec, op) && !job->spec.offload)
		job->awaited = io;
	job->filled = job->in_flight + 1 == job->depth;
	if (job->observe_issue)
		job->observe_issue(job->observer, io);
	return JOB_ISSUE;
}

static enum job_step next_arrival(struct sim_job *job, struct sim_io *io, u64 now_ns,
				  struct sim_error *err)
{
	const struct arrival *arrival = &job->arrival;
	u64 due_ns;

	if (!job->has_arrival) {
		int ret = job->source.next(job->source.context, &job->arrival, err);

		if (ret < 0)
			return JOB_FAIL;
		job->source_ended = !ret;
	}
	due_ns = job->origin_ns + arrival->time_ns;
	/* Skips can leave a source further behind than the pacing clock has run. */
	job->has_arrival = (s64)(due_ns - now_ns) > 0;
	job->waits += job->has_arrival;
	if (job->has_arrival)
		return sleep_until(job, due_ns);
	if (job->source_ended)
		return JOB_END;
	job->arrived_ns = now_ns - job->origin_ns;
	job->may_think = job->spec.thinktime_ns && arrival->op != SIM_FLUSH;
	job->issued += job->may_think;
	return issue(job, io, arrival->op, arrival->offset_bytes, arrival->length_bytes,
		     arrival->timed ? due_ns : now_ns);
}

/* fsync() blocks its caller, so nothing follows a flush until it is done. */
static enum job_step next_flush(struct sim_job *job, struct sim_io *io, u64 now_ns)
{
	job->flushes_due--;
	job->awaited = io;
	return issue(job, io, SIM_FLUSH, 0, 0, now_ns);
}

static void count_request(struct sim_job *job, struct written range)
{
	job->done_bytes += range.length_bytes;
	if (job->left_ios && job->left_ios != U64_MAX && !--job->left_ios)
		job->left_bytes = 0;
}

/* Verification is not paced, and does not count towards size, but uses up the rate of reads. */
static enum job_step next_check(struct sim_job *job, struct sim_io *io, u64 now_ns)
{
	struct written range = verify_next(&job->verifier);

	count_request(job, range);
	job->due_ns[SIM_READ] += job_gap_ns(job, SIM_READ, range.length_bytes);
	/* A job thinks between the reads of a backlog, but does not count them as issued. */
	job->issued += !job->pass_closing && !job->spec.think_by_issue;
	job->may_think = !job->pass_closing && job->spec.thinktime_ns;
	return issue(job, io, SIM_READ, range.offset_bytes, range.length_bytes, now_ns);
}

/* A direction that is ahead of its rate yields to the other, so rates override the mix. */
static enum sim_op choose_op(struct sim_job *job, double elapsed_ns)
{
	u64 read_percent = job->spec.read_percent;
	enum sim_op op, other;

	if (job->spec.trimwrite)
		return job->trimmed.length_bytes ? SIM_WRITE : SIM_TRIM;
	if (!job->spec.mixed)
		return job->spec.op;
	op = sim_random_below(&job->random, 100) < read_percent ? SIM_READ : SIM_WRITE;
	other = op == SIM_READ ? SIM_WRITE : SIM_READ;
	if (read_percent % 100 && job->due_ns[op] > fmax(elapsed_ns, job->due_ns[other]))
		return other;
	return op;
}

/* A trim is as long as its sizes say, and is then written in one request or several. */
static struct walk_step refill(struct sim_job *job)
{
	const struct size_mix *mix = &job->spec.sizes[SIM_WRITE];
	struct written *trimmed = &job->trimmed;
	struct walk_step step = { .offset_bytes = trimmed->offset_bytes };

	step.length_bytes = min_t(u64, trimmed->length_bytes,
				  mix->max_bytes ?: job->spec.bs_bytes[SIM_WRITE]);
	trimmed->offset_bytes += step.length_bytes;
	trimmed->length_bytes -= step.length_bytes;
	return step;
}

static struct walk_step next_of_pattern(const struct job_spec *spec, struct pattern *pattern)
{
	struct walk_step step = { pattern_next_offset(pattern), .length_bytes = pattern->bs_bytes };

	step.repeats = pattern->kind == PATTERN_SHUFFLED && !pattern->position &&
		       spec_repeats(spec) && pattern_is_shared(spec);
	return step;
}

static struct walk_step next_range(struct sim_job *job, enum sim_op op)
{
	struct walk_step step;

	if (job->trimmed.length_bytes)
		return refill(job);
	step = job->walk ? walk_next(job->walk, op) : next_of_pattern(&job->spec, job->pattern[op]);
	/* The same blocks are read, and the same written, in each pass. */
	if (step.repeats)
		job->random = job->first_random;
	job->pass_cut = step.ends_pass && job->short_passes;
	job->flushes_due += step.closes_written && job->flushes_on_close;
	return step;
}

/* fio asks this after each request of any kind, so reads that follow the write flush again. */
static bool flush_is_due(const struct sim_job *job)
{
	const struct job_spec *spec = &job->spec;

	return job->writes &&
	       ((spec->fsync_blocks && job->writes % spec->fsync_blocks == 0) ||
		(spec->fdatasync_blocks && job->writes % spec->fdatasync_blocks == 0));
}

/* With O_SYNC, Linux follows a write that it waits for with a flush, even if it was FUA. */
static bool flushes_each_write(const struct job_spec *spec)
{
	return spec->sync && spec->synchronous && !spec->verify.only;
}

static void account_write(struct sim_job *job, struct written range)
{
	const struct job_spec *spec = &job->spec;

	job->writes++;
	if (!job->verifies)
		return;
	verify_note_write(&job->verifier, spec, range);
	/* The reads of a backlog wait for its writes, and no longer. */
	job->pausing = job->verifier.due;
	job->pause_ns = 0;
}

/* The schedule runs from the job's start, so a job that fell behind catches up. */
static void account_request(struct sim_job *job, enum sim_op op, struct written range)
{
	const struct job_spec *spec = &job->spec;
	double gap_ns = job_gap_ns(job, op, range.length_bytes);

	if (spec->poisson)
		gap_ns *= -log1p(-sim_random_unit(&job->random));
	job->due_ns[op] += gap_ns;
	job->issued++;
	job->may_think = spec->thinktime_ns;
	if (spec->trimwrite && op == SIM_TRIM) {
		job->done_bytes += range.length_bytes;
		job->trimmed = range;
		return;
	}
	job->left_bytes -= min_t(u64, job->left_bytes, range.length_bytes);
	count_request(job, range);
	if (op == SIM_WRITE && !spec->verify.only)
		account_write(job, range);
	job->flushes_due += flush_is_due(job) + (op == SIM_WRITE && flushes_each_write(spec));
}

/* As in fio, a time_based job goes on past number_ios. */
void job_count_afresh(struct sim_job *job)
{
	const struct job_spec *spec = &job->spec;

	job->left_ios = U64_MAX;
	if (spec->number_ios && !spec->time_based && spec->number_ios < U64_MAX / spec->loops)
		job->left_ios = spec->number_ios * spec->loops;
}

static bool overlaps(const struct sim_job *job, const struct arrival *a)
{
	for (u32 i = 0; job->in_flight && i < spec_depth(&job->spec); i++) {
		const struct rdssd_request *req = &job->ios[i].req;

		if (job->ios[i].busy && req->offset_bytes < a->offset_bytes + a->length_bytes &&
		    a->offset_bytes < req->offset_bytes + req->length_bytes)
			return true;
	}
	return false;
}

static enum job_step issue_chosen(struct sim_job *job, struct sim_io *io, u64 now_ns)
{
	const struct arrival *a = &job->arrival;

	job->has_arrival = job->spec.serialize_overlap && overlaps(job, a);
	if (job->has_arrival)
		return JOB_HOLD;
	account_request(job, a->op, (struct written){ a->offset_bytes, a->length_bytes });
	return issue(job, io, job->spec.verify.only && a->op == SIM_WRITE ? SIM_READ : a->op,
		     a->offset_bytes, a->length_bytes, now_ns);
}

static enum job_step wait_for_rate(struct sim_job *job, double early_ns, u64 now_ns)
{
	u64 wait_ns = ceil(fmin(early_ns, SIM_MAX_NS));

	job->waits++;
	return job->spec.offload ? sleep_until(job, now_ns + wait_ns) :
				   pause_now(job, wait_ns, now_ns);
}

static enum job_step next_request(struct sim_job *job, struct sim_io *io, u64 now_ns)
{
	double elapsed_ns = now_ns - job->origin_ns;
	struct walk_step step;
	enum sim_op op;

	if (!job->issued)
		job->first_random = job->random;
	op = choose_op(job, elapsed_ns);
	if (job->due_ns[op] > elapsed_ns)
		return wait_for_rate(job, job->due_ns[op] - elapsed_ns, now_ns);
	if (job->may_issue && !job->may_issue(job))
		return job->spec.flow_sleep_ns ? pause_now(job, job->spec.flow_sleep_ns, now_ns) :
						 JOB_HOLD;
	step = next_range(job, op);
	job->arrival.op = op;
	job->arrival.offset_bytes = step.offset_bytes;
	job->arrival.length_bytes = step.length_bytes;
	return issue_chosen(job, io, now_ns);
}

/*
 * fio looks once after each request, even the last, and by default counts those that completed.
 * So it fills its queue before it thinks, and what drains then counts towards the next time.
 */
static bool thinks_now(struct sim_job *job, u64 now_ns)
{
	const struct job_spec *spec = &job->spec;
	u64 uncounted = spec->think_by_issue ? 0 : job->in_flight;
	u64 count = job->issued - min(uncounted, job->issued);
	u64 period_ns = spec->thinktime_iotime_ns + spec->thinktime_ns;

	job->may_think = false;
	if (!(spec->thinktime_blocks && count >= job->thought_at + spec->thinktime_blocks) &&
	    !(spec->thinktime_iotime_ns &&
	      now_ns - job->origin_ns >= job->thought_ns + period_ns))
		return false;
	job->thought_at = count;
	job->paused_at = job->issued;
	job->thought_ns = now_ns - job->origin_ns;
	for (enum sim_op op = 0; spec->rate_ignore_thinktime && op < SIM_NR_DIRS; op++)
		job->due_ns[op] += job->interval_ns[op] ? spec->thinktime_ns : 0;
	return true;
}

static bool pass_is_over(const struct sim_job *job)
{
	/* A backlog that is due belongs to the pass, unless the job has issued all that it may. */
	if (job->verifier.due && job->left_bytes && !job->pass_closing)
		return false;
	return job->left_bytes <= job->pass_floor_bytes ||
	       (job->pass_cut && !job->trimmed.length_bytes);
}

/* Only these do not come back to their start by themselves. */
static void rewind_ranges(struct sim_job *job)
{
	if (!job->spec.strided && (job->spec.random || !job->spec.mixed))
		return;
	if (job->walk)
		walk_rewind(job->walk);
	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++)
		job->patterns[op].position = 0;
}

/* What verification read and trimwrite trimmed counts towards io_size here, as in fio. */
static enum job_step next_pass(struct sim_job *job, u64 now_ns)
{
	job->loops_left -= !!job->loops_left;
	/* With loops to go and nothing to issue, fio makes one empty pass, and flushes after it. */
	if (!job->left_bytes && job->loops_left) {
		job->loops_left = 0;
		job->flushes_due = job->end_flushes;
		return sleep_until(job, now_ns);
	}
	if (!job->left_bytes || (job->has_passes && !job->spec.time_based && !job->loops_left &&
				 job->done_bytes >= job->extent.io_bytes))
		return JOB_END;
	rewind_ranges(job);
	job->flushes_due = flush_is_due(job);
	job->pass_cut = false;
	job->pass_closing = false;
	job->pass_floor_bytes = job->left_bytes - min(job->left_bytes, job->extent.pass_bytes);
	return sleep_until(job, now_ns);
}

/* Wait for its requests, flush, verify, and wait again. */
static enum job_step close_pass(struct sim_job *job, struct sim_io *io, u64 now_ns)
{
	if (!job->pass_closing) {
		/* fio makes a flush that is due before it finds that no block is left. */
		bool makes_due = (job->left_bytes || job->extent.under_limit) &&
				 (job->pass_cut || !spec_queues(&job->spec, SIM_WRITE));

		if (job->flushes_due &&
		    (flushes_each_write(&job->spec) || (flush_is_due(job) && makes_due)))
			return next_flush(job, io, now_ns);
		if (job->in_flight)
			return JOB_HOLD;
		job->pass_closing = true;
		job->flushes_due = job->end_flushes;
		verify_end_pass(&job->verifier, &job->spec);
	}
	if (job->flushes_due)
		return next_flush(job, io, now_ns);
	if (job->verifier.due)
		return next_check(job, io, now_ns);
	return job->in_flight ? JOB_HOLD : next_pass(job, now_ns);
}

bool job_wind_up(struct sim_job *job)
{
	if (job->state != JOB_RUNNING || job->source.next || !job->end_flushes)
		return false;
	verify_clear(&job->verifier);
	job->left_bytes = 0;
	job->loops_left = 0;
	job->pause_ns = 0;
	job->may_think = false;
	return true;
}

enum job_step job_next_paced(struct sim_job *job, struct sim_io *io, u64 now_ns,
			     struct sim_error *err)
{
	if (job->awaited)
		return JOB_HOLD;
	if (job->pausing)
		return continue_pause(job, now_ns);
	if (!job->source.next && !job->left_bytes && !job->has_passes && !job->flushes_due &&
	    !job->may_think)
		return JOB_END;
	if (job->in_flight >= job->depth || (job->filled && job->in_flight > job->refill_at))
		return JOB_HOLD;
	if (job->may_think && thinks_now(job, now_ns))
		return pause_now(job, job->spec.thinktime_ns, now_ns);
	if (job->source.next)
		return next_arrival(job, io, now_ns, err);
	if (pass_is_over(job))
		return close_pass(job, io, now_ns);
	if (job->has_arrival)
		return issue_chosen(job, io, now_ns);
	if (job->flushes_due)
		return next_flush(job, io, now_ns);
	if (job->verifier.due)
		return next_check(job, io, now_ns);
	return next_request(job, io, now_ns);
}
