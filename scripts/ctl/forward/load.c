// SPDX-License-Identifier: GPL-2.0
/* From the watched requests to threads, their groups and their streams. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "load.h"

/* Threads that came and went, or did little, are taken together as this one. */
#define THREAD_OTHERS	U32_MAX
#define MOST_THREADS	512	/* a thread stays apart with 1/512 of all requests, */
#define LEAST_REQUESTS	64	/* at least this many, */
#define LEAST_LIFE	0.8	/* and requests over this part of the watch */
/* A kind of request that is rarer than this, and keeps to a third of the watch, is left out. */
#define RARE		0.01
/* A group follows a writer if this part of its reads goes to new data. */
#define FOLLOWING	0.02

/* A thread's share of each op and of sequential requests, and its mean request size. */
struct manner {
	struct watched seen;
	double share[SIM_NR_OPS], sequential, bytes;
	u32 group;
};

/* Order by thread (the kernel last), tenant and start; in a batch of one start, by offset. */
static int compare_requests(const void *left, const void *right)
{
	const struct seen *a = left, *b = right;

	return compare(b->thread, a->thread) ?: compare(a->tenant, b->tenant) ?:
	       compare(a->recent, b->recent) ?: compare(a->start_ns, b->start_ns) ?:
	       compare(a->offset_bytes, b->offset_bytes);
}

static bool same_thread(const struct seen *a, const struct seen *b)
{
	return a->thread == b->thread && a->tenant == b->tenant && a->recent == b->recent;
}

/* Mark the requests of busy threads, and count their times from where they begin. */
static void mark_recent(struct history *history)
{
	struct watched *all = &history->seen;
	size_t kept = 0;

	for (struct seen *seen = all->requests; seen < all->requests + all->count; seen++) {
		u64 from_ns = history->thinned[seen->thread % THREAD_SLOTS] ? all->recent_ns : 0;

		if (seen->start_ns < from_ns || seen->start_ns >= all->span_ns)
			continue;
		seen->recent = from_ns;
		seen->start_ns -= from_ns;
		seen->done_ns -= from_ns;
		seen->end_ns -= from_ns;
		all->requests[kept++] = *seen;
	}
	all->count = kept;
}

/* The thread that begins at @first, in a list that is sorted. It is empty at the end. */
static struct watched thread_at(const struct watched *all, struct seen *first)
{
	struct seen *end = first;

	while (end < all->requests + all->count && same_thread(end, first))
		end++;
	return (struct watched){
		first, end - first, all->span_ns - (end > first && first->recent) * all->recent_ns,
	};
}

static struct watched first_thread(const struct watched *all)
{
	return thread_at(all, all->requests);
}

static struct watched next_thread(const struct watched *all, struct watched thread)
{
	return thread_at(all, thread.requests + thread.count);
}

static void pool_threads(struct watched *all)
{
	bool pooled = false;

	qsort(all->requests, all->count, sizeof(*all->requests), compare_requests);
	for (struct watched t = first_thread(all); t.count; t = next_thread(all, t)) {
		u64 life_ns = t.requests[t.count - 1].start_ns - t.requests->start_ns;

		if (t.requests->thread == THREAD_KERNEL ||
		    (t.count >= max_t(size_t, LEAST_REQUESTS, all->count / MOST_THREADS) &&
		     life_ns >= LEAST_LIFE * t.span_ns))
			continue;
		for (size_t i = 0; i < t.count; i++)
			t.requests[i].thread = THREAD_OTHERS;
		pooled = true;
	}
	if (pooled)
		qsort(all->requests, all->count, sizeof(*all->requests), compare_requests);
}

/*
 * Drop rare, brief requests: a journal's commit, repeated for ever, would keep the drive busy.
 * Returns the bytes that they wrote.
 */
static u64 leave_out_one_offs(struct watched *all)
{
	double all_bytes = 0;
	u64 written_bytes = 0;
	size_t kept = 0;

	for (size_t i = 0; i < all->count; i++)
		all_bytes += all->requests[i].length_bytes;
	for (struct watched t = first_thread(all); t.count; t = next_thread(all, t)) {
		double bytes[SIM_NR_OPS] = { };
		u64 first_ns[SIM_NR_OPS] = { }, last_ns[SIM_NR_OPS] = { };

		for (const struct seen *seen = t.requests; seen < t.requests + t.count; seen++) {
			first_ns[seen->op] = bytes[seen->op] ? first_ns[seen->op] : seen->start_ns;
			last_ns[seen->op] = seen->start_ns;
			bytes[seen->op] += seen->length_bytes ?: RDSSD_UNIT_BYTES;
		}
		for (const struct seen *seen = t.requests; seen < t.requests + t.count; seen++)
			if (bytes[seen->op] >= RARE * all_bytes ||
			    last_ns[seen->op] - first_ns[seen->op] >= t.span_ns / 3)
				all->requests[kept++] = *seen;
			else if (seen->op == SIM_WRITE)
				written_bytes += seen->length_bytes;
	}
	all->count = kept;
	return written_bytes;
}

static struct manner manner_of(const struct watched *thread)
{
	struct manner manner = { .seen = *thread };

	for (size_t i = 0; i < thread->count; i++) {
		manner.share[thread->requests[i].op] += 1.0 / thread->count;
		manner.sequential += (double)thread->requests[i].sequential / thread->count;
		manner.bytes += (double)thread->requests[i].length_bytes / thread->count;
	}
	return manner;
}

static bool is_pool(const struct watched *thread)
{
	u32 id = thread->requests->thread;

	return id == THREAD_KERNEL || id == THREAD_OTHERS;
}

/* Alike threads have close shares, and sizes and counts within e^0.4, or about 1.5 times. */
static bool are_alike(const struct manner *a, const struct manner *b)
{
	for (enum sim_op op = 0; op < SIM_NR_OPS; op++)
		if (fabs(a->share[op] - b->share[op]) > 0.1)
			return false;
	return !is_pool(&a->seen) && !is_pool(&b->seen) && a->seen.span_ns == b->seen.span_ns &&
	       a->seen.requests->tenant == b->seen.requests->tenant &&
	       fabs(a->sequential - b->sequential) < 0.25 && fabs(log(a->bytes / b->bytes)) < 0.4 &&
	       fabs(log((double)a->seen.count / b->seen.count)) < 0.4;
}

/* Each thread joins the group of the first that is like it. */
static struct manner *sort_into_groups(struct app_load *load, const struct watched *all)
{
	struct manner *manners = NULL;

	for (struct watched t = first_thread(all); t.count; t = next_thread(all, t)) {
		struct manner *manner, *like;

		manners = sim_resize(manners, load->nr_threads + 1, sizeof(*manners));
		manner = &manners[load->nr_threads++];
		places_find_runs(&t);
		*manner = manner_of(&t);
		for (like = manners; like < manner && !are_alike(like, manner); )
			like++;
		manner->group = like < manner ? like->group : load->nr_groups++;
	}
	return manners;
}

/* Rebuild @all with the requests of each group together. */
static void lay_out(struct app_load *load, struct watched *all, const struct manner *manners)
{
	struct seen *requests = sim_zalloc(all->count, sizeof(*requests)), *next = requests;
	struct thread *thread = sim_zalloc(load->nr_threads, sizeof(*thread));

	load->threads = thread;
	load->groups = sim_zalloc(load->nr_groups, sizeof(*load->groups));
	for (u32 g = 0; g < load->nr_groups; g++) {
		struct group *group = &load->groups[g];

		*group = (struct group){ .seen.requests = next, .threads = thread };
		for (const struct manner *m = manners; m < manners + load->nr_threads; m++) {
			if (m->group != g)
				continue;
			thread++->seen = (struct watched){ next, m->seen.count, m->seen.span_ns };
			group->seen.span_ns = m->seen.span_ns;
			next = mempcpy(next, m->seen.requests, m->seen.count * sizeof(*next));
			group->seen.count += m->seen.count;
			group->nr_threads++;
		}
	}
	free(all->requests);
	all->requests = requests;
}

static void add_stream(struct thread *thread, enum sim_op op, bool sequential,
		       const struct places *places, double requests)
{
	if (requests)
		thread->streams[thread->nr_streams++] =
			(struct stream){ op, sequential, places, requests };
}

/* A write with FUA counts as a write and a flush. Returns the requests of all streams. */
static double find_streams(struct thread *thread, const struct group *group)
{
	double scattered[SIM_NR_OPS] = { }, requests = 0;

	for (size_t i = 0; i < thread->seen.count; i++) {
		scattered[thread->seen.requests[i].op] += !thread->seen.requests[i].sequential;
		scattered[SIM_FLUSH] += thread->seen.requests[i].fua;
	}
	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++) {
		u32 rounds = places_rounds(thread->rounds[op], &thread->seen, op);

		for (u32 i = 0; i < rounds; i++)
			add_stream(thread, op, true, &thread->rounds[op][i],
				   thread->rounds[op][i].requests);
		add_stream(thread, op, false, &group->samples[op], scattered[op]);
	}
	add_stream(thread, SIM_FLUSH, false, NULL, scattered[SIM_FLUSH]);
	for (u32 i = 0; i < thread->nr_streams; i++)
		requests += thread->streams[i].requests;
	return requests;
}

static struct thread *find_thread(const struct app_load *load, u32 id, u64 tenant)
{
	for_each_thread(load, t)
		if (t->seen.requests->thread == id && t->seen.requests->tenant == tenant)
			return t;
	return NULL;
}

/* Give each thread its requests on the slowed drive. */
static void deal_slowed(struct app_load *load, struct watched *all)
{
	for (struct seen *seen = all->requests; seen < all->requests + all->count; seen++)
		if (seen->thread != THREAD_KERNEL && !find_thread(load, seen->thread, seen->tenant))
			seen->thread = THREAD_OTHERS;
	if (all->count)
		qsort(all->requests, all->count, sizeof(*all->requests), compare_requests);
	for (struct watched t = first_thread(all); t.count; t = next_thread(all, t)) {
		struct thread *thread = find_thread(load, t.requests->thread, t.requests->tenant);

		if (thread)
			thread->slowed = t;
	}
}

static bool follows_a_writer(const struct history *history, const struct watched *group)
{
	size_t reads = 0, new = 0;

	for (struct seen *seen = group->requests; seen < group->requests + group->count; seen++) {
		reads += seen->op == SIM_READ;
		new += seen->op == SIM_READ && history_is_followed(history, seen->offset_bytes);
	}
	return new > FOLLOWING * reads;
}

static void infer_group(const struct history *history, struct group *group, enum pace_kind kind)
{
	if (!kind || group->seen.requests->thread == THREAD_KERNEL)
		kind = pace_judge(group);
	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++)
		places_sample(&group->samples[op], &group->seen, op);
	for_each_thread(group, t)
		t->pace = pace_measure(t, kind, find_streams(t, group));
	group->follows = follows_a_writer(history, &group->seen);
}

/* Make a writer's round pass over all @marked cells, if it wrote data that was then read. */
static void widen_round(const struct history *history, struct places *round, const bool *marked)
{
	u32 size = round_up((u32)places_mean_bytes(round), RDSSD_UNIT_BYTES);
	size_t i = 0;

	while (i < round->count && !history_is_followed(history, round->at[i].offset_bytes))
		i++;
	if (i == round->count)
		return;
	round->count = 0;
	round->range_bytes = 0;
	round->partial = false;
	/* The last cell may reach beyond the drive. */
	for (u64 cell = 0; cell + 1 < history->nr_cells; cell++)
		if (marked[cell] || history_is_followed(history, cell * CELL_BYTES))
			round_extend(round, cell * CELL_BYTES, CELL_BYTES, size);
}

/*
 * An LSM tree writes to new places, reads from there, and gives the old ones up. For the flash that
 * is the same as if the writer overwrote all that is read, in turn: data then lives for as long as
 * the writer takes to get round it, and is disturbed for no longer.
 */
static void let_writers_move_on(struct app_load *load)
{
	bool *marked = sim_zalloc(load->history->nr_cells, sizeof(*marked));

	for_each_group(load, g)
		for_each_thread(g, t)
			for_each_stream(t, s)
				if (g->follows && s->op == SIM_READ &&
				    (s->sequential || t == g->threads))
					places_mark(s->places, marked);
	for_each_thread(load, t)
		for (struct places *round = t->rounds[SIM_WRITE];
		     round < t->rounds[SIM_WRITE] + MAX_ROUNDS && round->count; round++)
			widen_round(load->history, round, marked);
	free(marked);
}

void load_infer(struct app_load *load, struct history *history, enum pace_kind kind)
{
	struct watched *all = &history->seen;
	struct manner *manners;

	*load = (struct app_load){ .history = history, .scale.times = 1 };
	history_cut_to_cycles(history);
	mark_recent(history);
	if (!all->count)
		return;
	pool_threads(all);
	load->left_out_bytes = leave_out_one_offs(all);
	manners = sort_into_groups(load, all);
	lay_out(load, all, manners);
	free(manners);
	deal_slowed(load, &history->slowed);
	for_each_group(load, g)
		infer_group(history, g, kind);
	let_writers_move_on(load);
	scale_measure(load);
}
