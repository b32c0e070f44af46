/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Sequential writes during a skip. They go through the FTL a chunk at a time
 * and take no flash time, so they are possible only while they would cause no
 * work but erasing stripes that are all garbage.
 */
#ifndef _SIM_BULK_WRITE_H
#define _SIM_BULK_WRITE_H

#include "state.h"

/* How many units can be written so, all to the kind of cells now being written. */
u64 bulk_write_room(struct rdssd_model *m);
void bulk_write(struct rdssd_model *m, u32 unit, u32 units);

/* Give the model the tables that it asks for. */
void refill_tables(struct rdssd_model *m);

#endif
