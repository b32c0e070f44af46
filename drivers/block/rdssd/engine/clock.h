/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The map between wall time (CLOCK_MONOTONIC) and the model's time: a straight
 * line through (wall_ns, model_ns), which is redrawn when its slope changes.
 * Arrivals round up and the present rounds down, so no request ends early.
 */
#ifndef _RDSSD_CLOCK_H
#define _RDSSD_CLOCK_H

#include <linux/ktime.h>
#include <linux/math64.h>
#include <linux/overflow.h>
#include <rdssd/model.h>

/**
 * struct rdssd_clock - where the model's time stands
 * @wall_ns: a moment in wall time
 * @model_ns: the same moment in the model's time
 * @scale: wall nanoseconds to one of the model's, or 0 when timing is off and
 *	the two are unrelated
 */
struct rdssd_clock {
	u64 wall_ns;
	u64 model_ns;
	u32 scale;
};

/* The model's time at @wall_ns, rounded down. This and the next two need timing to be on. */
static inline u64 rdssd_clock_present(const struct rdssd_clock *clock, u64 wall_ns)
{
	u64 passed_ns = wall_ns - clock->wall_ns;

	return clock->model_ns + (clock->scale == 1 ? passed_ns : div_u64(passed_ns, clock->scale));
}

/* The model's time at @wall_ns, rounded up. */
static inline u64 rdssd_clock_arrival(const struct rdssd_clock *clock, u64 wall_ns)
{
	return rdssd_clock_present(clock, wall_ns + clock->scale - 1);
}

/* The wall time of @model_ns, or RDSSD_NEVER if no timer could wait so long. */
static inline u64 rdssd_clock_wall(const struct rdssd_clock *clock, u64 model_ns)
{
	u64 ahead_ns;

	if (model_ns <= clock->model_ns)
		return clock->wall_ns;
	if (check_mul_overflow(model_ns - clock->model_ns, (u64)clock->scale, &ahead_ns) ||
	    ahead_ns > KTIME_MAX / 2)
		return RDSSD_NEVER;
	return clock->wall_ns + ahead_ns;
}

#endif
