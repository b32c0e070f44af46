/* SPDX-License-Identifier: GPL-2.0 */
/* Host stand-in: a hint to the cache. */
#ifndef _SHIM_PREFETCH_H
#define _SHIM_PREFETCH_H

#define prefetch	__builtin_prefetch

#endif
