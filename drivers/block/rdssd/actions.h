/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _RDSSD_ACTIONS_H
#define _RDSSD_ACTIONS_H

struct rdssd_drive;

/**
 * struct rdssd_action - a write-only file in a drive's sysfs directory
 * @name: of the file
 * @run: given what was written, which it may cut up. It may sleep, logs why it
 *	refuses, and calls rdssd_drive_breathe() between slices of long work.
 */
struct rdssd_action {
	const char *name;
	int (*run)(struct rdssd_drive *drive, char *text);
};

extern const struct rdssd_action rdssd_actions[];
extern const unsigned int rdssd_nr_actions;

char *rdssd_next_word(char **text);

#endif
