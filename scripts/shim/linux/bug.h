/* SPDX-License-Identifier: GPL-2.0 */
/* Host stand-in: a warning is fatal, unless NDEBUG leaves it out. */
#ifndef _SHIM_BUG_H
#define _SHIM_BUG_H

#include <assert.h>

#define WARN_ON_ONCE(condition)	assert(!(condition))

#endif
