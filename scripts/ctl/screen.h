/* SPDX-License-Identifier: GPL-2.0 */
/* top's full-screen display. */
#ifndef _CTL_SCREEN_H
#define _CTL_SCREEN_H

#include "nearest.h"
#include "sample.h"

void screen_open(void);
void screen_close(void);

/* Add the sampler's last span to the graph. */
void screen_remember(const struct sample *span);

/* Show the state until the next sample is due. Returns false if the user leaves. */
bool screen_show(const struct sampler *sampler, const struct nearest *nearest);

#endif
