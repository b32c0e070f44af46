/* SPDX-License-Identifier: GPL-2.0 */
/* Skipping ahead through steady stretches. skip.c says how. */
#ifndef _SIM_SKIP_H
#define _SIM_SKIP_H

#include "../engine.h"

struct skipper *skipper_create(struct rdssd_model *m);
void skipper_destroy(struct skipper *sk);

/* A job has started or stopped, or the drive was changed: earlier samples no longer hold. */
void skipper_forget(struct skipper *sk);

/* Sample or skip, up to @until_ns. Returns how many steps to simulate before the next call. */
u32 skipper_poll(struct skipper *sk, struct sim *sim, u64 until_ns);

#endif
