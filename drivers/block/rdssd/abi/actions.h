/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _RDSSD_ACTIONS_H
#define _RDSSD_ACTIONS_H

#include "abi/args.h"

/**
 * struct rdssd_action - a write-only file in a drive's sysfs directory
 * @name: of the file
 * @usage: the arguments that it takes, which are counted before @run is called
 * @run: It may sleep, logs why it refuses, and calls rdssd_engine_yield()
 *	between slices of long work.
 */
struct rdssd_action {
	const char *name;
	const char *usage;
	int (*run)(struct rdssd_drive *drive, struct rdssd_args *args);
};

extern const struct rdssd_action rdssd_actions[];
extern const unsigned int rdssd_nr_actions;

int rdssd_action_run(struct rdssd_drive *drive, const struct rdssd_action *action, char *text);

#endif
