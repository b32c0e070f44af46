/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One running job: which request comes next, and when. It knows no model; the
 * engine asks it for requests. Its times are on the engine's pacing clock.
 */
#ifndef _SIM_JOB_H
#define _SIM_JOB_H

#include <rdssd/model.h>

#include "pattern.h"
#include "results.h"
#include "timers.h"
#include "verify.h"
#include "walk.h"

/* A request of a trace. */
struct arrival {
	enum sim_op op;
	u64 offset_bytes;
	u32 length_bytes;
	u64 time_ns;		/* since the job's start; never goes back */
	bool timed;		/* its response time runs from @time_ns, even if it has to wait */
	bool fua;		/* a write with forced unit access */
};

/* One pass of a source that repeats. @ns is its period, or 0 if it is untimed. */
struct job_pass {
	u64 requests[SIM_NR_OPS], bytes[SIM_NR_OPS], ns;
};

/**
 * struct job_source - requests that replace the spec's
 * @next: returns 1, 0 at the end, or -errno. The job ends no sooner than the last time set.
 * @context: for each call
 * @draw: as job_draw(), for a source that goes on alike and so can be skipped over
 * @pass: if it goes round in passes, one of them; NULL until that is known
 * @passes_left: how many whole passes can be skipped now; it may be none yet
 * @forward: count so many passes as made. The times of arrivals go on without a gap.
 * @close: optional; called when the job is freed
 */
struct job_source {
	int (*next)(void *context, struct arrival *arrival, struct sim_error *err);
	void *context;
	void (*draw)(void *context, enum sim_op op, struct arrival *arrival);
	const struct job_pass *(*pass)(void *context);
	u64 (*passes_left)(void *context);
	void (*forward)(void *context, u64 passes);
	void (*close)(void *context);
};

struct sim_io {
	struct rdssd_request req;
	struct sim_job *job;
	struct sim_io *next;	/* free, or in a batch, or waiting for room in the drive's queue */
	enum sim_op op;
	bool busy;		/* in flight, if the job has serialize_overlap */
	u64 issued_ns;
	struct sim_io *merged;	/* the next of the requests that the drive gets as one */
	struct written own;	/* the job's range, while @req has the drive's */
};

/* Of a read that was drawn: whether it stands for its neighbours too. */
enum job_heat {
	READ_EVEN,		/* the job reads them all alike */
	READ_HOT,		/* it stands only for itself */
	READ_COLD,		/* it is from the long tail of a skewed job */
};

enum job_state {
	JOB_WAITING,		/* for its stonewall or its startdelay */
	JOB_RUNNING,
	JOB_DRAINING,		/* it issues no more */
	JOB_DONE,
};

enum job_step {
	JOB_ISSUE,		/* here is a request */
	JOB_SLEEP,		/* ask again at wake_ns */
	JOB_HOLD,		/* ask again after a completion */
	JOB_END,
	JOB_FAIL,		/* the source failed */
};

struct sim_job {
	enum job_state state;
	u32 in_flight;
	struct sim_io *free_ios;
	u64 left_bytes;		/* not yet issued */
	bool plain;		/* one pattern, and nothing that paces or interrupts it */
	bool watched;		/* rules_complete() sees every request */
	struct pattern *pattern[SIM_NR_DIRS];	/* NULL for a direction that it does not use */
	struct walk *walk;	/* if set, it gives the ranges, and the patterns only their hull */

	/* Pacing */
	u64 origin_ns, wake_ns;
	double interval_ns[SIM_NR_DIRS];	/* between requests; zero for no limit */
	double due_ns[SIM_NR_DIRS];		/* since origin_ns */
	bool pausing;		/* it waits for all in flight, and then for pause_ns */
	u64 pause_ns;
	const struct sim_io *awaited;		/* it issues nothing until this one is done */
	u64 issued, writes;	/* requests of the pattern, so far */
	u64 thought_at, thought_ns;		/* the count and the time of the last thinktime */
	u64 paused_at;		/* @issued when it last began to think */
	u64 unmoved_bytes;	/* that job_forward() has yet to move its reads on by */
	u64 waits;		/* how often it was ahead of its rate, or of its arrivals */
	bool may_think;		/* it has issued since it last looked */
	u32 depth;		/* at most spec_depth() */
	u32 refill_at;		/* once its queue was full, it waits until so few are in flight */
	bool filled;
	u64 random, first_random;

	/* What goes out before the pattern's next request */
	u64 flushes_due;
	u32 end_flushes;	/* that each pass ends with */
	bool flushes_on_close;	/* each of its files, within a pass too */
	struct written trimmed;	/* trimwrite has yet to write it */
	struct verifier verifier;
	bool verifies;

	/*
	 * Every job lets its queue run empty at the end of a pass. It has_passes if more happens
	 * there, or if they may end early.
	 */
	bool has_passes, pass_cut, pass_closing;
	bool short_passes;	/* with holes, it reaches the end of its files before their size */
	u64 pass_floor_bytes;	/* left_bytes at the end of this one */
	u64 loops_left, done_bytes, left_ios;

	struct job_source source;
	struct arrival arrival;
	bool has_arrival, source_ended;
	u64 arrived_ns;		/* when the source's latest request went out, since origin_ns */

	/* Sees each completion; a job that has one cannot be skipped over. */
	void (*observe)(void *context, const struct sim_io *io, u64 latency_ns, u64 now_ns);
	void (*observe_issue)(void *context, const struct sim_io *io);
	void *observer;

	/* The rules' */
	struct job_rules *rules;
	bool ramping;		/* what it does is not yet counted */
	bool (*may_issue)(struct sim_job *job);	/* asked last; if so, it does issue */

	/* The engine's */
	u32 number;		/* from 1, as in the names of fio's logs */
	u32 group, phase;
	u64 earliest_ns;	/* the end of its startdelay, in simulation time */
	struct timer pace, deadline;
	u32 batch;		/* spec_merge_batch() */
	u32 ring_at;		/* libaio's next place in its ring of iodepth requests */
	bool reshaped;		/* its requests are merged or grown on their way to the drive */
	u32 queue_room;		/* requests that its queue to the drive would still take */
	struct sim_io *waiting, **waiting_tail;

	struct sim_io *ios;
	struct pattern patterns[SIM_NR_DIRS];
	struct job_extent extent;
	struct job_spec spec;
	struct job_results results;
};

struct sim_job *job_create(const struct job_spec *spec, const struct job_extent *extent,
			   u32 number);

/* A job to give a source to. It keeps no bins, which would grow with the length of the trace. */
struct sim_job *job_alloc(const struct job_spec *spec, u32 number);

/* Keep its results by the window, which a job with a source does not do by itself. */
void job_keep_bins(struct sim_job *job);
void job_destroy(struct sim_job *job);

enum job_step job_next_paced(struct sim_job *job, struct sim_io *io, u64 now_ns,
			     struct sim_error *err);

/* Let number_ios count from now. */
void job_count_afresh(struct sim_job *job);

/* End it early. Returns true if it has to be asked for a last flush, and then ends by itself. */
bool job_wind_up(struct sim_job *job);

/*
 * For skipping ahead, which leaves the pacing clock alone. A steady job goes on alike
 * until its runtime or left_bytes end, and only it may be given to the calls below.
 */
bool job_is_steady(const struct sim_job *job);

/* Whether each pass reads the same blocks, and writes the same others. */
bool job_repeats_its_mix(const struct sim_job *job);

/* Whether some of its reads are much likelier than their neighbours. */
bool job_is_skewed(const struct sim_job *job);

/*
 * Give the range of a request. A read is any one of the job's, as likely as it is among them all,
 * and the job stays where it is. A write or trim is the next in order.
 */
enum job_heat job_draw(struct sim_job *job, enum sim_op op, struct arrival *arrival);

/*
 * Count @requests as made. Reads move on by as many, as they were not drawn so; those in order
 * by whole rows of @row_bytes, so that they go on at the die where they left off.
 */
void job_forward(struct sim_job *job, enum sim_op op, u64 requests, u64 bytes, u64 row_bytes);

/* How far into its range the next read is, if it reads one range in order; or U64_MAX. */
u64 job_read_position(const struct sim_job *job);

/* What its size, or its passes, leave it to do, as a multiple of what it has done. */
double job_left_times(const struct sim_job *job);

static inline u64 job_ios(const struct sim_job *job)
{
	const struct op_results *r = job->results.op;

	return r[SIM_READ].ios + r[SIM_WRITE].ios + r[SIM_TRIM].ios + r[SIM_FLUSH].ios;
}

/* The mean time that its rate puts between a request of @bytes and the next; 0 for no limit. */
static inline double job_gap_ns(const struct sim_job *job, enum sim_op op, double bytes)
{
	return job->interval_ns[op] * (job->spec.poisson ? 1 : bytes / job->spec.bs_bytes[op]);
}

/* On JOB_ISSUE, @io has its op, range and issued_ns. */
static inline enum job_step job_next(struct sim_job *job, struct sim_io *io, u64 now_ns,
				     struct sim_error *err)
{
	struct pattern *pattern = job->pattern[job->spec.op];

	if (!job->plain || job->left_bytes <= job->pass_floor_bytes)
		return job_next_paced(job, io, now_ns, err);
	io->op = job->spec.op;
	io->issued_ns = now_ns;
	io->req.offset_bytes = pattern_next_offset(pattern);
	io->req.length_bytes = pattern->bs_bytes;
	job->left_bytes -= min(job->left_bytes, pattern->bs_bytes);
	return JOB_ISSUE;
}

#endif
