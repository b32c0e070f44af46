/* SPDX-License-Identifier: GPL-2.0 */
/* Ending the program with a message and a status, and allocations that do so on failure. */
#ifndef _CTL_FAIL_H
#define _CTL_FAIL_H

#include <linux/kernel.h>
#include <stdnoreturn.h>

enum ctl_status {
	CTL_OK,
	CTL_FAILED,
	CTL_BAD_INPUT,
	CTL_ABSENT,		/* no module, drive, debugfs or gnuplot */
	CTL_DENIED,
};

noreturn __printf(2, 3) void die(enum ctl_status status, const char *format, ...);

/* The same, adding errno's text, and the cure if that is to be root. */
noreturn __printf(1, 2) void die_errno(const char *format, ...);
__printf(1, 2) void say(const char *format, ...);

/* Have die() call @undo, which may be NULL, before it prints. */
void on_failure(void (*undo)(void));

/* Have die() exit with @status, whatever the cause. */
void fail_with(int status);

void *must(void *memory);
__printf(1, 2) char *text_of(const char *format, ...);

#endif
