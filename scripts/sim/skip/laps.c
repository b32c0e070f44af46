// SPDX-License-Identifier: GPL-2.0
/*
 * Skipping whole cycles: of reclaim, or of a writer that goes over the same data. The run is cut
 * into laps, each from one of the drive's landmarks to a like one. A lap is a sample like a window,
 * though it may itself be mostly skipped. It is audited by the next, and repeated while it holds.
 */
#include "skipper.h"

/* A lap has so many landmarks at least, and twice as many each time that it cannot be repeated. */
#define LEAST_TURNS	4
/* So that auditing it costs little beside making it. */
#define LEAST_WORK	(16 * WINDOW_WORK)
/* A run of fewer laps has too few to show how they vary, and little to gain. */
#define LEAST_LAPS	10

static void begin_lap(struct skipper *sk)
{
	struct laps *laps = &sk->laps;

	sample_begin(sk, &laps->lap);
	laps->first = laps->last;
	laps->turns = 0;
}

void laps_mark(struct skipper *sk)
{
	struct sample *lap = &sk->laps.lap;

	if (lap->nr_marks && lap->nr_marks * sk->head < MOST_MARK_DOUBLES)
		sample_mark(sk, lap);
}

/* Repeat the lap that has just ended, at most so many @times. Returns false if it was not. */
static bool repeat(struct skipper *sk, double times)
{
	struct laps *laps = &sk->laps;
	const struct totals *sum = laps->lap.sum;
	bool reads = renewals_begin(laps->renewals, sk->warming);
	double cost_ns;
	u64 done = 0;

	conditions_assess(sk);
	cost_ns = sk->cost.ns;
	sim_skip_begins(sk->sim);
	for (; done + 1 <= times && laps->trust.credit_ns >= sum->ns; done++) {
		if (plan_stretch(sk, sum) < sum->ns ||
		    fabs(log(sk->cost.ns / cost_ns)) > cost_step(sk) ||
		    !renewals_can_repeat(laps->renewals, sk->warming) || !skipper_is_allowed(sk))
			break;
		if (reads)
			stretch_read(sk, sum, sum->ns);
		renewals_repeat(laps->renewals, sk->warming, sum->ns / sk->sim->time_scale);
		credit_course(sk, &laps->lap, NULL, sum->ns);
		trust_spend(sk, &laps->trust, sum->ns);
		conditions_assess(sk);
		sim_show_progress(sk->sim);
	}
	renewals_end(laps->renewals, sk->warming);
	return done;
}

static bool end_lap(struct skipper *sk)
{
	struct laps *laps = &sk->laps;
	double times = renewals_close_lap(laps->renewals, sk->warming);
	bool whole = laps->lap.nr_marks * sk->head < MOST_MARK_DOUBLES, repeated = false;

	sample_end(sk, &laps->lap);
	if (laps->previous.sum && times >= 1) {
		if (audit(sk, &laps->trust, laps->previous.sum, laps->lap.sum) && whole &&
		    sk->span_ns >= LEAST_LAPS * laps->lap.sum->ns && may_change_course(sk))
			repeated = repeat(sk, times);
		laps->wanted_turns -= repeated ? laps->wanted_turns / 4 : 0;
	} else if (laps->previous.sum) {
		laps->wanted_turns += laps->wanted_turns + LEAST_TURNS;
	}
	swap(laps->lap, laps->previous);
	begin_lap(sk);
	return repeated;
}

/* A lap with reclaims ends with one, and of the same stripe as the last did, if that comes back. */
static bool lap_is_whole(const struct skipper *sk, bool at_reclaim)
{
	const struct laps *laps = &sk->laps;
	u32 turns = LEAST_TURNS + laps->wanted_turns;

	if (laps->turns < turns || work_done(sk->sim) - laps->lap.sum->work < LEAST_WORK)
		return false;
	return laps->last.reclaims == laps->first.reclaims ||
	       (at_reclaim &&
		(laps->last.stripe == laps->first.stripe ||
		 laps->turns > 2 * turns + rdssd_model_geometry(sk->sim->model)->stripes));
}

/* Follow the lap, and repeat it if it has ended and may be. Returns true if it was. */
bool laps_poll(struct skipper *sk)
{
	struct laps *laps = &sk->laps;
	struct landmark now = warm_landmark(sk->warming), before = laps->last;

	/* A lap is not made of a trace's whole passes. */
	if (now.turns == before.turns || sk->flows->job->source.pass) {
		if (laps->lap.nr_marks && sim_now(sk->sim) >=
		    sample_mark_at(sk, &laps->lap, laps->lap.nr_marks - 1)->ns + MARK_NS)
			laps_mark(sk);
		return false;
	}
	laps->last = now;
	laps->turns++;
	if (!laps->renewals) {
		laps->renewals = renewals_create(sk->warming);
		renewals_close_lap(laps->renewals, sk->warming);
		begin_lap(sk);
	}
	return lap_is_whole(sk, now.reclaims != before.reclaims) && end_lap(sk);
}
