/* SPDX-License-Identifier: GPL-2.0 */
/* Host stand-in: checked arithmetic. */
#ifndef _SHIM_OVERFLOW_H
#define _SHIM_OVERFLOW_H

#define check_add_overflow	__builtin_add_overflow
#define check_mul_overflow	__builtin_mul_overflow

#endif
