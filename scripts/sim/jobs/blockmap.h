/* SPDX-License-Identifier: GPL-2.0 */
/* Which blocks a pass has reached, for random requests of several sizes. It starts zeroed. */
#ifndef _SIM_BLOCKMAP_H
#define _SIM_BLOCKMAP_H

#include "common/util.h"

struct block_map {
	u64 blocks, unused;
	u64 *used;		/* a bit for each block */
	u64 *full;		/* a bit for each word of those */
};

/* The first unused block from @block on, round the end. A full map starts afresh. */
u64 block_map_find(struct block_map *map, u64 blocks, u64 block);

/* Use up to @count blocks from an unused one on. Returns how many were free. */
u64 block_map_take(struct block_map *map, u64 block, u64 count);

void block_map_free(struct block_map *map);

#endif
