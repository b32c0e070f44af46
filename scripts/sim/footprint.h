/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A footprint is where steady reads land on the flash: a weight for each
 * wordline. From it follows what the flash will be like after any number of
 * page reads, which tells how far a skip may go and is how it is carried out.
 */
#ifndef _SIM_FOOTPRINT_H
#define _SIM_FOOTPRINT_H

#include "state.h"

#define RDSSD_FOOTPRINT_WEIGHT	(1ULL << 44)

struct rdssd_footprint;

struct rdssd_forecast {
	u64 cost;		/* of a page read, in arbitrary units */
	bool triggered;		/* a wordline is past a limit of the reclaim policy */
};

struct rdssd_footprint *rdssd_footprint_create(struct rdssd_model *m);
void rdssd_footprint_destroy(struct rdssd_footprint *fp);
void rdssd_footprint_clear(struct rdssd_footprint *fp);
int rdssd_footprint_add(struct rdssd_footprint *fp, u64 offset_bytes, u64 length_bytes,
			u32 request_bytes, u64 weight);
u64 rdssd_footprint_weight(const struct rdssd_footprint *fp);
u64 rdssd_footprint_wordlines(const struct rdssd_footprint *fp);
u64 rdssd_footprint_horizon(const struct rdssd_footprint *fp);
struct rdssd_forecast rdssd_footprint_forecast(const struct rdssd_footprint *fp, u64 reads);
void rdssd_footprint_apply(struct rdssd_footprint *fp, u64 reads);

#endif
