/* SPDX-License-Identifier: GPL-2.0 */
/* Changing several live settings, so that a mistake in one changes none. */
#ifndef _CTL_CHANGE_H
#define _CTL_CHANGE_H

#include "drive.h"

/* @words are KEY=VALUE, and end with NULL. They take effect in their order. */
void change_check(const struct drive *drive, char **words);
void change_apply(const struct drive *drive, char **words);

#endif
