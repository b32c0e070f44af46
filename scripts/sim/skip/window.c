// SPDX-License-Identifier: GPL-2.0
/* Measuring a stratum by a window of exact simulation: where that ends, and how it is filed. */
#include <string.h>

#include "skipper.h"

/* A window has so many requests of each flow, and so many turns of its queue and its pauses. */
#define FLOW_IOS		32
#define QUEUE_TURNS		16
#define PAUSES			8
/* With so many flows, polls and audits cost as much as the window, unless they are rare. */
#define MANY_FLOWS		128
/* Its course has so many marks from one long pause to the next. */
#define BURST_MARKS		8
/* Older windows of a stratum weigh at most this many times as much as the latest. */
#define POOLED_WINDOWS		4
#define MOST_WINDOW_WORK	(8 * WINDOW_WORK)

/* The requests of a flow's pass, if a window has to span whole ones; or 0. */
static double pass_ios(const struct skipper *sk, const struct flow *f)
{
	const struct sim_job *job = f->job;

	if (pass_of(job))
		return sk->activity.working ? 0 : pass_of(job)->requests[f->op];
	if (f->op == SIM_READ && job_read_position(job) != U64_MAX && makes_many_passes(sk, f))
		return (double)job->extent.size_bytes / f->results->bytes * f->results->ios;
	return 0;
}

/* The requests that the lead has yet to make until the window has whole passes. */
static u32 rest_of_pass(const struct skipper *sk)
{
	u64 ios = sk->lead->results->ios - FLOW(sk, sk->window.sum, sk->lead)->ios;

	ios %= sk->lead_period;
	return ios ? min_t(u64, sk->lead_period - ios, U32_MAX) : 0;
}

/* Whether the lead has yet to begin a pause since the first of these calls. */
static bool awaits_pause(struct skipper *sk)
{
	u64 paused_at = sk->lead->job->paused_at;
	bool awaits = sk->awaited_after == U64_MAX || sk->awaited_after == paused_at;

	sk->awaited_after = awaits ? paused_at : U64_MAX;
	return awaits;
}

void window_begin(struct skipper *sk)
{
	double longest = 0;

	sk->lead = NULL;
	sk->by_pauses = false;
	for_each_flow(sk, f) {
		const struct sim_job *job = f->job;
		double pause = job->spec.thinktime_ns && !job_has_bursts(job) ?
			       job->spec.thinktime_blocks : 0;
		double pass = pass_ios(sk, f), period = pass ?: pause;
		double share = (double)f->results->ios / job_ios(job);
		double ios = fmax(sk->sim->state_only ? 1 : FLOW_IOS,
				  QUEUE_TURNS * job->depth * share);

		if (sk->nr_flows >= MANY_FLOWS && sk->regime->trust.noisy)
			ios *= FLOW_IOS;
		ios = fmax(ios, PAUSES * pause * share);
		if (job_is_asleep(job) || job_is_unsampled(job)) {
			f->window_ios = 0;
			continue;
		}
		f->window_ios = f->results->ios + fmax(ios, period);
		if (period / f->results->ios > longest) {
			longest = period / f->results->ios;
			sk->lead = f;
			sk->lead_period = fmax(round(period), 1);
			sk->by_pauses = !pass;
		}
	}
	sk->aligned = !sk->by_pauses;
	sk->awaited_after = U64_MAX;
	sk->window_log_cost = log(sk->cost.ns);
	sk->window_work = 0;
	if (sk->regime->trust.noisy ||
	    (stratum_find(sk, sk->window_log_cost) && isinf(sk->cost_holds_ns)))
		sk->window_work = sk->regime->window_work;
	sample_begin(sk, &sk->window);
}

/* Whether the write buffer neither filled nor drained: the rates of such a time cannot go on. */
static bool is_level(const struct skipper *sk, const struct totals *t)
{
	double units = t->counter[RDSSD_USER_WRITE_BYTES] / RDSSD_UNIT_BYTES;

	return fabs(t->backlog_units) <=
	       fmax(units / 64, 2 * rdssd_model_geometry(sk->sim->model)->row_units);
}

/* Whether the window shows only how a reader's pace varies with its passes or pauses. */
static bool has_course(const struct skipper *sk)
{
	const struct totals *t = sk->window.sum;

	return sk->lead && sk->lead->op == SIM_READ && !sk->lead->job->source.next &&
	       sk->window.nr_marks > 4 && !t->asked_ns && !t->counter[RDSSD_HOST_WRITES];
}

/* Let the window join its stratum's sample if it @agrees with that, or else replace it. */
static void file_window(struct skipper *sk, struct stratum *stratum, bool agrees)
{
	struct scatters *scatters = scatters_of(sk, stratum - sk->strata);

	stratum->lead = has_course(sk) ? sk->lead : NULL;
	stratum->pause_ns = 0;
	if (stratum->lead && job_idles(sk->lead->job))
		stratum->pause_ns = ceil(sk->window.sum->ns * sk->lead->job->spec.thinktime_blocks /
					 FLOW(sk, sk->window.sum, sk->lead)->ios);
	/* A course has its own ups and downs. */
	if (!agrees || stratum->lead)
		memset(scatters, 0, sk->scatters_bytes);
	if (!stratum->lead)
		scatter_learn(sk, scatters);
	if (agrees && !stratum->lead)
		totals_add(sk->window.sum, stratum->sample.sum,
			   fmin(POOLED_WINDOWS * sk->window.sum->ns / stratum->sample.sum->ns, 1),
			   sk->whole);
	swap(stratum->sample, sk->window);
	stratum->backlog_units = sk->activity.backlog_units;
	stratum->level = is_level(sk, stratum->sample.sum);
	sk->regime->latest = stratum;
}

/* The first window of a stratum is predicted by its neighbour, which shows what a step is worth. */
static void close_window(struct skipper *sk)
{
	struct regime *regime = sk->regime;
	double log_cost = isinf(sk->cost_holds_ns) ? (sk->window_log_cost + log(sk->cost.ns)) / 2 :
						     sk->window_log_cost;
	double work = sk->window.sum->work;
	struct stratum *own = stratum_find(sk, log_cost), *model = own ?: regime->latest;
	struct trust *trust = &regime->trust;
	bool agrees = false;

	for_each_flow(sk, f)
		f->best_rate = fmax(f->best_rate,
				    FLOW(sk, sk->window.sum, f)->ios / sk->window.sum->ns);
	if (own || (model && model->regime_key == regime->key &&
		    fabs(model->log_cost - log_cost) < 2 * cost_step(sk) &&
		    model->key == stratum_key(sk, model->log_cost))) {
		trust->failed &= own == regime->latest;
		agrees = audit(sk, trust, model->sample.sum, sk->window.sum) && own;
		/* Long skips can afford better samples, and short ones are not worth auditing. */
		work = trust->noisy ? 1.25 * regime->window_work : 4 * sqrt(trust->ratio * work);
		regime->window_work = clamp_t(double, work, WINDOW_WORK, MOST_WINDOW_WORK);
	}
	own = own ?: &sk->strata[sk->nr_strata++ % sk->most_strata];
	own->key = stratum_key(sk, log_cost);
	own->regime_key = regime->key;
	own->log_cost = log_cost;
	file_window(sk, own, agrees);
}

/* Returns how many steps the window still needs at least, or 0 once it has been filed. */
u32 window_poll(struct skipper *sk)
{
	struct sample *window = &sk->window;
	const struct totals *last = sample_mark_at(sk, window, window->nr_marks - 1);
	double work = fmax(fmin(sk->window_work, regime_work(sk) / 4), WINDOW_WORK);
	u32 steps;

	/* A window that began within a pause or a burst would have a part of one too many. */
	if (!sk->aligned) {
		if (!awaits_pause(sk)) {
			window_begin(sk);
			sk->aligned = true;
		}
		return 1;
	}
	sk->write_pauses.polls++;
	for (u32 i = 0; i < WARM_PAUSES; i++)
		sk->write_pauses.found[i] += warm_pause_ns(sk->warming) >=
					     warm_awaited_pause_ns(sk->warming, i);
	if (sk->lead && window->nr_marks * sk->head < MOST_MARK_DOUBLES &&
	    (sim_now(sk->sim) >= last->ns + MARK_NS ||
	     (job_idles(sk->lead->job) && sk->lead->results->ios >=
	      FLOW(sk, last, sk->lead)->ios + sk->lead_period / BURST_MARKS)))
		sample_mark(sk, window);
	if (sk->middle->ns <= window->sum->ns && work_done(sk->sim) - window->sum->work >= work / 2)
		totals_measure(sk, sk->middle, sk->head);
	if (work_done(sk->sim) - window->sum->work < work)
		return U32_MAX;
	for_each_flow(sk, f)
		if (f->results->ios < f->window_ios)
			return sk->nr_flows >= MANY_FLOWS ? U32_MAX :
			       min_t(u64, f->window_ios - f->results->ios, U32_MAX);
	steps = sk->by_pauses ? awaits_pause(sk) : sk->lead ? rest_of_pass(sk) : 0;
	if (steps)
		return steps;
	sample_end(sk, window);
	conditions_assess(sk);
	if (window->sum->ns)
		close_window(sk);
	window->nr_marks = 0;
	return 0;
}
