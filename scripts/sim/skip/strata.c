// SPDX-License-Identifier: GPL-2.0
/* Sorting the run into regimes and strata, and measuring each stratum by windows. */
#include <stdlib.h>

#include "skipper.h"

#define PROBES			512
#define LEAST_PROBES		8U
/* A step of the worst errors is this part of them, or a third of their way to the first retry. */
#define ERRORS_STEP		0.04
/* Strata of GC differ by this part of a victim's garbage. */
#define GARBAGE_STEP		0.03
/* Those of a reclaim differ by this part of the reads of its busiest die. */
#define BUSIEST_STEP		0.15
/* Where the worst errors are this near to the first retry, strata also differ by a step of them. */
#define ONSET			0.1
#define ONSET_STEP		0.025
/* A window has so many requests of each flow, and so many turns of its queue and its pauses. */
#define FLOW_IOS		32
#define QUEUE_TURNS		16
#define PAUSES			8
/* With so many flows, polls and audits cost as much as the window, unless they are rare. */
#define MANY_FLOWS		128
/* Its course has so many marks from one long pause to the next. */
#define BURST_MARKS		8
/* A sequential reader is measured by whole passes if it makes many, and so many in a regime. */
#define VISIT_PASSES		3
#define MOST_LOOKS		8192
/* Older windows of a stratum weigh at most this many times as much as the latest. */
#define POOLED_WINDOWS		4
#define MOST_WINDOW_WORK	(8 * WINDOW_WORK)
/* The doubles that all strata may take together. */
#define MOST_DOUBLES		(16 << 20)

static u64 mix(u64 key, u64 value)
{
	key += value;
	return sim_random(&key);
}

/* The reads in service that do not take all dies alike. Beyond max_commands, they form one line. */
double dies_depth(const struct skipper *sk)
{
	u64 row_bytes = (u64)rdssd_model_geometry(sk->sim->model)->row_units * RDSSD_UNIT_BYTES;
	double depth = 0;

	for_each_flow(sk, f)
		if (f->op == SIM_READ && f->results->bytes < f->results->ios * row_bytes &&
		    !f->job->source.next && !f->job->interval_ns[SIM_READ])
			depth += f->job->depth;
	return fmin(depth, rdssd_model_config(sk->sim->model)->max_commands);
}

/*
 * The queues need a few turns to get over a skip. If the regime has @changed, those of the dies
 * drift apart anew, like a random walk: in the square of their length.
 */
void regime_unsettle(struct skipper *sk, bool changed)
{
	double page_bytes = rdssd_model_config(sk->sim->model)->page_size;
	double work = work_done(sk->sim);

	sk->skippable_work = work;
	for_each_flow(sk, f)
		work += 3 * f->job->depth *
			(1 + f->results->bytes / page_bytes / 4 / f->results->ios);
	if (changed || sk->activity.working || sk->warming->wrote)
		sk->skippable_work = work;
	sk->settled_work = work + (changed ? pow(dies_depth(sk), 2) / 2 : 0) +
			   (changed || sk->activity.working ? WINDOW_WORK / 8 : 0);
	sk->window.nr_marks = 0;
}

/* Follow the drive and the jobs. Returns true if a regime has begun, or begun again. */
bool regime_update(struct skipper *sk)
{
	struct activity now = warm_activity(sk->warming);
	u64 pauses = 0;
	bool same_work, was_working = sk->activity.working;
	u64 key = mix(now.kind, (u64)now.irregular << 32);
	double work;
	u32 i;

	/* A trace has bursts, in which it falls behind as a matter of course. */
	for_each_flow(sk, f) {
		if (f->job->plain || f->job->source.pass || job_is_unsampled(f->job))
			continue;
		key = mix(key, job_is_asleep(f->job) ? 2 : flow_is_behind(sk->sim, f));
		pauses += job_has_bursts(f->job) ? f->job->paused_at : 0;
	}
	same_work = now.jobs == sk->activity.jobs && pauses == sk->pauses;
	sk->activity = now;
	sk->pauses = pauses;
	if (sk->regime && sk->regime->key == key && same_work)
		return false;

	work = work_done(sk->sim);
	if (sk->regime) {
		doubt_visit(sk, was_working);
		sk->regime->visit_work = work - sk->visit_work;
		sk->regime->ns += sim_now(sk->sim) - sk->visit_ns;
	}
	for (i = 0; i < min(sk->nr_regimes, MOST_REGIMES) && sk->regimes[i].key != key; i++)
		;
	if (i == min(sk->nr_regimes, MOST_REGIMES)) {
		i = sk->nr_regimes++ % MOST_REGIMES;
		free(sk->regimes[i].trust.noise);
		sk->regimes[i] = (struct regime){ .key = key, .window_work = WINDOW_WORK };
	}
	sk->regime = &sk->regimes[i];
	sk->visit_work = work;
	sk->visit_ns = sim_now(sk->sim);
	sk->stride_ns = sk->regime->first_stride_ns;
	sk->visit_stretches = 0;
	regime_unsettle(sk, true);
	return true;
}

void probes_draw(struct skipper *sk)
{
	u64 *random = &sk->random;
	struct arrival read;

	sk->nr_probes = max(PROBES / sk->nr_flows, LEAST_PROBES);
	for_each_flow(sk, f) {
		if (f->op != SIM_READ || job_is_unsampled(f->job))
			continue;
		f->probes = sim_zalloc(sk->nr_probes, sizeof(*f->probes));
		for (u32 i = 0; i < sk->nr_probes; i++) {
			job_draw(f->job, SIM_READ, &read);
			f->probes[i].offset_bytes =
				read.offset_bytes + sim_random_below(random, read.length_bytes);
		}
	}
}

/* Whether a reader in order goes round so often that windows can span its whole passes. */
static bool makes_many_passes(const struct skipper *sk, const struct flow *f)
{
	double passes = flow_passes(sk, f);
	double pass_work = EXPECTED(sk, work, work_done(sk->sim)) / passes;

	return passes >= RUN_PASSES &&
	       (regime_work(sk) >= VISIT_PASSES * pass_work ||
		(!sk->activity.working && !sk->regime->visit_work));
}

/* The time for which the probes of a reader that makes few passes look ahead. */
static double lookahead_ns(const struct skipper *sk)
{
	return sk->span_ns / fmin(EXPECTED(sk, work, work_done(sk->sim)) / WINDOW_WORK, MOST_LOOKS);
}

/* A reader of few passes is probed where it is about to read, at places that stay until passed. */
static u64 probe_ahead(const struct skipper *sk, const struct flow *f, u64 spacing, u32 i)
{
	u64 cell = job_read_position(f->job) / spacing + i;

	return f->job->extent.offset_bytes +
	       (cell * spacing + mix(cell, 0) % spacing) % f->job->extent.size_bytes;
}

static void note_errors(struct skipper *sk, double before, double now)
{
	/* Many pages begin to retry within a few percent of each other, so go slowly there. */
	double step = fmax((before < 1 ? 2 * cost_step(sk) : ERRORS_STEP) * fmax(now, 1),
			   (1 - now) / 3);

	sk->errors_moved = fmax(sk->errors_moved, fabs(now - before) / step);
}

/* Work out what the jobs' reads would cost now, and for how long at most that holds. */
void conditions_assess(struct skipper *sk)
{
	u64 page_bytes = rdssd_model_config(sk->sim->model)->page_size;
	double worst = sk->cost.errors;

	sk->errors_moved = 0;
	sk->cost = (struct read_cost){ .ns = 1 };
	sk->cost_holds_ns = INFINITY;
	for_each_flow(sk, f) {
		u32 bytes = f->results->bytes / f->results->ios;
		u64 align = min(1ULL << fls64(bytes) >> 1, page_bytes), spacing = 0;

		if (f->probes && job_read_position(f->job) != U64_MAX &&
		    !makes_many_passes(sk, f)) {
			sk->cost_holds_ns = lookahead_ns(sk);
			spacing = 1ULL << fls64(flow_passes(sk, f) * f->job->extent.size_bytes *
						sk->cost_holds_ns / sk->span_ns / sk->nr_probes *
						M_SQRT1_2);
		}
		for (u32 i = 0; f->probes && i < sk->nr_probes; i++) {
			struct probe *probe = &f->probes[i];
			u64 at = spacing ? probe_ahead(sk, f, spacing, i) : probe->offset_bytes;

			warm_foresee(sk->warming, at / align * align, bytes, &sk->cost);
			/* Fresh data may be on its way to the first retry behind the worst. */
			if (!spacing && probe->errors < fmin(sk->cost.last_errors, 1))
				note_errors(sk, probe->errors, sk->cost.last_errors);
			probe->errors = sk->cost.last_errors;
		}
	}
	note_errors(sk, worst, sk->cost.errors);
}

static u64 stratum_key(const struct skipper *sk, double log_cost)
{
	u64 key = mix(sk->regime->key, lround(log_cost / cost_step(sk)));
	u64 dies = warm_dies_at_work(sk->warming);
	u32 busiest = 1;

	/* Of the dies that a reclaim holds up, the one with most reads sets the pace. */
	for (u32 i = 0; i < ARRAY_SIZE(sk->cost.pages); i++)
		busiest = max_t(u32, busiest, dies >> i & 1 ? sk->cost.pages[i] : 0);
	key = mix(mix(key, __builtin_popcountll(dies)), lround(log(busiest) / BUSIEST_STEP));
	key = mix(key, isinf(sk->cost_holds_ns));
	/* The first retries are too few to show in the cost, but not in P99. */
	key = mix(key, lround(fmin(fmax(sk->cost.errors, 1 - ONSET), 1 + ONSET) / ONSET_STEP));
	return mix(key, lround(log(warm_garbage(sk->warming)) / GARBAGE_STEP));
}

static u32 strata_room(const struct skipper *sk)
{
	return clamp_t(size_t, MOST_DOUBLES / sk->whole, 2, MOST_STRATA);
}

static struct stratum *find(struct skipper *sk, u64 key)
{
	for (u32 i = 0; i < min(sk->nr_strata, strata_room(sk)); i++)
		if (sk->strata[i].key == key)
			return &sk->strata[i];
	return NULL;
}

/* The stratum of the conditions last assessed, if it has been measured. */
struct stratum *stratum_find(struct skipper *sk)
{
	return find(sk, stratum_key(sk, log(sk->cost.ns)));
}

/* The requests after which a flow repeats itself, if a window has to span them; or 0. */
static double period_of(const struct skipper *sk, const struct flow *f)
{
	const struct sim_job *job = f->job;

	if (pass_of(job))
		return sk->activity.working ? 0 : pass_of(job)->requests[f->op];
	if (f->op == SIM_READ && job_read_position(job) != U64_MAX && makes_many_passes(sk, f))
		return (double)job->extent.size_bytes / f->results->bytes * f->results->ios;
	return job->spec.thinktime_ns && !job_has_bursts(job) ? job->spec.thinktime_blocks : 0;
}

void window_begin(struct skipper *sk)
{
	double longest = 0;

	sk->lead = NULL;
	for_each_flow(sk, f) {
		const struct sim_job *job = f->job;
		double period = period_of(sk, f), share = (double)f->results->ios / job_ios(job);
		double ios = fmax(sk->sim->state_only ? 1 : FLOW_IOS,
				  QUEUE_TURNS * job->depth * share);

		if (sk->nr_flows >= MANY_FLOWS && sk->regime->trust.noisy)
			ios *= FLOW_IOS;
		if (job->spec.thinktime_ns && !job_has_bursts(job))
			ios = fmax(ios, PAUSES * job->spec.thinktime_blocks * share);
		if (job_is_asleep(job) || job_is_unsampled(job)) {
			f->window_ios = 0;
			continue;
		}
		f->window_ios = f->results->ios + fmax(ios, period);
		if (period / f->results->ios > longest) {
			longest = period / f->results->ios;
			sk->lead = f;
			sk->lead_period = fmax(round(period), 1);
		}
	}
	sk->window_work = 0;
	if (sk->regime->trust.noisy || (stratum_find(sk) && isinf(sk->cost_holds_ns)))
		sk->window_work = sk->regime->window_work;
	sk->window_log_cost = log(sk->cost.ns);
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
	stratum->lead = has_course(sk) ? sk->lead : NULL;
	stratum->pause_ns = 0;
	if (stratum->lead && job_idles(sk->lead->job))
		stratum->pause_ns = ceil(sk->window.sum->ns * sk->lead->job->spec.thinktime_blocks /
					 FLOW(sk, sk->window.sum, sk->lead)->ios);
	/* A course has its own ups and downs. */
	if (!agrees || stratum->lead)
		scatter_forget(stratum);
	if (!stratum->lead)
		scatter_learn(sk, stratum);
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
	u64 key = stratum_key(sk, log_cost);
	struct stratum *own = find(sk, key), *model = own ?: regime->latest;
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
	own = own ?: &sk->strata[sk->nr_strata++ % strata_room(sk)];
	own->key = key;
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
	u64 rest;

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
	rest = sk->lead ? (sk->lead->results->ios - (u64)FLOW(sk, window->sum, sk->lead)->ios) %
			  sk->lead_period : 0;
	if (rest)
		return min_t(u64, sk->lead_period - rest, U32_MAX);
	sample_end(sk, window);
	conditions_assess(sk);
	if (window->sum->ns)
		close_window(sk);
	window->nr_marks = 0;
	return 0;
}
