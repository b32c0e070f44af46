// SPDX-License-Identifier: GPL-2.0
/* Sorting the run into regimes and strata, by the drive's work and by what reads would cost. */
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
/* The turns of a queue that get it over a skip. */
#define QUEUE_RENEWALS		3
/* A sequential reader is measured by whole passes if it makes many, and so many in a regime. */
#define VISIT_PASSES		3
#define MOST_LOOKS		8192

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

/* The work in which a flow, however slow, renews its queue and what the drive read ahead for it. */
static double renewal_work(const struct skipper *sk, const struct flow *f)
{
	double ios = QUEUE_RENEWALS * f->job->in_flight;

	if (f->op == SIM_READ && !f->job->spec.random && !f->job->source.next)
		ios += 2.0 * rdssd_model_config(sk->sim->model)->read_ahead * f->results->ios /
		       f->results->bytes;
	return fmin(ios * (work_done(sk->sim) - sk->origin->work) /
		    (f->results->ios - FLOW(sk, sk->origin, f)->ios + 1), WINDOW_WORK / 2);
}

/*
 * The queues need a few turns to get over a skip. If the regime has @changed, those of the dies
 * drift apart anew, like a random walk: in the square of their length.
 */
void regime_unsettle(struct skipper *sk, bool changed)
{
	double page_bytes = rdssd_model_config(sk->sim->model)->page_size;
	double work = work_done(sk->sim), renewed = work;

	sk->skippable_work = work;
	for_each_flow(sk, f) {
		work += QUEUE_RENEWALS * f->job->depth *
			(1 + f->results->bytes / page_bytes / 4 / f->results->ios);
		renewed = fmax(renewed, sk->skippable_work + renewal_work(sk, f));
	}
	if (changed || sk->activity.working || sk->warming->wrote)
		sk->skippable_work = work;
	sk->settled_work = fmax(work, renewed) + (changed ? pow(dies_depth(sk), 2) / 2 : 0) +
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
bool makes_many_passes(const struct skipper *sk, const struct flow *f)
{
	double passes = flow_passes(sk, f);
	double pass_work = EXPECTED(sk, work, work_done(sk->sim)) / passes;

	return passes >= RUN_PASSES &&
	       (regime_work(sk) >= VISIT_PASSES * pass_work ||
		(!sk->activity.working && !sk->regime->visit_work));
}

/*
 * The probes of a reader that makes few passes look as far ahead as a window goes. Another distance
 * moves them all, so they keep to the run's mean window unless it would miss most of the regime's.
 */
static double lookahead_ns(const struct skipper *sk)
{
	const struct totals *last = sk->regime->latest ? sk->regime->latest->sample.sum : NULL;
	double windows = fmin(EXPECTED(sk, work, work_done(sk->sim)) / WINDOW_WORK, MOST_LOOKS);
	double mean_ns = sk->span_ns / windows;
	double own_ns = last ? last->ns * WINDOW_WORK / last->work : 0;

	return own_ns > 2 * mean_ns ? own_ns : mean_ns;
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
	double worst = sk->cost.errors, by_place_ns = 0;

	sk->errors_moved = 0;
	sk->cost = (struct read_cost){ .ns = 1 };
	sk->cost_holds_ns = INFINITY;
	for_each_flow(sk, f) {
		u32 bytes = f->results->bytes / f->results->ios;
		u64 align = min(1ULL << fls64(bytes) >> 1, page_bytes), spacing = 0;
		double others_ns = sk->cost.ns;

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
		if (spacing && spacing * sk->nr_probes < f->job->extent.size_bytes)
			by_place_ns += sk->cost.ns - others_ns;
	}
	sk->placeless_ns = sk->cost.ns - by_place_ns;
	if (!by_place_ns)
		note_errors(sk, worst, sk->cost.errors);
}

u64 stratum_key(const struct skipper *sk, double log_cost)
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

/* The stratum at this cost of reading and in the conditions last assessed, if it is measured. */
struct stratum *stratum_find(struct skipper *sk, double log_cost)
{
	u64 key = stratum_key(sk, log_cost);

	for (u32 i = 0; i < min(sk->nr_strata, sk->most_strata); i++)
		if (sk->strata[i].key == key)
			return &sk->strata[i];
	return NULL;
}
