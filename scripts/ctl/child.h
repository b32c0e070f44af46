/* SPDX-License-Identifier: GPL-2.0 */
/* Running other programs. Their statuses are given as a shell gives them. */
#ifndef _CTL_CHILD_H
#define _CTL_CHILD_H

#include <sys/types.h>

#define CHILD_CANNOT_RUN	126
#define CHILD_NOT_FOUND		127
#define CHILD_SIGNALLED		128

/*
 * Start @argv with those descriptors as its standard input and output, and with
 * no signal blocked. Returns -1 and sets errno if it cannot be run.
 */
pid_t child_start(const char *const *argv, int input, int output);
int child_wait(pid_t pid);
int child_run(const char *const *argv);

#endif
