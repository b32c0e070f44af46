// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "rules.h"

/* fio lets a job settle for so long before it looks at rate_min. */
#define RATE_GRACE_NS	(2 * SIM_SEC)

static bool is_running(const struct sim_job *job)
{
	return job->state == JOB_RUNNING;
}

static void wake(struct sim *sim, struct sim_job *job)
{
	timer_arm(&sim->paces, &job->pace, sim->clock_ns);
}

static void stop(struct sim *sim, struct sim_job *job)
{
	if (!job_wind_up(job)) {
		sim_stop_job(sim, job);
		return;
	}
	timer_cancel(&sim->deadlines, &job->deadline);
	sim_drive_changed(sim);
	wake(sim, job);
}

static bool waits_for(const struct sim_job *job, const struct sim_job *other)
{
	return other->spec.tenant < job->spec.tenant &&
	       !strcmp(other->spec.name, job->spec.wait_for);
}

bool rules_may_start(const struct sim *sim, const struct sim_job *job)
{
	for (u32 i = 0; job->spec.wait_for[0] && i < sim->nr_jobs; i++)
		if (waits_for(job, sim->jobs[i]) && sim->jobs[i]->state != JOB_DONE)
			return false;
	return true;
}

static bool same_flow(const struct sim_job *job, const struct sim_job *other)
{
	return is_running(other) && other->spec.flow && other->spec.flow_id == job->spec.flow_id;
}

static void wake_flow(struct sim *sim, const struct sim_job *job)
{
	for (u32 i = 0; i < sim->nr_jobs; i++) {
		struct sim_job *other = sim->jobs[i];

		if (same_flow(job, other) && other->rules->flow_held) {
			other->rules->flow_held = false;
			wake(sim, other);
		}
	}
}

/* It may go on unless its share of the flow's requests is more than its share of the weights. */
static bool flow_allows(struct sim_job *job)
{
	struct sim *sim = job->rules->sim;
	double count = 0, weight = 0;

	for (u32 i = 0; i < sim->nr_jobs; i++) {
		if (!same_flow(job, sim->jobs[i]))
			continue;
		count += sim->jobs[i]->rules->flow_count;
		weight += sim->jobs[i]->spec.flow;
	}
	if (job->rules->flow_count * weight > count * job->spec.flow) {
		job->rules->flow_held = !job->spec.flow_sleep_ns;
		return false;
	}
	job->rules->flow_held = false;
	job->rules->flow_count++;
	wake_flow(sim, job);
	return true;
}

static void add_totals(struct job_totals *sum, const struct job_results *res)
{
	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++) {
		sum->ios += res->op[op].ios;
		sum->bytes += res->op[op].bytes;
		sum->latency_ns += res->op[op].latency.sum_ns;
	}
}

static bool reports_with(const struct sim_job *job, const struct sim_job *other)
{
	return other == job ||
	       (job->spec.group_reporting && other->group == job->group && other->rules);
}

/* All that it has done, ramp included; with group_reporting, all that its group has. */
static struct job_totals totals_of(const struct sim *sim, const struct sim_job *job)
{
	struct job_totals sum = {};

	for (u32 i = 0; i < sim->nr_jobs; i++) {
		const struct sim_job *other = sim->jobs[i];

		if (!reports_with(job, other))
			continue;
		add_totals(&sum, &other->results);
		sum.ios += other->rules->ramp.ios;
		sum.bytes += other->rules->ramp.bytes;
		sum.latency_ns += other->rules->ramp.latency_ns;
	}
	return sum;
}

static void restart_results(struct sim *sim, struct sim_job *job)
{
	struct job_results *res = &job->results;

	add_totals(&job->rules->ramp, res);
	results_free(res);
	*res = (struct job_results){
		.start_ns = sim_now(sim), .bin_ns = res->bin_ns, .detailed = res->detailed,
		.error = res->error,
	};
	memset(job->rules->cycle, 0, sizeof(job->rules->cycle));
	sim_drive_changed(sim);
}

static bool any_of(const u64 values[SIM_NR_DIRS])
{
	return values[SIM_READ] || values[SIM_WRITE] || values[SIM_TRIM];
}

static void arm(struct sim *sim, struct sim_job *job)
{
	const struct job_rules *r = job->rules;
	const struct job_spec *spec = &job->spec;
	u64 next_ns = min(min(r->ramp_end_ns, r->stop_ns), r->steady.next_ns);

	job->watched = (job->ramping && spec->ramp_bytes) || spec->latency_target_ns ||
		       any_of(spec->max_latency_ns) || spec->serialize_overlap || job->verifies ||
		       any_of(spec->rate_min_bytes) || any_of(spec->rate_iops_min);
	if (next_ns != RDSSD_NEVER && is_running(job))
		timer_arm(&sim->deadlines, &job->deadline, next_ns);
}

/* Its runtime, and every other rule, counts from here. */
static void begin_measuring(struct sim *sim, struct sim_job *job)
{
	const struct job_spec *spec = &job->spec;
	struct job_rules *r = job->rules;
	u64 now_ns = sim_now(sim);

	if (job->ramping) {
		restart_results(sim, job);
		job_count_afresh(job);
	}
	job->ramping = false;
	r->ramp_end_ns = RDSSD_NEVER;
	if (spec->runtime_ns)
		r->stop_ns = now_ns + spec->runtime_ns;
	if (steady_samples(&spec->steady))
		r->steady.next_ns = now_ns + spec->steady.ramp_ns;
	if (spec->latency_target_ns)
		depth_begin(&r->search, job, sim->clock_ns);
}

void rules_start(struct sim *sim, struct sim_job *job)
{
	const struct job_spec *spec = &job->spec;
	size_t samples_bytes = steady_samples(&spec->steady) * sizeof(struct steady_sample);

	job->rules = sim_zalloc(1, sizeof(*job->rules) + samples_bytes);
	*job->rules = (struct job_rules){
		.sim = sim,
		.ramp_end_ns = spec->ramp_ns ? sim_now(sim) + spec->ramp_ns : RDSSD_NEVER,
		.stop_ns = RDSSD_NEVER, .steady.next_ns = RDSSD_NEVER,
	};
	job->may_issue = spec->flow ? flow_allows : NULL;
	job->ramping = spec->ramp_ns || spec->ramp_bytes;
	if (!job->ramping)
		begin_measuring(sim, job);
	arm(sim, job);
}

/* A group that reports as one is judged by the first of its jobs that is running. */
static bool judges(const struct sim *sim, const struct sim_job *job)
{
	for (struct sim_job **other = sim->jobs; *other != job; other++)
		if (reports_with(job, *other) && is_running(*other) &&
		    steady_samples(&(*other)->spec.steady))
			return false;
	return true;
}

static void check_steady(struct sim *sim, struct sim_job *job)
{
	struct steady_watch *watch = &job->rules->steady;

	steady_sample(watch, &job->spec.steady, totals_of(sim, job));
	watch->next_ns += job->spec.steady.interval_ns;
	if (!watch->attained || !judges(sim, job))
		return;
	for (u32 i = 0; i < sim->nr_jobs; i++) {
		struct sim_job *other = sim->jobs[i];

		if (!reports_with(job, other) || !steady_samples(&other->spec.steady))
			continue;
		other->rules->stop_ns = sim_now(sim);
		if (other != job)
			arm(sim, other);
	}
}

void rules_deadline(struct sim *sim, struct sim_job *job)
{
	struct job_rules *r = job->rules;
	u64 now_ns = sim_now(sim);

	if (r->ramp_end_ns <= now_ns)
		begin_measuring(sim, job);
	if (r->steady.next_ns <= now_ns)
		check_steady(sim, job);
	if (r->stop_ns <= now_ns)
		stop(sim, job);
	else
		arm(sim, job);
}

/* A list in ignore_error overrides continue_on_error, which covers only EIO and EILSEQ. */
static bool tolerates(const struct job_spec *spec, enum sim_op op, int error)
{
	u32 kind = op != SIM_READ;

	if (spec->ignore_error[kind])
		return error < 64 && spec->ignore_error[kind] >> error & 1;
	return spec->continue_on_error >> kind & 1 && (error == EIO || error == EILSEQ);
}

/* A failure that takes no time could repeat without end. */
static void note_error(struct sim_job *job, const struct sim_io *io, u64 latency_ns)
{
	int error = -io->req.status;

	if (!tolerates(&job->spec, io->op, error) || (!latency_ns && job->spec.time_based)) {
		job->results.error = job->results.error ?: error;
		return;
	}
	job->rules->nr_errors++;
	job->rules->first_error = job->rules->first_error ?: error;
}

static void time_out(struct sim_job *job, enum sim_op op, u64 latency_ns, const char *limit)
{
	if (job->results.error)
		return;
	job->results.error = ETIMEDOUT;
	snprintf(job->rules->why, sizeof(job->rules->why), "a %s took %.1f us, more than %s",
		 sim_op_names[op], (double)latency_ns / SIM_USEC, limit);
}

/* As in fio, a cycle begins and ends at a completion, so a slow job is judged fairly. */
static void check_rate(struct sim *sim, struct sim_job *job, enum sim_op op)
{
	const struct op_results *res = &job->results.op[op];
	struct rate_cycle *cycle = &job->rules->cycle[op];
	const struct job_spec *spec = &job->spec;
	u64 now_ns = sim_now(sim), span_ns = now_ns - cycle->start_ns;
	double bytes, ios;

	if (now_ns < job->results.start_ns + RATE_GRACE_NS ||
	    (cycle->start_ns && span_ns < spec->rate_cycle_ms * SIM_MSEC))
		return;
	bytes = (double)(res->bytes - cycle->bytes) * SIM_SEC / span_ns;
	ios = (double)(res->ios - cycle->ios) * SIM_SEC / span_ns;
	if (cycle->start_ns && !job->results.error &&
	    (bytes < spec->rate_min_bytes[op] || ios < spec->rate_iops_min[op])) {
		job->results.error = EIO;
		snprintf(job->rules->why, sizeof(job->rules->why),
			 "its %ss fell to %.0f IOPS and %.0f bytes a second, under %s",
			 sim_op_names[op], ios, bytes,
			 bytes < spec->rate_min_bytes[op] ? "rate_min" : "rate_iops_min");
	}
	*cycle = (struct rate_cycle){ now_ns, res->bytes, res->ios };
}

static void note_ramp(struct sim *sim, struct sim_job *job, u32 bytes)
{
	for (u32 i = 0; i < sim->nr_jobs; i++)
		if (reports_with(job, sim->jobs[i]))
			sim->jobs[i]->rules->ramp_bytes += bytes;
	/* This request is the first that counts. */
	if (job->rules->ramp_bytes < job->spec.ramp_bytes + bytes)
		return;
	begin_measuring(sim, job);
	arm(sim, job);
}

static void follow_target(struct sim *sim, struct sim_job *job, enum sim_op op, u64 latency_ns)
{
	enum depth_event event = depth_note(&job->rules->search, job, latency_ns, sim->clock_ns);

	if (event == DEPTH_FOUND)
		restart_results(sim, job);
	else if (event == DEPTH_MEASURED)
		stop(sim, job);
	else if (event == DEPTH_MISSED)
		time_out(job, op, latency_ns, "latency_target, at depth 1");
}

/* The reads that follow a pass are not in the run time of its writes and trims. */
static void note_verified(struct sim *sim, struct sim_job *job, const struct sim_io *io)
{
	u64 spent_ns = sim->clock_ns - max(io->issued_ns, job->rules->verified_ns);

	job->rules->verified_ns = sim->clock_ns;
	spent_ns = min(spent_ns, sim_now(sim) - job->results.start_ns);
	job->results.op[SIM_WRITE].untimed_ns += spent_ns;
	job->results.op[SIM_TRIM].untimed_ns += spent_ns;
}

void rules_complete(struct sim *sim, struct sim_job *job, struct sim_io *io, u64 latency_ns)
{
	const struct job_spec *spec = &job->spec;

	io->busy = false;
	if (job->pass_closing && io->op == SIM_READ)
		note_verified(sim, job, io);
	if (io->req.status)
		note_error(job, io, latency_ns);
	if (io->req.status || io->op == SIM_FLUSH || !is_running(job))
		return;
	if (job->ramping) {
		if (spec->ramp_bytes)
			note_ramp(sim, job, io->req.length_bytes);
		return;
	}
	if (spec->max_latency_ns[io->op] && latency_ns > spec->max_latency_ns[io->op])
		time_out(job, io->op, latency_ns, "max_latency");
	if (spec->rate_min_bytes[io->op] || spec->rate_iops_min[io->op])
		check_rate(sim, job, io->op);
	if (spec->latency_target_ns)
		follow_target(sim, job, io->op, latency_ns);
}

static bool ends_with(const struct sim_job *job, const struct sim_job *other)
{
	if (!job->spec.exitall && !(job->spec.exitall_on_error && job->results.error))
		return false;
	if (job->spec.exit_what == EXIT_GROUP)
		return other->group == job->group;
	return job->spec.exit_what == EXIT_ALL || is_running(other);
}

void rules_finish(struct sim *sim, struct sim_job *job)
{
	struct job_results *res = &job->results;

	/* If it reads only after its passes, those are not in the run time of its reads. */
	if (job->verifies && !job->spec.mixed && !job->spec.verify.backlog)
		res->op[SIM_READ].untimed_ns = results_runtime_ns(res, SIM_WRITE);
	if (job->spec.flow)
		wake_flow(sim, job);
	for (u32 i = 0; i < sim->nr_jobs; i++) {
		struct sim_job *other = sim->jobs[i];

		if (other->state > JOB_RUNNING)
			continue;
		/* One that never started has ended nothing. */
		if (job->rules && ends_with(job, other))
			stop(sim, other);
		else if (other->state == JOB_WAITING && other->phase <= sim->phase &&
			 waits_for(other, job) && !other->deadline.position)
			timer_arm(&sim->deadlines, &other->deadline,
				  max(other->earliest_ns, sim_now(sim)));
	}
}

const char *rules_error_text(const struct sim_job *job)
{
	static char text[128];

	if (job->rules && job->rules->why[0])
		return job->rules->why;
	snprintf(text, sizeof(text), "the drive failed a request: %s",
		 job->results.error == ENODATA ? "an uncorrectable read" :
						 strerror(job->results.error));
	return text;
}
