/* SPDX-License-Identifier: GPL-2.0 */
/* Host stand-in: powers of two. */
#ifndef _SHIM_LOG2_H
#define _SHIM_LOG2_H

#include <linux/bitops.h>

static inline bool is_power_of_2(unsigned long n)
{
	return __builtin_popcountl(n) == 1;
}

static inline unsigned long roundup_pow_of_two(unsigned long n)
{
	return 1UL << fls64(n - 1);
}

#endif
