// SPDX-License-Identifier: GPL-2.0
/* What a stretch does to the jobs, the counters and the logs, but not to the drive. */
#include <string.h>

#include "skipper.h"

#define SECTOR_BYTES	512

/* Count a job's requests as the host interface would have. */
void credit_host(struct sim *sim, enum sim_op op, u64 ios, u64 bytes)
{
	u64 *counter = rdssd_model_stats(sim->model)->counter;

	sim->requests += ios;
	if (op <= SIM_WRITE)
		counter[RDSSD_HOST_READS + op] += ios;
	if (op != SIM_FLUSH)
		counter[RDSSD_HOST_READ_BYTES + op] += bytes;
	else if (!rdssd_model_config(sim->model)->buffer_protected)
		counter[RDSSD_HOST_FLUSHES] += ios;
}

/* Add @factor times @from to @hist. Rounding the running total makes the buckets add up. */
static void add_histogram(struct rdssd_histogram *hist, const double *from, double factor,
			  u64 *random)
{
	double due = 0.001 + 0.998 * sim_random_unit(random);
	s64 given = 0;

	for (u32 i = 0; i < RDSSD_HIST_BUCKETS; i++) {
		if (!from[i])
			continue;
		due += from[i] * factor;
		hist->count[i] += (s64)due - given;
		given = due;
	}
}

/* Credit a flow with @ios requests in the next @ns, of the size planned and latency of @like. */
static void credit_flow(struct skipper *sk, struct flow *f, const struct flow_totals *like,
			double ios, u64 ns, const struct op_scatter *scatter)
{
	struct op_results *r = f->results;
	u64 whole, bytes, start = f->job->extent.offset_bytes, position = job_read_position(f->job);

	f->ios_due += ios;
	whole = fmax(round(f->ios_due), 0);
	f->ios_due -= whole;
	f->bytes_due += whole * f->request_bytes;
	bytes = fmax(round(f->bytes_due / SECTOR_BYTES), 0) * SECTOR_BYTES;
	f->bytes_due -= bytes;
	if (!whole)
		return;
	results_credit(&f->job->results, f->op, whole, bytes, sim_now(sk->sim), ns,
		       like->sum_ns / (like->ios ?: 1), scatter);
	r->page_reads += like->page_reads / (like->ios ?: 1) * whole;
	credit_host(sk->sim, f->op, whole, bytes);
	job_forward(f->job, f->op, whole, bytes,
		    (u64)rdssd_model_geometry(sk->sim->model)->row_units * RDSSD_UNIT_BYTES);
	if (position != U64_MAX)
		warm_follow(sk->warming, start + position, start + job_read_position(f->job));
	if (job_has_bursts(f->job) && f->op != SIM_FLUSH && !sk->warming->renewed)
		f->job->issued += whole;
}

/* Credit @ns at the pace of @piece, which is @sample or a part of it with so many @doubles. */
static void credit_piece(struct skipper *sk, const struct totals *sample,
			 const struct totals *piece, size_t doubles, u64 ns, u32 stratum)
{
	const struct scatters *scatters = scatters_of(sk, stratum);
	struct sim *sim = sk->sim;
	struct rdssd_stats *stats = rdssd_model_stats(sim->model);
	double times = ns / piece->ns;

	for_each_flow(sk, f) {
		const struct flow_totals *all = FLOW(sk, sample, f), *t = FLOW(sk, piece, f);
		double pace = all->ios ? t->ios / piece->ns * sample->ns / all->ios : 1;
		/* A debt waits rather than raise the peak. */
		double most = fmax(f->best_rate, (f->rate - f->repaying) * pace);
		double rate = fmin(f->rate * pace, f->lagging ? INFINITY : most);
		double withheld = (f->rate * pace - rate) * ns;

		f->debt_ios += withheld;
		/* The drive has had those already, so it must not get them again with the debt. */
		if (withheld && !sk->warming->renewed)
			f->unmade -= withheld * (f->op == SIM_READ ? all->page_reads / all->ios :
								     f->request_bytes);
		credit_flow(sk, f, t, rate * ns, ns, FLOW(sk, scatters, f));
	}
	for (u32 i = RDSSD_UNMAPPED_READ_BYTES; i < RDSSD_NR_COUNTERS; i++)
		if (piece->counter[i] && (sk->warming->renewed || !counter_is_warmed(i)))
			stats->counter[i] += dither(&sk->random, piece->counter[i] * times);
	for (u32 i = 0; i < DRIVE_HISTOGRAMS && sk->head + i * RDSSD_HIST_BUCKETS < doubles; i++)
		add_histogram(&stats->histogram[i], totals_histogram(sk, piece, i), times,
			      &sk->log_random);
	sim->offset_ns += ns;
	sim->skipped_ns += ns;
	sim_skipped(sim, ns, scatters->counter);
	sim_skip_begins(sim);
}

/* Give the requests that have been credited their latencies, and move the jobs' schedules on. */
static void credit_rest(struct skipper *sk, const struct totals *sample, u64 ns)
{
	for_each_flow(sk, f) {
		const struct flow_totals *t = FLOW(sk, sample, f);
		struct latency *lat = &f->results->latency;
		double times = (f->results->ios - lat->count) / t->ios;
		bool first = f == sk->flows || f->job != f[-1].job;
		struct sim_job *job = f->job;

		f->debt_ios -= f->repaying * ns;
		if (!job->source.next && f->op != SIM_FLUSH)
			job->due_ns[f->op] -= f->lagging * ns;
		else if (job->source.next && first)
			job->origin_ns -= llround(f->lagging * ns);
		if (first && job_is_asleep(job) && !sk->warming->renewed)
			timer_arm(&sk->sim->paces, &job->pace, job->pace.due_ns - ns);
		if (!t->ios)
			continue;
		f->results->doubt.diverged = true;
		f->results->doubt.ios += f->results->ios - lat->count;
		lat->count = f->results->ios;
		lat->sum_ns += t->sum_ns * times;
		lat->sum_squares += t->sum_squares * times;
		add_histogram(&lat->histogram, flow_histogram(sk, sample, f), times, &sk->random);
	}
}

/* A trace counts whole passes as made, as soon as a stretch begins them. */
static void forward_trace(struct skipper *sk, double passes)
{
	struct job_source *source = &sk->flows->job->source;
	u64 whole = fmax(ceil(passes - sk->passes_ahead), 0);

	whole = min(whole, source->passes_left(source->context));
	source->forward(source->context, whole);
	sk->passes_ahead += whole - passes;
}

void credit_evenly(struct skipper *sk, const struct totals *sample, u64 ns)
{
	credit_piece(sk, sample, sample, sk->whole, ns, sk->used - sk->strata);
	credit_rest(sk, sample, ns);
	if (pass_of(sk->flows->job))
		forward_trace(sk, passes_a_ns(sk, sample) * ns);
}

/* The mark of @s after which @lead was where it is now, and in *@into_ns how long after. */
static u32 find_place(const struct skipper *sk, const struct sample *s, const struct flow *lead,
		      double *into_ns)
{
	const struct totals *from = sample_mark_at(sk, s, 0), *to = sample_mark_at(sk, s, 1);
	double first = FLOW(sk, from, lead)->bytes;
	double bytes = first + fmod(lead->results->bytes - first, FLOW(sk, s->sum, lead)->bytes);
	u32 i = 0;

	for (; FLOW(sk, to, lead)->bytes <= bytes; to = sample_mark_at(sk, s, ++i + 1))
		from = to;
	*into_ns = floor((to->ns - from->ns) * (bytes - FLOW(sk, from, lead)->bytes) /
			 (FLOW(sk, to, lead)->bytes - FLOW(sk, from, lead)->bytes));
	return i;
}

/*
 * Follow the course of @s from mark to mark, round and round, so that its drops show in the logs
 * as they would have. It starts where @lead is; or without one, at the beginning.
 */
void credit_course(struct skipper *sk, const struct sample *s, const struct flow *lead, u64 ns)
{
	struct rdssd_histogram *histograms = rdssd_model_stats(sk->sim->model)->histogram;
	struct totals *piece = sk->scratch;
	double into_ns = 0;
	u32 i = lead ? find_place(sk, s, lead, &into_ns) : 0;

	for (u64 left_ns = ns; left_ns; i = (i + 1) % (s->nr_marks - 1), into_ns = 0) {
		const struct totals *end = sample_mark_at(sk, s, i + 1);
		u64 piece_ns;

		memcpy(piece, end, sk->mark * sizeof(double));
		totals_add(piece, sample_mark_at(sk, s, i), -1, sk->mark);
		piece_ns = fmin(piece->ns - into_ns, left_ns);
		if (!piece_ns)
			continue;
		credit_piece(sk, s->sum, piece, sk->mark, piece_ns,
			     lead ? sk->used - sk->strata : end->stratum);
		left_ns -= piece_ns;
		if (lead)
			laps_mark(sk);
	}
	for (i = (sk->mark - sk->head) / RDSSD_HIST_BUCKETS; i < DRIVE_HISTOGRAMS; i++)
		add_histogram(&histograms[i], totals_histogram(sk, s->sum, i), ns / s->sum->ns,
			      &sk->log_random);
	credit_rest(sk, s->sum, ns);
}
