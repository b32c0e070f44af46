/* SPDX-License-Identifier: GPL-2.0 */
/* Host stand-in: allocation. */
#ifndef _SHIM_SLAB_H
#define _SHIM_SLAB_H

#include <stdlib.h>

#define GFP_KERNEL	0
#define __GFP_NOWARN	0
#define __GFP_RETRY_MAYFAIL	0

#define kmalloc(bytes, flags)		((void)(flags), malloc(bytes))
#define kvcalloc(n, bytes, flags)	((void)(flags), calloc(n, bytes))
#define kfree				free
#define kvfree				free

#endif
