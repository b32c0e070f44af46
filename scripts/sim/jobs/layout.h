/* SPDX-License-Identifier: GPL-2.0 */
/* The files that jobs name, each in a range of the drive of its own. */
#ifndef _SIM_LAYOUT_H
#define _SIM_LAYOUT_H

#include "common/lines.h"
#include "jobfile.h"

#define LAYOUT_PATH_BYTES	(LINE_MAX_BYTES + 1)

struct layout {
	u32 nr_devices;			/* that have to share the drive */
	u32 nr_unnamed;			/* jobs that name no file, and so share one range */
	struct job_range *unwritten;	/* what fio would write before the jobs start */
	u32 nr_unwritten;
};

/* Give each of @jobs' specs its ranges. What @layout points to lasts as long as @jobs. */
int layout_place(struct job_file *jobs, const struct rdssd_config *cfg, struct layout *layout,
		 struct sim_error *err);

/* fio's lists of paths have colons between them, and "\:" for a colon within one. */
u32 path_list_length(const char *list);
bool path_list_item(const char *list, u32 index, char item[LAYOUT_PATH_BYTES]);

#endif
