/* SPDX-License-Identifier: GPL-2.0 */
/* Host stand-in: 64-bit division and wide multiplication. */
#ifndef _SHIM_MATH64_H
#define _SHIM_MATH64_H

#include <linux/types.h>

static inline u64 div_u64(u64 n, u32 d)
{
	return n / d;
}

static inline u64 div64_u64(u64 n, u64 d)
{
	return n / d;
}

/* For shifts of 1 to 63. */
static inline u64 mul_u64_u64_shr(u64 a, u64 b, unsigned int shift)
{
#ifdef __SIZEOF_INT128__
	return (__uint128_t)a * b >> shift;
#else
	u64 low = (u64)(u32)a * (u32)b;
	u64 cross = (a >> 32) * (u32)b + (low >> 32);
	u64 middle = (u32)a * (b >> 32) + (u32)cross;
	u64 high = (a >> 32) * (b >> 32) + (cross >> 32) + (middle >> 32);

	return high << (64 - shift) | a * b >> shift;
#endif
}

#endif
