/* SPDX-License-Identifier: GPL-2.0 */
/* Skipping ahead through steady stretches. Documentation/skipping.rst says how. */
#ifndef _SIM_SKIP_H
#define _SIM_SKIP_H

#include "engine/hooks.h"

struct sim_skipper *skipper_create(struct rdssd_model *m);
void skipper_destroy(struct sim *sim);

/* The two methods that it chooses between. A warmer serves one set of jobs. */
struct extrapolator *extrapolator_create(struct rdssd_model *m);
void extrapolator_destroy(struct extrapolator *ex);
void extrapolator_forget(struct extrapolator *ex, u64 now_ns);
bool extrapolator_suits(const struct sim *sim);
u32 extrapolator_poll(struct extrapolator *ex, struct sim *sim, u64 until_ns);

struct warmer *warmer_create(struct sim *sim);
void warmer_destroy(struct warmer *wa);
u32 warmer_poll(struct warmer *wa, struct sim *sim, u64 until_ns);

#endif
