/* SPDX-License-Identifier: GPL-2.0 */
/* What plot can read. Each takes an open file, and adds what it holds to a figure. */
#ifndef _CTL_INPUTS_H
#define _CTL_INPUTS_H

#include "csv.h"
#include "figure.h"

/* From record, or from rdssd-sim --stats-log. Rows are merged up to @window seconds. */
void input_recording(struct figure *fig, struct csv *csv, double window);

/* From record --heat. */
void input_heat(struct figure *fig, struct csv *csv);

/* The logs of several jobs add up, so they enter the figure after the last. */
void input_fio_log(struct csv *csv, double window);
void input_fio_finish(struct figure *fig, double window);

#endif
