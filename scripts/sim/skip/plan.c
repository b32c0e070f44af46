// SPDX-License-Identifier: GPL-2.0
/* The rate of each flow in a stretch, the checks on those rates, and how long they will hold. */
#include "skipper.h"

/* A flow keeps its rate if its lag changes by less than this part of the time, and a few gaps. */
#define KEEPS_RATE	0.02
#define GAPS		8
/* A debt is paid by changing a rate by at most this part. */
#define MOST_REPAID	0.02
/* A sample that beats the link or a job's rate by more than this part is not believed. */
#define LEEWAY		0.03
/* A trace keeps passes of so many requests in hand, so that a poll comes before its end. */
#define RESERVE_IOS	8192

static double pass_requests(const struct job_pass *pass)
{
	return pass->requests[SIM_READ] + pass->requests[SIM_WRITE] + pass->requests[SIM_TRIM] +
	       pass->requests[SIM_FLUSH];
}

/* A trace is skipped over only if it runs alone, so all flows are its own. */
double passes_a_ns(const struct skipper *sk, const struct totals *sample)
{
	const struct job_pass *pass = pass_of(sk->flows->job);
	double ios = 0;

	for_each_flow(sk, f)
		ios += FLOW(sk, sample, f)->ios;
	return pass->ns ? 1.0 / pass->ns : ios / pass_requests(pass) / sample->ns;
}

static double spare_passes(const struct sim_job *job)
{
	return job->source.passes_left(job->source.context) -
	       ceil(RESERVE_IOS / pass_requests(pass_of(job)));
}

static double plan_trace(struct skipper *sk, struct flow *f, const struct totals *sample)
{
	const struct job_pass *pass = pass_of(f->job);
	double passes = passes_a_ns(sk, sample);

	f->nominal = true;
	f->rate = passes * pass->requests[f->op];
	f->request_bytes = (double)pass->bytes[f->op] / pass->requests[f->op];
	/* Response times grow with a backlog, so no sample tells them. */
	if (flow_is_behind(sk->sim, f) || FLOW(sk, sample, f)->lag_ns > KEEPS_RATE * sample->ns)
		return 0;
	return (fmax(spare_passes(f->job), 0) + sk->passes_ahead) / passes;
}

/* A pass that was begun in a stretch has to be ended in one, before the trace runs out. */
double plan_owed_ns(struct skipper *sk)
{
	if (sk->passes_ahead <= 0 || spare_passes(sk->flows->job) > 0)
		return 0;
	plan_stretch(sk, sk->used->sample.sum);
	return floor(sk->passes_ahead / passes_a_ns(sk, sk->used->sample.sum));
}

/* Set the rate of a flow that has one. Returns the time until it catches up, or falls behind. */
static double plan_pace(struct skipper *sk, struct flow *f, const struct totals *sample)
{
	const struct flow_totals *t = FLOW(sk, sample, f);
	const struct sim_job *job = f->job;
	double gap_ns = f->op == SIM_FLUSH ? 0 : job_gap_ns(job, f->op, f->request_bytes);
	double lag_ns = flow_lag_ns(sk->sim, f), noise_ns = KEEPS_RATE * sample->ns + GAPS * gap_ns;
	bool behind = flow_is_behind(sk->sim, f);

	if (behind || job_is_asleep(job) || (fabs(t->lag_ns) > noise_ns && t->waits < 2) ||
	    (sk->warming->renewed && fabs(t->lag_ns) > noise_ns)) {
		f->lagging = t->lag_ns / sample->ns;
		if (f->lagging < 0)
			return fmax(lag_ns, 0) / -f->lagging;
		return behind || job_is_asleep(job) ? INFINITY : (noise_ns + SIM_MSEC) / f->lagging;
	}
	if (!gap_ns)
		return INFINITY;
	if (t->waits >= 2 && !(job->spec.thinktime_ns && job->spec.rate_ignore_thinktime) &&
	    !(job_has_bursts(job) && sk->warming->renewed)) {
		f->nominal = true;
		f->rate = 1 / gap_ns;
	}
	return f->rate * gap_ns > 1 + LEEWAY ? 0 : INFINITY;
}

/* The rarer part of a mix is known better from the other part than from its own count. */
static void plan_mix(struct flow *reads)
{
	const struct sim_job *job = reads->job;
	double share = job->spec.read_percent / 100.0, rate = reads[0].rate + reads[1].rate;

	if (job->source.next || job->interval_ns[SIM_READ] || job->interval_ns[SIM_WRITE] ||
	    job_repeats_its_mix(job))
		return;
	reads[0].rate = rate * share;
	reads[1].rate = rate * (1 - share);
	reads[share > 0.5].nominal = !spec_sizes_vary(&job->spec, share > 0.5);
}

/* The time until a job has to be simulated again: for the end of its size, a burst or a pause. */
static double job_horizon_ns(const struct skipper *sk, const struct flow *first)
{
	const struct sim_job *job = first->job;
	double ios = 0, bytes = 0, ns;

	for (const struct flow *f = first; f < sk->flows + sk->nr_flows && f->job == job; f++) {
		ios += f->op == SIM_FLUSH ? 0 : f->rate;
		bytes += f->rate * f->request_bytes;
	}
	/* A source that is not sampled has to make its requests in a stretch, but not in a lap. */
	if (job->source.next)
		return job_is_unsampled(job) && job->in_flight && !sk->warming->renewed ? 0 :
											  INFINITY;
	ns = job->left_bytes / bytes / 2;
	if (!job_has_bursts(job) || sk->warming->renewed)
		return ns;
	if (job_is_asleep(job))
		return job->pace.due_ns - min(job->pace.due_ns, sk->sim->clock_ns);
	return fmin(ns, ((double)job->thought_at + job->spec.thinktime_blocks - job->issued -
			 2 * job->depth) / ios);
}

/* No more than the link's rate can be credited either way. False if the sample was far over. */
static bool fit_the_link(struct skipper *sk, enum sim_op op)
{
	double link = rdssd_model_config(sk->sim->model)->link_mbps / 1e3 / sk->sim->time_scale;
	double bytes = 0;

	for_each_flow(sk, f)
		bytes += f->op == op ? f->rate * f->request_bytes : 0;
	for_each_flow(sk, f)
		if (f->op == op && bytes > link && !f->nominal)
			f->rate *= link / bytes;
	return bytes <= link * (1 + LEEWAY + MOST_REPAID);
}

/* Plan each flow by @sample. Returns for how long the plan holds: 0 if it fails a check. */
double plan_stretch(struct skipper *sk, const struct totals *sample)
{
	struct sim *sim = sk->sim;
	u64 end_ns = min(sk->until_ns, timers_next_ns(&sim->deadlines));
	double ns = end_ns - min(end_ns, sim_now(sim));
	double left_ns = fmax(sk->origin->ns + sk->span_ns - sim_now(sim), sk->span_ns / 16);

	for_each_flow(sk, f) {
		const struct flow_totals *t = FLOW(sk, sample, f);

		/* A source that is not sampled makes its own requests, except in a repeated lap. */
		f->rate = job_is_unsampled(f->job) && !sk->warming->renewed ? 0 :
			  t->ios / sample->ns;
		f->request_bytes = t->bytes / (t->ios ?: 1);
		f->nominal = false;
		f->lagging = 0;
		f->repaying = 0;
		if (job_is_unsampled(f->job))
			continue;
		ns = fmin(ns,
			  pass_of(f->job) ? plan_trace(sk, f, sample) : plan_pace(sk, f, sample));
		if (!f->nominal)
			f->repaying = clamp_t(double, 2 * f->debt_ios / left_ns,
					      -MOST_REPAID * f->rate, MOST_REPAID * f->rate);
		if (f->lagging && f->rate)
			f->lagging -= (1 - f->lagging) * f->repaying / f->rate;
		f->rate += f->repaying;
	}
	for_each_flow(sk, f) {
		if (f == sk->flows || f->job != f[-1].job)
			ns = fmin(ns, job_horizon_ns(sk, f));
		else if (f->op == SIM_WRITE)
			plan_mix(f - 1);
	}
	return fit_the_link(sk, SIM_READ) && fit_the_link(sk, SIM_WRITE) ? fmax(ns, 0) : 0;
}
