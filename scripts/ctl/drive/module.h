/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel module: loading it, and learning from its log why it refuses something. */
#ifndef _CTL_MODULE_H
#define _CTL_MODULE_H

#include "../fail.h"

#define MODULE_CONTROL	"/sys/kernel/rdssd"

bool module_loaded(void);
void module_require(void);

/* Load it, with no drive, from @path or else by modprobe. */
void module_load(const char *path);

/* Write to one of its files and repeat its warnings, or end the program with its reason. */
void module_store(const char *dir, const char *name, const char *text);
void module_remove_drive(unsigned int id);

#endif
