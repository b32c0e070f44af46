// SPDX-License-Identifier: GPL-2.0
/* Learning how far the logs scatter, from the difference between the two halves of each window. */
#include "skipper.h"

/* Halves with fewer passes or pauses than this differ mainly by where they cut one. */
#define MANY_PERIODS	16

/* The difference of a total's rates, from its values @at the start, middle and end. */
#define CONTRAST(at, field) \
	(((at)[1]->field - (at)[0]->field) * scale[0] - \
	 ((at)[2]->field - (at)[1]->field) * scale[1])

/* Arrivals at even gaps have no scatter, though a half can have one more of them. */
static bool flow_is_even(const struct flow *f)
{
	return f->nominal && f->op != SIM_FLUSH && f->job->interval_ns[f->op] &&
	       !f->job->spec.poisson && !f->job->spec.thinktime_ns;
}

/* The window has just ended, and has been audited. */
void scatter_learn(struct skipper *sk)
{
	const struct sample *window = &sk->window;
	const struct totals *at[] = {
		sample_mark_at(sk, window, 0), sk->middle,
		sample_mark_at(sk, window, window->nr_marks - 1),
	};
	struct scatters *scatters = sk->regime->scatters;
	double first_ns = at[1]->ns - at[0]->ns, second_ns = at[2]->ns - at[1]->ns;
	double ns = 1 / (1 / first_ns + 1 / second_ns), scale[2];

	if (first_ns <= 0 || second_ns <= 0)
		return;
	/* Such a difference does not grow with the time, as chance does. */
	if (sk->lead && FLOW(sk, window->sum, sk->lead)->ios < 2 * MANY_PERIODS * sk->lead_period)
		ns *= fmin(2 * ns / sk->lead->job->results.bin_ns, 1);
	scale[0] = sqrt(ns) / first_ns;
	scale[1] = sqrt(ns) / second_ns;

	for (u32 i = 0; i < RDSSD_NR_COUNTERS; i++)
		if (!counter_is_warmed(i))
			scatter_note(&scatters->counter[i], CONTRAST(at, counter[i]));
	for (u32 i = 0; i < sk->nr_flows; i++) {
		const struct flow_totals *all = &window->sum->flow[i];
		double ios = CONTRAST(at, flow[i].ios), uneven = !flow_is_even(&sk->flows[i]);

		scatter_note(&scatters->flow[i].ios, uneven * ios);
		scatter_note(&scatters->flow[i].bytes, uneven * CONTRAST(at, flow[i].bytes));
		scatter_note(&scatters->flow[i].excess_ns,
			     CONTRAST(at, flow[i].sum_ns) - ios * all->sum_ns / (all->ios ?: 1));
	}
}
