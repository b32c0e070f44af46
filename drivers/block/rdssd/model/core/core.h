/* SPDX-License-Identifier: GPL-2.0 */
/* What every layer stands on: the clock and its timers, the counters, and random numbers. */
#ifndef _RDSSD_CORE_H
#define _RDSSD_CORE_H

#include <linux/bitops.h>
#include <linux/bug.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/math64.h>
#include <linux/time64.h>
#include <rdssd/model.h>

#include "core/life.h"

/* An invariant. The kernel warns once, a test stops, and the simulator leaves it out. */
#define rdssd_assert(condition)	((void)WARN_ON_ONCE(!(condition)))

/* How many places a long job looks at before it lets other events in. */
#define RDSSD_SLICE		32

/*
 * What can fall due, besides the dies. The first four are stages at which
 * requests wait for a time that is already known, in order of that time.
 */
enum rdssd_timer {
	RDSSD_TIMER_DONE,	/* the request completes */
	RDSSD_TIMER_FETCHED,	/* has its data from flash, and goes on to the firmware */
	RDSSD_TIMER_RECEIVED,	/* has crossed the link, and goes on to the write buffer */
	RDSSD_TIMER_ARRIVAL,	/* starts, or goes on after a map read */
	RDSSD_NR_STAGES,
	RDSSD_TIMER_WAKE = RDSSD_NR_STAGES,	/* whoever waits may be able to go on */
	/* The timers from here on change seldom, and are set with rdssd_timer_set(). */
	RDSSD_TIMER_IDLE,	/* work that waits for a pause may begin */
	RDSSD_TIMER_HOLD,	/* the host's hold on background work ends */
	RDSSD_TIMER_REFRESH,
	RDSSD_TIMER_POLICY,
	RDSSD_NR_TIMERS
};

struct rdssd_core {
	u64 now_ns;
	u64 due_ns[RDSSD_NR_TIMERS];
	u64 first_slow_ns;	/* the earliest of those from RDSSD_TIMER_IDLE on */
	u32 salt;		/* from the seed */
	u64 random;
	struct rdssd_observer observer;
	struct rdssd_tenant_info tenants[RDSSD_MAX_TENANTS];
	struct rdssd_stats stats;
	struct rdssd_life life;
};

/* A layer lists its arrays once, and the list is walked to size, allocate and free them. */
struct rdssd_arrays {
	enum { RDSSD_ARRAYS_SIZE, RDSSD_ARRAYS_ALLOCATE, RDSSD_ARRAYS_FREE } purpose;
	u64 bytes;
	bool failed;
};

#define rdssd_array(arrays, pointer, count) ({					\
	__auto_type __at = &(pointer);						\
	*__at = rdssd_array_visit(arrays, *__at, count, sizeof(**__at));	\
})

void rdssd_core_init(struct rdssd_core *core, u64 seed);
void rdssd_timer_set(struct rdssd_core *core, enum rdssd_timer timer, u64 due_ns);
void *rdssd_array_visit(struct rdssd_arrays *arrays, void *array, u64 count, size_t size);
bool rdssd_draw(struct rdssd_core *core, u32 per_million);

static inline bool rdssd_chance(struct rdssd_core *core, u64 per_million)
{
	return unlikely(per_million) && rdssd_draw(core, per_million);
}

/* A hash of @x. The multipliers are arbitrary odd numbers that mix the bits well. */
static inline u32 rdssd_scramble(u32 x)
{
	x = (x ^ x >> 16) * 0x2c1b3c6dU;
	x = (x ^ x >> 13) * 0x297a2d39U;
	return x ^ x >> 16;
}

/* Point @n of a sequence that spreads evenly over 2^32, however short: its step is 2^32 / phi. */
static inline u32 rdssd_even_fraction(u32 salt, u32 n, u32 offset)
{
	return salt + n * 0x9e3779b9U + offset;
}

/* Have all waiting work look again whether it can go on, from the event loop, not by recursion. */
static inline void rdssd_wake(struct rdssd_core *core)
{
	core->due_ns[RDSSD_TIMER_WAKE] = core->now_ns;
}

/* Ask for a wake in a microsecond: a job that has used up its slice costs the firmware a moment. */
static inline void rdssd_wake_soon(struct rdssd_core *core)
{
	u64 *due_ns = &core->due_ns[RDSSD_TIMER_WAKE];

	*due_ns = min_t(u64, *due_ns, core->now_ns + NSEC_PER_USEC);
}

/* Ask for a wake at @time_ns or earlier. Whoever needs a later one has to ask again then. */
static inline void rdssd_wake_at(struct rdssd_core *core, u64 time_ns)
{
	if (core->due_ns[RDSSD_TIMER_IDLE] > time_ns)
		rdssd_timer_set(core, RDSSD_TIMER_IDLE, time_ns);
}

/* Book @ns, from @from_ns or later, on a resource that serves in order. Returns the turn's end. */
static inline u64 rdssd_book(u64 *free_ns, u64 from_ns, u64 ns)
{
	*free_ns = max(*free_ns, from_ns) + ns;
	return *free_ns;
}

static inline void rdssd_count(struct rdssd_core *core, enum rdssd_counter counter, u64 n)
{
	core->stats.counter[counter] += n;
}

/* Every flash write goes through here, so that the causes add up. */
static inline void rdssd_count_write(struct rdssd_core *core, enum rdssd_counter cause, u32 units)
{
	rdssd_count(core, cause, (u64)units << RDSSD_UNIT_SHIFT);
	rdssd_count(core, RDSSD_NAND_WRITE_BYTES, (u64)units << RDSSD_UNIT_SHIFT);
}

#endif
