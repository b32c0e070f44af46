/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Host stand-in for the small headers that only the model's own sources include.
 * scripts/host.mk makes each of those names lead here.
 */
#ifndef _SHIM_SERVICES_H
#define _SHIM_SERVICES_H

#include <assert.h>
#include <ctype.h>
#include <linux/bitops.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A warning is fatal, unless NDEBUG leaves it out. */
#define WARN_ON_ONCE(condition)		assert(!(condition))

/* Checked arithmetic, and powers of two. */
#define check_add_overflow		__builtin_add_overflow
#define check_mul_overflow		__builtin_mul_overflow
#define is_power_of_2(n)		(__builtin_popcountl(n) == 1)
#define roundup_pow_of_two(n)		(1UL << fls64((n) - 1))

/* A hint to the cache. */
#define prefetch			__builtin_prefetch

/* A host program is preempted anyway. */
#define cond_resched()			((void)0)

/* Allocation, of any size. */
#define GFP_KERNEL			0
#define __GFP_NOWARN			0
#define __GFP_RETRY_MAYFAIL		0
#define kmalloc(bytes, flags)		((void)(flags), malloc(bytes))
#define kvcalloc(n, bytes, flags)	((void)(flags), calloc(n, bytes))
#define __vmalloc			kmalloc
#define kfree				free
#define kvfree				free

#endif
