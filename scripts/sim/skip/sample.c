// SPDX-License-Identifier: GPL-2.0
/* Measuring the run's totals, and recording samples of them. */
#include <stdlib.h>

#include "skipper.h"

/* What simulating a page read and a unit written costs, beside a request's 1. */
#define PAGE_WORK	(1 / 6.0)
#define UNIT_WORK	0.2

/* What the run has cost, or would have without skipping: a count of requests, on any host. */
double work_done(const struct sim *sim)
{
	const u64 *counter = rdssd_model_stats(sim->model)->counter;

	return sim->requests + UNIT_WORK * counter[RDSSD_NAND_WRITE_BYTES] / RDSSD_UNIT_BYTES +
	       PAGE_WORK * (counter[RDSSD_NAND_PAGE_READS] + counter[RDSSD_READ_RETRIES]);
}

/* How far a flow is behind its rate, or its arrivals; 0 if it has neither. */
double flow_lag_ns(const struct sim *sim, const struct flow *f)
{
	const struct sim_job *job = f->job;
	double elapsed_ns = sim_job_elapsed_ns(sim, job);

	if (job->source.next)
		return job->arrival.timed ? elapsed_ns - job->arrival.time_ns : 0;
	return f->op != SIM_FLUSH && job->interval_ns[f->op] ? elapsed_ns - job->due_ns[f->op] : 0;
}

/* Whether it runs flat out to catch up. A shorter lag comes and goes with its queue and pauses. */
bool flow_is_behind(const struct sim *sim, const struct flow *f)
{
	const struct sim_job *job = f->job;
	double lag_ns = flow_lag_ns(sim, f) - (job_has_bursts(job) ? 0 : job->spec.thinktime_ns);

	return lag_ns > 10 * SIM_MSEC &&
	       (job->source.next || lag_ns > 4 * job->depth * job->interval_ns[f->op]);
}

struct totals *totals_create(size_t doubles)
{
	return sim_zalloc(doubles, sizeof(double));
}

/* Fill in the first so many @doubles of @t. */
void totals_measure(const struct skipper *sk, struct totals *t, size_t doubles)
{
	const struct rdssd_stats *stats = rdssd_model_stats(sk->sim->model);

	t->ns = sim_now(sk->sim);
	t->work = work_done(sk->sim);
	t->asked_ns = sk->warming->asked_ns;
	t->backlog_units = warm_activity(sk->warming).backlog_units;
	t->stratum = sk->used ? sk->used - sk->strata : 0;
	t->write_pauses = sk->write_pauses;
	for (u32 i = 0; i < RDSSD_MAX_COUNTERS; i++)
		t->counter[i] = stats->counter[i];
	for_each_flow(sk, f) {
		const struct op_results *r = f->results;

		*FLOW(sk, t, f) = (struct flow_totals){
			r->ios, r->bytes, r->page_reads, f->job->waits, flow_lag_ns(sk->sim, f),
			r->latency.sum_ns, r->latency.sum_squares,
		};
	}
	for (u32 i = 0; i < (doubles - sk->head) / RDSSD_HIST_BUCKETS; i++) {
		const struct rdssd_histogram *from = i < DRIVE_HISTOGRAMS ? &stats->histogram[i] :
			&sk->flows[i - DRIVE_HISTOGRAMS].results->latency.histogram;
		double *to = totals_histogram(sk, t, i);

		for (u32 bucket = 0; bucket < RDSSD_HIST_BUCKETS; bucket++)
			to[bucket] = (s64)from->count[bucket];
	}
}

void totals_add(struct totals *sum, const struct totals *t, double factor, size_t doubles)
{
	for (size_t i = 0; i < doubles; i++)
		((double *)sum)[i] += factor * ((const double *)t)[i];
}

void sample_mark(const struct skipper *sk, struct sample *s)
{
	/* No piece between two marks may be without time. */
	if (s->nr_marks > 1 && sample_mark_at(sk, s, s->nr_marks - 1)->ns == sim_now(sk->sim))
		s->nr_marks--;
	s->marks = sim_resize(s->marks, 1 << fls64(s->nr_marks), sk->mark * sizeof(double));
	totals_measure(sk, sample_mark_at(sk, s, s->nr_marks++), sk->mark);
}

/* Until it ends, a sample's sum holds the totals at its start. */
void sample_begin(const struct skipper *sk, struct sample *s)
{
	s->sum = s->sum ?: totals_create(sk->whole);
	totals_measure(sk, s->sum, sk->whole);
	s->nr_marks = 0;
	sample_mark(sk, s);
}

void sample_end(const struct skipper *sk, struct sample *s)
{
	sample_mark(sk, s);
	totals_measure(sk, sk->scratch, sk->whole);
	for (size_t i = 0; i < sk->whole; i++)
		((double *)s->sum)[i] = ((double *)sk->scratch)[i] - ((double *)s->sum)[i];
}

void sample_free(struct sample *s)
{
	free(s->sum);
	free(s->marks);
}
