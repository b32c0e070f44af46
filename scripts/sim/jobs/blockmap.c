// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "blockmap.h"

void block_map_free(struct block_map *map)
{
	free(map->used);
	free(map->full);
	*map = (struct block_map){};
}

/* The first clear bit from @bit on. Every bitmap here has one past its end. */
static u64 next_clear(const u64 *words, u64 bit)
{
	u64 clear = ~words[bit / 64] & U64_MAX << bit % 64;

	for (bit /= 64; !clear; clear = ~words[bit])
		bit++;
	return bit * 64 + __builtin_ctzll(clear);
}

static u64 next_unused(const struct block_map *map, u64 block)
{
	if (!(~map->used[block / 64] >> block % 64))
		block = next_clear(map->full, block / 64 + 1) * 64;
	return next_clear(map->used, block);
}

u64 block_map_find(struct block_map *map, u64 blocks, u64 block)
{
	if (!map->unused) {
		block_map_free(map);
		*map = (struct block_map){ blocks, blocks, sim_zalloc(blocks / 64 + 1, sizeof(u64)),
					   sim_zalloc(blocks / 64 / 64 + 1, sizeof(u64)) };
	}
	block = next_unused(map, block);
	return block < blocks ? block : next_unused(map, 0);
}

u64 block_map_take(struct block_map *map, u64 block, u64 count)
{
	u64 end = min(block + count, map->blocks), at = block;

	for (; at < end && !(map->used[at / 64] >> at % 64 & 1); at++) {
		map->used[at / 64] |= 1ULL << at % 64;
		if (map->used[at / 64] == U64_MAX)
			map->full[at / 64 / 64] |= 1ULL << at / 64 % 64;
	}
	map->unused -= at - block;
	return at - block;
}
