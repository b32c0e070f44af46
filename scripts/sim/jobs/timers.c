// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "timers.h"

static void place(struct timer_heap *heap, struct timer *timer, u32 position)
{
	heap->timers[position] = timer;
	timer->position = position;
}

/* Put @timer where it belongs, starting from the vacant @position. */
static void settle(struct timer_heap *heap, struct timer *timer, u32 position)
{
	struct timer **timers = heap->timers;

	for (; position > 1 && timers[position / 2]->due_ns > timer->due_ns; position /= 2)
		place(heap, timers[position / 2], position);
	for (u32 child = 2 * position; child <= heap->count; position = child, child *= 2) {
		if (child < heap->count && timers[child + 1]->due_ns < timers[child]->due_ns)
			child++;
		if (timers[child]->due_ns >= timer->due_ns)
			break;
		place(heap, timers[child], position);
	}
	place(heap, timer, position);
}

void timer_arm(struct timer_heap *heap, struct timer *timer, u64 due_ns)
{
	if (heap->count + 1 >= heap->room) {
		heap->room = 2 * heap->room + 16;
		heap->timers = sim_resize(heap->timers, heap->room, sizeof(*heap->timers));
	}
	timer->due_ns = due_ns;
	settle(heap, timer, timer->position ?: ++heap->count);
}

void timer_cancel(struct timer_heap *heap, struct timer *timer)
{
	struct timer *last;

	if (!timer->position)
		return;
	last = heap->timers[heap->count--];
	if (last != timer)
		settle(heap, last, timer->position);
	timer->position = 0;
}

struct timer *timers_pop(struct timer_heap *heap, u64 now_ns)
{
	struct timer *timer;

	if (!heap->count || timers_next_ns(heap) > now_ns)
		return NULL;
	timer = heap->timers[1];
	timer_cancel(heap, timer);
	return timer;
}

void timers_free(struct timer_heap *heap)
{
	free(heap->timers);
}
