/* SPDX-License-Identifier: GPL-2.0 */
/* Host stand-in: character classes. */
#ifndef _SHIM_CTYPE_H
#define _SHIM_CTYPE_H

#include <ctype.h>

#endif
