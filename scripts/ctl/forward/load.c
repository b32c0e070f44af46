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
	       compare(a->start_ns, b->start_ns) ?: compare(a->offset_bytes, b->offset_bytes);
}

/* The thread that begins at @first, in a list that is sorted. It is empty at the end. */
static struct watched thread_at(const struct watched *all, struct seen *first)
{
	struct seen *end = first;

	while (end < all->requests + all->count && end->thread == first->thread &&
	       end->tenant == first->tenant)
		end++;
	return (struct watched){ first, end - first, all->span_ns };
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
		     life_ns >= LEAST_LIFE * all->span_ns))
			continue;
		for (size_t i = 0; i < t.count; i++)
			t.requests[i].thread = THREAD_OTHERS;
		pooled = true;
	}
	if (pooled)
		qsort(all->requests, all->count, sizeof(*all->requests), compare_requests);
}

/* Drop rare, brief requests: a journal's commit, repeated for ever, would keep the drive busy. */
static size_t leave_out_one_offs(struct watched *all)
{
	size_t count = all->count, kept = 0;
	double all_bytes = 0;

	for (size_t i = 0; i < count; i++)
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
			    last_ns[seen->op] - first_ns[seen->op] >= all->span_ns / 3)
				all->requests[kept++] = *seen;
	}
	all->count = kept;
	return count - kept;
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
	return !is_pool(&a->seen) && !is_pool(&b->seen) &&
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

		*group = (struct group){ .seen = { next, 0, all->span_ns }, .threads = thread };
		for (const struct manner *m = manners; m < manners + load->nr_threads; m++) {
			if (m->group != g)
				continue;
			thread++->seen = (struct watched){ next, m->seen.count, all->span_ns };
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

/* The threads of a group get the kind of pace that most of them show. */
static enum pace_kind vote(struct group *group)
{
	int lead = 0;

	for (u32 i = 0; i < group->nr_threads; i++) {
		enum pace_kind kind = pace_judge(&group->threads[i].seen);

		lead += (kind == PACE_WAITS) - (kind == PACE_RATE);
	}
	group->guessed = !lead;
	if (!lead)
		return pace_guess(&group->threads->seen);
	return lead > 0 ? PACE_WAITS : PACE_RATE;
}

static void infer_group(struct group *group, enum pace_kind kind)
{
	if (!kind || group->seen.requests->thread == THREAD_KERNEL)
		kind = vote(group);
	for (enum sim_op op = 0; op < SIM_NR_DIRS; op++)
		places_sample(&group->samples[op], &group->seen, op);
	for (struct thread *t = group->threads; t < group->threads + group->nr_threads; t++)
		t->pace = pace_measure(&t->seen, kind, find_streams(t, group));
}

void load_infer(struct app_load *load, struct watched *watched, enum pace_kind kind)
{
	struct manner *manners;

	*load = (struct app_load){ .span_ns = watched->span_ns };
	if (!watched->count)
		return;
	pool_threads(watched);
	load->left_out = leave_out_one_offs(watched);
	manners = sort_into_groups(load, watched);
	lay_out(load, watched, manners);
	free(manners);
	for (u32 g = 0; g < load->nr_groups; g++)
		infer_group(&load->groups[g], kind);
}
