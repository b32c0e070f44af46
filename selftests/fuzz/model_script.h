/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The model's fuzzer reads a script, so that what it finds is legible and
 * survives changes to the table of settings. A line is one of:
 *
 *   drive KEY=VALUE	a setting that the drive is created with
 *   set KEY=VALUE	a change while it runs
 *   COMMAND NUMBER...	see the table in model_fuzz.c; numbers wrap into range
 */
#ifndef _FUZZ_MODEL_SCRIPT_H
#define _FUZZ_MODEL_SCRIPT_H

#include <linux/types.h>

#define SCRIPT_NUMBERS	4

struct script_host;

struct script_command {
	const char *name;
	void (*run)(struct script_host *host, const u64 *number);
	u64 most[SCRIPT_NUMBERS];	/* what is worth trying; 0 ends the list */
};

extern const struct script_command script_commands[];
extern const u32 nr_script_commands;

#endif
