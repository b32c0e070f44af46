/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A drive with two readers, on the model or on a device. Both read 1 MiB at a
 * time, in order, at depth 32. The neighbour learns nothing of the drive but
 * what these calls return.
 *
 * Times are the drive's own: on a device, wall time over time_scale. A call
 * that fails ends the program with a message.
 */
#ifndef _NEIGHBOUR_BENCH_H
#define _NEIGHBOUR_BENCH_H

#include <rdssd/settings.h>

#include "common/util.h"

#define MIB		(1024 * 1024ULL)
#define GIB		(1024 * MIB)
#define REQUEST_BYTES	MIB
#define DEPTH		32

struct range {
	u64 offset, bytes;
};

struct timing {
	u64 bytes, ns;
};

/**
 * struct bench - what the experiment can do
 * @capacity_bytes: of the drive
 * @read: the neighbour reads @range round and round for @ns. If its last call
 *	  was for the same range, it goes on with its queue still full.
 * @read_once: the neighbour reads @range once, with nothing else in its queue;
 *	       returns how long that took
 * @rest: the neighbour reads nothing for @ns
 * @scale: set disturb_scale
 * @start_victim: it reads @range for @windows windows of @window_ns
 * @finish_victim: wait for its end, and fetch the bytes of each window
 * @close: free the bench, and leave the drive's settings as they were found
 */
struct bench {
	u64 capacity_bytes;
	struct timing (*read)(struct range range, u64 ns);
	u64 (*read_once)(struct range range);
	void (*rest)(u64 ns);
	void (*scale)(u64 disturb_scale);
	void (*start_victim)(struct range range, u64 window_ns, u32 windows);
	void (*finish_victim)(u64 *bytes);
	void (*close)(void);
};

/* The bench that this run uses. */
extern const struct bench *bench;

const struct bench *bench_open_model(const struct rdssd_config *cfg);

/* A reader whose cgroup is NULL stays in the caller's. */
const struct bench *bench_open_device(const char *path, const char *victim_cgroup,
				      const char *neighbour_cgroup);

static inline bool same_range(struct range a, struct range b)
{
	return a.offset == b.offset && a.bytes == b.bytes;
}

static inline double timing_mbps(struct timing timing)
{
	return 1e3 * timing.bytes / (timing.ns ?: 1);
}

/* A queue of direct reads on a device, through the kernel's AIO. Times are wall time. */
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
