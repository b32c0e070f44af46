// SPDX-License-Identifier: GPL-2.0
/*
 * Does a thread wait for its requests, or keep a rate? The drive is slowed for a moment to see.
 * One that waits then spends longer with requests in flight, and as long as before without.
 * One with a rate keeps it, unless the most requests that it has in flight are too few for that.
 */
#include <math.h>
#include <rdssd/requests.h>
#include <stdlib.h>

#include "load.h"

/* Fewer requests than this on the slowed drive show nothing. */
#define LEAST_REQUESTS	32
/* Two rates are told apart if their logarithms differ by this. */
#define APART		0.03
/* A waiting thread pauses once in this many turns of its queue, as each pause drains that. */
#define BURST_CYCLES	32
/* A drive may take a pause this long for idleness. */
#define LONG_PAUSE_NS	(50 * SIM_MSEC)

int compare_u64(const void *a, const void *b)
{
	return compare(*(const u64 *)a, *(const u64 *)b);
}

/* The most that were in flight. */
static u32 greatest_depth(const struct watched *thread)
{
	u64 *ends = sim_zalloc(thread->count, sizeof(*ends));
	size_t most = 1;

	for (size_t i = 0; i < thread->count; i++)
		ends[i] = thread->requests[i].end_ns;
	qsort(ends, thread->count, sizeof(*ends), compare_u64);
	for (size_t i = 0, ended = 0; i < thread->count; i++) {
		while (ended < i && ends[ended] <= thread->requests[i].start_ns)
			ended++;
		most = max(most, i + 1 - ended);
	}
	free(ends);
	return min_t(size_t, most, SPEC_MAX_DEPTH);
}

static double mean_depth(const struct watched *thread)
{
	double sum_ns = 0;

	for (size_t i = 0; i < thread->count; i++)
		sum_ns += thread->requests[i].done_ns - thread->requests[i].start_ns;
	return sum_ns / thread->span_ns;
}

/* The time with nothing in flight, in pauses of at least @least_ns. The watch's ends meet. */
static double idle_ns(const struct watched *thread, u64 least_ns, size_t *pauses)
{
	const struct seen *seen = thread->requests;
	u64 busy_until_ns = 0, sum_ns = 0;

	*pauses = 0;
	for (size_t i = 1; i <= thread->count; i++) {
		u64 next_ns = i < thread->count ? seen[i].start_ns :
						  seen[0].start_ns + thread->span_ns;

		busy_until_ns = max(busy_until_ns, seen[i - 1].done_ns);
		if (next_ns >= busy_until_ns + least_ns) {
			sum_ns += next_ns - busy_until_ns;
			++*pauses;
		}
	}
	return sum_ns;
}

static double idle_share(const struct watched *thread)
{
	size_t pauses;

	return idle_ns(thread, 1, &pauses) / thread->span_ns;
}

/* In requests a ns. */
static double rate_of(const struct watched *thread)
{
	return thread->count ? (double)thread->count / thread->span_ns : 0;
}

static double response_ns(const struct watched *thread)
{
	return mean_depth(thread) / rate_of(thread);
}

enum pace_kind pace_judge(const struct group *group)
{
	double found = 0, waiting = 0, keeping = 0, busy = 0, count = 0, blur = 0, lead;

	for_each_thread(group, t) {
		double rate = rate_of(&t->seen), share = 1 - idle_share(&t->seen);
		double before_ns = response_ns(&t->seen);
		double slow_ns = t->slowed.count ? response_ns(&t->slowed) :
						   RDSSD_SLOWDOWN * before_ns;
		size_t pauses;
		double paused_ns = idle_ns(&t->seen, t->seen.span_ns / PAUSE_PARTS, &pauses);

		/* The slowed moment may have had one long pause too many, or too few. */
		if (pauses && t->slowed.count)
			blur += paused_ns / pauses / t->slowed.span_ns / group->nr_threads;
		found += rate_of(&t->slowed);
		count += t->slowed.count;
		waiting += rate / (1 - share + share * slow_ns / before_ns);
		keeping += fmin(rate, greatest_depth(&t->slowed) / slow_ns);
		busy += share / group->nr_threads;
	}
	lead = fabs(log(found / keeping)) - fabs(log(found / waiting));
	/* Where both foretell the same, a thread is either always busy or nearly never. */
	if (count < LEAST_REQUESTS || !(fabs(lead) > APART + blur))
		return busy > 0.5 ? PACE_WAITS : PACE_RATE;
	return lead > 0 ? PACE_WAITS : PACE_RATE;
}

/* For a thread with one request at a time: how far its pauses shrank as its responses grew. */
static double give_of(const struct thread *thread)
{
	double shrunk_ns, grown_ns;

	if (thread->slowed.count < LEAST_REQUESTS)
		return 0;
	shrunk_ns = idle_share(&thread->seen) / rate_of(&thread->seen) -
		    idle_share(&thread->slowed) / rate_of(&thread->slowed);
	grown_ns = response_ns(&thread->slowed) - response_ns(&thread->seen);
	return fmin(fmax(shrunk_ns / grown_ns, 0), 1);
}

struct pace pace_measure(const struct thread *thread, enum pace_kind kind, double requests)
{
	const struct watched *seen = &thread->seen, *slowed = &thread->slowed;
	struct pace pace = { .kind = kind, .burst = 1, .cycle_ns = seen->span_ns / requests };
	size_t pauses;
	double idle = idle_ns(seen, kind == PACE_WAITS ? 1 : LONG_PAUSE_NS, &pauses) /
		      seen->span_ns;

	if (kind == PACE_WAITS) {
		double mean = mean_depth(seen), most = greatest_depth(seen);

		pace.depth = fmin(fmax(ceil(mean / (1 - idle) - 0.05), 1), most);
		pace.burst = pace.depth == 1 ? 1 : BURST_CYCLES * pace.depth;
		pace.pause_ns = idle * pace.cycle_ns;
		pace.most_pause_ns = fmax(1 - mean / most, idle) * pace.cycle_ns;
		pace.give = pace.depth == 1 ? give_of(thread) : 0;
		return pace;
	}
	/* Only a thread that fell behind has shown how deep its queue can get. */
	if (slowed->count >= LEAST_REQUESTS && mean_depth(slowed) > 0.85 * greatest_depth(slowed))
		pace.depth = greatest_depth(slowed);
	if (idle > 0.5) {
		pace.burst = fmax(round(requests / pauses), 1);
		pace.pause_ns = idle * pace.cycle_ns;
	}
	pace.gap_ns = pace.cycle_ns - pace.pause_ns;
	return pace;
}
