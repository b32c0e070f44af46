// SPDX-License-Identifier: GPL-2.0
/* The tracepoints, and the observer that feeds them from inside the model. */
#include "drive.h"

#define CREATE_TRACE_POINTS
#include <trace/events/rdssd.h>

static void observe_retry(void *context, const struct rdssd_retry_event *event)
{
	struct rdssd_drive *drive = context;

	trace_rdssd_retry(drive->id, event);
}

static void observe_move(void *context, const struct rdssd_move_event *event)
{
	struct rdssd_drive *drive = context;

	if (event->cause == RDSSD_CAUSE_RECLAIM || event->cause == RDSSD_CAUSE_REFRESH)
		trace_rdssd_reclaim(drive->id, event);
	else
		trace_rdssd_gc(drive->id, event);
}

struct rdssd_observer rdssd_trace_observer(struct rdssd_drive *drive)
{
	return (struct rdssd_observer) {
		.retry		= observe_retry,
		.move		= observe_move,
		.context	= drive,
	};
}
