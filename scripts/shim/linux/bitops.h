/* SPDX-License-Identifier: GPL-2.0 */
/* Host stand-in: bit searches. */
#ifndef _SHIM_BITOPS_H
#define _SHIM_BITOPS_H

#include <linux/types.h>

#define BIT(n)			(1UL << (n))
#define BIT_ULL(n)		(1ULL << (n))
#define hweight8(bits)		__builtin_popcount((u8)(bits))
#define __ffs(bits)		__builtin_ctzl(bits)

static inline int fls64(u64 bits)
{
	return bits ? 64 - __builtin_clzll(bits) : 0;
}

#endif
