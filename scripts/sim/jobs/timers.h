/* SPDX-License-Identifier: GPL-2.0 */
/* A binary heap of timers that can be cancelled. Both structures start zeroed. */
#ifndef _SIM_TIMERS_H
#define _SIM_TIMERS_H

#include "spec.h"

struct timer {
	u64 due_ns;
	u32 position;		/* in the heap, from 1; zero while not armed */
};

struct timer_heap {
	struct timer **timers;
	u32 count, room;
};

void timer_arm(struct timer_heap *heap, struct timer *timer, u64 due_ns);
void timer_cancel(struct timer_heap *heap, struct timer *timer);
void timers_free(struct timer_heap *heap);

static inline u64 timers_next_ns(const struct timer_heap *heap)
{
	return heap->count ? heap->timers[1]->due_ns : U64_MAX;
}

/* Take out the earliest timer if it is due, or return NULL. */
struct timer *timers_pop(struct timer_heap *heap, u64 now_ns);

#endif
