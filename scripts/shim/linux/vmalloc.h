/* SPDX-License-Identifier: GPL-2.0 */
/* Host stand-in: allocation of any size. */
#ifndef _SHIM_VMALLOC_H
#define _SHIM_VMALLOC_H

#include <linux/slab.h>

#define __vmalloc	kmalloc

#endif
