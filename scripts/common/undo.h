/* SPDX-License-Identifier: GPL-2.0 */
/* Undoing a change to the system when the program ends, even if it is killed. */
#ifndef _COMMON_UNDO_H
#define _COMMON_UNDO_H

#include "util.h"

/*
 * Start a helper process that calls @undo once: at undo_now(), or else when this process
 * ends. @undo sees memory and open files as they are now. Only one can be pending.
 */
int undo_later(void (*undo)(void), struct sim_error *err);

/* Have the helper, if there is one, call its @undo now, and wait. Returns false if that failed. */
bool undo_now(void);

#endif
