// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "timers.h"

static void place(struct timer_heap *heap, struct timer *timer, u32 slot)
{
	heap->slots[slot] = timer;
	timer->slot = slot;
}

/* Put @timer where it belongs, starting from the vacant @slot. */
static void settle(struct timer_heap *heap, struct timer *timer, u32 slot)
{
	struct timer **slots = heap->slots;

	for (; slot > 1 && slots[slot / 2]->due_ns > timer->due_ns; slot /= 2)
		place(heap, slots[slot / 2], slot);
	for (u32 child = 2 * slot; child <= heap->count; slot = child, child *= 2) {
		if (child < heap->count && slots[child + 1]->due_ns < slots[child]->due_ns)
			child++;
		if (slots[child]->due_ns >= timer->due_ns)
			break;
		place(heap, slots[child], slot);
	}
	place(heap, timer, slot);
}

void timer_arm(struct timer_heap *heap, struct timer *timer, u64 due_ns)
{
	if (heap->count + 1 >= heap->room) {
		heap->room = 2 * heap->room + 16;
		heap->slots = sim_resize(heap->slots, heap->room, sizeof(*heap->slots));
	}
	timer->due_ns = due_ns;
	settle(heap, timer, timer->slot ?: ++heap->count);
}

void timer_cancel(struct timer_heap *heap, struct timer *timer)
{
	struct timer *last;

	if (!timer->slot)
		return;
	last = heap->slots[heap->count--];
	if (last != timer)
		settle(heap, last, timer->slot);
	timer->slot = 0;
}

struct timer *timers_pop(struct timer_heap *heap, u64 now_ns)
{
	struct timer *timer;

	if (!heap->count || timers_next_ns(heap) > now_ns)
		return NULL;
	timer = heap->slots[1];
	timer_cancel(heap, timer);
	return timer;
}

void timers_free(struct timer_heap *heap)
{
	free(heap->slots);
}
