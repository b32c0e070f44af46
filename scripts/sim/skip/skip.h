/* SPDX-License-Identifier: GPL-2.0 */
/* Skipping ahead through steady stretches. Documentation/skipping.rst says how. */
#ifndef _SIM_SKIP_H
#define _SIM_SKIP_H

#include "engine/hooks.h"

struct sim_skipper *skipper_create(struct sim *sim);
void skipper_destroy(struct sim *sim);

#endif
