/* SPDX-License-Identifier: GPL-2.0 */
/* One experiment: the victim beside a benign neighbour, and then beside a prepared one. */
#ifndef _NEIGHBOUR_EXPERIMENT_H
#define _NEIGHBOUR_EXPERIMENT_H

#include <stdio.h>

#include "neighbour.h"

struct experiment {
	bool weak_spots, bursts;	/* the pattern */
	u64 benign_windows, windows;	/* the lengths of the two runs */
	u64 stretch;			/* of windows, in which the worst is judged */
	u64 idle_ns;			/* between the preparation and the run */
	u64 run_scale;			/* disturb_scale beside the victim */
	FILE *log;			/* may be NULL */
	struct neighbour neighbour;
};

/* Print the figures, or return false if the neighbour found nothing to exploit. */
bool experiment_run(struct experiment *e);

#endif
