/* SPDX-License-Identifier: GPL-2.0 */
/* The simulator's tap on the flash: it measures the drive's own work, and can hold it back. */
#ifndef _SIM_MODEL_TAP_H
#define _SIM_MODEL_TAP_H

#include "layers.h"

/* A measure of work: roughly how long @op holds its die, if nothing gets in its way. */
u32 tap_nominal_ns(const struct rdssd_config *cfg, const struct rdssd_flash_op *op);

/*
 * Take all operations off the dies, begun or not, and put those that come later beside
 * them, in a list for each lane. It is for the caller to end them. None may be a host read.
 */
void tap_park(struct rdssd_nand *nand, struct list_head lanes[RDSSD_NR_LANES]);

/* Give the operations that are still parked back to their dies, where they start over. */
void tap_unpark(struct rdssd_nand *nand);

#endif
