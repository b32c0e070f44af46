/* SPDX-License-Identifier: GPL-2.0 */
/* Host stand-in: general helpers. */
#ifndef _SHIM_KERNEL_H
#define _SHIM_KERNEL_H

#include <errno.h>
#include <linux/minmax.h>
#include <linux/types.h>
#include <stdarg.h>
#include <stdio.h>

#define S32_MAX			0x7fffffff
#define U32_MAX			0xffffffffU
#define U64_MAX			(~0ULL)

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#define DIV_ROUND_UP(n, d)	({ __auto_type __d = (d); ((n) + __d - 1) / __d; })
#define round_up(n, power)	(((n) + (power) - 1) & ~((power) - 1))
#define container_of(member_ptr, type, member) \
	((type *)((char *)(member_ptr) - offsetof(type, member)))

#define likely(condition)	__builtin_expect(!!(condition), 1)
#define unlikely(condition)	__builtin_expect(!!(condition), 0)
#define __printf(text, args)	__attribute((__format__(__printf__, text, args)))

#define swap(a, b) do {			\
	__auto_type __a = &(a);		\
	__auto_type __b = &(b);		\
	__auto_type __held = *__a;	\
	*__a = *__b;			\
	*__b = __held;			\
} while (0)

/* Like snprintf(), but returns the length that was really written. */
static inline __printf(3, 4) int scnprintf(char *buf, size_t size, const char *format, ...)
{
	va_list args;
	int wanted;

	if (!size)
		return 0;
	va_start(args, format);
	wanted = vsnprintf(buf, size, format, args);
	va_end(args);
	return min_t(size_t, wanted, size - 1);
}

#endif
