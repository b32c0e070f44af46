/* SPDX-License-Identifier: GPL-2.0 */
/* Host stand-in: the greatest common divisor. */
#ifndef _SHIM_GCD_H
#define _SHIM_GCD_H

static inline unsigned long gcd(unsigned long a, unsigned long b)
{
	return b ? gcd(b, a % b) : a;
}

#endif
