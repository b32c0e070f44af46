/* SPDX-License-Identifier: GPL-2.0 */
/* Host stand-in: strings and memory. */
#ifndef _SHIM_STRING_H
#define _SHIM_STRING_H

#include <string.h>
#include <strings.h>

#endif
