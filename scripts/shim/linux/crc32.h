/* SPDX-License-Identifier: GPL-2.0 */
/* Host stand-in: CRC-32, without the inversions at its start and end. */
#ifndef _SHIM_CRC32_H
#define _SHIM_CRC32_H

#include <linux/types.h>

static inline u32 crc32_le(u32 crc, const u8 *bytes, size_t count)
{
	/* [n][b] is what the byte b comes to after n more bytes. */
	static u32 table[4][256];

	for (u32 i = table[3][255] ? 1024 : 0; i < 1024; i++) {
		u32 entry = i % 256;

		for (u32 bit = 0; bit < 8 * (i / 256 + 1); bit++)
			entry = entry >> 1 ^ (entry & 1 ? 0xedb88320 : 0);
		table[i / 256][i % 256] = entry;
	}
	for (; count >= 4; count -= 4, bytes += 4)
		crc = table[3][(crc ^ bytes[0]) & 255] ^ table[2][(crc >> 8 ^ bytes[1]) & 255] ^
		      table[1][(crc >> 16 ^ bytes[2]) & 255] ^ table[0][crc >> 24 ^ bytes[3]];
	while (count--)
		crc = crc >> 8 ^ table[0][(crc ^ *bytes++) & 255];
	return crc;
}

#endif
