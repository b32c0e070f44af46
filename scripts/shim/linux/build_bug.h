/* SPDX-License-Identifier: GPL-2.0 */
/* Host stand-in: static_assert(). */
#ifndef _SHIM_BUILD_BUG_H
#define _SHIM_BUILD_BUG_H

#include <assert.h>

#endif
