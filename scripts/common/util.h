/* SPDX-License-Identifier: GPL-2.0 */
/* Errors, memory, the clock and random numbers for every program. */
#ifndef _COMMON_UTIL_H
#define _COMMON_UTIL_H

#include <errno.h>
#include <linux/kernel.h>
#include <linux/minmax.h>
#include <linux/types.h>

#define SIM_USEC	1000ULL
#define SIM_MSEC	1000000ULL
#define SIM_SEC		1000000000ULL

/* About 30 years. Inputs stay under it, so that sums of a few times cannot overflow. */
#define SIM_MAX_NS	(1000000000 * SIM_SEC)
#define SIM_MAX_BYTES	0x1000000000000000ULL	/* 1 EiB */
#define SIM_MAX_REQUEST_BYTES	0x40000000U	/* 1 GiB */

/* Why a call failed: one line, without a newline. */
struct sim_error {
	char text[1024];
};

/* Set the text, or put more in front of it. Both return -EINVAL. */
__printf(2, 3) int sim_fail(struct sim_error *err, const char *format, ...);
__printf(2, 3) int sim_prefix(struct sim_error *err, const char *format, ...);
__printf(1, 2) void sim_warn(const char *format, ...);

/* The monotonic clock of the machine. */
u64 wall_ns(void);

/* These end the program when memory runs out, so the parsers do not use them. */
void *sim_must(void *memory);
void *sim_zalloc(size_t count, size_t size);
void *sim_resize(void *old, size_t count, size_t size);

/* Make room for one more item in an @array of @count, by doubling it at each power of two. */
static inline void *sim_grow(void *array, size_t count, size_t size)
{
	return count & (count - 1) ? array : sim_resize(array, 2 * count, size);
}

/* SplitMix64: any seed will do, and neighbouring seeds give unrelated streams. */
static inline u64 sim_random(u64 *state)
{
	u64 x = *state += 0x9e3779b97f4a7c15ULL;

	x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ULL;
	x = (x ^ (x >> 27)) * 0x94d049bb133111ebULL;
	return x ^ (x >> 31);
}

/* Uniform in [0, 1), from the 53 bits that a double holds. */
static inline double sim_random_unit(u64 *state)
{
	return (s64)(sim_random(state) >> 11) / 0x1p53;
}

/* Round @value up or down at random, so that the mean of the results is @value. */
static inline u64 dither(u64 *random, double value)
{
	return value + sim_random_unit(random);
}

/* Uniform in [0, @limit), for limits under 2^53. */
static inline u64 sim_random_below(u64 *state, u64 limit)
{
	return (s64)(sim_random_unit(state) * (s64)limit);
}

/* A number in [0, @limit). Steps of 2^64 over the golden ratio spread even a few of them evenly. */
static inline u64 sim_even_below(u64 *phase, u64 limit)
{
	*phase += 0x9e3779b97f4a7c15ULL;
	return (s64)((s64)(*phase >> 11) / 0x1p53 * (s64)limit);
}

#endif
