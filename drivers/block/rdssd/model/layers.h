/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A model is its layers. Only the files of this folder, the policies and the simulator's
 * model/ see it whole; a layer is given pointers to those below it.
 */
#ifndef _RDSSD_LAYERS_H
#define _RDSSD_LAYERS_H

#include "hostif/hostif.h"
#include "policy/policy.h"

struct rdssd_model {
	struct rdssd_hostif hostif;
	struct rdssd_nand nand;
	struct rdssd_ftl ftl;
	struct rdssd_bg bg;
	u64 array_bytes;
	struct rdssd_geometry geo;
	struct rdssd_config cfg;
	struct rdssd_core core;
};

#endif
