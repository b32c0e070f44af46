/* SPDX-License-Identifier: GPL-2.0 */
/* What a drive's debugfs file "requests" holds, in the machine's byte order. */
#ifndef _RDSSD_REQUESTS_H
#define _RDSSD_REQUESTS_H

#include <linux/types.h>

/* A number that is written to the file makes the drive this much slower for so many ms. */
#define RDSSD_SLOWDOWN	4

/**
 * struct rdssd_request_record - a request that has ended
 * @start_ns: when it arrived, on CLOCK_MONOTONIC
 * @end_ns: when it ended, on the same clock
 * @latency_ns: in the model's time
 * @offset_bytes: where on the drive it begins
 * @tenant: the id of its block cgroup, or 0
 * @length_bytes: its length
 * @thread: the id of the thread that issued it, or 0 for the kernel's own
 * @dropped: records before this one that found no room
 * @time_scale: the drive's at its completion, times any slowdown; 0 with timing off
 * @op: an enum rdssd_op; zeroes that have to reach flash count as a write
 * @fua: 1 if a write had to reach flash
 */
struct rdssd_request_record {
	u64 start_ns, end_ns, latency_ns;
	u64 offset_bytes;
	u64 tenant;
	u32 length_bytes;
	u32 thread;
	u32 dropped;
	u16 time_scale;
	u8 op, fua;
};

#endif
