/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The simulator's public interface: a drive and the jobs that use it, on a virtual clock.
 * Of a job, its @spec, @state and @results are public. There are three times:
 *
 *   the model's clock
 *   the pacing clock = the model's * time_scale: latencies, rates, thinktime
 *   simulation time  = the pacing clock + offset_ns: starts, ends, results
 *
 * So adding to offset_ns moves the run on, while the model, the requests in
 * flight and the jobs' sleeps stay as they are. This interface speaks
 * simulation time.
 */
#ifndef _SIM_ENGINE_H
#define _SIM_ENGINE_H

#include <stdio.h>

#include "jobs/job.h"
#include "trace/options.h"

struct output_kind;
struct trace_replay;

struct sim {
	struct rdssd_model *model;
	struct sim_job **jobs;
	u32 nr_jobs;
	u64 skipped_ns;			/* all that was not simulated exactly */
	u64 audits, failed_audits;	/* of those skips */
	double counter_doubt[RDSSD_MAX_COUNTERS];	/* the variance that they left in each */
	bool failed;
	bool bad_input;			/* it failed because a job's source did */
	struct sim_error error;

	/* The caller may set these. */
	bool exact;			/* never skip ahead */
	bool skip;			/* skip ahead even in a run that would be short without */
	/* Only the drive matters: a job survives errors, and a slow source needs no sample. */
	bool state_only;
	/* Called many times a second of real time. */
	void (*progress)(void *context, const struct sim *sim);
	void *progress_context;

	/* private: */
	u64 time_scale;
	u64 clock_ns;			/* the pacing clock */
	u64 offset_ns;
	struct sim_skipper *skipper;
	u32 steps, steps_to_poll;
	u64 requests;			/* that have completed */

	struct sim_recorder *recorder;	/* or NULL */
	u64 next_row_ns;		/* of that, or RDSSD_NEVER */

	struct timer_heap paces;	/* sleeping jobs, on the pacing clock */
	struct timer_heap deadlines;	/* startdelays and runtimes, in simulation time */

	struct job_file *job_file;	/* of sim_add_endless_jobs(), or NULL */
	u32 jobs_made, unfinished;
	u32 phase, phase_unfinished;	/* a stonewall begins a phase */
	u32 last_phase, last_group;
};

/* @cfg comes from rdssd_config_resolve(). Returns NULL on failure. */
struct sim *sim_create(const struct rdssd_config *cfg, struct sim_error *err);

/* The same around @model, whose clock is at zero. It is the sim's from now on, or is freed. */
struct sim *sim_adopt(struct rdssd_model *model, struct sim_error *err);
void sim_destroy(struct sim *sim);

/*
 * Add the numjobs copies of @spec at the end of sim->jobs, and return the first
 * or NULL. Their startdelay runs from now. A job stays until it is removed.
 */
struct sim_job *sim_add_job(struct sim *sim, const struct job_spec *spec, struct sim_error *err);

/* Add a job that takes its requests from @source; @spec gives its name, depth and times. */
struct sim_job *sim_add_source(struct sim *sim, const struct job_spec *spec,
			       const struct job_source *source);

/*
 * Add the jobs of the fio file at @path, at most once for a @sim. Its files count as written. The
 * jobs after its last stonewall run for @runtime_ns, and those before it as they are written.
 */
int sim_add_endless_jobs(struct sim *sim, const char *path, u64 runtime_ns, struct sim_error *err);

/*
 * Add the trace at @path, or "-", as the last job, or return NULL. @options need not describe
 * the drive. What was understood is said on standard error: the format now, and the totals by
 * sim_trace_print_totals() after the run. sim_trace_was_bad() says if a line made the run fail.
 */
struct trace_replay *sim_add_trace(struct sim *sim, const char *path,
				   const struct trace_options *options, struct sim_error *err);
void sim_trace_print_totals(const struct trace_replay *replay);
bool sim_trace_was_bad(const struct trace_replay *replay);

/* Issue nothing more. The job ends when its requests have completed. */
void sim_stop_job(struct sim *sim, struct sim_job *job);

/* Free a job that is JOB_DONE. */
void sim_remove_job(struct sim *sim, struct sim_job *job);

/*
 * Run to @until_ns, which may be RDSSD_NEVER. sim_run() stops sooner when all
 * jobs have ended, and sim_run_job() when @job has; sim_run_to() goes on with
 * the drive idle. They return 0, or -EINVAL with the cause in sim->error. A
 * request that fails only ends its job, with results.error set.
 */
int sim_run(struct sim *sim, u64 until_ns);
int sim_run_job(struct sim *sim, const struct sim_job *job, u64 until_ns);
int sim_run_to(struct sim *sim, u64 until_ns);

/*
 * For --stats-log, a row of the drive's counters and latencies for each interval.
 * The log is sim->recorder until it ends, with a last row for what is left of an interval.
 */
extern const struct output_kind stats_output;
void stats_log_begin(struct sim *sim, FILE *csv, u64 interval_ns);
void stats_log_end(struct sim *sim);

/* Call this after changing the drive behind the engine's back. */
void sim_drive_changed(struct sim *sim);

static inline u64 sim_now(const struct sim *sim)
{
	return sim->clock_ns + sim->offset_ns;
}

/* Whether there are jobs, and all of them have ended. */
bool sim_has_ended(const struct sim *sim);

/* The errno of the first job, in the order of their adding, that has met an error; or 0. */
int sim_first_error(const struct sim *sim);

/* For a job's source: the time on which its arrivals count, its requests in flight, and a seed. */
u64 sim_job_elapsed_ns(const struct sim *sim, const struct sim_job *job);
u32 sim_job_in_flight(const struct sim_job *job);
u64 sim_job_seed(const struct sim_job *job);

#endif
