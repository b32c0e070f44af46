// SPDX-License-Identifier: GPL-2.0
/* What every layer stands on: timers, the arrays of a layer, random draws and error texts. */
#include <linux/slab.h>

#include "core/core.h"

void rdssd_core_init(struct rdssd_core *core, u64 seed)
{
	u32 timer;

	for (timer = 0; timer < RDSSD_NR_TIMERS; timer++)
		core->due_ns[timer] = RDSSD_NEVER;
	core->first_slow_ns = RDSSD_NEVER;
	core->salt = rdssd_scramble(rdssd_even_fraction(rdssd_scramble(seed >> 32), 1, (u32)seed));
}

void rdssd_timer_set(struct rdssd_core *core, enum rdssd_timer timer, u64 due_ns)
{
	u32 i;

	core->due_ns[timer] = due_ns;
	core->first_slow_ns = RDSSD_NEVER;
	for (i = RDSSD_TIMER_IDLE; i < RDSSD_NR_TIMERS; i++)
		core->first_slow_ns = min(core->first_slow_ns, core->due_ns[i]);
}

void *rdssd_array_visit(struct rdssd_arrays *arrays, void *array, u64 count, size_t size)
{
	arrays->bytes += count * size;
	if (arrays->purpose == RDSSD_ARRAYS_FREE)
		kvfree(array);
	if (arrays->purpose != RDSSD_ARRAYS_ALLOCATE || arrays->failed || !count)
		return NULL;
	array = count * size > S32_MAX ? NULL :
		kvcalloc(count, size, GFP_KERNEL | __GFP_NOWARN | __GFP_RETRY_MAYFAIL);
	arrays->failed = !array;
	return array;
}

/* True @per_million times in a million, by the top bits of an LCG with Knuth's MMIX multiplier. */
bool rdssd_draw(struct rdssd_core *core, u32 per_million)
{
	core->random = core->random * 6364136223846793005ULL + 2ULL * core->salt + 1;
	return (core->random >> 32) * 1000000 >> 32 < per_million;
}

int rdssd_fail(struct rdssd_error *err, int error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(err->text, sizeof(err->text), format, args);
	va_end(args);
	return error;
}
