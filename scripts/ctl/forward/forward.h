/* SPDX-License-Identifier: GPL-2.0 */
/* The steps of a fast-forward. Documentation/fast-forward.rst tells how they work. */
#ifndef _CTL_FORWARD_H
#define _CTL_FORWARD_H

#include "ctl/drive/drive.h"
#include "load.h"

/* One of the drives that are aged together. */
struct member {
	struct drive drive;
	json_object *report, *warnings, *basis;
	size_t warned;		/* of those, so many have been printed */

	/* The watch. Its times are the wall clock's. */
	int requests_fd;
	u64 time_scale, from_ns, slowed_ns, longest_ns, dirtied_bytes;
	struct history history;
	struct app_load load;

	/* The simulation */
	int state_fd;
	struct sim *sim;
	struct trace_replay *replay;
	struct rdssd_state aged;
};

struct members {
	struct member *at;
	u32 count;
};

#define for_each_member(members, m) \
	for (struct member *m = (members)->at; m < (members)->at + (members)->count; m++)

/* members.c: the drives that @words name, or that lie under the devices that they name. */
struct members members_find(char **words);

/* What programs have ever written into the page cache for the drive, and what is dirty now. */
u64 member_dirtied_bytes(const struct member *m);
u64 member_dirty_bytes(const struct member *m);
__printf(2, 3) void member_warn(struct member *m, const char *format, ...);

/* watch.c. Fill in each history. Returns why @limit_ns did not show the loads, or NULL. */
const char *watch_members(const struct members *members, u64 limit_ns);

/* Slow the drives for the history's sake. */
void watch_slowed(const struct members *members);

/* meter.c: progress on standard error. A terminal has one line for it, which meter_end() clears. */
extern bool meter_off;

/* With no @all_ns, it shows @done_ns in seconds. */
void meter_show(const char *doing, u64 done_ns, u64 all_ns);
void meter_end(void);

/* ageing.c. Take a snapshot of the drive, and simulate it with the data at full scale. */
void ageing_begin(struct member *m);

/* Run the load for @by_ns, report that, and save the result. @log may be NULL. */
void ageing_run(struct member *m, u64 by_ns, FILE *log);

/* After that, the wall time over which a forecast can be told from noise. */
u64 ageing_time_for_check(const struct member *m);

/* Report what the watched load, at its own size, should get in the next @ns of wall time. */
void ageing_forecast(struct member *m, u64 ns);

/* Measure the drives for so long, and report that beside it. */
void ageing_check(const struct members *members, u64 ns);

#endif
