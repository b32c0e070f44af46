/* SPDX-License-Identifier: GPL-2.0 */
/* A queue of direct reads on a device, through the kernel's AIO. Times are wall time. */
#ifndef _NEIGHBOUR_READER_H
#define _NEIGHBOUR_READER_H

#include "bench.h"

struct reader {
	int fd;
	unsigned long context;
	void *buffer;		/* all requests share it, as nobody looks at the data */
	struct range range;
	u64 position;		/* within the range */
	u32 in_flight;
};

/* Each process needs a reader of its own. */
void reader_init(struct reader *reader, int fd);

/* Go round @range until @until_ns, and return the bytes that arrived. The queue stays full. */
u64 reader_run(struct reader *reader, struct range range, u64 until_ns);

/* Read @range once. The queue must be empty. */
void reader_pass(struct reader *reader, struct range range);
void reader_drain(struct reader *reader);

#endif
