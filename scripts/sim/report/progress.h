/* SPDX-License-Identifier: GPL-2.0 */
/* A line of progress on standard error, if that is a terminal. */
#ifndef _SIM_PROGRESS_H
#define _SIM_PROGRESS_H

#include "engine.h"

struct progress {
	u64 next_ns;		/* real time */
	bool shown;
};

void progress_start(struct progress *progress, struct sim *sim);
void progress_end(struct progress *progress, struct sim *sim);

#endif
