/* SPDX-License-Identifier: GPL-2.0 */
/* Host stand-in: minimum and maximum. Mixed types are refused, as in older kernels. */
#ifndef _SHIM_MINMAX_H
#define _SHIM_MINMAX_H

#define __paste(a, b)	a##b
#define __local(a, b)	__paste(a, b)

#define __pick_as(a, b, x, y, first) ({		\
	__auto_type x = (a) + 0;		\
	__auto_type y = (b) + 0;		\
	(void)(&(x) == &(y));			\
	((x) < (y)) == (first) ? (x) : (y);	\
})
#define __pick(a, b, first) \
	__pick_as(a, b, __local(__x, __COUNTER__), __local(__y, __COUNTER__), first)

#define min(a, b)			__pick(a, b, 1)
#define max(a, b)			__pick(a, b, 0)
#define min_t(type, a, b)		min((type)(a), (type)(b))
#define max_t(type, a, b)		max((type)(a), (type)(b))
#define clamp_t(type, x, low, high)	min_t(type, max_t(type, x, low), high)

#endif
