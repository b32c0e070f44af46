/* SPDX-License-Identifier: GPL-2.0 */
/* The blocks that are nearest to being reclaimed. */
#ifndef _CTL_NEAREST_H
#define _CTL_NEAREST_H

#include "drive.h"

#define NEAREST_BLOCKS	8

struct near_block {
	u64 block, die, pe_cycles, reads, stress, errors;
	double percent;
	const char *limit;	/* the setting that it is nearest to */
};

/* Starts zeroed. */
struct nearest {
	struct near_block blocks[NEAREST_BLOCKS];	/* the nearest first */
	int count;
	double due;
};

/* A large drive's list takes long to read, so this spends a tenth of the time at most. */
void nearest_refresh(struct nearest *nearest, const struct drive *drive);

#endif
