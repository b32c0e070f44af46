/* SPDX-License-Identifier: GPL-2.0 */
/* latency_target: the search for the deepest queue that meets it. Times are the pacing clock's. */
#ifndef _SIM_DEPTH_H
#define _SIM_DEPTH_H

#include "jobs/job.h"

struct depth_search {
	u32 good, bad;		/* the deepest known to meet it, and the shallowest known not to */
	u64 window_ns, requests, late;
	bool found;
};

enum depth_event {
	DEPTH_SEARCHING,
	DEPTH_FOUND,		/* one more window is to be measured, at that depth */
	DEPTH_MEASURED,
	DEPTH_MISSED,		/* a request was late at depth 1, where none may be */
};

/* These set job->depth. */
void depth_begin(struct depth_search *s, struct sim_job *job, u64 now_ns);
enum depth_event depth_note(struct depth_search *s, struct sim_job *job, u64 latency_ns,
			    u64 now_ns);

#endif
