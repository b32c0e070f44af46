// SPDX-License-Identifier: GPL-2.0
/* The tracepoints, and the observer that feeds them from inside the model. */
#include "abi/abi.h"

#define CREATE_TRACE_POINTS
#include <trace/events/rdssd.h>

void rdssd_observe_retry(void *context, const struct rdssd_retry_event *event)
{
	struct rdssd_drive *drive = context;

	trace_rdssd_retry(drive->id, event);
}

void rdssd_observe_move(void *context, const struct rdssd_move_event *event)
{
	struct rdssd_drive *drive = context;

	if (event->cause == RDSSD_CAUSE_RECLAIM || event->cause == RDSSD_CAUSE_REFRESH)
		trace_rdssd_reclaim(drive->id, event);
	else
		trace_rdssd_gc(drive->id, event);
}
