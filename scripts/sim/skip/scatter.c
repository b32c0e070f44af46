// SPDX-License-Identifier: GPL-2.0
/* Learning how far the logs scatter, from the difference between the two halves of each window. */
#include <string.h>

#include "skipper.h"

/* Halves with fewer passes or pauses than this differ mainly by where they cut one. */
#define MANY_PERIODS	16

/* Arrivals at even gaps have no scatter, though a half can have one more of them. */
static bool flow_is_even(const struct flow *f, const struct flow_totals *window)
{
	return window->waits >= 2 && f->op != SIM_FLUSH && f->job->interval_ns[f->op] &&
	       !f->job->spec.poisson && !f->job->spec.thinktime_ns;
}

/* Put the difference of the halves' rates into @contrast, scaled to a ns. False without halves. */
static bool contrast_halves(const struct skipper *sk, struct totals *contrast)
{
	const struct sample *window = &sk->window;
	const struct totals *start = sample_mark_at(sk, window, 0);
	double first_ns = sk->middle->ns - start->ns, second_ns = window->sum->ns - first_ns;
	double ns = first_ns * second_ns / window->sum->ns;

	if (first_ns <= 0 || second_ns <= 0)
		return false;
	/*
	 * An interval of a log is then off by one cut, however long it is. The halves differ by
	 * twice that, as what one gains the other loses.
	 */
	if (sk->lead && FLOW(sk, window->sum, sk->lead)->ios < 2 * MANY_PERIODS * sk->lead_period)
		ns *= fmin(ns / 2 / sk->lead->job->results.bin_ns, 1);
	memcpy(contrast, sk->middle, sk->head * sizeof(double));
	totals_add(contrast, start, -1, sk->head);
	totals_add(contrast, window->sum, -first_ns / window->sum->ns, sk->head);
	for (size_t i = 0; i < sk->head; i++)
		((double *)contrast)[i] *= sqrt(ns) * (1 / first_ns + 1 / second_ns);
	return true;
}

/* From the window that has just ended. */
void scatter_learn(struct skipper *sk, struct scatters *scatters)
{
	struct totals *contrast = sk->scratch;

	/* Within one pass, a lone reader in order is slow by place, and not by chance. */
	if ((is_lone_reader_in_order(sk) && !sk->lead) || !contrast_halves(sk, contrast))
		return;
	for (u32 i = 0; i < RDSSD_NR_COUNTERS; i++)
		if (!counter_is_warmed(i))
			scatter_note(&scatters->counter[i], contrast->counter[i]);
	for_each_flow(sk, f) {
		const struct flow_totals *all = FLOW(sk, sk->window.sum, f);
		const struct flow_totals *t = FLOW(sk, contrast, f);
		struct op_scatter *scatter = FLOW(sk, scatters, f);

		scatter_note(&scatter->ios, flow_is_even(f, all) ? 0 : t->ios);
		scatter_note(&scatter->bytes, flow_is_even(f, all) ? 0 : t->bytes);
		scatter_note(&scatter->excess_ns,
			     t->sum_ns - t->ios * all->sum_ns / (all->ios ?: 1));
	}
}
