/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the files of skip/ share. A *sample* is a recorded part of the run: a *window* of exact
 * simulation, or a *lap* of the drive's cycles. A *stretch* is time that is skipped at the pace of
 * a sample. The next sample audits it, and so earns or loses *trust*. Times are simulation time.
 */
#ifndef _SIM_SKIPPER_H
#define _SIM_SKIPPER_H

#include <math.h>

#include "model/warm.h"
#include "skip.h"

/* The work, counted in requests, that takes about ten seconds to simulate exactly. */
#define EXACT_WORK		5e7
/* However well audits go, a flow has so many requests simulated. */
#define LEAST_IOS		2500
/* The least work of a window. */
#define WINDOW_WORK		8000
/* The die of a request that makes up this part of a job's reads sets the job's pace. */
#define HOT_SHARE		0.04
/* A reader in order that makes so many passes is taken to be everywhere in its range at once. */
#define RUN_PASSES		64
/* A sample notes its totals this often, so that a stretch can follow its course. */
#define MARK_NS			(250 * SIM_MSEC)
#define MOST_MARK_DOUBLES	1000000
#define MOST_REGIMES		64U
#define MOST_STRATA		1024
#define DRIVE_HISTOGRAMS	RDSSD_HIST_LATENESS

/**
 * struct flow_totals - what one flow has done
 * @ios: its requests
 * @bytes: their size
 * @page_reads: the flash pages that they read
 * @waits: how often its job was ahead of its rate, and waited
 * @lag_ns: how far it fell behind its rate
 * @sum_ns: of its latencies
 * @sum_squares: of its latencies
 * @slow: for an audit, its requests that took longer than the run's P99
 */
struct flow_totals {
	double ios, bytes, page_reads, waits, lag_ns, sum_ns, sum_squares, slow;
};

/* How often windows were polled, and found each pause in the writes that the drive waits for. */
struct pause_counts {
	double polls, found[WARM_PAUSES];
};

/*
 * Totals are all doubles, so that they can be added and scaled as arrays. Those of a sample are
 * followed by its histograms: the drive's, and then one for each flow.
 */
struct totals {
	double ns, work, asked_ns, backlog_units;
	double stratum;		/* no total: in a mark, the index of the last one used */
	struct pause_counts write_pauses;
	double counter[RDSSD_MAX_COUNTERS];
	struct flow_totals flow[];
};

struct sample {
	struct totals *sum;
	double *marks;		/* the run's totals at its start, along the way and at its end */
	u32 nr_marks;
};

/* A typical read, and the errors that it would have seen when last assessed. */
struct probe {
	u64 offset_bytes;
	double errors;
};

/* A job's requests of one kind. */
struct flow {
	struct sim_job *job;
	enum sim_op op;
	struct op_results *results;
	struct probe *probes;
	struct flow_totals visit;	/* when the regime began */
	u64 window_ios;		/* that the window has to reach */

	/* The plan for a stretch */
	double rate, request_bytes;	/* requests a ns, and their mean size */
	double repaying;	/* as much of that rate pays off @debt_ios */
	double lagging;		/* the part of the time by which it falls behind its rate */
	bool nominal;		/* its rate is known, and not measured */

	double best_rate;	/* of any window */
	double debt_ios;	/* that audits found stretches to have left out */
	double ios_due, bytes_due;	/* fractions that have yet to be credited */
	double unmade, cold_reads;	/* page reads or bytes that have yet to reach the drive */
	u64 phase, round_bytes;	/* for drawing reads evenly */
	struct rdssd_request req;	/* the latest that was made */
};

/**
 * struct trust - how far one kind of sample has held
 * @noise: for each total, the mean square of what audits found it off by, for a ns of sample
 * @audits: how many there were
 * @failed: the last one did, in the same stratum
 * @noisy: the noise allows too little to be skipped
 * @gain: the most time to skip for the time of a sample; it grows while audits pass
 * @ratio: the time that the last audit granted for the time of its sample
 * @credit_ns: what is left of that
 * @skipped_ns: and what has been used
 */
struct trust {
	struct totals *noise;
	u32 audits;
	bool failed, noisy;
	double gain, ratio, credit_ns, skipped_ns;
};

/* How far each total scatters from one interval of a log to the next. */
struct scatters {
	struct scatter counter[RDSSD_MAX_COUNTERS];
	struct op_scatter flow[];
};

/* One kind of the drive's work, with the same jobs behind their rates, and the same asleep. */
struct regime {
	u64 key;
	struct trust trust;
	double visit_work;	/* for how long it lasted the last time */
	double ns;		/* and before this time, in all */
	double window_work, first_stride_ns;
	double deficit;		/* what skipping has lately cost beyond its worth */
	double barred_work;	/* that grew too large, so it is not tried again before this */
	struct stratum *latest;
};

/* A regime at one level of the cost of reading, within which the jobs run alike. */
struct stratum {
	u64 key, regime_key;
	struct sample sample;	/* the latest windows that agree */
	double log_cost;
	u32 backlog_units;
	bool level;		/* the write buffer neither filled nor drained */
	struct flow *lead;	/* if set, the sample is of its whole passes, and has a course */
	u64 pause_ns;		/* between its pauses, if a stretch has to span that */
};

struct laps {
	struct renewals *renewals;
	struct landmark first, last;	/* of the lap being recorded */
	struct sample lap, previous;
	struct trust trust;
	u32 turns, wanted_turns;
};

/* For one set of running jobs. */
struct skipper {
	struct sim *sim;
	struct warming *warming;
	struct flow *flows;
	u32 nr_flows, nr_probes;	/* the second for each flow that reads */
	size_t head, mark, whole;	/* the doubles of totals: bare, of a mark, of a sample */
	struct totals *origin, *scratch;
	u64 until_ns, random, log_random, pause_phase;
	double span_ns;			/* the time for which these jobs are likely to run */

	struct activity activity;
	u64 pauses;			/* changes when a burst ends */
	struct read_cost cost;
	double cost_holds_ns;
	double placeless_ns;		/* the part of the cost that is the same at every place */
	double errors_moved;		/* in steps, since the assessment before */
	struct regime regimes[MOST_REGIMES], *regime;
	struct stratum strata[MOST_STRATA];
	u32 nr_regimes, nr_strata, most_strata;
	void *scatters;			/* those of each stratum, one after the other */
	size_t scatters_bytes;
	/* When the regime began; and when the queues will be fit for a skip, and for a window. */
	double visit_ns, visit_work, skippable_work, settled_work;
	double stride_ns;		/* the longest stretch in which the cost moves by a step */
	double earlier_cost_ns;		/* @placeless_ns before the stretch before the last */
	u64 visit_stretches;

	struct sample window;		/* being recorded, if it has marks */
	struct totals *middle;		/* the run's totals half way through it */
	struct pause_counts write_pauses;
	double window_work, window_log_cost;
	struct flow *lead;		/* the window ends with one of its passes, or pauses */
	u64 lead_period;		/* the requests of one */
	bool by_pauses, aligned;	/* if it is pauses; and then whether it began with one */
	u64 awaited_after;		/* the lead's @paused_at while one is awaited, or U64_MAX */

	bool has_skipped;
	struct stratum *used;		/* by the last stretch */
	double passes_ahead;		/* of a trace: counted as made, but not yet credited */
	struct laps laps;
};

#define for_each_flow(sk, f) \
	for (struct flow *f = (sk)->flows; f < (sk)->flows + (sk)->nr_flows; f++)
#define FLOW(sk, totals, f)	(&(totals)->flow[(f) - (sk)->flows])

/* skip.c: whether the drive still allows skipping. */
bool skipper_is_allowed(const struct skipper *sk);
bool may_change_course(struct skipper *sk);

/* allowed.c: NULL if @job can be skipped over; or else the option that is in the way, or "". */
const char *job_objection(const struct sim *sim, const struct sim_job *job);
const char *first_skip_objection(const struct skipper *sk);

/* sample.c */
double work_done(const struct sim *sim);
double flow_lag_ns(const struct sim *sim, const struct flow *f);
bool flow_is_behind(const struct sim *sim, const struct flow *f);
struct totals *totals_create(size_t doubles);
void totals_measure(const struct skipper *sk, struct totals *t, size_t doubles);
void totals_add(struct totals *sum, const struct totals *t, double factor, size_t doubles);
void sample_begin(const struct skipper *sk, struct sample *s);
void sample_mark(const struct skipper *sk, struct sample *s);
void sample_end(const struct skipper *sk, struct sample *s);
void sample_free(struct sample *s);

/* strata.c */
double dies_depth(const struct skipper *sk);
bool regime_update(struct skipper *sk);
void regime_unsettle(struct skipper *sk, bool changed);
void conditions_assess(struct skipper *sk);
void probes_draw(struct skipper *sk);
bool makes_many_passes(const struct skipper *sk, const struct flow *f);
u64 stratum_key(const struct skipper *sk, double log_cost);
struct stratum *stratum_find(struct skipper *sk, double log_cost);

/* window.c */
void window_begin(struct skipper *sk);
u32 window_poll(struct skipper *sk);

/* audit.c */
bool audit(struct skipper *sk, struct trust *trust, const struct totals *predicted,
	   struct totals *found);
void doubt_visit(struct skipper *sk, bool was_working);
void trust_spend(struct skipper *sk, struct trust *trust, double ns);

/* scatter.c */
void scatter_learn(struct skipper *sk, struct scatters *scatters);

/* plan.c */
double plan_stretch(struct skipper *sk, const struct totals *sample);
double plan_owed_ns(struct skipper *sk);
double passes_a_ns(const struct skipper *sk, const struct totals *sample);

/* stretch.c */
u64 stretch_run(struct skipper *sk, const struct totals *sample, u64 most_ns);
void stretch_read(struct skipper *sk, const struct totals *sample, u64 ns);

/* credit.c */
void credit_host(struct sim *sim, enum sim_op op, u64 ios, u64 bytes);
void credit_evenly(struct skipper *sk, const struct totals *sample, u64 ns);
void credit_course(struct skipper *sk, const struct sample *s, const struct flow *lead, u64 ns);

/* laps.c */
void laps_mark(struct skipper *sk);
bool laps_poll(struct skipper *sk);

static inline struct totals *sample_mark_at(const struct skipper *sk, const struct sample *s, u32 i)
{
	return (struct totals *)&s->marks[i * sk->mark];
}

static inline double *totals_histogram(const struct skipper *sk, const struct totals *t, u32 index)
{
	return (double *)t + sk->head + index * RDSSD_HIST_BUCKETS;
}

static inline double *flow_histogram(const struct skipper *sk, const struct totals *t,
				     const struct flow *f)
{
	return totals_histogram(sk, t, DRIVE_HISTOGRAMS + (f - sk->flows));
}

static inline struct scatters *scatters_of(const struct skipper *sk, u32 stratum)
{
	return sk->scatters + stratum * sk->scatters_bytes;
}

static inline double over_the_span(const struct skipper *sk, double so_far)
{
	return so_far * sk->span_ns / (sim_now(sk->sim) - sk->origin->ns + 1);
}

/* What @field of the totals is likely to come to while these jobs run, from its value @now. */
#define EXPECTED(sk, field, now)	over_the_span(sk, (now) - (sk)->origin->field)

static inline double expected_count(const struct skipper *sk, u32 i)
{
	return EXPECTED(sk, counter[i], rdssd_model_stats(sk->sim->model)->counter[i]);
}

/* How long the regime is likely to last: as the last time, unless it is already longer. */
static inline double regime_work(const struct skipper *sk)
{
	return fmax(sk->regime->visit_work, work_done(sk->sim) - sk->visit_work);
}

/* The passes that a flow is likely to make over its range. */
static inline double flow_passes(const struct skipper *sk, const struct flow *f)
{
	return EXPECTED(sk, flow[f - sk->flows].bytes, f->results->bytes) /
	       f->job->extent.size_bytes;
}

/* The pass of a job that repeats a trace, or NULL. */
static inline const struct job_pass *pass_of(const struct sim_job *job)
{
	return job->source.pass ? job->source.pass(job->source.context) : NULL;
}

static inline bool is_lone_reader_in_order(const struct skipper *sk)
{
	return sk->nr_flows == 1 && sk->flows->op == SIM_READ &&
	       job_read_position(sk->flows->job) != U64_MAX;
}

/*
 * Samples are told apart by the cost of reading, in steps of this part. Only the windows of a lone
 * reader in order have so little noise that the finer steps show in them.
 */
static inline double cost_step(const struct skipper *sk)
{
	return is_lone_reader_in_order(sk) ? 0.01 : 0.02;
}

/* A source that cannot be sampled makes each of its requests, even in a stretch. */
static inline bool job_is_unsampled(const struct sim_job *job)
{
	return job->source.next && !job->source.draw;
}

/* The drive takes a pause so long for idle time. */
static inline bool job_idles(const struct sim_job *job)
{
	return job->spec.thinktime_ns >= 100 * SIM_MSEC;
}

/* Such pauses and the bursts between them are regimes, unless they are a reader's and frequent. */
static inline bool job_has_bursts(const struct sim_job *job)
{
	return job_idles(job) &&
	       (job->pattern[SIM_WRITE] || job->spec.thinktime_blocks > WINDOW_WORK);
}

static inline bool job_is_asleep(const struct sim_job *job)
{
	return job_has_bursts(job) && job->pace.position && job->issued == job->paused_at;
}

#endif
