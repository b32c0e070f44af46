/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Recording a drive's disturbance by address. Reading it can take a large drive
 * seconds, so a thread does that, and the counters' samples stay on time.
 */
#ifndef _CTL_HEAT_H
#define _CTL_HEAT_H

#include "sample.h"

void heat_start(const struct sampler *sampler, FILE *csv);

/* Adds a last snapshot. */
void heat_stop(void);

#endif
